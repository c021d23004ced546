package dev.plesio.server.admin;

import dev.plesio.server.cluster.Membership;
import dev.plesio.server.connection.Loop;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.gateway.Gateway;
import dev.plesio.server.settings.Endpoint;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.sql.Clerk;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.WorldRules;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The parts of a node that its admin port looks at and acts on.
 *
 * @param stopping whether the node has begun to stop
 * @param stop blocks until the node has handed over, and stopped
 */
public record Premises(
        Settings settings,
        Counters counters,
        Gateway gateway,
        Membership membership,
        Clerk store,
        Endpoint admin,
        long startedMs,
        Supplier<NodeStatus> status,
        BooleanSupplier stopping,
        Runnable stop) {
    /** The processor time of the whole process, or zero if the system does not say. */
    static long cpuMs() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .orElse(Duration.ZERO)
                .toMillis();
    }

    WorldRules rules() {
        return settings.rules();
    }

    Gameplay game() {
        return rules().game();
    }

    long nowMs() {
        return membership.clock().getAsLong();
    }

    /** Runs a task on each of the gateway's threads, and waits. Throws if one of them is too far behind. */
    <T> List<T> onLoops(BiFunction<Loop, Long, T> task) {
        return gateway.visit(task).stream()
                .map(outcome -> outcome.orTimeout(membership.hotline().waitMs(), TimeUnit.MILLISECONDS)
                        .join())
                .toList();
    }
}
