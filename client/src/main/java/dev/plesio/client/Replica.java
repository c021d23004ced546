package dev.plesio.client;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;

/**
 * Another entity, as this client draws it.
 *
 * <p>Fresh news is played as it is. Older news means that the mover is already further on, at P3. The replica does not
 * jump there: it picks P4, where the mover will be after the smoothing time, and runs so that both arrive together.
 */
public final class Replica {
    private final long id;
    private final FrameClock time;

    private Track track;
    private long receivedNanos;
    private Vec3 runFrom = Vec3.ZERO;
    private long runStartMs;
    private long runEndMs = Long.MIN_VALUE;

    Replica(long id, FrameClock time, Track track, long receivedNanos) {
        this.id = id;
        this.time = time;
        this.track = track;
        this.receivedNanos = receivedNanos;
    }

    public long id() {
        return id;
    }

    /** Where to draw the entity on this frame. */
    public Vec3 position() {
        long nowMs = time.worldMs();
        if (nowMs >= runEndMs) {
            return track.positionAt(nowMs);
        }
        return runFrom.towards(track.positionAt(runEndMs), (double) (nowMs - runStartMs) / (runEndMs - runStartMs));
    }

    /** How fast the drawn position moves over the ground on this frame, for animation. */
    public Vec3 velocity() {
        if (time.worldMs() >= runEndMs) {
            return track.velocityAt(time.worldMs());
        }
        Vec3 run = track.positionAt(runEndMs).minus(runFrom);
        return Vec3.of(run.x(), run.y()).times(1000.0 / (runEndMs - runStartMs));
    }

    /** The newest motion from the server. */
    public Motion motion() {
        return track.motion();
    }

    /** When that motion came off the network, on the clock of {@link Client#frameNanos}. */
    public long receivedNanos() {
        return receivedNanos;
    }

    void follow(Track newTrack, MotionRules rules, long newReceivedNanos) {
        long nowMs = time.worldMs();
        boolean fresh = nowMs - newTrack.motion().timeMs() < rules.predictionErrorMs();
        runFrom = position();
        runStartMs = nowMs;
        runEndMs = fresh ? nowMs : nowMs + rules.smoothingTimeMs();
        track = newTrack;
        receivedNanos = newReceivedNanos;
    }
}
