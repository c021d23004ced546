package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.bots.impact.Placement;
import dev.plesio.bots.impact.Separation;
import dev.plesio.bots.run.FaultInjection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a fault needs to have in place before the cluster starts, and until it has stopped. */
public final class Chaos implements AutoCloseable {
    /** Finds the cluster's store, if the fault is about that. */
    public interface DatabaseSource {
        Database open() throws ClusterException;
    }

    private final FaultPlan plan;
    private final @Nullable PartitionProxy partitionProxy;
    private final @Nullable Database database;

    public Chaos(FaultPlan plan, DatabaseSource store) throws ClusterException {
        this.plan = plan;
        this.partitionProxy = plan.fault().cutsLinks() ? new PartitionProxy(plan.nodes()) : null;
        this.database = plan.fault() == Fault.STORE ? store.open() : null;
    }

    /** What the node with this index, from zero, must be started with. */
    public List<String> settingsOf(int node) {
        if (partitionProxy != null) {
            return partitionProxy.settingsOf(node);
        }
        return database == null ? List.of() : database.settings();
    }

    /** The fault, for the cluster that has started so. Each step is also told to {@code progress} as it happens. */
    public FaultInjection of(LocalCluster cluster, String adminToken, Consumer<String> progress) {
        FaultInjector injector = new FaultInjector(plan, cluster, adminToken);
        return new FaultInjection() {
            @Override
            public String name() {
                return plan.fault().toString();
            }

            @Override
            public Duration delay() {
                return plan.delay();
            }

            @Override
            public Optional<Duration> maxOutage() {
                return plan.maxOutage();
            }

            @Override
            public Placement placement() {
                return injector.placement();
            }

            @Override
            public Separation takeSeparation() {
                return injector.takeSeparation();
            }

            @Override
            public void inflict(Consumer<String> events, Recovery recovery) throws InterruptedException {
                injector.strike(partitionProxy, database, events.andThen(progress), recovery);
            }

            @Override
            public List<String> failures() {
                return injector.failures();
            }
        };
    }

    @Override
    public void close() {
        if (partitionProxy != null) {
            partitionProxy.close();
        }
        if (database != null) {
            database.close();
        }
    }
}
