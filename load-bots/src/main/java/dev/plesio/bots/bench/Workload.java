package dev.plesio.bots.bench;

import dev.plesio.bots.bench.load.LoadSpec;

/** The load that a benchmark puts on a server. */
public enum Workload {
    /** A square in which a player sees 50 others. */
    FIELD(100),

    /** A square in which everyone sees everyone. */
    CROWD(150),

    /** The field at several sizes, on three nodes, and in a wide world. */
    SCALE(100),

    /** A field into which three times as many players log in at once. */
    JOIN(250),

    /** A game's own bots, which play it on its own map. */
    GAME(100),

    /** No game at all: a process that only writes to its sockets. */
    FLOOR(0);

    private static final int NEIGHBOURS = 50;
    private static final double RADIUS_M = 50;
    private static final double CROWD_SIDE_M = 35;
    private static final double LEAST_FIELD_SIDE_M = 60;

    /** A server holds a load while the 99th percentile of latency is within this. */
    final int latencyLimitMs;

    Workload(int latencyLimitMs) {
        this.latencyLimitMs = latencyLimitMs;
    }

    /** The load for a number of players. For {@link #JOIN}, the number is that of the logins. */
    LoadSpec loadSpec(int players) {
        return switch (this) {
            case FIELD, SCALE -> new LoadSpec(players, fieldSideM(players), players, Integer.MAX_VALUE);
            case CROWD -> new LoadSpec(players, CROWD_SIDE_M, players, NEIGHBOURS);
            case JOIN ->
                new LoadSpec(players + players / 3, fieldSideM(players + players / 3), players / 3, Integer.MAX_VALUE);
            case GAME, FLOOR -> new LoadSpec(players, LEAST_FIELD_SIDE_M, 0, 0);
        };
    }

    /**
     * The side at which a player has 50 neighbours on average. Players near an edge have fewer, so this uses the
     * probability that two random points of a square are within the view radius.
     */
    static double fieldSideM(int players) {
        for (double sideM = LEAST_FIELD_SIDE_M; ; sideM += 0.5) {
            double r = RADIUS_M / sideM;
            double chance = r * r * (Math.PI - 8 * r / 3 + r * r / 2);
            if ((players - 1) * chance <= NEIGHBOURS) {
                return sideM;
            }
        }
    }
}
