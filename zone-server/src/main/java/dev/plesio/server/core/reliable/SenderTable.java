package dev.plesio.server.core.reliable;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A {@link ReliableSender} for each recipient that has unacknowledged messages. The methods pass each batch that is to
 * be sent to their {@code transmit} argument, which must not call back into the table.
 */
public final class SenderTable<K, T extends Sequenced> {
    private final ReliableSender.Config config;
    private final Map<K, ReliableSender<T>> byRecipient = new LinkedHashMap<>();

    /** No sender is due before this. It may be early, which saves searching all senders at each acknowledgement. */
    private long retryMs = RetryTimer.NEVER;

    public SenderTable(ReliableSender.Config config) {
        this.config = config;
    }

    /** Returns false, and drops the message, if the queue for this recipient is full. */
    public boolean offer(K to, T message, long nowMs, BiConsumer<K, List<T>> transmit) {
        ReliableSender<T> sender = byRecipient.computeIfAbsent(to, unused -> new ReliableSender<>(config));
        if (sender.isFull()) {
            return false;
        }
        sender.add(message);
        flush(to, sender, nowMs, transmit);
        return true;
    }

    public void acknowledge(K by, long number, long nowMs, BiConsumer<K, List<T>> transmit) {
        ReliableSender<T> sender = byRecipient.get(by);
        if (sender != null && sender.acknowledge(number, nowMs)) {
            flush(by, sender, nowMs, transmit);
            if (sender.isEmpty()) {
                byRecipient.remove(by);
                retryMs = isEmpty() ? RetryTimer.NEVER : retryMs;
            }
        }
    }

    /** Sends again to each recipient whose acknowledgement is overdue, and returns how many those were. */
    public int retryIfDue(long nowMs, BiConsumer<K, List<T>> transmit) {
        int retries = 0;
        if (retryMs <= nowMs) {
            retryMs = RetryTimer.NEVER;
            for (Map.Entry<K, ReliableSender<T>> entry : byRecipient.entrySet()) {
                retries += entry.getValue().checkTimeout(nowMs) ? 1 : 0;
                flush(entry.getKey(), entry.getValue(), nowMs, transmit);
            }
        }
        return retries;
    }

    /** Sends again to every recipient, as after a migration. */
    public void resend(long nowMs, BiConsumer<K, List<T>> transmit) {
        byRecipient.values().forEach(sender -> sender.resend(nowMs));
        retryMs = nowMs;
        retryIfDue(nowMs, transmit);
    }

    /** When to call {@link #retryIfDue}, or {@link RetryTimer#NEVER}. */
    public long retryMs() {
        return retryMs;
    }

    /** Whether a message for this recipient would keep the table within so many recipients. */
    public boolean hasRoomFor(K recipient, int maxRecipients) {
        return byRecipient.size() < maxRecipients || byRecipient.containsKey(recipient);
    }

    public boolean isEmpty() {
        return byRecipient.isEmpty();
    }

    private void flush(K to, ReliableSender<T> sender, long nowMs, BiConsumer<K, List<T>> transmit) {
        List<T> batch = sender.poll(nowMs);
        retryMs = Math.min(retryMs, sender.retryMs());
        if (!batch.isEmpty()) {
            transmit.accept(to, batch);
        }
    }
}
