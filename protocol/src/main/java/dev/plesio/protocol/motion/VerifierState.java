package dev.plesio.protocol.motion;

import org.jspecify.annotations.Nullable;

/**
 * All that the verifier remembers of a mover. It travels with the mover across borders, so crossing one refills
 * nothing.
 *
 * @param motion the last verified motion
 * @param distanceLeftM how far the mover may still get ahead of its maximum speed
 * @param climbLeftM the same for height
 * @param correction how many times it has been pulled back: the number that its moves must echo
 * @param actedMs the time of the last action that was judged on this motion, or zero. No move changes what came before.
 * @param stopping what everyone else follows in place of the motion while the mover is silent. Its next move is still
 *     judged against the motion itself.
 */
public record VerifierState(
        Motion motion,
        double distanceLeftM,
        double climbLeftM,
        long correction,
        long actedMs,
        @Nullable Motion stopping) {

    /** A mover that has not acted since this motion. */
    public VerifierState(Motion motion, double distanceLeftM, double climbLeftM, long correction) {
        this(motion, distanceLeftM, climbLeftM, correction, 0, null);
    }

    /** A mover that has just appeared. */
    public static VerifierState fresh(Motion motion, MotionRules rules) {
        return new VerifierState(motion, rules.allowanceM(), rules.climbAllowanceM(), 0);
    }

    /** The time up to which the mover's path is final. */
    public long finalMs() {
        return Math.max(motion.timeMs(), actedMs);
    }

    public VerifierState with(Motion other) {
        return new VerifierState(other, distanceLeftM, climbLeftM, correction);
    }

    /** The mover put on a motion of the server's, which its client is told as a correction. */
    public VerifierState correctedTo(Motion other) {
        return new VerifierState(other, distanceLeftM, climbLeftM, correction + 1);
    }

    public VerifierState actedAt(long timeMs) {
        return new VerifierState(motion, distanceLeftM, climbLeftM, correction, timeMs, stopping);
    }

    public VerifierState withStopping(@Nullable Motion other) {
        return new VerifierState(motion, distanceLeftM, climbLeftM, correction, actedMs, other);
    }
}
