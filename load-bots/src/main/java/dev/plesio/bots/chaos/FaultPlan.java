package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.bots.impact.FaultScope;
import dev.plesio.bots.impact.NodeSet;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One fault, for a cluster of some size.
 *
 * @param victim the number of a node, from 1
 * @param delay from the end of the ramp
 * @param length how long a temporary fault lasts
 * @param maxOutage the longest that a bot may wait for its zone, if there is a limit
 * @param newSettings for the nodes that are started again, each as {@code KEY=VALUE}
 */
public record FaultPlan(
        Fault fault,
        int nodes,
        int victim,
        Duration delay,
        Duration length,
        Optional<Duration> maxOutage,
        List<String> newSettings) {
    private static final Duration DEFAULT_DELAY = Duration.ofSeconds(5);
    private static final Duration DEFAULT_LENGTH = Duration.ofSeconds(10);
    private static final long MIN_BLIP_MS = 1_000;
    private static final long MAX_BLIP_MS = 5_000;
    private static final Duration MAX_TIME = Duration.ofDays(1);

    /** Checks the options of {@code plesio chaos}. Null stands for one that was not given. */
    public static FaultPlan of(
            Fault fault,
            int nodes,
            @Nullable Integer victim,
            @Nullable Duration delay,
            @Nullable Duration length,
            @Nullable Duration maxOutage,
            @Nullable String newGame,
            RandomGenerator random)
            throws ClusterException {
        LocalCluster.checkCount(nodes);
        String option = "--fault " + fault;
        require(
                nodes > 2 || fault != Fault.LINK,
                option + " needs a node that reaches both ends. Give --nodes 3 or more");
        require(nodes > 1 || !fault.hasVictim(), option + " needs a node that survives. Give --nodes 2 or more");
        require(victim == null || fault.hasVictim(), option + " strikes all nodes alike. Leave out --victim");
        require(
                victim == null || (victim >= 1 && victim <= nodes),
                "--victim must be a node's number, from 1 to " + nodes + ", not " + victim);
        require(
                length == null || fault.hasLength(),
                "--fault-for is for pause, partition, blip, link and store, not for " + fault);
        require(
                length == null || (!length.isZero() && length.compareTo(MAX_TIME) <= 0),
                "--fault-for must be more than 0 and at most 24h");
        require(delay == null || delay.compareTo(MAX_TIME) <= 0, "--fault-after must be from 0s to 24h");
        require(maxOutage == null || !maxOutage.isZero(), "--max-outage must be more than 0");
        require(newGame == null || fault.startsNodes(), "--new-game is for rolling and restart, not for " + fault);
        Duration defaultLength =
                fault == Fault.BLIP ? Duration.ofMillis(random.nextLong(MIN_BLIP_MS, MAX_BLIP_MS + 1)) : DEFAULT_LENGTH;
        return new FaultPlan(
                fault,
                nodes,
                Objects.requireNonNullElse(victim, 1),
                Objects.requireNonNullElse(delay, DEFAULT_DELAY),
                Objects.requireNonNullElse(length, defaultLength),
                Optional.ofNullable(maxOutage),
                newGame == null ? List.of() : List.of("game=" + newGame));
    }

    /** The node after the victim, and so the other end of its cut link. */
    int peer() {
        return victim % nodes + 1;
    }

    /** The nodes and links that the fault itself removes. A graceful stop removes none: the node hands over first. */
    public FaultScope scope() {
        NodeSet affected = NodeSet.of(victim);
        NodeSet all = NodeSet.of(IntStream.rangeClosed(1, nodes).toArray());
        return switch (fault) {
            case KILL, PAUSE -> FaultScope.down(affected);
            case RESTART -> FaultScope.down(all);
            case PARTITION, BLIP -> new FaultScope(NodeSet.NONE, affected, all.minus(affected));
            case LINK -> new FaultScope(NodeSet.NONE, affected, NodeSet.of(peer()));
            case STOP, ROLLING, STORE -> FaultScope.NONE;
        };
    }

    /** Whether it is acceptable to lose these nodes, given by number. No fault may cost more than one. */
    boolean mayCost(Set<Integer> lost) {
        Set<Integer> atRisk = switch (fault) {
            case KILL, STOP, PAUSE -> Set.of(victim);
            // Of two equal halves, either may survive.
            case PARTITION, BLIP -> nodes == 2 ? Set.of(1, 2) : Set.of(victim);
            case LINK -> Set.of(victim, peer());
            case ROLLING, RESTART, STORE -> Set.of();
        };
        return lost.size() <= 1 && atRisk.containsAll(lost);
    }

    private static void require(boolean condition, String problem) throws ClusterException {
        if (!condition) {
            throw new ClusterException(problem);
        }
    }
}
