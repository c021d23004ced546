package dev.plesio.server.cluster.placement;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.transport.NodeMessage.ShardLoad;
import dev.plesio.server.core.runtime.ActorAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The load of each shard of zones in the cluster, as its node last reported it. Thread-safe. */
public final class ShardLoads {
    /** A load outlives its node, so a shard that migrates or fails over is placed by it. */
    private static final long VALID_MS = 15_000;

    /** As many as fit in one message. The idlest shards beyond that count as having no load. */
    private static final int MAX_REPORTED = 1_000;

    /** A shard keeps its load for this long after a move. Its new node may first have to load and compile its code. */
    static final long WARM_UP_MS = 10_000;

    private record Known(ShardLoad load, long node, long trustedFromMs, long untilMs) {
        Known then(Known next, long nowMs) {
            if (untilMs <= nowMs) {
                return next;
            }
            long fromMs = node == next.node ? trustedFromMs : nowMs + WARM_UP_MS;
            return new Known(nowMs < fromMs ? load : next.load, next.node, fromMs, next.untilMs);
        }
    }

    private final Map<String, Known> byShard = new ConcurrentHashMap<>();

    /** Sums the loads of a node's zones by shard, for its report. */
    public List<ShardLoad> sum(Map<ZoneKey, Double> loadByZone) {
        return loadByZone.entrySet().stream()
                .map(zone -> new ShardLoad(zone.getKey(), zone.getValue()))
                .sorted(Comparator.comparingDouble(ShardLoad::cores).reversed())
                .collect(Collectors.toMap(
                        ShardLoads::shardOf,
                        load -> load,
                        (busier, other) -> new ShardLoad(busier.busiestZone(), busier.cores() + other.cores())))
                .values()
                .stream()
                .sorted(Comparator.comparingDouble(ShardLoad::cores).reversed())
                .limit(MAX_REPORTED)
                .toList();
    }

    public void learn(long node, List<ShardLoad> report, long nowMs) {
        report.forEach(load -> byShard.merge(
                shardOf(load),
                new Known(load, node, nowMs, nowMs + VALID_MS),
                (known, next) -> known.then(next, nowMs)));
    }

    /** In cores, for the shards that have a load. */
    Map<String, Double> current(long nowMs) {
        byShard.values().removeIf(known -> known.untilMs <= nowMs);
        return byShard.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, shard -> shard.getValue().load.cores()));
    }

    /** Empty unless one of the shard's zones is awake. */
    Optional<ShardLoad> of(String shard) {
        return Optional.ofNullable(byShard.get(shard)).map(Known::load);
    }

    private static String shardOf(ShardLoad load) {
        return Shards.shardOf(new ActorAddress.OfZone(load.busiestZone()));
    }
}
