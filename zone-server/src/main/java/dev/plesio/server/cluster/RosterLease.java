package dev.plesio.server.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.coordination.lease.LeaseSettings;
import org.apache.pekko.coordination.lease.javadsl.Lease;

/**
 * The lease that Pekko's split brain resolver must get before it downs the nodes that it cannot reach. Getting it is
 * striking those out of the roster. So it never expires: a long expiry would stall the cluster when the holder dies,
 * and a short one would let a frozen node wake and live on as a second cluster.
 */
public final class RosterLease extends Lease {
    /** A minority that cannot reach the store either is taken to be cut off from everything after this long. */
    private static final Duration MINORITY_PATIENCE = Duration.ofSeconds(10);

    private final LeaseSettings settings;
    private final ExtendedActorSystem system;

    public RosterLease(LeaseSettings settings, ExtendedActorSystem system) {
        this.settings = settings;
        this.system = system;
    }

    @Override
    public LeaseSettings getSettings() {
        return settings;
    }

    /** The resolver has chosen whom to down by now, so those are struck out even if they are back before the store is. */
    @Override
    public CompletionStage<Boolean> acquire() {
        Cluster cluster = Cluster.get(system);
        List<Long> lost = cluster.state().getUnreachable().stream()
                .map(member -> member.uniqueAddress().longUid())
                .toList();
        boolean minority = 2 * lost.size() > cluster.state().members().size();
        long sinceNs = System.nanoTime();
        return Fittings.of(system.settings())
                .registrar
                .thenCompose(registrar -> registrar.strikeOut(
                        lost, () -> minority && System.nanoTime() - sinceNs > MINORITY_PATIENCE.toNanos()));
    }

    @Override
    public CompletionStage<Boolean> acquire(Consumer<Optional<Throwable>> whenLost) {
        return acquire();
    }

    @Override
    public CompletionStage<Boolean> release() {
        return CompletableFuture.completedFuture(true);
    }

    /** Never held, so that each downing has a strike of its own. */
    @Override
    public boolean checkLease() {
        return false;
    }
}
