package dev.plesio.server.core.session;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Picks the clients of one gateway loop that fill the {@link ClientBalancer}'s quotas. A connection is asked at most once,
 * since a client either keeps trying by itself or ignores the request.
 */
final class ClientPicker {
    /** How long an avatar must have stayed among another node's zones before its client follows. */
    static final long STAY_MS = 10_000;

    /** The same next to one of this node's zones, where following saves little and the avatar may soon be back. */
    static final long STAY_NEARBY_MS = 30_000;

    /** A client that has resumed does not follow for this long. It may have failed to reach that very node. */
    static final long AFTER_RESUME_MS = 60_000;

    /** A connection is not shed before it is this old. */
    private static final long MIN_AGE_MS = 5_000;

    /** @param nearby whether this node has a neighbour of the zone */
    private record Home(long node, boolean nearby) {}

    /** Where a connection's avatar has been. */
    private static final class Stay {
        final Connection connection;
        final long firstSeenMs;
        Home home;
        long sinceMs;
        boolean asked;

        Stay(Connection connection, Home home, long nowMs) {
            this.connection = connection;
            this.firstSeenMs = nowMs;
            this.home = home;
            this.sinceMs = nowMs;
        }
    }

    private Long2ObjectMap<Stay> stays = new Long2ObjectOpenHashMap<>();

    void run(Collection<Connection> connections, ClientBalancer balancer, long nowMs) {
        List<Stay> candidates = observe(connections, balancer, nowMs);
        Predicate<Stay> isAway = stay -> stay.home.node != balancer.self();
        Function<Stay, Optional<Wire.Relocate>> shed = stay -> balancer.shed(stay.home.node);
        // Those are shed first that would follow anyway, and those last that would want to come back.
        ask(candidates, stay -> balancer.shedsTo(stay.home.node), shed, nowMs);
        ask(candidates, isAway.and(stay -> mayFollow(stay, nowMs)), stay -> balancer.follow(stay.home.node), nowMs);
        ask(candidates, isAway, shed, nowMs);
        ask(candidates, stay -> true, shed, nowMs);
    }

    /** Brings the stays up to date, and returns those of the clients that may be asked. */
    private List<Stay> observe(Collection<Connection> connections, ClientBalancer balancer, long nowMs) {
        Map<ZoneKey, Home> homes = new HashMap<>();
        Long2ObjectMap<Stay> current = new Long2ObjectOpenHashMap<>(connections.size());
        List<Stay> candidates = new ArrayList<>();
        for (Connection connection : connections) {
            connection.zone().ifPresent(zone -> {
                Home home = homes.computeIfAbsent(zone, key -> homeOf(key, balancer));
                Stay known = stays.get(connection.number);
                Stay stay = known == null ? new Stay(connection, home, nowMs) : known;
                stay.sinceMs = stay.home.node == home.node ? stay.sinceMs : nowMs;
                stay.home = home;
                current.put(connection.number, stay);
                if (!stay.asked && nowMs - stay.firstSeenMs >= MIN_AGE_MS) {
                    candidates.add(stay);
                }
            });
        }
        stays = current;
        return candidates;
    }

    /** A zone whose node is not known counts as this node's, so nobody follows it. */
    private static Home homeOf(ZoneKey zone, ClientBalancer balancer) {
        boolean nearby = IntStream.range(0, 9)
                .mapToObj(i -> balancer.nodeOf(zone.at(zone.column() + i % 3 - 1, zone.row() + i / 3 - 1)))
                .anyMatch(node -> node.isPresent() && node.getAsLong() == balancer.self());
        return new Home(balancer.nodeOf(zone).orElse(balancer.self()), nearby);
    }

    private static boolean mayFollow(Stay stay, long nowMs) {
        return nowMs - stay.sinceMs >= (stay.home.nearby ? STAY_NEARBY_MS : STAY_MS)
                && (nowMs - stay.firstSeenMs >= AFTER_RESUME_MS || !stay.connection.isResumed());
    }

    private static void ask(
            List<Stay> candidates, Predicate<Stay> which, Function<Stay, Optional<Wire.Relocate>> request, long nowMs) {
        for (Stay stay : candidates) {
            if (!stay.asked && which.test(stay)) {
                request.apply(stay).ifPresent(relocate -> {
                    stay.asked = true;
                    stay.connection.askToRelocate(relocate, nowMs);
                });
            }
        }
    }
}
