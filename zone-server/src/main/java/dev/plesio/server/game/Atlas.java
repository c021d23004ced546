package dev.plesio.server.game;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The maps of a cluster. Immutable. */
public final class Atlas {
    /** One map, under the name that rules know it by. */
    public record Chart(String name, Terrain terrain, List<Place> places) {}

    private final Map<String, Chart> byName = new TreeMap<>();

    /** Of two maps with one name, the later counts. */
    public Atlas(List<Chart> charts) {
        charts.forEach(chart -> byName.put(chart.name(), chart));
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

    public Atlas with(Chart chart) {
        return new Atlas(
                Stream.concat(byName.values().stream(), Stream.of(chart)).toList());
    }
}
