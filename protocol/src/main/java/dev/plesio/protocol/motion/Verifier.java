package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Judges moves. The two errors are not equal: a cheat may gain the allowance once, but an honest mover is never pulled
 * back. So a move is judged at the time stamped on it, however late it arrives.
 */
public final class Verifier {
    /** Beyond this, in metres a second on any axis, a velocity is absurd. Below it, it is merely clamped. */
    public static final double MAX_VELOCITY = 10_000;

    /** The same for acceleration, in metres a second squared. */
    public static final double MAX_ACCELERATION = 10_000;

    /** Beyond this, in radians a second about any axis, a turn is absurd. */
    public static final double MAX_ANGULAR_VELOCITY = 100;

    /** A full turn either way, as the wire rounds it up. */
    private static final double MAX_ANGLE_RAD = 6.284;

    /** Forgives the error of floating point, and nothing that a mover could use. */
    private static final double EPSILON_M = 1e-6;

    /** Rounding for the wire may take a velocity this far past the maximum, in metres a second. */
    private static final double ROUNDING = 0.02;

    /**
     * The outcome of one move.
     *
     * @param state what to remember from now on; after a refusal, the mover standing where it is pulled back to
     * @param refusal null if the move was accepted
     */
    public record Verdict(VerifierState state, @Nullable Refusal refusal) {}

    private final MotionRules rules;
    private final Terrain terrain;

    public Verifier(MotionRules rules, Terrain terrain) {
        this.rules = rules;
        this.terrain = terrain;
    }

    /** Judges a move that reached the gateway at {@code arrivalMs}, in a world where nothing has been changed. */
    public Verdict judge(VerifierState last, Motion move, long arrivalMs) {
        return judge(last, List.of(), move, List.of(), arrivalMs);
    }

    /**
     * Judges a move that was made among other patches, or at another maximum speed, than the last. The mover learnt of
     * the change at some time between the two, so the way from one to the other is judged by the kinder of both.
     */
    public Verdict judge(
            VerifierState last, List<Patch> lastPatches, Motion move, List<Patch> patches, long arrivalMs) {
        return judge(last, lastPatches, move, patches, Long.MIN_VALUE, arrivalMs);
    }

    /** The same, for a move that is known to have been made no sooner than {@code earliestMs}. */
    public Verdict judge(
            VerifierState last,
            List<Patch> lastPatches,
            Motion move,
            List<Patch> patches,
            long earliestMs,
            long arrivalMs) {
        Track track = new Track(last.motion(), rules, terrain.with(lastPatches));
        // The last motion may have been timed by another node, whose clock is a little ahead of this gateway's.
        long latestMs = Math.max(arrivalMs, last.finalMs());
        Refusal refusal = faultInNumbers(move);
        if (refusal == null) {
            refusal = faultInTime(last, move, Math.max(earliestMs, arrivalMs - rules.maxAgeMs()));
        }
        if (refusal != null) {
            return new Verdict(pullBack(last, track, latestMs), refusal);
        }
        // A move from before an action counts from that action on. It passes if it leads to about the same place.
        boolean predatesAction = move.timeMs() < last.actedMs();
        Motion counted = predatesAction
                ? new Track(move, rules, terrain.with(patches))
                        .from(last.actedMs())
                        .rounded()
                : move.withTime(Math.min(move.timeMs(), latestMs));
        VerifierState next = spend(last, clamped(counted), last.correction());
        Vec3 led = track.positionAt(counted.timeMs());
        refusal = faultInWay(track, led, next, patches);
        return refusal == null
                ? new Verdict(afterHop(last, led, next), null)
                : new Verdict(
                        pullBack(last, track, latestMs), predatesAction ? Refusal.REFUSAL_TIME_WENT_BACK : refusal);
    }

    /** Observers and rules are given the velocity that the motion has in effect, and not the one that was claimed. */
    private Motion clamped(Motion move) {
        Orientation axes = move.orientation();
        Vec3 claimed = move.inBodyAxes() ? axes.toWorld(move.velocity()) : move.velocity();
        Vec3 legal = rules.withMaxSpeed(move.maxSpeed()).clamp(claimed);
        return legal.distanceTo(claimed) <= ROUNDING
                ? move
                : move.withVelocity(Centimetres.roundRate(move.inBodyAxes() ? axes.toBody(legal) : legal));
    }

