package dev.plesio.protocol.motion;

import dev.plesio.protocol.gravity.Flight;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the {@link Verifier} remembers about one mover. It is handed off with the mover at a zone border, so
 * crossing one does not refill its buckets.
 *
 * @param motion the last accepted motion
 * @param distanceLeftM the speed bucket: how far the mover may still get ahead of its maximum speed
 * @param climbLeftM the same for height
 * @param correction how many corrections it has had. Its moves must echo this number.
 * @param actedMs the time of the last action during this motion, or zero. No move can change the path before it.
 * @param stopping the motion that observers follow while the mover's client is silent. Its next move is still checked
 *     against {@code motion}.
 * @param flight null if the server has placed the mover, and on tiles unless it is descending
 */
public record VerifierState(
        Motion motion,
        double distanceLeftM,
        double climbLeftM,
        long correction,
        long actedMs,
        @Nullable Motion stopping,
        @Nullable Flight flight) {

    /** A mover without a flight. */
    public VerifierState(
            Motion motion,
            double distanceLeftM,
            double climbLeftM,
            long correction,
            long actedMs,
            @Nullable Motion stopping) {
        this(motion, distanceLeftM, climbLeftM, correction, actedMs, stopping, null);
    }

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
        return new VerifierState(other, distanceLeftM, climbLeftM, correction, 0, null, flight);
    }

    VerifierState with(@Nullable Flight other) {
        return new VerifierState(motion, distanceLeftM, climbLeftM, correction, actedMs, stopping, other);
    }

    /** The same state, with the stop that its motion has been given. */
    VerifierState stoppedAs(Motion other) {
        return new VerifierState(other, distanceLeftM, climbLeftM, correction, actedMs, stopping, flight);
    }

    /** The state after the server has imposed a motion, which the client is sent as a correction. */
    public VerifierState correctedTo(Motion other) {
        return new VerifierState(other, distanceLeftM, climbLeftM, correction + 1, 0, null, flight);
    }

    public VerifierState actedAt(long timeMs) {
        return new VerifierState(motion, distanceLeftM, climbLeftM, correction, timeMs, stopping, flight);
    }

    public VerifierState withStopping(@Nullable Motion other) {
        return new VerifierState(motion, distanceLeftM, climbLeftM, correction, actedMs, other, flight);
    }
}
