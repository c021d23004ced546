package dev.plesio.client;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;

/**
 * Another entity, as this client draws it.
 *
 * <p>Fresh news is played as it is. Older news means that the mover is already further on, at P3. The replica does not
 * jump there: it picks P4, where the mover will be after the smoothing time, and runs so that both arrive together.
 */
public final class Replica {
    private static final int AXES = 3;
    private static final int POSITION = 0;
    private static final int VELOCITY = AXES;
    private static final int ACCELERATION = 2 * AXES;
    private static final int RUN_FROM = 3 * AXES;

    private final long id;
    private final FrameClock time;

    private final WorldInfo world;

    // Numbers, not objects: each would outlive a young collection, and a process with 80,000 replicas then paused for
    // 70 ms to copy them.
    private final double[] numbers = new double[4 * AXES];

    private long motionTimeMs;
    private long receivedNanos;
    private long runStartMs;
    private long runEndMs = Long.MIN_VALUE;

    Replica(long id, FrameClock time, WorldInfo world, Motion motion, long receivedNanos) {
        this.id = id;
        this.time = time;
        this.world = world;
        keep(motion, receivedNanos);
    }

    public long id() {
        return id;
    }

    /** Where to draw the entity on this frame. */
    public Vec3 position() {
        long nowMs = time.worldMs();
        Track track = world.track(motion());
        if (nowMs >= runEndMs) {
            return track.positionAt(nowMs);
        }
        return vector(RUN_FROM)
                .towards(track.positionAt(runEndMs), (double) (nowMs - runStartMs) / (runEndMs - runStartMs));
    }

    /** How fast the drawn position moves over the ground on this frame, for animation. */
    public Vec3 velocity() {
        Track track = world.track(motion());
        if (time.worldMs() >= runEndMs) {
            return track.velocityAt(time.worldMs());
        }
        Vec3 run = track.positionAt(runEndMs).minus(vector(RUN_FROM));
        return Vec3.of(run.x(), run.y()).times(1000.0 / (runEndMs - runStartMs));
    }

    /** The newest motion from the server. */
    public Motion motion() {
        return new Motion(motionTimeMs, vector(POSITION), vector(VELOCITY), vector(ACCELERATION));
    }

    /** When that motion came off the network, on the clock of {@link Client#frameNanos}. */
    public long receivedNanos() {
        return receivedNanos;
    }

    void follow(Motion motion, long newReceivedNanos) {
        long nowMs = time.worldMs();
        boolean fresh = nowMs - motion.timeMs() < world.rules().predictionErrorMs();
        store(RUN_FROM, position());
        runStartMs = nowMs;
        runEndMs = fresh ? nowMs : nowMs + world.rules().smoothingTimeMs();
        keep(motion, newReceivedNanos);
    }

    private void keep(Motion motion, long newReceivedNanos) {
        motionTimeMs = motion.timeMs();
        store(POSITION, motion.position());
        store(VELOCITY, motion.velocity());
        store(ACCELERATION, motion.acceleration());
        receivedNanos = newReceivedNanos;
    }

    private void store(int at, Vec3 vector) {
        numbers[at] = vector.x();
        numbers[at + 1] = vector.y();
        numbers[at + 2] = vector.z();
    }

    private Vec3 vector(int at) {
        return new Vec3(numbers[at], numbers[at + 1], numbers[at + 2]);
    }
}
