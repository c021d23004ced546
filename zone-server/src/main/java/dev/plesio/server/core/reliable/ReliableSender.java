package dev.plesio.server.core.reliable;

import dev.plesio.server.core.runtime.Batches;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The letters or parcels that one recipient has not acknowledged. Each sending starts from the oldest, so a recipient
 * never sees a gap: it takes those above the highest number that it has, and they are in order and new.
 */
public final class ReliableSender<T extends Sequenced> {
    private static final long RETRY_MS = 300;

    // Each sending repeats all that are on their way, so only a few small ones may be hurried.
    private static final int MAX_HURRIED = 3;
    private static final int MAX_HURRIED_BYTES = 4_096;

    private final Consumer<List<T>> send;
    private final ArrayDeque<T> clientMessages = new ArrayDeque<>();
    private final Backoff backoff = new Backoff(RETRY_MS);
    private int bytes;
    private int underWay;
    private boolean hurried;
    private long retryMs = Long.MAX_VALUE;

    public ReliableSender(Consumer<List<T>> send) {
        this.send = send;
    }

    /** Sends at once, unless earlier letters are on their way: then this one follows with their acknowledgement. */
    public void add(T message, long nowMs) {
        queue(message);
        if (clientMessages.size() == 1) {
            send(nowMs);
        }
    }

    /** The caller must {@link #hurry} after the last. */
    public void queue(T message) {
        clientMessages.add(message);
        bytes += message.bytes();
    }

    /** Sends what is new, also if a few earlier letters are on their way. */
    public void hurry(long nowMs) {
        if (clientMessages.size() > underWay
                && (underWay == 0 || (underWay < MAX_HURRIED && bytes <= MAX_HURRIED_BYTES))) {
            boolean overtakes = underWay > 0;
            send(nowMs);
            hurried = overtakes;
        }
    }

    public void acknowledge(long number, long nowMs) {
        int before = clientMessages.size();
        while (!clientMessages.isEmpty() && clientMessages.getFirst().number() <= number) {
            bytes -= clientMessages.removeFirst().bytes();
        }
        if (clientMessages.size() < before) {
            backoff.answered();
            underWay -= before - clientMessages.size();
            // Unless the rest went in a later sending, the recipient has seen them and not taken them.
            if (!hurried || underWay <= 0 || underWay < clientMessages.size()) {
                send(nowMs);
            }
        }
    }

    /** Takes the acknowledgement of one of several recipients, whose outbox is dropped once it is empty. */
    public static <K, T extends Sequenced> void acknowledge(
            Map<K, ReliableSender<T>> outboxes, K by, long number, long nowMs) {
        outboxes.computeIfPresent(by, (unused, sender) -> {
            sender.acknowledge(number, nowMs);
            return sender.isEmpty() ? null : sender;
        });
    }

    /** Sends again if that is due, and returns whether it was. */
    public boolean retryIfDue(long nowMs) {
        boolean due = retryMs <= nowMs;
        if (due) {
            backoff.runOut();
            send(nowMs);
        }
        return due;
    }

    /** All that wait. */
    public List<T> pack() {
        return List.copyOf(clientMessages);
    }

    /** Takes over what another outbox has packed, and sends it. */
    public void unpack(List<T> packed, long nowMs) {
        clientMessages.addAll(packed);
        bytes += packed.stream().mapToInt(T::bytes).sum();
        send(nowMs);
    }

    /** Gives up on all that wait, and returns them. */
    public List<T> drain() {
        List<T> rest = List.copyOf(clientMessages);
        clientMessages.clear();
        bytes = 0;
        underWay = 0;
        retryMs = Long.MAX_VALUE;
        return rest;
    }

    public long retryMs() {
        return retryMs;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isEmpty() {
        return clientMessages.isEmpty();
    }

    /** Sends from the oldest on, as when the recipient has moved. */
    public void send(long nowMs) {
        retryMs = clientMessages.isEmpty() ? Long.MAX_VALUE : nowMs + backoff.waitMs();
        List<T> batch = Batches.at(Batches.of(clientMessages, T::bytes), 0);
        underWay = batch.size();
        hurried = false;
        if (underWay > 0) {
            send.accept(batch);
        }
    }
}
