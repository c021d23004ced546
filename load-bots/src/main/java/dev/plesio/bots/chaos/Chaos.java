package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.bots.impact.FaultScope;
import dev.plesio.bots.impact.Placement;
import dev.plesio.bots.run.FaultInjection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sets up what a fault needs before the cluster starts, such as relays, and keeps it until the cluster has stopped. */
public final class Chaos implements AutoCloseable {
    /** Opens the cluster's database. It is called only for a database fault. */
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

    /** The settings that the node with this index, from zero, must be started with. */
    public List<String> settingsOf(int node) {
        if (partitionProxy != null) {
            return partitionProxy.settingsOf(node);
        }
        return database == null ? List.of() : database.settings();
    }

    /**
     * The fault, for a cluster that was started with those settings. Each step is also reported to {@code progress}.
     */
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
            public FaultScope takeScope() {
                return injector.takeScope();
            }

            @Override
            public void inject(Consumer<String> events, Recovery recovery) throws InterruptedException {
                injector.inject(partitionProxy, database, events.andThen(progress), recovery);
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
