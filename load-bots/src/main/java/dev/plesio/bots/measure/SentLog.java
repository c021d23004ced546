package dev.plesio.bots.measure;

import dev.plesio.protocol.motion.Motion;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A ring buffer of the latest motions that one bot sent, or that the server made for it. The bot's thread writes it,
 * and other threads read it without a lock.
 */
public final class SentLog {
    /** Over six seconds for a bot that sends on every frame. */
    static final int CAPACITY = 128;

    /** One motion, numbered from zero. */
    public static final class Sent {
        final long number;
        final long dueNs;
        final Motion motion;
        /** Whether this is a teleport or a push. The server ignores the moves that were then in flight. */
        final boolean forced;

        private volatile boolean passedOn;

        private Sent(long number, long dueNs, Motion motion, boolean forced) {
            this.forced = forced;
            this.number = number;
            this.dueNs = dueNs;
            this.motion = motion;
        }

        /** Whether an observer was shown this motion. Noted only for cheaters. */
        public boolean wasPassedOn() {
            return passedOn;
        }

        void markPassedOn() {
            passedOn = true;
        }
    }

    private final AtomicReferenceArray<@Nullable Sent> ring = new AtomicReferenceArray<>(CAPACITY);
    private volatile long count;

    /** Records a motion, rounded as on the wire, from a frame that was due at {@code dueNs}. */
    public Sent add(long dueNs, Motion motion) {
        return add(new Sent(count, dueNs, motion, false));
    }

    /**
     * The same, unless it equals the last motion, time included, as a client's echo of new constraints can. Observers
     * are sent only the first of the two, so the second would seem delayed until the next heartbeat.
     */
    public void addUnlessRepeated(long dueNs, Motion motion) {
        Sent last = newest();
        if (last == null || !last.motion.equals(motion)) {
            add(dueNs, motion);
        }
    }

    /** Notes a teleport or a push. */
    public void addForced(long nowNs, Motion motion) {
        add(new Sent(count, nowNs, motion, true));
    }

    private Sent add(Sent sent) {
        ring.set((int) (sent.number % CAPACITY), sent);
        count = sent.number + 1;
        return sent;
    }

    @Nullable
    Sent newest() {
        return get(count - 1);
    }

    /** The motion before another, unless that is forgotten. */
    @Nullable
    Sent before(Sent sent) {
        return get(sent.number - 1);
    }

    /** The oldest logged motion, if the received one is so old that it has been overwritten. Otherwise null. */
    @Nullable
    Sent oldestIfAfter(Motion received) {
        // One short of the true oldest, which the sender may be overwriting.
        Sent oldest = count > CAPACITY ? get(count - CAPACITY + 1) : null;
        return oldest != null && oldest.motion.timeMs() > received.timeMs() ? oldest : null;
    }

    /**
     * Finds the logged motion that matches a received one. A server may have moved its timestamp back, so position and
     * velocity decide. Time only separates motions that are otherwise equal, such as a standing bot's heartbeats. A
     * walk is made by the server, so its time must match exactly.
     */
    @Nullable
    Sent match(Motion received) {
        Sent best = null;
        long bestGapMs = received.walkMs() > 0 ? 1 : Long.MAX_VALUE;
        for (Sent sent = newest(); sent != null; sent = before(sent)) {
            long aheadMs = sent.motion.timeMs() - received.timeMs();
            if (Math.abs(aheadMs) < bestGapMs
                    && sent.motion.position().equals(received.position())
                    && sent.motion.velocity().equals(received.velocity())) {
                best = sent;
                bestGapMs = Math.abs(aheadMs);
            }
            if (best != null && aheadMs <= 0) {
                break;
            }
        }
        return best;
    }

    private @Nullable Sent get(long number) {
        Sent sent = number < 0 ? null : ring.get((int) (number % CAPACITY));
        return sent != null && sent.number == number ? sent : null;
    }
}
