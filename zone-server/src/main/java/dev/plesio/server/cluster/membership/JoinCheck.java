package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.transport.Members;
import dev.plesio.server.cluster.transport.NodeActorRefs;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.typed.Cluster;

/**
 * Checks that a joining node is compatible with the cluster, by comparing its {@link ClusterFingerprint} with that of
 * every older node. One comparison is not enough: during a rolling upgrade the nodes run different versions of the
 * game, and a version may be compatible with only some of them.
 */
public final class JoinCheck {
    private static final String NAME = "join-check";
    private static final Duration RETRY = Duration.ofMillis(250);

    public sealed interface Message {}

    /** Asks for a fingerprint. {@code node} is the sender's UID. */
    public record Request(long node) implements Message {}

    public record Reply(long node, ClusterFingerprint fingerprint) implements Message {}

    private enum Timer implements Message, NoSerializationVerificationNeeded {
        TICK
    }

    private final ClusterFingerprint fingerprint;
    private final CompletableFuture<Optional<String>> mismatch = new CompletableFuture<>();
    private final Cluster cluster;
    private final NodeActorRefs<Message> refs;
    private final Set<Long> compatible = new HashSet<>();

    public JoinCheck(ActorSystem<?> system, ClusterFingerprint fingerprint) {
        this.fingerprint = fingerprint;
        this.cluster = Cluster.get(system);
        this.refs = new NodeActorRefs<>(system, NAME);
    }

    /** Completes with the first difference that is found, or with empty if there is none. */
    public CompletableFuture<Optional<String>> start() {
        refs.listen(this::receive, Timer.TICK, RETRY);
        return mismatch;
    }

    private void receive(Message message) {
        if (message instanceof Request request) {
            onRequest(request);
        } else if (message instanceof Reply reply) {
            onReply(reply);
        } else {
            onTick();
        }
    }

    private void onTick() {
        if (!mismatch.isDone() && Members.isUp(cluster.selfMember())) {
            uncheckedNodes().forEach(node -> refs.tell(node, new Request(refs.self)));
            passIfAllChecked();
        }
    }

    /** Replies only once this node has passed. A node that is about to be refused must not get others refused. */
    private void onRequest(Request request) {
        if (mismatch.isDone() && mismatch.join().isEmpty()) {
            refs.tell(request.node, new Reply(refs.self, fingerprint));
        }
    }

    private void onReply(Reply reply) {
        Optional<String> difference = fingerprint.difference(reply.fingerprint);
        if (difference.isPresent()) {
            mismatch.complete(difference);
        } else {
            compatible.add(reply.node);
            passIfAllChecked();
        }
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
