package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.NodeActorRefs;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
 * Checks that a joining node is compatible with the cluster, by comparing its {@link ClusterFingerprint} with that of
 * every older node. One comparison is not enough: during a rolling upgrade the nodes run different versions of the
 * game, and a version may be compatible with only some of them.
 */
public final class JoinCheck extends AbstractBehavior<JoinCheck.Message> {
    public static final String NAME = "join-check";

    private static final Duration RETRY = Duration.ofMillis(250);

    public sealed interface Message {}

    /** Asks for a fingerprint. {@code node} is the sender's UID. */
    public record Request(long node) implements Message {}

    public record Reply(long node, ClusterFingerprint fingerprint) implements Message {}

    private enum Timer implements Message, NoSerializationVerificationNeeded {
        TICK
    }

    private final ClusterFingerprint fingerprint;
    private final CompletableFuture<Optional<String>> mismatch;
    private final Cluster cluster;
    private final long self;
    private final NodeActorRefs<Message> refs;
    private final Set<Long> compatible = new HashSet<>();

    private JoinCheck(
            ActorContext<Message> context,
            ClusterFingerprint fingerprint,
            CompletableFuture<Optional<String>> mismatch) {
        super(context);
        this.fingerprint = fingerprint;
        this.mismatch = mismatch;
        this.cluster = Cluster.get(context.getSystem());
        this.self = cluster.selfMember().uniqueAddress().longUid();
        this.refs = new NodeActorRefs<>(context.getSystem(), NAME);
    }

    /** The actor completes {@code mismatch} with the first difference that it finds, or with empty if there is none. */
    public static Behavior<Message> create(
            ClusterFingerprint fingerprint, CompletableFuture<Optional<String>> mismatch) {
        return Behaviors.setup(context -> Behaviors.withTimers(timers -> {
            timers.startTimerWithFixedDelay(Timer.TICK, RETRY);
            return new JoinCheck(context, fingerprint, mismatch);
        }));
    }

    @Override
    public Receive<Message> createReceive() {
        return newReceiveBuilder()
                .onMessageEquals(Timer.TICK, this::onTick)
                .onMessage(Request.class, this::onRequest)
                .onMessage(Reply.class, this::onReply)
                .build();
    }

    private Behavior<Message> onTick() {
        if (!mismatch.isDone() && cluster.selfMember().status().equals(MemberStatus.up())) {
            uncheckedNodes().forEach(node -> refs.tell(node, new Request(self)));
            passIfAllChecked();
        }
        return this;
    }

    /** Replies only once this node has passed. A node that is about to be refused must not get others refused. */
    private Behavior<Message> onRequest(Request request) {
        if (mismatch.isDone() && mismatch.join().isEmpty()) {
            refs.tell(request.node, new Reply(self, fingerprint));
        }
        return this;
    }

    private Behavior<Message> onReply(Reply reply) {
        Optional<String> difference = fingerprint.difference(reply.fingerprint);
        if (difference.isPresent()) {
            mismatch.complete(difference);
        } else {
            compatible.add(reply.node);
            passIfAllChecked();
        }
        return this;
    }

    private void passIfAllChecked() {
        if (uncheckedNodes().isEmpty()) {
            mismatch.complete(Optional.empty());
        }
    }

    private List<Long> uncheckedNodes() {
        return MemberStates.olderNodes(cluster).stream()
                .filter(node -> !compatible.contains(node))
                .toList();
    }
}
