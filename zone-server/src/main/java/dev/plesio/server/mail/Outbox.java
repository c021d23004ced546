package dev.plesio.server.mail;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The letters or parcels that one recipient has not acknowledged. Each sending starts from the oldest, so a recipient
 * never sees a gap: it takes those above the highest number that it has, and they are in order and new.
 */
public final class Outbox<T extends Numbered> {
    private static final long RETRY_MS = 300;

    // Each sending repeats all that are on their way, so only a few small ones may be hurried.
    private static final int MAX_HURRIED = 3;
    private static final int MAX_HURRIED_BYTES = 4_096;

    private final Consumer<List<T>> send;
    private final ArrayDeque<T> letters = new ArrayDeque<>();
    private final Patience patience = new Patience(RETRY_MS);
    private int bytes;
    private int underWay;
    private boolean hurried;
    private long retryMs = Long.MAX_VALUE;

    public Outbox(Consumer<List<T>> send) {
        this.send = send;
    }

    /** Sends at once, unless earlier letters are on their way: then this one follows with their acknowledgement. */
    public void add(T letter, long nowMs) {
        queue(letter);
        if (letters.size() == 1) {
            send(nowMs);
        }
    }

    /** The caller must {@link #hurry} after the last. */
    public void queue(T letter) {
        letters.add(letter);
        bytes += letter.bytes();
    }

    /** Sends what is new, also if a few earlier letters are on their way. */
    public void hurry(long nowMs) {
        if (letters.size() > underWay && (underWay == 0 || (underWay < MAX_HURRIED && bytes <= MAX_HURRIED_BYTES))) {
            boolean overtakes = underWay > 0;
            send(nowMs);
            hurried = overtakes;
        }
    }

    public void acknowledge(long number, long nowMs) {
        int before = letters.size();
        while (!letters.isEmpty() && letters.getFirst().number() <= number) {
            bytes -= letters.removeFirst().bytes();
        }
        if (letters.size() < before) {
            patience.answered();
            underWay -= before - letters.size();
            // Unless the rest went in a later sending, the recipient has seen them and not taken them.
            if (!hurried || underWay <= 0 || underWay < letters.size()) {
                send(nowMs);
            }
        }
    }

    /** Takes the acknowledgement of one of several recipients, whose outbox is dropped once it is empty. */
    public static <K, T extends Numbered> void acknowledge(Map<K, Outbox<T>> outboxes, K by, long number, long nowMs) {
        outboxes.computeIfPresent(by, (unused, outbox) -> {
            outbox.acknowledge(number, nowMs);
            return outbox.isEmpty() ? null : outbox;
        });
    }

    /** Sends again if that is due, and returns whether it was. */
    public boolean retryIfDue(long nowMs) {
        boolean due = retryMs <= nowMs;
        if (due) {
            patience.runOut();
            send(nowMs);
        }
        return due;
    }

    /** All that wait. */
    public List<T> pack() {
        return List.copyOf(letters);
    }

    /** Takes over what another outbox has packed, and sends it. */
    public void unpack(List<T> packed, long nowMs) {
        letters.addAll(packed);
        bytes += packed.stream().mapToInt(T::bytes).sum();
        send(nowMs);
    }

    /** Gives up on all that wait, and returns them. */
    public List<T> drain() {
        List<T> rest = List.copyOf(letters);
        letters.clear();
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
        return letters.isEmpty();
    }

    /** Sends from the oldest on, as when the recipient has moved. */
    public void send(long nowMs) {
        retryMs = letters.isEmpty() ? Long.MAX_VALUE : nowMs + patience.waitMs();
        List<T> batch = Batches.at(Batches.of(letters, T::bytes), 0);
        underWay = batch.size();
        hurried = false;
        if (underWay > 0) {
            send.accept(batch);
        }
    }
}
