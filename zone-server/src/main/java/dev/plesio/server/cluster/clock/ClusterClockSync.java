package dev.plesio.server.cluster.clock;

import dev.plesio.protocol.clock.ClockEstimator;
import dev.plesio.server.cluster.membership.MemberStates;
import dev.plesio.server.cluster.transport.Members;
import dev.plesio.server.cluster.transport.NodeActorRefs;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.typed.Cluster;

/**
 * Keeps this node's {@link WorldClock} in sync with that of the cluster's oldest node, by timing pings as a client
 * does. When the oldest node leaves, the next oldest carries on from its own estimate.
 */
public final class ClusterClockSync {
    private static final String NAME = "clock-sync";
    private static final Duration INTERVAL = Duration.ofMillis(250);
    private static final int SAMPLES_TO_SYNC = 8;

    public sealed interface Message {}

    /** {@code node} is the sender's UID, and {@code sentMs} is on its local clock. */
    public record Ping(long node, long sentMs) implements Message {}

    /** {@code node} is the sender's UID, and {@code sentMs} is copied from the ping. */
    public record Pong(long node, long sentMs, long worldMs) implements Message {}

    private enum Timer implements Message, NoSerializationVerificationNeeded {
        TICK
    }

    private final WorldClock clock;
    private final CompletableFuture<Void> synced = new CompletableFuture<>();
    private final Cluster cluster;
    private final NodeActorRefs<Message> refs;
    private final ClockEstimator estimator = new ClockEstimator();
    private int samples;

    public ClusterClockSync(ActorSystem<?> system, WorldClock clock) {
        this.clock = clock;
        this.cluster = Cluster.get(system);
        this.refs = new NodeActorRefs<>(system, NAME);
    }

    /** Completes once the clock has been set. It is kept in sync from then on. */
    public CompletableFuture<Void> start() {
        refs.listen(this::receive, Timer.TICK, INTERVAL);
        return synced;
    }

    private void receive(Message message) {
        if (message instanceof Ping ping) {
            onPing(ping);
        } else if (message instanceof Pong pong) {
            onPong(pong);
        } else {
            pingOldest();
        }
    }

    private void pingOldest() {
        if (Members.isUp(cluster.selfMember())) {
            List<Long> older = MemberStates.olderNodes(cluster);
            if (older.isEmpty()) {
                synced.complete(null);
            } else {
                refs.tell(older.get(0), new Ping(refs.self, clock.localMs()));
            }
        }
    }

    private void onPing(Ping ping) {
        if (synced.isDone()) {
            refs.tell(ping.node, new Pong(refs.self, ping.sentMs, clock.getAsLong()));
        }
    }

    private void onPong(Pong pong) {
        List<Long> older = MemberStates.olderNodes(cluster);
        if (older.isEmpty() || pong.node != older.get(0)) {
            return;
        }
        long localMs = clock.localMs();
        estimator.sample(pong.sentMs, pong.worldMs, localMs);
        if (!synced.isDone()) {
            if (++samples < SAMPLES_TO_SYNC) {
                pingOldest();
                return;
            }
            estimator.adopt();
        }
        clock.setOffset(estimator.offsetAt(localMs));
        synced.complete(null);
    }
}
