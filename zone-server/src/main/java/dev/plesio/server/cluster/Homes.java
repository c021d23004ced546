package dev.plesio.server.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which node has which shard, as the nodes tell each other every second. It only chooses a {@link Trunk}: the other
 * end hands each message to Cluster Sharding, which sends it on if the shard has moved. Safe for any thread.
 */
final class Homes {
    static final Duration ANNOUNCE_EVERY = Duration.ofSeconds(1);

    /** Shorter than it takes to down a node, so that nothing is sent to a dead one once its shards have new homes. */
    private static final long TRUST_MS = 3_000;

    /** As many names as fit a message. Any further shards are reached without a trunk. */
    private static final int MAX_ANNOUNCED = 3_000;

    private record Home(long node, long untilMs) {}

    private final Set<String> own = ConcurrentHashMap.newKeySet();
    private final Map<String, Home> others = new ConcurrentHashMap<>();
    private volatile boolean leaving;

    void host(String shard) {
        own.add(shard);
        others.remove(shard);
    }

    /** From now on this node claims no shard. */
    void withdraw() {
        leaving = true;
    }

    List<String> own() {
        return leaving ? List.of() : own.stream().limit(MAX_ANNOUNCED).toList();
    }

    /** Replaces what a node has said before. */
    void learn(long node, List<String> shards, long nowMs) {
        Home home = new Home(node, nowMs + TRUST_MS);
        shards.forEach(shard -> others.put(shard, home));
        Set<String> claimed = Set.copyOf(shards);
        others.entrySet()
                .removeIf(known -> known.getValue().node == node
                        ? !claimed.contains(known.getKey())
                        : known.getValue().untilMs <= nowMs);
    }

    /** Empty if the shard is here, or no node has claimed it lately. */
    OptionalLong nodeOf(String shard, long nowMs) {
        Home home = others.get(shard);
        return home == null || home.untilMs <= nowMs ? OptionalLong.empty() : OptionalLong.of(home.node);
    }
}
