package dev.plesio.server.cluster.transport;

import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.transport.NodeMessage.AdminAnswer;
import dev.plesio.server.cluster.transport.NodeMessage.AdminQuestion;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Sends the admin port's requests to other nodes, and collects their answers. A request is sent once, and not retried.
 * Thread-safe.
 */
public final class AdminRpc {
    /** How long a node has to answer, beyond {@code cluster.allowed-pause}. */
    private static final long WAIT_MS = 2_000;

    /** A longer answer is split into parts, so that each fits in one message. */
    private static final int PART_BYTES = 100_000;

    /** How long after a node's removal its clients and players may still be arriving on the other nodes. */
    private static final long RECOVERY_NS = TimeUnit.SECONDS.toNanos(10);

    /** A member of the cluster. */
    public record Peer(long uid, String address, boolean reachable) {}

    /** Handles a request. It must not block: it replies later from another thread, or not at all. */
    public interface Handler {
        void answer(byte[] question, Consumer<byte[]> reply);
    }

    private record Call(ByteArrayOutputStream received, CompletableFuture<Optional<byte[]>> outcome) {}

    private final Members members;
    private final NodeLinks links;
    private final long waitMs;
    private final AtomicLong requestIds = new AtomicLong();
    private final Map<Long, Call> calls = new ConcurrentHashMap<>();

    private volatile Handler handler = (question, reply) -> {};
    private volatile long recoveredNs = System.nanoTime();

    public AdminRpc(Members members, NodeLinks links, long allowedPauseMs) {
        this.members = members;
        this.links = links;
        this.waitMs = allowedPauseMs + WAIT_MS;
        links.on(AdminQuestion.class, question -> handler.answer(question.body(), answer -> reply(question, answer)));
        links.on(AdminAnswer.class, this::receive);
        members.onRemoved(removed -> recoveredNs = System.nanoTime() + RECOVERY_NS);
    }

    public void setHandler(Handler given) {
        handler = given;
    }

    /** The members that can be asked. Empty until this node has joined. */
    public List<Peer> peers() {
        return members.all()
                .filter(member -> !Members.isGone(member))
                .map(member -> new Peer(Members.uid(member), Members.hostAndPort(member), members.isReachable(member)))
                .toList();
    }

    /** Whether a node is exiting or down, or was removed so recently that answers may lack its players. */
    public boolean isLosingANode() {
        return System.nanoTime() - recoveredNs < 0 || members.all().anyMatch(Members::isGone);
    }

    /** How long a node has to answer. */
    public long waitMs() {
        return waitMs;
    }

    /** Completes with nothing if the node is silent. */
    public CompletableFuture<Optional<byte[]>> ask(Peer node, byte[] question) {
        long requestId = requestIds.incrementAndGet();
        CompletableFuture<Optional<byte[]>> outcome = new CompletableFuture<>();
        if (node.uid == members.selfUid()) {
            handler.answer(question, answer -> outcome.complete(Optional.of(answer)));
        } else if (node.reachable) {
            calls.put(requestId, new Call(new ByteArrayOutputStream(), outcome));
            links.send(node.uid, new AdminQuestion(members.selfUid(), requestId, question));
        } else {
            outcome.complete(Optional.empty());
        }
        return outcome.completeOnTimeout(Optional.empty(), waitMs, TimeUnit.MILLISECONDS)
                .whenComplete((answer, failure) -> calls.remove(requestId));
    }

    private void reply(AdminQuestion question, byte[] answer) {
        for (int offset = 0; offset < answer.length; offset += PART_BYTES) {
            byte[] part = Arrays.copyOfRange(answer, offset, Math.min(answer.length, offset + PART_BYTES));
            links.send(question.node(), new AdminAnswer(question.requestId(), offset, answer.length, part));
        }
    }

    /** If a part is lost, the later ones are ignored, and the call times out. */
    private void receive(AdminAnswer answer) {
        Call call = calls.get(answer.requestId());
        if (call != null && call.received.size() == answer.offset()) {
            call.received.writeBytes(answer.part());
            if (call.received.size() == answer.length()) {
                call.outcome.complete(Optional.of(call.received.toByteArray()));
            }
        }
    }
}
