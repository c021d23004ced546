package dev.plesio.protocol.motion;

/**
 * All that the verifier remembers of a mover. It travels with the mover across borders, so crossing one refills
 * nothing.
 *
 * @param motion the last verified motion
 * @param distanceLeftM how far the mover may still get ahead of its maximum speed
 * @param climbLeftM the same for height
 * @param correction how many times it has been pulled back: the number that its moves must echo
 */
public record Verified(Motion motion, double distanceLeftM, double climbLeftM, long correction) {
    /** A mover that has just appeared. */
    public static Verified fresh(Motion motion, MotionRules rules) {
        return new Verified(motion, rules.allowanceM(), rules.climbAllowanceM(), 0);
    }

    public Verified with(Motion other) {
        return new Verified(other, distanceLeftM, climbLeftM, correction);
    }
}
