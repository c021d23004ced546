package dev.plesio.server.cluster.placement;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Decides when the {@link PlacementPlanner}'s moves are made, for one type of actor. It lets a short peak pass, spreads
 * the moves out, and waits for the loads to be measured again before it plans more.
 */
public final class Rebalancer<N> {
    static final long PLAN_EVERY_MS = 1_000;

    /** How long a node must have been too busy before shards move off it. */
    static final long PATIENCE_MS = 5_000;

    /** After the last move of a plan, this long passes before loads are compared again. */
    static final long SETTLE_MS = 10_000;

    /** For this long after a move, a shard moves again only off a node that is above the limit. */
    static final long RECENT_MS = 600_000;

    /** The pauses between moves that are not urgent, summed over all shards. Fewer, larger shards get longer pauses. */
    private static final long TOTAL_PAUSE_MS = 40_000;

    private static final long MIN_PAUSE_MS = 500;
    private static final long MAX_PAUSE_MS = 2_500;

    /** The moves of a plan are spread over at most this many turns, and have this much pause among them. */
    private static final int PLAN_TURNS = 16;

    private static final long PLAN_PAUSE_MS = 8_000;

    private final Queue<ShardMove<N>> planned = new ArrayDeque<>();
    private final Map<String, Long> movedMs = new HashMap<>();
    private int movesAtOnce;
    private long pauseMs;
    private long dueMs;
    private long comparesFromMs;
    private int busyRounds;
    private boolean settled;
    private int shardsWhenTidy;

    /** Forgets all plans and past moves. Call it when the nodes have changed. */
    void reset() {
        planned.clear();
        movedMs.clear();
        busyRounds = 0;
        settled = false;
        shardsWhenTidy = 0;
    }

    /** The moves that are due. They stay due until {@link #began} is told of them. */
    public List<ShardMove<N>> due(Supplier<Layout<N>> layout, long nowMs) {
        if (nowMs < dueMs) {
            return List.of();
        }
        if (planned.isEmpty()) {
            plan(layout.get(), nowMs);
        }
        if (planned.isEmpty()) {
            dueMs = nowMs + PLAN_EVERY_MS;
        }
        return planned.stream().limit(movesAtOnce).toList();
    }

    public void began(List<ShardMove<N>> moves, long nowMs) {
        planned.removeAll(moves);
        for (ShardMove<N> move : moves) {
            movedMs.put(move.shard(), nowMs);
            comparesFromMs = move.reason() == ShardMove.Reason.LOAD ? nowMs + SETTLE_MS : comparesFromMs;
        }
        noteMigrating(nowMs);
    }

    /** The pause between moves counts from the end of one. */
    void noteMigrating(long nowMs) {
        dueMs = nowMs + pauseMs;
    }

    /** Whether every node has got its share of the shards since the last {@link #reset}. */
    boolean hasSettled() {
        return settled;
    }

    private void plan(Layout<N> layout, long nowMs) {
        movedMs.values().removeIf(sinceMs -> nowMs - sinceMs >= RECENT_MS);
        List<ShardMove<N>> byLoad =
                nowMs < comparesFromMs ? List.of() : PlacementPlanner.byLoad(layout, movedMs.keySet());
        busyRounds = byLoad.isEmpty() ? 0 : busyRounds + 1;
        if (busyRounds > PATIENCE_MS / PLAN_EVERY_MS) {
            busyRounds = 0;
            planned.addAll(byLoad);
            movesAtOnce = (byLoad.size() + PLAN_TURNS - 1) / PLAN_TURNS;
            pauseMs = Math.min(MAX_PAUSE_MS, PLAN_PAUSE_MS / Math.min(byLoad.size(), PLAN_TURNS));
        } else if (byLoad.isEmpty()) {
            tidy(layout);
        }
    }

    /**
     * Shards are counted only after the nodes have changed, and brought together only after that or after a new one has
     * come. Otherwise each dip in a node's load would let it take another.
     */
    private void tidy(Layout<N> layout) {
        int shards = layout.nodes().stream().mapToInt(layout::count).sum();
        if (!settled) {
            PlacementPlanner.byCount(layout, movedMs.keySet()).ifPresent(planned::add);
            settled = planned.isEmpty();
        }
        if (settled && shards != shardsWhenTidy) {
            PlacementPlanner.byNeighbours(layout, movedMs.keySet())
                    .ifPresentOrElse(planned::add, () -> shardsWhenTidy = shards);
        }
        movesAtOnce = 1;
        pauseMs = pauseMs(shards);
    }

    /** The pause after a move that is not urgent. Its target is often a JVM that is still warming up. */
    static long pauseMs(int shards) {
        return Math.max(MIN_PAUSE_MS, Math.min(MAX_PAUSE_MS, TOTAL_PAUSE_MS / Math.max(1, shards)));
    }
}
