package dev.plesio.testkit.sim.levels;

import dev.plesio.game.Game;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.LoadedMap;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.MapReader;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;

/** A level with a tower, a bridge, a pool, and a house of two floors that stands on the zone border at x = 128. */
final class Village {
    static final Vec3 TOWER_TOP = new Vec3(2, 2, 60);
    static final Vec3 ON_BRIDGE = new Vec3(55, 22, 4);
    static final Vec3 UNDER_BRIDGE = new Vec3(55, 22, 0);
    static final Vec3 IN_POOL = new Vec3(85, 5, 5);
    static final Vec3 OUTSIDE = new Vec3(123, -5, 0);
    static final Vec3 DOWNSTAIRS = new Vec3(127, 3, 0);
    static final Vec3 UPSTAIRS = new Vec3(127, 3, 3);
    static final Vec3 FRONT_DOOR = new Vec3(123, 0.1, 0);
    static final Vec3 BACK_DOOR = new Vec3(123, 9.9, 0);
    static final Vec3 FIELD = new Vec3(20, 10, 0);

    private static final LoadedMap MAP = read();

    private Village() {}

    static TestSetup playing(Consumer<Rules> rules) {
        Game game = rules::accept;
        return TestWorld.of(game).on(MAP.terrain(), MAP.places().toArray(Place[]::new));
    }

    private static LoadedMap read() {
        StringBuilder obj = new StringBuilder();
        box(obj, "Ground", -20, -20, -1, 160, 40, 0);
        box(obj, "Tower", 0, 0, 0, 4, 4, 60);
        box(obj, "Water", 80, 0, 0, 90, 10, 8);
        box(obj, "Bedroom-place", 120, 0, 3, 136, 10, 6);
        box(obj, "Deck", 50, 20, 3.7, 60, 24, 4);
        obj.append("o Ramps\nv 40 0 20\nv 50 4 20\nv 50 4 24\nv 40 0 24\nf -4 -3 -2 -1\n");
        obj.append("v 70 0 20\nv 60 4 20\nv 60 4 24\nv 70 0 24\nf -4 -3 -2 -1\n");
        for (double y : new double[] {0, 9.8}) {
            box(obj, "House", 120, y, 0, 122, y + 0.2, 6);
            box(obj, "House", 122, y, 2.4, 124, y + 0.2, 6);
            box(obj, "House", 124, y, 0, 136, y + 0.2, 6);
        }
        box(obj, "House", 120, 0, 0, 120.2, 10, 6);
        box(obj, "House", 135.8, 0, 0, 136, 10, 6);
        box(obj, "House", 120, 0, 2.8, 136, 7.8, 3);
        box(obj, "House", 133.5, 7.8, 0, 136, 10, 3);
        for (int step = 0; step < 15; step++) {
            box(obj, "Stairs", 126 + step * 0.5, 7.8, 0, 126.5 + step * 0.5, 9.8, 0.2 * (step + 1));
        }
        obj.append("o Spawn\nv 20 2 10\n");
        try {
            Path file = Files.writeString(Files.createTempFile("village", ".obj"), obj);
            try {
                return MapReader.load(file, MapOptions.DEFAULTS);
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void box(
            StringBuilder obj, String name, double x, double y, double z, double toX, double toY, double toZ) {
        obj.append("o ").append(name).append('\n');
        for (int corner = 0; corner < 8; corner++) {
            obj.append(String.format(
                    Locale.ROOT,
                    "v %f %f %f%n",
                    (corner & 1) == 0 ? x : toX,
                    (corner & 4) == 0 ? z : toZ,
                    (corner & 2) == 0 ? y : toY));
        }
        obj.append("f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -5 -1 -3\n");
    }
}
