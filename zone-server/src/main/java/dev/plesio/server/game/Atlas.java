package dev.plesio.server.game;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The maps of a cluster. Immutable. */
public final class Atlas {
    /** One map, under the name that rules know it by. */
    public record Chart(String name, Terrain terrain, List<Place> places) {
        public Chart {
            if (!isName(name)) {
                throw new IllegalArgumentException("a map is named \"" + name + "\", but " + NAME_RULE);
            }
            places = List.copyOf(places);
        }
    }

    public static final String NAME_RULE = "a map's name is 1 to 32 of a-z, 0-9 and -";

    private static final Pattern NAME = Pattern.compile("[a-z0-9-]{1,32}");

    private final Map<String, Chart> byName = new TreeMap<>();

    /** Of two maps with one name, the later counts. */
    public Atlas(List<Chart> charts) {
        charts.forEach(chart -> byName.put(chart.name(), chart));
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** In the order of their names. */
    public List<Chart> charts() {
        return List.copyOf(byName.values());
    }

    /**
     * The map with this name.
     *
     * @throws IllegalArgumentException if there is none
     */
    public Chart chart(String name) {
        Chart chart = byName.get(name);
        if (chart == null) {
            throw new IllegalArgumentException("there is no map \"" + name + "\", but only " + byName.keySet());
        }
        return chart;
    }
}
