package dev.plesio.server.cluster.transport;

import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.transport.NodeMessage.AdminAnswer;
import dev.plesio.server.cluster.transport.NodeMessage.AdminQuestion;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.pekko.cluster.Member;

/**
 * Sends the admin port's requests to other nodes, and collects their answers. A request is sent once, and not retried.
 * Thread-safe.
 */
public final class AdminRpc {
    /** How long a node has to answer, beyond {@code cluster.allowed-pause}. */
    private static final long WAIT_MS = 2_000;

    /** A longer answer is split into parts, so that each fits in one message. */
    private static final int PART_BYTES = 100_000;

    /** Handles a request. It must not block: it replies later from another thread, or not at all. */
    public interface Handler {
        void answer(byte[] question, Consumer<byte[]> reply);
    }

    private record Call(ByteArrayOutputStream received, CompletableFuture<byte[]> outcome) {}

    private final Members members;
    private final NodeLinks links;
    private final long waitMs;
    private final AtomicLong requestIds = new AtomicLong();
    private final Map<Long, Call> calls = new ConcurrentHashMap<>();

    private volatile Handler handler = (question, reply) -> {};

    public AdminRpc(Members members, NodeLinks links, long allowedPauseMs) {
        this.members = members;
        this.links = links;
        this.waitMs = allowedPauseMs + WAIT_MS;
        links.on(AdminQuestion.class, question -> handler.answer(question.body(), answer -> reply(question, answer)));
        links.on(AdminAnswer.class, this::receive);
    }

    public void setHandler(Handler given) {
        handler = given;
    }

    /** How long a node has to answer. */
    public long waitMs() {
        return waitMs;
    }

    /**
     * Asks the members that have these addresses, all at once, and blocks until they answer or the time is up.
     *
     * @param silent is given the address of each that does not answer
     * @return the answers, in the order of the addresses
     */
    public List<byte[]> ask(Predicate<String> addresses, byte[] question, Consumer<String> silent) {
        Map<String, CompletableFuture<byte[]>> outcomes = new TreeMap<>();
        members.present().stream()
                .filter(member -> addresses.test(Members.hostAndPort(member)))
                .forEach(member -> outcomes.put(Members.hostAndPort(member), call(member, question)));
        List<byte[]> answers = new ArrayList<>();
        outcomes.forEach((address, outcome) ->
                Optional.ofNullable(outcome.join()).ifPresentOrElse(answers::add, () -> silent.accept(address)));
        return answers;
    }

    /** Completes with null if the node is silent. */
    private CompletableFuture<byte[]> call(Member node, byte[] question) {
        long requestId = requestIds.incrementAndGet();
        CompletableFuture<byte[]> outcome = new CompletableFuture<>();
        if (Members.uid(node) == members.selfUid()) {
            handler.answer(question, outcome::complete);
        } else if (members.isReachable(node)) {
            calls.put(requestId, new Call(new ByteArrayOutputStream(), outcome));
            links.send(Members.uid(node), new AdminQuestion(members.selfUid(), requestId, question));
        } else {
            outcome.complete(null);
        }
        return outcome.completeOnTimeout(null, waitMs, TimeUnit.MILLISECONDS)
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
                call.outcome.complete(call.received.toByteArray());
            }
        }
    }
}
