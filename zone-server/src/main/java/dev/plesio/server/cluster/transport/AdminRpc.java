package dev.plesio.server.cluster.transport;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Subscribe;

/**
 * Sends the admin port's requests to other nodes, and collects their answers. A request is sent once, and not retried.
 * Thread-safe.
 */
public final class AdminRpc {
    private static final String NAME = "admin-rpc";

    /** How long a node has to answer, beyond {@code cluster.allowed-pause}. */
    private static final long WAIT_MS = 2_000;

    /** A longer answer is split into parts, so that each fits in one message. */
    private static final int PART_BYTES = 100_000;

    /** How long after a node's removal its clients and players may still be arriving on the other nodes. */
    private static final long RECOVERY_NS = TimeUnit.SECONDS.toNanos(10);

    private static final Set<MemberStatus> GONE = Set.of(MemberStatus.exiting(), MemberStatus.down());

    public sealed interface Message {}

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Question(long node, long requestId, byte[] body) implements Message {}

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Answer(long requestId, int offset, int length, byte[] part) implements Message {}

    /** A member of the cluster. */
    public record Peer(long uid, String address, boolean reachable) {}

    /** Handles a request. It must not block: it replies later from another thread, or not at all. */
    public interface Handler {
        void answer(byte[] question, Consumer<byte[]> reply);
    }

    private record Call(ByteArrayOutputStream received, CompletableFuture<Optional<byte[]>> outcome) {}

    private final ActorSystem<?> system;
    private final Cluster cluster;
    private final NodeActorRefs<Message> refs;
    private final long waitMs;
    private final AtomicLong requestIds = new AtomicLong();
    private final Map<Long, Call> calls = new ConcurrentHashMap<>();

    private volatile Handler handler = (question, reply) -> {};
    private volatile long recoveredNs = System.nanoTime();

    public AdminRpc(ActorSystem<?> system, long allowedPauseMs) {
        this.system = system;
        this.cluster = Cluster.get(system);
        this.refs = new NodeActorRefs<>(system, NAME);
        this.waitMs = allowedPauseMs + WAIT_MS;
    }

    public void setHandler(Handler given) {
        handler = given;
    }

    /** The members that can be asked. Empty until this node has joined. */
    public List<Peer> peers() {
        ClusterEvent.CurrentClusterState state = cluster.state();
        return Members.of(state)
                .filter(member -> !GONE.contains(member.status()))
                .map(member -> new Peer(
                        Members.uid(member),
                        Members.hostAndPort(member),
                        !state.getUnreachable().contains(member)))
                .toList();
    }

    /** Whether a node is exiting or down, or was removed so recently that answers may lack its players. */
    public boolean isLosingANode() {
        return System.nanoTime() - recoveredNs < 0
                || Members.of(cluster.state()).anyMatch(member -> GONE.contains(member.status()));
    }

    /** How long a node has to answer. */
    public long waitMs() {
        return waitMs;
    }

    /** Completes with nothing if the node is silent. */
    public CompletableFuture<Optional<byte[]>> ask(Peer node, byte[] question) {
        long requestId = requestIds.incrementAndGet();
        CompletableFuture<Optional<byte[]>> outcome = new CompletableFuture<>();
        if (node.uid == refs.self) {
            handler.answer(question, answer -> outcome.complete(Optional.of(answer)));
        } else if (node.reachable) {
            calls.put(requestId, new Call(new ByteArrayOutputStream(), outcome));
            refs.tell(node.uid, new Question(refs.self, requestId, question));
        } else {
            outcome.complete(Optional.empty());
        }
        return outcome.completeOnTimeout(Optional.empty(), waitMs, TimeUnit.MILLISECONDS)
                .whenComplete((answer, failure) -> calls.remove(requestId));
    }

    public void start() {
        refs.listen(message -> {
            if (message instanceof Question question) {
                handler.answer(
                        question.body,
                        answer -> partsOf(question.requestId, answer).forEach(part -> refs.tell(question.node, part)));
            } else if (message instanceof Answer answer) {
                receive(answer);
            }
        });
        Behavior<ClusterEvent.MemberRemoved> removals = Behaviors.receiveMessage(removed -> {
            recoveredNs = System.nanoTime() + RECOVERY_NS;
            return Behaviors.same();
        });
        cluster.subscriptions()
                .tell(Subscribe.create(
                        system.systemActorOf(removals, NAME + "-removals", Props.empty()),
                        ClusterEvent.MemberRemoved.class));
    }

    private static List<Answer> partsOf(long requestId, byte[] answer) {
        return IntStream.iterate(0, offset -> offset < answer.length, offset -> offset + PART_BYTES)
                .mapToObj(offset -> new Answer(
                        requestId,
                        offset,
                        answer.length,
                        Arrays.copyOfRange(answer, offset, Math.min(answer.length, offset + PART_BYTES))))
                .toList();
    }

    /** If a part is lost, the later ones are ignored, and the call times out. */
    private void receive(Answer answer) {
        Call call = calls.get(answer.requestId);
        if (call != null && call.received.size() == answer.offset) {
            call.received.writeBytes(answer.part);
            if (call.received.size() == answer.length) {
                call.outcome.complete(Optional.of(call.received.toByteArray()));
            }
        }
    }
}
