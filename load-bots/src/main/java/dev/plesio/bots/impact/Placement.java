package dev.plesio.bots.impact;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.HashMap;
import java.util.Map;

/** Which nodes have run which zone and player actors. An actor that was not seen running may start on any node. */
public record Placement(Map<ZoneKey, NodeSet> zones, Map<Long, NodeSet> players) {
    public static final Placement UNKNOWN = new Placement(Map.of(), Map.of());

    public Placement plus(Placement other) {
        return new Placement(merge(zones, other.zones), merge(players, other.players));
    }

    NodeSet ofZone(ZoneKey zone) {
        return zones.getOrDefault(zone, NodeSet.ANY);
    }

    NodeSet ofPlayer(long id) {
        return players.getOrDefault(id, NodeSet.ANY);
    }

    private static <K> Map<K, NodeSet> merge(Map<K, NodeSet> one, Map<K, NodeSet> other) {
        Map<K, NodeSet> all = new HashMap<>(one);
        other.forEach((key, nodes) -> all.merge(key, nodes, NodeSet::plus));
        return all;
    }
}
