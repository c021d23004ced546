package dev.plesio.client.smoothing;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where one entity is drawn: on the track of its newest motion, or on a curve that converges on that track.
 *
 * <p>A recent motion is applied directly. If the motion is older, the entity is already further along it. The drawn
 * position does not jump there: it heads for where the entity will be after the smoothing time, so that both arrive
 * together.
 *
 * <p>A server-made walk is never smoothed, so that every client shows it at the same position at the same instant.
 *
 * <p>Times are world times, and none may be earlier than that of the last {@link #follow}.
 */
public final class DrawnPath {
    private static final int AXES = 3;
    private static final int POSITION = 0;
    private static final int VELOCITY = AXES;
    private static final int CURVE_FROM = 2 * AXES;
    private static final int CURVE_VELOCITY = 3 * AXES;

    /** A walking entity has only zeros from this index on, so the array grows only when one of them is not zero. */
    private static final int ACCELERATION = 4 * AXES;

    private static final int ORIENTATION = 5 * AXES;
    private static final int ANGULAR_VELOCITY = 6 * AXES;
    private static final int CURVE_TURN = 7 * AXES;

    /** A path that is read again within this time is being drawn on every frame. */
    private static final long MAX_FRAME_MS = 100;

    private final MotionRules rules;

    /** The terrain when the newest motion arrived. It is shared by all paths, and seldom changes. */
    private Terrain terrain;

    // Primitives rather than objects. Objects would survive a young collection, and copying them pauses a process with
    // 80,000 replicas for 70 ms.
    private double[] numbers = new double[ACCELERATION];

    private long motionTimeMs;
    private boolean inBodyAxes;
    private int walkMs;
    private int stopMs;
    private double maxSpeed;
    private Smoother smoother = Smoother.SNAP;
    private long curveStartMs;
    private long curveEndMs = Long.MIN_VALUE;

    /** The objects made from those numbers. Only a path that is drawn keeps them, since a track costs a ray cast. */
    private @Nullable Curve kept;

    private long readMs = Long.MIN_VALUE;

    /** A path that starts on the track of an entity's first motion. */
    public DrawnPath(Motion first, MotionRules rules, Terrain terrain) {
        this.rules = rules;
        this.terrain = terrain;
        keep(first);
    }

    /** The newest motion. */
    public Motion motion() {
        return new Motion(
                motionTimeMs,
                vector(POSITION),
                vector(VELOCITY),
                vector(ACCELERATION),
                orientation(ORIENTATION),
                vector(ANGULAR_VELOCITY),
                inBodyAxes,
                walkMs,
                maxSpeed,
                stopMs);
    }

    public Vec3 positionAt(long nowMs) {
        return read(nowMs).positionAt(nowMs);
    }

    /** How fast the drawn position moves, in height too. */
    public Vec3 velocityAt(long nowMs) {
        return read(nowMs).velocityAt(nowMs);
    }

    /** During a curve, the drawn orientation differs from the track's by a turn that shrinks at a constant rate. */
    public Orientation orientationAt(long nowMs) {
        return orientationAt(read(nowMs).track(), nowMs);
    }

    /** Applies a motion that arrived at {@code nowMs}. During a curve, a new curve starts from the drawn position. */
    public void follow(Motion motion, long nowMs, Smoother chosen) {
        follow(motion, terrain, nowMs, chosen);
    }

    /** The same, for a motion that is extrapolated on another terrain than the last, as when a door has closed. */
    public void follow(Motion motion, Terrain newTerrain, long nowMs, Smoother chosen) {
        Curve drawn = curve();
        Track track = drawn.track();
        kept = null;
        // Storing a reference, even the same one, makes the next young collection scan this object.
        if (terrain != newTerrain) {
            terrain = newTerrain;
        }
        if (chosen == Smoother.SNAP || motion.walkMs() > 0 || isFresh(motion, nowMs) || isTeleport(track, motion)) {
            curveEndMs = Long.MIN_VALUE;
        } else {

            store(CURVE_FROM, drawn.positionAt(nowMs));
            store(CURVE_VELOCITY, drawn.velocityAt(nowMs));
            if (numbers.length > ACCELERATION
                    || !motion.orientation().equals(Orientation.ZERO)
                    || !motion.angularVelocity().equals(Vec3.ZERO)) {
                Orientation wanted = new Track(motion, rules, terrain).orientationAt(nowMs);
                store(CURVE_TURN, wanted.angularVelocityTo(orientationAt(track, nowMs), 1));
            }
            if (smoother != chosen) {
                smoother = chosen;
            }
            curveStartMs = nowMs;
            curveEndMs = nowMs + rules.smoothingTimeMs();
        }
        keep(motion);
    }

    private boolean isFresh(Motion motion, long nowMs) {
        return nowMs - motion.timeMs() < rules.predictionErrorMs();
    }

    /** The verifier accepts no move this far from the extrapolated position, so the server must have made it. */
    private boolean isTeleport(Track last, Motion motion) {
        Vec3 gap = motion.position().minus(last.positionAt(motion.timeMs()));
        double allowanceM = Math.max(
                last.rules().allowanceM(), rules.withMaxSpeed(motion.maxSpeed()).allowanceM());
        return gap.groundLength() > allowanceM || Math.abs(gap.z()) > rules.climbAllowanceM();
    }

    private Curve read(long nowMs) {
        Curve curve = curve();
        if (kept == null && nowMs > readMs && nowMs <= readMs + MAX_FRAME_MS) {
            kept = curve;
        }
        readMs = nowMs;
        return curve;
    }

    private Curve curve() {
        if (kept != null) {
            return kept;
        }
        Track track = new Track(motion(), rules, terrain);
        return new Curve(smoother, vector(CURVE_FROM), vector(CURVE_VELOCITY), track, curveStartMs, curveEndMs);
    }

    private Orientation orientationAt(Track track, long nowMs) {
        Orientation onTrack = track.orientationAt(nowMs);
        Vec3 turn = nowMs < curveEndMs ? vector(CURVE_TURN) : Vec3.ZERO;
        if (turn.equals(Vec3.ZERO)) {
            return onTrack;
        }
        return onTrack.turned(turn, (double) (curveEndMs - nowMs) / (curveEndMs - curveStartMs));
    }

    private void keep(Motion motion) {
        motionTimeMs = motion.timeMs();
        store(POSITION, motion.position());
        store(VELOCITY, motion.velocity());
        store(ACCELERATION, motion.acceleration());
        store(ORIENTATION, motion.orientation());
        store(ANGULAR_VELOCITY, motion.angularVelocity());
        inBodyAxes = motion.inBodyAxes();
        walkMs = motion.walkMs();
        stopMs = motion.stopMs();
        maxSpeed = motion.maxSpeed();
    }

    private void store(int at, Vec3 vector) {
        if (at >= numbers.length) {
            if (vector.equals(Vec3.ZERO)) {
                return;
            }
            numbers = Arrays.copyOf(numbers, CURVE_TURN + AXES);
        }
        numbers[at] = vector.x();
        numbers[at + 1] = vector.y();
        numbers[at + 2] = vector.z();
    }

    private void store(int at, Orientation orientation) {
        store(at, new Vec3(orientation.roll(), orientation.pitch(), orientation.yaw()));
    }

    private Orientation orientation(int at) {
        return at >= numbers.length ? Orientation.ZERO : new Orientation(numbers[at], numbers[at + 1], numbers[at + 2]);
    }

    private Vec3 vector(int at) {
        return at >= numbers.length ? Vec3.ZERO : new Vec3(numbers[at], numbers[at + 1], numbers[at + 2]);
    }
}