    /** The time that a mover has stood fills the bucket before a hop, and so must not pay for that hop as well. */
    private VerifierState afterHop(VerifierState last, Vec3 led, VerifierState next) {
        Vec3 claimed = next.motion().position();
        return new VerifierState(
                next.motion(),
                Math.min(
                        next.distanceLeftM(),
                        kinder(last.motion(), next.motion()).allowanceM() - led.groundDistanceTo(claimed)),
                Math.min(next.climbLeftM(), rules.climbAllowanceM() - Math.abs(led.z() - claimed.z())),
                next.correction(),
                next.motion().timeMs() == last.actedMs() ? last.actedMs() : 0,
                null);
    }

    /**
     * Observers have followed the last verified motion all along, so that is where the mover is put. If rounding that
     * place overdraws the bucket, a slightly earlier one is taken: or else each refusal would gain a centimetre.
     */
    private VerifierState pullBack(VerifierState last, Track track, long nowMs) {
        Orientation facing = track.orientationAt(nowMs);
        for (long placeMs = nowMs; placeMs > last.motion().timeMs(); placeMs--) {
            Motion standing = Motion.standing(nowMs, track.positionAt(placeMs))
                    .withOrientation(facing)
                    .withMaxSpeed(last.motion().maxSpeed())
                    .rounded();
            VerifierState spent = spend(last, standing, last.correction() + 1);
            if (!isOverdrawn(spent)) {
                return spent;
            }
        }
        Motion unmoved = Motion.standing(nowMs, last.motion().position())
                .withOrientation(Milliradians.round(facing))
                .withMaxSpeed(last.motion().maxSpeed());
        return spend(last, unmoved, last.correction() + 1);
    }

    private @Nullable Refusal faultInNumbers(Motion move) {
        Vec3 position = move.position();
        Orientation facing = move.orientation();
        if (!position.isFinite()
                || !isWithin(move.velocity(), MAX_VELOCITY)
                || !isWithin(move.acceleration(), MAX_ACCELERATION)
                || !isWithin(new Vec3(facing.roll(), facing.pitch(), facing.yaw()), MAX_ANGLE_RAD)
                || !isWithin(move.angularVelocity(), MAX_ANGULAR_VELOCITY)
                || position.z() < 0
                || position.z() > rules.maxHeightM()) {
            return Refusal.REFUSAL_OUT_OF_RANGE;
        }
        return terrain.contains(position) ? null : Refusal.REFUSAL_OUTSIDE_WORLD;
    }

    private @Nullable Refusal faultInTime(VerifierState last, Motion move, long earliestMs) {
        if (move.timeMs() < last.motion().timeMs() && last.actedMs() == 0) {
            return Refusal.REFUSAL_TIME_WENT_BACK;
        }
        return move.timeMs() < earliestMs ? Refusal.REFUSAL_TOO_OLD : null;
    }

    private @Nullable Refusal faultInWay(Track track, Vec3 led, VerifierState next, List<Patch> patches) {
        if (isOverdrawn(next)) {
            return Refusal.REFUSAL_TOO_FAST;
        }
        Vec3 claimed = next.motion().position();
        if (led.groundDistanceTo(claimed)
                        > kinder(track.motion(), next.motion()).allowanceM() + EPSILON_M
                || Math.abs(led.z() - claimed.z()) > rules.climbAllowanceM() + EPSILON_M) {
            return Refusal.REFUSAL_JUMP;
        }
        boolean clear = CornerTolerance.isClear(led, claimed, rules, track.terrain())
                || CornerTolerance.isClear(
                        led, claimed, rules, terrain.with(patches).from(led));
        return clear ? null : Refusal.REFUSAL_THROUGH_WALL;
    }

    /** {@code bucket = min(allowance, bucket + maxSpeed·Δt − distance)}, over the ground and in height. */
    private VerifierState spend(VerifierState last, Motion next, long correction) {
        Vec3 from = last.motion().position();
        double seconds = (next.timeMs() - last.motion().timeMs()) / 1000.0;
        MotionRules kinder = kinder(last.motion(), next);
        // The allowance covers an error of the clock, which is worth more metres at a higher speed.
        double grownM = kinder.allowanceM()
                - rules.withMaxSpeed(last.motion().maxSpeed()).allowanceM();
        double distanceLeft =
                last.distanceLeftM() + grownM + kinder.maxSpeed() * seconds - from.groundDistanceTo(next.position());
        double climbLeft = last.climbLeftM()
                + rules.maxClimb() * seconds
                - Math.abs(next.position().z() - from.z());
        return new VerifierState(
                next,
                Math.min(kinder.allowanceM(), distanceLeft),
                Math.min(rules.climbAllowanceM(), climbLeft),
                correction);
    }

    private MotionRules kinder(Motion one, Motion other) {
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
