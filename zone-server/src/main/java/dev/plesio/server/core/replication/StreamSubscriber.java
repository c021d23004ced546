package dev.plesio.server.core.replication;

import it.unimi.dsi.fastutil.booleans.BooleanConsumer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receiving end of a replication stream. It starts from a snapshot, and then lets deltas through in order. After a
 * gap in the sequence numbers, or a restart of the publisher, it lets none through until it has another snapshot.
 */
public final class StreamSubscriber<T> {
    private static final long RENEW_MS = 1_000;

    private final long retryMs;
    private final BooleanConsumer subscribe;
    private final Runnable onGap;

    /** The parts of a snapshot that have arrived so far. */
    private final List<Update<T>> parts = new ArrayList<>(0);

    /**
     * Whether the copy has every delta up to {@link #sequence}. Otherwise deltas are ignored, and the request for a
     * snapshot is repeated.
     */
    private boolean inSync;

    private long incarnation;
    private long sequence;
    private long inSyncAtMs;
    private long renewMs;

    /** When the next request goes: at {@link #renewMs} if the last one was answered, and otherwise sooner. */
    private long dueMs;

    /**
     * Starts without a copy.
     *
     * @param subscribe asks the publisher to begin or renew the lease, and, if given true, for a snapshot
     */
    public StreamSubscriber(long retryMs, BooleanConsumer subscribe, Runnable onGap) {
        this.retryMs = retryMs;
        this.subscribe = subscribe;
        this.onGap = onGap;
    }

    /** Returns what to apply to the copy: the next delta, a whole snapshot, or null for nothing. */
    public @Nullable Update<T> receive(Update<T> update, long nowMs) {
        if (update.isSnapshot()) {
            return isNewer(update) ? receiveSnapshot(update, nowMs) : null;
        }
        if (!inSync) {
            return null;
        }
        if (update.incarnation() == incarnation && update.sequence() <= sequence + 1) {
            inSyncAtMs = nowMs;
            dueMs = renewMs;
            if (update.sequence() <= sequence) {
                return null;
            }
            if (update.kind() == Update.Kind.DELTA) {
                sequence++;
                return update;
            }
        }
        onGap.run();
        inSync = false;
        request(nowMs);
        return null;
    }

    /** Subscribes at the first call. Later it renews the lease, or repeats a request that is unanswered. */
    public void renewIfDue(long nowMs) {
        if (nowMs >= dueMs) {
            request(nowMs);
        }
    }

    /** Makes the next renewal due at once, since the publisher may have restarted without its subscribers. */
    public void expire() {
        dueMs = 0;
    }

    public long dueMs() {
        return dueMs;
    }

    /** Whether the copy has not been known to be current for two renewals, each of which a publisher answers. */
    public boolean isOutdated(long nowMs) {
        return nowMs - inSyncAtMs > 2 * RENEW_MS;
    }

    private void request(long nowMs) {
        renewMs = nowMs + RENEW_MS;
        dueMs = nowMs + retryMs;
        subscribe.accept(!inSync);
    }

    /**
     * A publisher may also send a snapshot unasked, as after a migration. After a gap a lower incarnation is accepted
     * too, since the publisher may have restarted on a node whose clock is behind.
     */
    private boolean isNewer(Update<T> snapshot) {
        if (snapshot.incarnation() != incarnation) {
            return !inSync || snapshot.incarnation() > incarnation;
        }
        return inSync ? snapshot.sequence() > sequence : snapshot.sequence() >= sequence;
    }

    private @Nullable Update<T> receiveSnapshot(Update<T> update, long nowMs) {
        Update.Part part = update.part();
        Update<T> snapshot = part == null ? update : assemble(update, part);
        if (snapshot == null) {
            inSync = false;
            dueMs = Math.min(dueMs, nowMs + retryMs);
            return null;
        }
        parts.clear();

        inSync = true;
        incarnation = snapshot.incarnation();
        sequence = snapshot.sequence();
        inSyncAtMs = nowMs;
        renewMs = nowMs + RENEW_MS;
        dueMs = renewMs;
        return snapshot;
    }

    /** Returns the whole snapshot once all its parts have arrived, in order. */
    private @Nullable Update<T> assemble(Update<T> update, Update.Part part) {
        if (part.index() == 0) {
            parts.clear();
        } else if (part.index() != parts.size()
                || !new Update.Part(part.snapshot(), 0, part.count())
                        .equals(parts.get(0).part())
                || update.incarnation() != parts.get(0).incarnation()
                || update.sequence() != parts.get(0).sequence()) {
            return null;
        }
        parts.add(update);

        if (parts.size() < part.count()) {
            return null;
        }
        return Update.snapshot(
                update.incarnation(),
                update.sequence(),
                parts.stream().flatMap(each -> each.changes().stream()).toList(),
                parts.stream().flatMap(each -> each.departures().stream()).toList());
    }
}
