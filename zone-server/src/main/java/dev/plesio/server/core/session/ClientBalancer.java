package dev.plesio.server.core.session;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * Decides how many of this node's clients are asked to reconnect to which other node, in rounds of a second. There are two
 * reasons to ask one.
 *
 * <ul>
 *   <li>It <b>follows</b> its avatar, to the node that has the zone. A gateway replicates every zone that one of its
 *       clients can see, so with clients spread at random every node would replicate the whole world.
 *   <li>It is <b>shed</b> to a node that has far less than its share of clients, as a new one has.
 * </ul>
 *
 * <p>Following never takes a node out of the range that shedding brings it into, so neither undoes the other. All gateway
 * loops share one instance. Thread-safe.
 */
public final class ClientBalancer {
    public static final long ROUND_MS = 1_000;

    /** The range of a node's clients, as a multiple of its share. Shares are in proportion to the nodes' limits. */
    static final double LOW = 0.75;

    static final double HIGH = 1.35;

    /** With fewer clients than this for each node, on average, none is asked. */
    static final int MIN_CLIENTS = 8;

    /** How many may be asked in a round: one in this many, within the bounds below. */
    private static final int ASKED_ONE_IN = 50;

    static final int MIN_PER_ROUND = 3;
    static final int MAX_PER_ROUND = 50;

    /**
     * A request may be in vain, as when a load balancer sends the client back. So a node is shed this many clients, and
     * two more for each that it has. While it has none they go one at a time, which gives the balancer a minute to find it.
     */
    static final int SHED_ON_TRIAL = 60;

    /**
     * A node's gateway, as it describes itself.
     *
     * @param url empty if clients reach it only through a load balancer
     * @param accepts false while it is overloaded or not yet open, or if it takes no part in balancing
     */
    public record Gateway(String url, int players, int maxPlayers, boolean accepts) {}

    private final long self;
    private final Function<ZoneKey, OptionalLong> nodeOfZone;
    private final Map<Long, Integer> followQuotas = new HashMap<>();
    private final Map<Long, Integer> shedQuotas = new LinkedHashMap<>();

    /** How many were shed to each node, since it last had enough. */
    private final Map<Long, Integer> shedSoFar = new HashMap<>();

    private Map<Long, Gateway> gateways = Map.of();
    private double fullness;
    private int quota;

    /** @param nodeOfZone is empty if that is not known */
    public ClientBalancer(long self, Function<ZoneKey, OptionalLong> nodeOfZone) {
        this.self = self;
        this.nodeOfZone = nodeOfZone;
    }

    /** Takes the latest state of every node's gateway, including this one's. */
    public synchronized void beginRound(Map<Long, Gateway> latest) {
        gateways = Map.copyOf(latest);
        followQuotas.clear();
        shedQuotas.clear();
        long players = gateways.values().stream().mapToLong(Gateway::players).sum();
        fullness = (double) players
                / gateways.values().stream().mapToLong(Gateway::maxPlayers).sum();
        int own = gateway(self).players;
        int rate = Math.max(MIN_PER_ROUND, Math.min(MAX_PER_ROUND, own / ASKED_ONE_IN));
        quota = players < (long) MIN_CLIENTS * gateways.size() ? 0 : Math.min(rate, own - least(self));

        List<Long> fullestFirst = gateways.keySet().stream()
                .sorted(Comparator.<Long>comparingDouble(node -> share(node) - gateway(node).players)
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        for (long node : fullestFirst) {
            Gateway other = gateway(node);
            if (node != self && other.accepts) {
                // Others send clients there too, and the count is a second or two old.
                followQuotas.put(node, other.url.isEmpty() ? 0 : Math.floorDiv(most(node) - other.players + 3, 4));
                shedQuotas.put(node, shedQuota(node, fullestFirst));
            }
        }
        shedSoFar.keySet().removeIf(node -> !gateways.containsKey(node) || shortfall(node) <= 0);
    }

    long self() {
        return self;
    }

    OptionalLong nodeOf(ZoneKey zone) {
        return nodeOfZone.apply(zone);
    }

    /** The request for a client whose zone is on that node, unless the round's quota is used up. */
    synchronized Optional<Wire.Relocate> follow(long node) {
        if (quota <= 0 || followQuotas.getOrDefault(node, 0) <= 0) {
            return Optional.empty();
        }
        followQuotas.merge(node, -1, Integer::sum);
        return Optional.of(request(node));
    }

    /** The request for a client that is shed: to the preferred node if that lacks clients, and otherwise to any. */
    synchronized Optional<Wire.Relocate> shed(long preferred) {
        Optional<Long> target = shedQuotas.keySet().stream()
                .filter(node -> quota > 0 && shedQuotas.getOrDefault(node, 0) > 0)
                .max(Comparator.<Long, Boolean>comparing(node -> node == preferred)
                        .thenComparing(node -> shedQuotas.getOrDefault(node, 0)));
        target.ifPresent(node -> {
            shedQuotas.merge(node, -1, Integer::sum);
            shedSoFar.merge(node, 1, Integer::sum);
        });
        return target.map(this::request);
    }

    /** Whether this round has clients to shed, and that node is one of those that lack them. */
    synchronized boolean shedsTo(long node) {
        return shedQuotas.getOrDefault(node, 0) > 0;
    }

    /** Without a URL, the client returns to the load balancer. */
    private Wire.Relocate request(long node) {
        quota--;
        String url = gateway(node).url;
        return Wire.Relocate.newBuilder()
                .addAllUrls(url.isEmpty() ? List.of() : List.of(url))
                .build();
    }

    /** The nodes that have more than their share divide a third of what that one lacks among them. */
    private int shedQuota(long node, List<Long> fullestFirst) {
        List<Long> givers = fullestFirst.stream()
                .filter(giver -> gateway(giver).players > share(giver))
                .toList();
        if (!givers.contains(self)) {
            return 0;
        }
        int wanted = Math.floorDiv(shortfall(node) + 2, 3);
        int ownPart = Math.floorDiv(wanted + givers.size() - 1 - givers.indexOf(self), givers.size());
        int has = gateway(node).players;
        return Math.min(Math.min(ownPart, 1 + has), SHED_ON_TRIAL + 2 * has - shedSoFar.getOrDefault(node, 0));
    }

    /** A node that has too many itself fills the others up to their share. */
    private int shortfall(long node) {
        return (gateway(self).players > most(self) + MIN_CLIENTS ? (int) share(node) : least(node))
                - gateway(node).players;
    }

    private double share(long node) {
        return fullness * gateway(node).maxPlayers;
    }

    private int least(long node) {
        return Math.min(gateway(node).maxPlayers, (int) (LOW * share(node)));
    }

    private int most(long node) {
        return Math.min(gateway(node).maxPlayers, (int) Math.ceil(HIGH * share(node)));
    }

    private Gateway gateway(long node) {
        return Objects.requireNonNull(gateways.get(node));
    }
}
