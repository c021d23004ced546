package dev.plesio.server.cluster.clock;

import dev.plesio.protocol.clock.ClockEstimator;
import dev.plesio.server.cluster.membership.MemberStates;
import dev.plesio.server.cluster.transport.NodeActorRefs;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;

/**
 * Keeps this node's {@link WorldClock} in sync with that of the cluster's oldest node, by timing pings as a client
 * does. When the oldest node leaves, the next oldest carries on from its own estimate.
 */
public final class ClusterClockSync extends AbstractBehavior<ClusterClockSync.Message> {
    public static final String NAME = "clock-sync";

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
    private final CompletableFuture<Void> synced;
    private final Cluster cluster;
    private final long self;
    private final NodeActorRefs<Message> refs;
    private final ClockEstimator estimator = new ClockEstimator();
    private int samples;

    private ClusterClockSync(ActorContext<Message> context, WorldClock clock, CompletableFuture<Void> synced) {
        super(context);
        this.clock = clock;
        this.synced = synced;
        this.cluster = Cluster.get(context.getSystem());
        this.self = cluster.selfMember().uniqueAddress().longUid();
        this.refs = new NodeActorRefs<>(context.getSystem(), NAME);
    }

    /** The actor completes {@code synced} once the clock has been set. */
    public static Behavior<Message> create(WorldClock clock, CompletableFuture<Void> synced) {
        return Behaviors.setup(context -> Behaviors.withTimers(timers -> {
            timers.startTimerWithFixedDelay(Timer.TICK, INTERVAL);
            return new ClusterClockSync(context, clock, synced);
        }));
    }

    @Override
    public Receive<Message> createReceive() {
        return newReceiveBuilder()
                .onMessageEquals(Timer.TICK, this::pingOldest)
                .onMessage(Ping.class, this::onPing)
                .onMessage(Pong.class, this::onPong)
                .build();
    }

    private Behavior<Message> pingOldest() {
        if (cluster.selfMember().status().equals(MemberStatus.up())) {
            List<Long> older = MemberStates.olderNodes(cluster);
            if (older.isEmpty()) {
                synced.complete(null);
            } else {
                refs.tell(older.get(0), new Ping(self, clock.localMs()));
            }
        }
        return this;
    }

    private Behavior<Message> onPing(Ping ping) {
        if (synced.isDone()) {
            refs.tell(ping.node, new Pong(self, ping.sentMs, clock.getAsLong()));
        }
        return this;
    }

    private Behavior<Message> onPong(Pong pong) {
        List<Long> older = MemberStates.olderNodes(cluster);
        if (older.isEmpty() || pong.node != older.get(0)) {
            return this;
        }
        long localMs = clock.localMs();
        estimator.sample(pong.sentMs, pong.worldMs, localMs);
        if (!synced.isDone()) {
            if (++samples < SAMPLES_TO_SYNC) {
                return pingOldest();
            }
            estimator.adopt();
        }
        clock.setOffset(estimator.offsetAt(localMs));
        synced.complete(null);
        return this;
    }
}
