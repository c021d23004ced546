package dev.plesio.server.core.reliable;

import java.util.List;

/**
 * The sending end of a reliable, ordered stream. This is how a lost message is repeated:
 *
 * <ol>
 *   <li>The sender keeps each message until its sequence number is acknowledged. Acknowledgements are cumulative.
 *   <li>Every batch starts at the oldest unacknowledged message. So any later batch makes up for a lost one, and the
 *       {@link ReliableReceiver} never sees a gap. It only has to drop the messages that it already has.
 *   <li>If no acknowledgement comes before the {@link RetryTimer} is due, the sender sends a batch again.
 * </ol>
 *
 * <p>The sender is a plain value that sends nothing itself, so it can migrate with its actor. After each call that
 * changes it, its owner calls {@link #poll} and puts the batch on the message bus:
 *
 * <pre>{@code
 * sender.add(message);                  // or acknowledge(number, nowMs), or checkTimeout(nowMs) at retryMs()
 * List<T> batch = sender.poll(nowMs);
 * if (!batch.isEmpty()) {
 *     bus.toPlayer(id, new Messages(batch));
 * }
 * }</pre>
 */
public final class ReliableSender<T extends Sequenced> extends MessageQueue<T> {
    /** Leaves ample room below 256 KiB, above which Pekko drops a message. */
    public static final int MAX_BATCH_BYTES = 100_000;

    /**
     * How one kind of stream trades latency for traffic. A batch repeats the messages in flight, so a wide window sends
     * a new message sooner, and costs more bytes.
     *
     * @param retryMs the shortest wait for an acknowledgement
     * @param window a new message is sent at once if fewer than this many are in flight. Otherwise it waits for an
     *     acknowledgement, and then shares a batch with all others that have waited.
     * @param windowBytes a new message also waits if some are in flight and the queue is larger than this
     * @param capacityBytes the size of the queue above which the sender {@linkplain #isFull is full}
     */
    public record Config(long retryMs, int window, int windowBytes, int capacityBytes) {
        /** One batch at a time, which makes the fewest messages. */
        public static Config stopAndWait(long retryMs, int capacityBytes) {
            return new Config(retryMs, 1, 0, capacityBytes);
        }
    }

    private final Config config;
    private final RetryTimer timer;

    /** How many messages at the head of the queue have been sent, and are not yet taken for lost. */
    private int inFlight;

    public ReliableSender(Config config) {
        this.config = config;
        this.timer = new RetryTimer(config.retryMs);
    }

    /** Returns the batch to send now, which is empty if there is nothing new or the window is closed. */
    public List<T> poll(long nowMs) {
        if (!hasUnsent() || (inFlight > 0 && (inFlight >= config.window || bytes() > config.windowBytes))) {
            return List.of();
        }
        if (inFlight == 0) {
            timer.start(nowMs);
        }
        List<T> batch = oldest(MAX_BATCH_BYTES);
        inFlight = batch.size();
        return batch;
    }

    /** Forgets the messages up to this number. Returns false for a stale acknowledgement, which changes nothing. */
    public boolean acknowledge(long number, long nowMs) {
        int removed = removeUpTo(number);
        if (removed == 0) {
            return false;
        }
        inFlight = Math.max(0, inFlight - removed);
        timer.answered();
        if (isEmpty()) {
            timer.stop();
        } else if (hasUnsent() && inFlight < config.window) {
            resend(nowMs);
        } else {
            timer.start(nowMs);
        }
        return true;
    }

    /** Returns whether {@link #retryMs} has come. If so, the next {@link #poll} sends a batch again. */
    public boolean checkTimeout(long nowMs) {
        if (timer.dueMs() > nowMs) {
            return false;
        }
        if (inFlight > 0) {
            timer.backOff();
        }
        resend(nowMs);
        return true;
    }

    /**
     * Takes all messages in flight for lost, as after either end has migrated. The next {@link #poll} sends them again,
     * and until then {@link #retryMs} is now.
     */
    public void resend(long nowMs) {
        inFlight = 0;
        if (!isEmpty()) {
            timer.expire(nowMs);
        }
    }

    /** Gives up on all unacknowledged messages, and returns them. */
    public List<T> drain() {
        List<T> rest = toList();
        removeUpTo(Long.MAX_VALUE);
        inFlight = 0;
        timer.stop();
        return rest;
    }

    /** When to call {@link #checkTimeout}, or {@link RetryTimer#NEVER}. */
    public long retryMs() {
        return timer.dueMs();
    }

    /** Whether the queue is over its capacity. The owner then drops new messages, or ends the stream. */
    public boolean isFull() {
        return bytes() > config.capacityBytes;
    }

    private boolean hasUnsent() {
        return size() > inFlight;
    }
}
