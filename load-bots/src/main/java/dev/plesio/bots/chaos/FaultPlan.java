package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One fault, for a cluster of some size.
 *
 * @param victim the number of a node, from 1
 * @param delay from the end of the ramp
 * @param length of a fault that passes
 * @param newSettings for the nodes that are started again, each as {@code KEY=VALUE}
 */
public record FaultPlan(Fault fault, int nodes, int victim, Duration delay, Duration length, List<String> newSettings) {
    private static final Duration DEFAULT_DELAY = Duration.ofSeconds(5);
    private static final Duration DEFAULT_LENGTH = Duration.ofSeconds(10);
    private static final Duration MAX_TIME = Duration.ofDays(1);

    /** Checks the options of {@code plesio chaos}. Null stands for one that was not given. */
    public static FaultPlan of(
            Fault fault,
            int nodes,
            @Nullable Integer victim,
            @Nullable Duration delay,
            @Nullable Duration length,
            @Nullable String newGame)
            throws ClusterException {
        LocalCluster.checkCount(nodes);
        String option = "--fault " + fault;
        require(nodes > 1 || !fault.hasVictim(), option + " needs a node that survives. Give --nodes 2 or more");
        require(victim == null || fault.hasVictim(), option + " strikes all nodes alike. Leave out --victim");
        require(
                victim == null || (victim >= 1 && victim <= nodes),
                "--victim must be a node's number, from 1 to " + nodes + ", not " + victim);
        require(length == null || fault.hasLength(), "--fault-for is for pause, partition and store, not for " + fault);
        require(
                length == null || (!length.isZero() && length.compareTo(MAX_TIME) <= 0),
                "--fault-for must be more than 0 and at most 24h");
        require(delay == null || delay.compareTo(MAX_TIME) <= 0, "--fault-after must be from 0s to 24h");
        require(newGame == null || fault.startsNodes(), "--new-game is for rolling and restart, not for " + fault);
        return new FaultPlan(
                fault,
                nodes,
                Objects.requireNonNullElse(victim, 1),
                Objects.requireNonNullElse(delay, DEFAULT_DELAY),
                Objects.requireNonNullElse(length, DEFAULT_LENGTH),
                newGame == null ? List.of() : List.of("game=" + newGame));
    }

    private static void require(boolean condition, String problem) throws ClusterException {
        if (!condition) {
            throw new ClusterException(problem);
        }
    }
}
