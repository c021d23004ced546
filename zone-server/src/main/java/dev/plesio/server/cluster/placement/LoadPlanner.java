package dev.plesio.server.cluster.placement;

import dev.plesio.server.cluster.placement.ShardMove.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Plans the moves that take load off busy nodes. It is a local search: each step lowers one node's load, and leaves
 * every node that it adds to clearly below that one. So the search ends, and no plan undoes the one before.
 *
 * <p>The ratios are to the mean load of a node.
 */
final class LoadPlanner<N> {
    /** What a node should stay within. */
    static final double LIMIT = 1.3;

    /** Shards start to move a little earlier, since the loads are averages that lag behind. */
    static final double START = 1.25;

    /** Once they move, they go on to here, so that noise does not start them again. */
    private static final double STOP = 1.1;

    /** In cores. A node that is less than this above the mean is left alone, whatever the ratio. */
    static final double MIN_EXCESS = 0.003;

    /** A node has only one busy shard if all its others together have less than this. */
    static final double OTHERS_IDLE = 0.05;

    /** A lighter shard is not worth a move. */
    private static final double MIN_SHARD = 0.001;

    /** A node that takes load ends with at most this share of what the giving node had. */
    private static final double GAIN = 0.95;

    /** The same if it ends above the limit itself. With less, the two would take turns as their loads fluctuate. */
    private static final double GAIN_ABOVE_LIMIT = 0.8;

    /** An exchange is tried for this many of the busiest shards, with this many of the idlest nodes. */
    private static final int EXCHANGE_CHOICES = 6;

    private final Layout<N> start;
    private final Set<String> recent;
    private final double mean;
    private Layout<N> layout;

    private LoadPlanner(Layout<N> start, Set<String> recent) {
        this.start = start;
        this.recent = recent;
        this.mean = start.meanLoad();
        this.layout = start.copy();
    }

    /**
     * Each shard moves at most once, and the busiest first.
     *
     * @param recent the shards that have moved lately. They leave only a node that is above the limit.
     */
    static <N> List<ShardMove<N>> plan(Layout<N> layout, Set<String> recent) {
        LoadPlanner<N> planner = new LoadPlanner<>(layout, recent);
        planner.search();
        return planner.moves();
    }

    /** The load up to which a node takes shards for any other reason. It is well below what would move them off. */
    static double room(Layout<?> layout) {
        return Math.max(STOP * layout.meanLoad(), layout.meanLoad() + MIN_EXCESS / 2);
    }

    private void search() {
        boolean stepped;
        do {
            stepped = false;
            List<N> nodes = layout.nodesByLoad();
            for (int i = nodes.size() - 1; i >= 0; i--) {
                N node = nodes.get(i);
                if (isTooBusy(node)) {
                    while (!isRelieved(node) && relieve(node)) {
                        stepped = true;
                    }
                }
            }
        } while (stepped);
    }

    private boolean isTooBusy(N node) {
        return layout.load(node) > Math.max(START * mean, mean + MIN_EXCESS)
                && layout.loadBesidesBusiest(node) > OTHERS_IDLE * mean;
    }

    private boolean isRelieved(N node) {
        return layout.load(node) <= STOP * mean || layout.loadBesidesBusiest(node) <= OTHERS_IDLE / 2 * mean;
    }

    /** Takes one step, and returns whether there was one. */
    private boolean relieve(N node) {
        double load = layout.load(node);
        double ceiling = Math.max(Math.min(LIMIT * mean, GAIN * load), GAIN_ABOVE_LIMIT * load);
        List<String> shards = movable(node, load > LIMIT * mean).toList();
        Optional<ShardMove<N>> move = bestMove(layout, node, shards, Math.min(ceiling, STOP * mean))
                .or(() -> bestMove(layout, node, shards, ceiling));
        move.ifPresent(layout::apply);
        return move.isPresent() || (load > LIMIT * mean && exchange(node, shards, ceiling));
    }

    /** The busiest first. */
    private Stream<String> movable(N node, boolean evenIfRecent) {
        return layout.shards(node).stream()
                .filter(shard -> layout.shardLoad(shard) > MIN_SHARD * mean)
                .filter(shard -> evenIfRecent || !recent.contains(shard))
                .sorted(Comparator.comparingDouble(layout::shardLoad).reversed());
    }

    /** Of the moves that help at least half as much as any, the one that keeps most neighbours together. */
    private Optional<ShardMove<N>> bestMove(Layout<N> now, N from, List<String> shards, double ceiling) {
        List<ShardMove<N>> possible = shards.stream()
                .flatMap(shard -> now.nodes().stream()
                        .filter(to -> !to.equals(from) && now.loadWith(to, shard) <= ceiling)
                        .map(to -> new ShardMove<>(shard, from, to, Reason.LOAD)))
                .toList();
        double most =
                possible.stream().mapToDouble(move -> relief(now, move)).max().orElse(0);
        return possible.stream()
                .filter(move -> relief(now, move) >= most / 2)
                .max(Comparator.<ShardMove<N>>comparingInt(move -> PlacementPlanner.neighboursGained(now, move))
                        .thenComparingDouble(move -> relief(now, move))
                        .thenComparingDouble(move -> -now.load(move.to())));
    }

    /** By how much a move lowers the busier of its two nodes. Going below the mean is no further help. */
    private double relief(Layout<N> now, ShardMove<N> move) {
        double before = now.load(move.from());
        double after = Math.max(before - now.shardLoad(move.shard()), now.loadWith(move.to(), move.shard()));
        return before - Math.max(mean, after);
    }

    /** Moves a shard to a node that has no room for it, and lighter ones off that node to make the room. */
    private boolean exchange(N from, List<String> shards, double ceiling) {
        List<N> idlest = layout.nodesByLoad().stream()
                .filter(node -> !node.equals(from))
                .limit(EXCHANGE_CHOICES)
                .toList();
        for (String shard : shards.subList(0, Math.min(shards.size(), EXCHANGE_CHOICES))) {
            // Whatever leaves the other node must fit on the idlest, which may be this one by then.
            double fits = ceiling - Math.min(layout.load(idlest.get(0)), layout.load(from) - layout.shardLoad(shard));
            for (N to : idlest) {
                double stays = layout.shards(to).stream()
                        .mapToDouble(layout::shardLoad)
                        .filter(load -> load > fits)
                        .sum();
                if (stays + layout.shardLoad(shard) > ceiling) {
                    continue;
                }
                Layout<N> trial = layout.copy();
                trial.apply(new ShardMove<>(shard, from, to, Reason.LOAD));
                if (makeRoom(trial, to, new ArrayList<>(movable(to, true).toList()), ceiling)) {
                    layout = trial;
                    return true;
                }
            }
        }
        return false;
    }

    private boolean makeRoom(Layout<N> trial, N node, List<String> shards, double ceiling) {
        while (trial.load(node) > ceiling) {
            Optional<ShardMove<N>> move = bestMove(trial, node, shards, ceiling);
            if (move.isEmpty()) {
                return false;
            }
            trial.apply(move.get());
            shards.remove(move.get().shard());
        }
        return true;
    }

    private List<ShardMove<N>> moves() {
        return start.nodes().stream()
                .flatMap(from -> start.shards(from).stream()
                        .map(shard -> new ShardMove<>(shard, from, layout.nodeOf(shard), Reason.LOAD)))
                .filter(move -> !move.to().equals(move.from()))
                .sorted(Comparator.comparingDouble(move -> -start.shardLoad(move.shard())))
                .toList();
    }
}
