package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The cluster's maps, by name. Immutable. */
public final class MapRegistry {
    /** One map, with the name that rules use for it. */
    public record GameMap(String name, Terrain terrain, List<Place> places, List<Place> waters) {
        /** Finds the waters among the places. */
        public GameMap(String name, Terrain terrain, List<Place> places) {
            this(
                    name,
                    terrain,
                    places,
                    places.stream().filter(place -> place.is(Place.WATER)).toList());
        }

        public GameMap {
            if (!isName(name)) {
                throw new IllegalArgumentException("a map is named \"" + name + "\", but " + NAME_RULE);
            }
            places = List.copyOf(places);
        }
    }

    public static final String NAME_RULE = "a map's name is 1 to 32 of a-z, 0-9 and -";

    private static final Pattern NAME = Pattern.compile("[a-z0-9-]{1,32}");

    private final Map<String, GameMap> byName = new TreeMap<>();

    /** If two maps have the same name, the later one wins. */
    public MapRegistry(List<GameMap> gameMaps) {
        gameMaps.forEach(gameMap -> byName.put(gameMap.name(), gameMap));
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** All maps, sorted by name. */
    public List<GameMap> gameMaps() {
        return List.copyOf(byName.values());
    }

    /**
     * The map with this name.
     *
     * @throws IllegalArgumentException if there is none
     */
    public GameMap gameMap(String name) {
        GameMap gameMap = byName.get(name);
        if (gameMap == null) {
            throw new IllegalArgumentException("there is no map \"" + name + "\", but only " + byName.keySet());
        }
        return gameMap;
    }
}
