package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Which of a map's objects and tile layers players start at.
 *
 * @param chosen names or classes, in any letter case. If empty, the usual ones, such as "start" or "Player Spawn 2".
 *     The word {@code none} alone chooses no object.
 */
public record SpawnPlaces(List<String> chosen) {
    public static final SpawnPlaces USUAL = new SpawnPlaces(List.of());
    public static final SpawnPlaces NONE = new SpawnPlaces(List.of("none"));

    private static final Pattern NOT_LETTERS = Pattern.compile("\\P{L}+");
    private static final Pattern SPAWN =
            Pattern.compile("(player)?(spawn|start)(player|point|position|pos|location|area)?");

    public SpawnPlaces {
        chosen = List.copyOf(chosen);
    }

    /** The centres, in metres, of those among these places that lie on open ground. In a level, the floor under each. */
    public List<Vec3> pointsOn(Terrain terrain, List<Place> places) {
        return places.stream()
                .filter(place -> isPointOn(terrain, place))
                .map(place -> pointOf(terrain, place))
                .toList();
    }

    public boolean isPointOn(Terrain terrain, Place place) {
        return includes(place) && terrain.geometry().isOpen(pointOf(terrain, place));
    }

    private static Vec3 pointOf(Terrain terrain, Place place) {
        Vec3 centre = place.centre();
        return terrain.isLevel()
                ? new Vec3(centre.x(), centre.y(), terrain.geometry().floorUnder(centre))
                : centre;
    }

    public boolean includes(Place place) {
        return includes(place.name()) || includes(place.type());
    }

    boolean includes(String nameOrClass) {
        if (chosen.isEmpty()) {
            String letters =
                    NOT_LETTERS.matcher(nameOrClass.toLowerCase(Locale.ROOT)).replaceAll("");
            return SPAWN.matcher(letters).matches();
        }
        return !isNone() && chosen.stream().anyMatch(nameOrClass.strip()::equalsIgnoreCase);
    }

    /** The chosen names that match none of these places. */
    public List<String> missingFrom(List<Place> places) {
        return chosen.stream()
                .filter(word -> !isNone() && places.stream().noneMatch(place -> place.is(word)))
                .toList();
    }

    private boolean isNone() {
        return chosen.size() == 1 && chosen.get(0).equalsIgnoreCase("none");
    }
}
