package dev.plesio.protocol.motion;

import dev.plesio.protocol.gravity.Flight;
import dev.plesio.protocol.gravity.Lift;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the server accepts a client's move. This is where a move is refused.
 *
 * <p>A client moves at once and sends a {@link Motion}: a timestamp, a position and a velocity, from which everyone
 * extrapolates. The zone passes each one to {@link #judge}, which runs these checks in order. The first that fails
 * names the refusal.
 *
 * <ol>
 *   <li>{@code OUT_OF_RANGE}: a number is not finite or is absurdly large, or the height is out of bounds.
 *   <li>{@code OUTSIDE_WORLD}: the position is off the map.
 *   <li>{@code TIME_WENT_BACK}: the timestamp is before that of the last accepted motion.
 *   <li>{@code TOO_OLD}: the timestamp is further in the past than lag can explain.
 *   <li>{@code TOO_FAST}: the mover has covered more distance than its maximum speed allows.
 *   <li>{@code JUMP}: the position is too far from the one extrapolated from the last motion.
 *   <li>{@code THROUGH_WALL}: a wall lies between the extrapolated position and the new one.
 *   <li>In a 3D level, the {@link LevelVerifier}'s {@code THROUGH_FLOOR}, {@code HOVERING} and {@code JUMP_IN_AIR}.
 * </ol>
 *
 * <p>Speed is checked with a token bucket of metres. Time refills it at the maximum speed, movement drains it, and it
 * holds at most one <em>allowance</em> (the movement tolerance, by default 1.8 m), which absorbs clock error. So a
 * cheat can gain one allowance in total, not one for each move.
 *
 * <p>A move is checked at its own timestamp, not at its arrival, so lag and jitter do not get an honest client refused.
 * After a refusal the mover is stopped where its last accepted motion has taken it, and the zone sends the client that
 * position as a correction.
 *
 * <p>This class is immutable. What must be remembered about a mover is in its {@link VerifierState}.
 */
public final class Verifier {
    /** A velocity beyond this on any axis, in metres a second, is refused. One below it is only clamped. */
    static final double MAX_VELOCITY = 10_000;

    /** The same for acceleration, in metres a second squared. */
    static final double MAX_ACCELERATION = 10_000;

    /** The same for angular velocity, in radians a second. */
    static final double MAX_ANGULAR_VELOCITY = 100;

    /** The largest angle in either direction: a full turn, rounded up as on the wire. */
    private static final double MAX_ANGLE_RAD = 6.284;

    /** Absorbs floating-point error. It is far too small to exploit. */
    private static final double EPSILON_M = 1e-6;

    /** Rounding for the wire may take a velocity this far past the maximum, in metres a second. */
    private static final double ROUNDING_SLACK = 0.02;

    /**
     * The outcome of one move.
     *
     * @param state the mover's new state. After a refusal, it stands at the corrected position.
     * @param refusal null if the move was accepted
     * @param landingSpeed if the move ends a fall in a 3D level, the speed of that in metres a second, and otherwise zero
     */
    public record Verdict(VerifierState state, @Nullable Refusal refusal, double landingSpeed) {
        public Verdict(VerifierState state, @Nullable Refusal refusal) {
            this(state, refusal, 0);
        }
    }

    private final MotionRules rules;
    private final Terrain terrain;

    /** Null on tiles. */
    private final @Nullable LevelVerifier level;

    public Verifier(MotionRules rules, Terrain terrain) {
        this(rules, terrain, Lift.NONE);
    }

    /** For a mover that may fly or swim in a 3D level. */
    public Verifier(MotionRules rules, Terrain terrain, Lift lift) {
        this.rules = rules.on(terrain);
        this.terrain = terrain;
        this.level = terrain.isLevel() ? new LevelVerifier(rules, terrain, lift) : null;
    }

    /** Checks a move that reached the gateway at {@code arrivalMs}, on terrain without patches (doors). */
    public Verdict judge(VerifierState last, Motion move, long arrivalMs) {
        return judge(last, List.of(), move, List.of(), arrivalMs);
    }

    /** Checks a move on terrain with patches, with no limit on its timestamp but the maximum age. */
    public Verdict judge(
            VerifierState last, List<Patch> lastPatches, Motion move, List<Patch> patches, long arrivalMs) {
        return judge(last, lastPatches, move, patches, Long.MIN_VALUE, arrivalMs);
    }

    /**
     * Checks a move.
     *
     * <p>The doors or the maximum speed may have changed since the last motion. The client learned of that at some
     * unknown time between the two motions, so the step between them gets the more lenient of the two.
     *
     * @param last the mover's state after its previous move
     * @param lastPatches the doors that the previous motion was made with
     * @param patches the doors that this move was made with
     * @param earliestMs the earliest believable timestamp, which the gateway derives from the client's pongs
     * @param arrivalMs when the move reached the gateway
     */
    public Verdict judge(
            VerifierState last,
            List<Patch> lastPatches,
            Motion move,
            List<Patch> patches,
            long earliestMs,
            long arrivalMs) {
        Track lastTrack = new Track(last.motion(), rules, terrain.with(lastPatches));
        // A timestamp in the future is moved back to this. It is not simply the arrival, because the last motion may
        // have been timed by another node, whose clock is slightly ahead.
        long latestMs = Math.max(arrivalMs, last.finalMs());

        Refusal refusal = checkRanges(move);
        if (refusal == null) {
            refusal = checkTime(last, move, Math.max(earliestMs, arrivalMs - rules.maxAgeMs()));
        }
        if (refusal != null) {
            return new Verdict(corrected(last, lastTrack, latestMs), refusal);
        }

        // An action, such as a shot, fixes the path up to its time. A move with an earlier timestamp therefore counts
        // only from the action on, and passes if it leads to about the same position.
        boolean predatesAction = move.timeMs() < last.actedMs();
        Motion effective = predatesAction
                ? new Track(move, rules, terrain.with(patches))
                        .from(last.actedMs())
                        .rounded()
                : move.withTime(Math.min(move.timeMs(), latestMs));
        VerifierState next = updateBuckets(last, clamped(effective), last.correction());
        Track believed = level == null ? lastTrack : level.withoutNewSolids(last, lastTrack, effective.timeMs());
        Vec3 extrapolated = believed.positionAt(effective.timeMs());
        refusal = checkPath(believed, extrapolated, next, patches);
        if (refusal == Refusal.REFUSAL_JUMP && level != null) {
            refusal = level.explainGap(last, believed, next);
        }
        if (refusal == null) {
            VerifierState charged = chargeForGap(last, extrapolated, next);
            Verdict verdict = level == null ? new Verdict(charged, null) : level.checkHeight(last, believed, charged);
            refusal = verdict.refusal;
            if (refusal == null) {
                return verdict;
            }
        }
        return new Verdict(
                corrected(last, lastTrack, latestMs), predatesAction ? Refusal.REFUSAL_TIME_WENT_BACK : refusal);
    }

    /** Limits the velocity to the maximum speed, so that observers and rules never see the claimed one. */
    private Motion clamped(Motion move) {
        Orientation axes = move.orientation();
        Vec3 claimed = move.inBodyAxes() ? axes.toWorld(move.velocity()) : move.velocity();
        Vec3 limited = rules.withMaxSpeed(move.maxSpeed()).clamp(claimed);
        return limited.distanceTo(claimed) <= ROUNDING_SLACK
                ? move
                : move.withVelocity(Centimetres.roundRate(move.inBodyAxes() ? axes.toBody(limited) : limited));
    }

    /**
     * Caps the bucket at the allowance less the gap between the extrapolated and the claimed position. Otherwise a
     * mover could stand still, jump by one allowance, and have the standing time refill the bucket at once.
     */
    private VerifierState chargeForGap(VerifierState last, Vec3 extrapolated, VerifierState next) {
        Vec3 claimed = next.motion().position();
        return new VerifierState(
                next.motion(),
                Math.min(
                        next.distanceLeftM(),
                        moreLenient(last.motion(), next.motion()).allowanceM()
                                - extrapolated.groundDistanceTo(claimed)),
                Math.min(next.climbLeftM(), rules.climbAllowanceM() - Math.abs(extrapolated.z() - claimed.z())),
                next.correction(),
                next.motion().timeMs() == last.actedMs() ? last.actedMs() : 0,
                null,
                next.flight());
    }

    private VerifierState corrected(VerifierState last, Track lastTrack, long nowMs) {
        VerifierState stopped = stopped(last, lastTrack, nowMs);
        return level == null ? stopped : level.putDown(last, stopped);
    }

    /**
     * The state after a refusal: the mover stands where its last accepted motion has led, since observers already draw
     * it there. If rounding that position would overdraw the bucket, a slightly earlier one is used, or else each
     * refusal would gain a centimetre.
     */
    private VerifierState stopped(VerifierState last, Track lastTrack, long nowMs) {
        Orientation facing = lastTrack.orientationAt(nowMs);
        for (long sampleMs = nowMs; sampleMs > last.motion().timeMs(); sampleMs--) {
            Motion standing = Motion.standing(nowMs, lastTrack.positionAt(sampleMs))
                    .withOrientation(facing)
                    .withMaxSpeed(last.motion().maxSpeed())
                    .rounded();
            VerifierState state = updateBuckets(last, standing, last.correction() + 1);
            if (!isOverdrawn(state)) {
                return state;
            }
        }
        Motion unmoved = Motion.standing(nowMs, last.motion().position())
                .withOrientation(Milliradians.round(facing))
                .withMaxSpeed(last.motion().maxSpeed());
        return updateBuckets(last, unmoved, last.correction() + 1);
    }

    private @Nullable Refusal checkRanges(Motion move) {
        Vec3 position = move.position();
        Orientation facing = move.orientation();
        if (!position.isFinite()
                || !isWithin(move.velocity(), MAX_VELOCITY)
                || !isWithin(move.acceleration(), MAX_ACCELERATION)
                || !isWithin(new Vec3(facing.roll(), facing.pitch(), facing.yaw()), MAX_ANGLE_RAD)
                || !isWithin(move.angularVelocity(), MAX_ANGULAR_VELOCITY)
                || (level == null && !terrain.spans(position.z(), rules.maxHeightM()))) {
            return Refusal.REFUSAL_OUT_OF_RANGE;
        }
        return terrain.contains(position) && terrain.spans(position.z(), rules.maxHeightM())
                ? null
                : Refusal.REFUSAL_OUTSIDE_WORLD;
    }

    private @Nullable Refusal checkTime(VerifierState last, Motion move, long earliestMs) {
        if (move.timeMs() < last.motion().timeMs() && last.actedMs() == 0) {
            return Refusal.REFUSAL_TIME_WENT_BACK;
        }
        return move.timeMs() < earliestMs ? Refusal.REFUSAL_TOO_OLD : null;
    }

    /** Checks the step from the extrapolated position to the claimed one: speed, then distance, then walls. */
    private @Nullable Refusal checkPath(Track lastTrack, Vec3 extrapolated, VerifierState next, List<Patch> patches) {
        if (isOverdrawn(next)) {
            return Refusal.REFUSAL_TOO_FAST;
        }
        Vec3 claimed = next.motion().position();
        if (extrapolated.groundDistanceTo(claimed)
                        > moreLenient(lastTrack.motion(), next.motion()).allowanceM() + EPSILON_M
                || Math.abs(extrapolated.z() - claimed.z()) > rules.climbAllowanceM() + EPSILON_M) {
            return Refusal.REFUSAL_JUMP;
        }
        if (level != null) {
            long timeMs = next.motion().timeMs();
            return LevelVerifier.checkWalls(terrain.with(patches), lastTrack, timeMs, claimed) == null
                    ? null
                    : LevelVerifier.checkWalls(lastTrack.terrain(), lastTrack, timeMs, claimed);
        }
        boolean clear = CornerTolerance.isClear(extrapolated, claimed, rules, lastTrack.terrain())
                || CornerTolerance.isClear(
                        extrapolated, claimed, rules, terrain.with(patches).from(extrapolated));
        return clear ? null : Refusal.REFUSAL_THROUGH_WALL;
    }

    /**
     * Refills and drains the bucket: {@code bucket = min(allowance, bucket + maxSpeed·Δt − distance)}. There is one
     * bucket for distance over the ground, and one for height.
     */
    private VerifierState updateBuckets(VerifierState last, Motion next, long correction) {
        Vec3 from = last.motion().position();
        double seconds = (next.timeMs() - last.motion().timeMs()) / 1000.0;
        MotionRules lenient = moreLenient(last.motion(), next);
        // The allowance covers clock error, which is worth more metres at a higher speed.
        double grownM = lenient.allowanceM()
                - rules.withMaxSpeed(last.motion().maxSpeed()).allowanceM();
        double distanceLeft =
                last.distanceLeftM() + grownM + lenient.maxSpeed() * seconds - from.groundDistanceTo(next.position());
        double riseM = next.position().z() - from.z();
        Flight fall = level == null && (riseM < 0 || seconds == 0) ? fallOf(last, riseM) : null;
        double climbLeft = last.climbLeftM()
                + rules.maxClimb() * seconds
                - Math.max(riseM, descentM(fall, from.z(), riseM, seconds));
        return new VerifierState(
                next,
                Math.min(lenient.allowanceM(), distanceLeft),
                Math.min(rules.climbAllowanceM(), climbLeft),
                correction,
                0,
                null,
                fall);
    }

    /** On tiles, the fall that a mover is in. It begins where the mover begins to descend. */
    private static @Nullable Flight fallOf(VerifierState last, double riseM) {
        return last.flight() != null || riseM >= 0
                ? last.flight()
                : new Flight(Flight.Ceiling.NONE, last.motion().position().z(), true, Vec3.ZERO, null);
    }

    /** The part of a descent that the bucket pays for: on tiles what a free fall does not explain, and in a level none. */
    private static double descentM(@Nullable Flight fall, double fromZ, double riseM, double seconds) {
        double gravity = Physics.USUAL.gravity();
        return fall == null
                ? 0
                : Math.max(
                        0,
                        -riseM - (fall.speedAt(fromZ, gravity) + fall.speedAt(fromZ + riseM, gravity)) / 2 * seconds);
    }

    /** The rules at the higher of the two motions' maximum speeds. */
    private MotionRules moreLenient(Motion one, Motion other) {
        MotionRules first = rules.withMaxSpeed(one.maxSpeed());
        MotionRules second = rules.withMaxSpeed(other.maxSpeed());
        return first.maxSpeed() >= second.maxSpeed() ? first : second;
    }

    private static boolean isOverdrawn(VerifierState state) {
        return state.distanceLeftM() < -EPSILON_M || state.climbLeftM() < -EPSILON_M;
    }

    private static boolean isWithin(Vec3 rate, double limit) {
        return Math.abs(rate.x()) <= limit && Math.abs(rate.y()) <= limit && Math.abs(rate.z()) <= limit;
    }
}
