package dev.plesio.server.admin;

import dev.plesio.server.cluster.ClusterNode;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.transport.AdminRpc;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.GatewayLoop;
import dev.plesio.server.gateway.Gateway;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.accounts.AccountQueries;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The parts of a node that the admin routes read and control.
 *
 * @param stopping whether the node has begun to stop
 * @param stop blocks until the node has handed over its actors and clients, and has stopped
 */
public record AdminContext(
        Settings settings,
        Counters counters,
        Gateway gateway,
        ClusterNode cluster,
        BatchingStore store,
        Supplier<Endpoint> admin,
        long startedMs,
        Supplier<NodeStatus> status,
        BooleanSupplier stopping,
        Runnable stop) {
    /** The processor time of the whole process, or zero if the system does not say. */
    public static long cpuMs() {
        Optional<Duration> used = ProcessHandle.current().info().totalCpuDuration();
        return used.orElse(Duration.ZERO).toMillis();
    }

    public WorldConfig worldConfig() {
        return settings.worldConfig();
    }

    public GameDefinition game() {
        return worldConfig().game();
    }

    public AccountQueries accounts() {
        return store.accountQueries();
    }

    public Members members() {
        return cluster.members();
    }

    public ActorInspector actors() {
        return cluster.inspector();
    }

    public AdminRpc rpc() {
        return cluster.adminRpc();
    }

    /** The node's cluster address, which names it in every answer. */
    public String address() {
        return cluster.endpoint().toString();
    }

    /** Runs the game's code on the calling thread, and counts its faults. */
    public RuleSandbox newSandbox() {
        return new RuleSandbox(game().log(), counters::count, worldConfig().tickMs());
    }

    public long nowMs() {
        return cluster.clock().getAsLong();
    }

    /** Runs a task on each gateway thread, and waits for the results. Throws if a thread is too far behind. */
    public <T> List<T> onGatewayThreads(BiFunction<GatewayLoop, Long, T> task) {
        return gateway.visit(task).stream()
                .map(outcome -> outcome.orTimeout(rpc().waitMs(), TimeUnit.MILLISECONDS))
                .map(CompletableFuture::join)
                .toList();
    }
}
