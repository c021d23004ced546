package dev.plesio.bots.measure;

import dev.plesio.bots.measure.SentLog.Sent;
import dev.plesio.client.Replica;
import dev.plesio.protocol.motion.Motion;
import org.jspecify.annotations.Nullable;

/** One entity in one bot's view, from when it appears until it vanishes. */
final class Sighting {

    /** A motion that is younger may simply be on its way, and says nothing about latency. */
    private static final long OVERDUE_NS = 1_000_000_000;

    final Replica replica;

    /** Null for a stranger, and for a bot that was seen before it heard of its own entry. */
    @Nullable
    Truth truth;

    private final long appearedNs;
    private long firstAwaited;

    /** A walk that came here before its mover had noted it. The mover does so before it asks for the next. */
    private @Nullable Motion early;

    private long earlyNs;

    Sighting(Replica replica) {
        this.replica = replica;
        this.appearedNs = replica.receivedNanos();
    }

    /** Times the replica's new motion, and those that it superseded unseen. */
    void received(SentLog log, Window window, Tally tally) {
        timeEarly(log, window, tally);
        early = null;
        Motion motion = replica.motion();
        Sent newest = log.match(motion);
        if (newest != null) {
            timeUpTo(newest, log, replica.receivedNanos(), 0, window, tally);
            return;
        }
        // Too late to be matched any more: leaving it out would hide the very worst delays.
        Sent oldest = log.oldestIfAfter(motion);
        if (oldest != null && oldest.dueNs >= window.timedFromNs()) {
            tally.addLatency(replica.receivedNanos() - oldest.dueNs);
        } else if (oldest == null && motion.walkMs() > 0) {
            early = motion;
            earlyNs = replica.receivedNanos();
        }
    }

    boolean isEarly() {
        return early != null;
    }

    /** Times an early walk as of when it came, if its mover has noted it by now. */
    void timeEarly(SentLog log, Window window, Tally tally) {
        Sent noted = early == null ? null : log.match(early);
        if (noted != null) {
            early = null;
            timeUpTo(noted, log, earlyNs, 0, window, tally);
        }
    }

    /** Counts the overdue motions that will now never be seen, at the age that they have reached. */
    void end(SentLog log, long nowNs, Window window, Tally tally) {
        Sent newest = log.newest();
        timeEarly(log, window, tally);
        early = null;
        if (newest != null) {
            timeUpTo(newest, log, nowNs, OVERDUE_NS, window, tally);
        }
    }

    private void timeUpTo(Sent newest, SentLog log, long nowNs, long minAgeNs, Window window, Tally tally) {
        long fromNs = Math.max(appearedNs, window.timedFromNs());
        for (Sent sent = newest;
                sent != null && sent.number >= firstAwaited && sent.dueNs >= fromNs;
                sent = log.before(sent)) {
            if (nowNs - sent.dueNs >= minAgeNs) {
                tally.addLatency(nowNs - sent.dueNs);
            }
        }
        firstAwaited = Math.max(firstAwaited, newest.number + 1);
    }
}
