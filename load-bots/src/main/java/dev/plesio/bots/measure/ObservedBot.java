package dev.plesio.bots.measure;

import dev.plesio.bots.measure.SentLog.Sent;
import dev.plesio.client.Replica;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import org.jspecify.annotations.Nullable;

/** One bot in another's view, from when it appears until it vanishes. It measures the latency of that bot's motions. */
final class ObservedBot {

    /** A motion younger than this may still be in flight, and says nothing about latency. */
    private static final long OVERDUE_NS = 1_000_000_000;

    final Replica replica;

    final GroundTruth truth;

    private final long appearedNs;
    private long firstAwaited;

    /** A walk that arrived here before its mover had logged it. The mover logs it before asking for the next. */
    private @Nullable Motion early;

    private long earlyNs;

    ObservedBot(Replica replica, GroundTruth truth) {
        this.truth = truth;
        this.replica = replica;
        this.appearedNs = replica.receivedNanos();
    }

    /** Records the latency of the replica's new motion, and of those that it superseded before they were sent. */
    void received(SentLog log, MeasurementWindow window, Stats stats) {
        timeEarly(log, window, stats);
        early = null;
        Motion motion = replica.motion();
        Sent newest = log.match(motion);
        if (newest != null) {
            timeUpTo(newest, log, replica.receivedNanos(), 0, window, stats);
            return;
        }
        // It is too old to be in the log. Leaving it out would hide the very worst delays.
        Sent oldest = log.oldestIfAfter(motion);
        if (oldest != null && oldest.dueNs >= window.timedFromNs()) {
            stats.addLatency(replica.receivedNanos() - oldest.dueNs);
        } else if (oldest == null && motion.walkMs() > 0) {
            early = motion;
            earlyNs = replica.receivedNanos();
        }
    }

    /** A passenger sends no motions, and knows its true path no better than its observers do. */
    boolean isPassenger() {
        return replica.seat().filter(seat -> !seat.inControl()).isPresent();
    }

    /** A driver's true path is that of its carrier. */
    Vec3 drawnRootPosition() {
        Vec3 drawn = replica.position();
        return replica.seat()
                .map(seat -> seat.rootPosition(drawn, replica.orientation()))
                .orElse(drawn);
    }

    boolean isEarly() {
        return early != null;
    }

    /** Whether only one of the observer and the mover has heard of a teleport, and that after {@code sinceNs}. */
    boolean straddlesTeleport(long sinceNs) {
        if (early != null && earlyNs > sinceNs && early.velocity().equals(Vec3.ZERO)) {
            return true;
        }
        GroundTruth.Teleport teleport = truth.teleport();
        return teleport != null && teleport.heardNs() > sinceNs && !hasSeen(teleport);
    }

    /** Records the latency of an early walk, by its arrival time, if its mover has logged it by now. */
    void timeEarly(SentLog log, MeasurementWindow window, Stats stats) {
        Sent noted = early == null ? null : log.match(early);
        if (noted != null) {
            early = null;
            timeUpTo(noted, log, earlyNs, 0, window, stats);
        }
    }

    /** Counts the overdue motions that will now never be seen, at the age that they have reached. */
    void end(SentLog log, long nowNs, MeasurementWindow window, Stats stats) {
        Sent newest = log.newest();
        timeEarly(log, window, stats);
        early = null;
        if (newest != null) {
            timeUpTo(newest, log, nowNs, OVERDUE_NS, window, stats);
        }
    }

    private boolean hasSeen(GroundTruth.Teleport teleport) {
        Motion shown = replica.motion();
        return shown.timeMs() > teleport.timeMs() || (shown.timeMs() == teleport.timeMs() && shown.walkMs() > 0);
    }

    private void timeUpTo(Sent newest, SentLog log, long nowNs, long minAgeNs, MeasurementWindow window, Stats stats) {
        long fromNs = Math.max(appearedNs, window.timedFromNs());
        for (Sent sent = newest;
                sent != null && !sent.forced && sent.number >= firstAwaited && sent.dueNs >= fromNs;
                sent = log.before(sent)) {
            if (nowNs - sent.dueNs >= minAgeNs) {
                stats.addLatency(nowNs - sent.dueNs);
            }
        }
        firstAwaited = Math.max(firstAwaited, newest.number + 1);
    }
}
