package dev.plesio.server.maps;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * An object that a map names, as the box around it. A point has no width or height.
 *
 * @param name empty for a spawn point that only has a class
 * @param type Tiled's class or type, or empty
 */
public record Place(String name, String type, Vec3 centre, double widthM, double heightM) {
    private static final Pattern NOT_LETTERS = Pattern.compile("\\P{L}+");
    private static final Pattern SPAWN =
            Pattern.compile("(player)?(spawn|start)(player|point|position|pos|location|area)?");

    /** Whether the name or the class says that players start here, such as "start" or "Player Spawn 2". */
    public boolean isSpawn() {
        return saysSpawn(name) || saysSpawn(type);
    }

    static boolean saysSpawn(String text) {
        return SPAWN.matcher(NOT_LETTERS.matcher(text.toLowerCase(Locale.ROOT)).replaceAll(""))
                .matches();
    }
}
