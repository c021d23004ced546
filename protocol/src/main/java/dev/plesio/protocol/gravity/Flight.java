package dev.plesio.protocol.gravity;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link Verifier} remembers of a mover's height. A mover on tiles has one only while it descends.
 *
 * @param ceiling the highest that it can be
 * @param topM the greatest height since it last stood, which gives the speed of its fall
 * @param airborne whether it has yet to land
 * @param stoodAt where it last had a floor under it. It is put back there if it falls out of the level.
 * @param platform the solid entity that it stood on when its motion began. Its client learns late if that goes.
 */
public record Flight(
        Ceiling ceiling,
        double topM,
        boolean airborne,
        Vec3 stoodAt,
        @Nullable Box platform) {

    /**
     * A bound on every jump from the last floor: it stays at the jump's peak until the jump would have got there, and
     * then falls freely.
     */
    public record Ceiling(double peakM, long fallFromMs) {
        public static final Ceiling NONE = new Ceiling(Double.POSITIVE_INFINITY, 0);

        /** Engines limit the speed of a fall, so a fall need be no faster than this, in metres a second. */
        public static final double TERMINAL_SPEED = 30;

        public double at(long timeMs, double gravity) {
            double seconds = Math.max(0, timeMs - fallFromMs) / 1000.0;
            double acceleratingS = Math.min(seconds, TERMINAL_SPEED / gravity);
            return peakM - gravity * acceleratingS * (seconds - acceleratingS / 2);
        }
    }

    /** The speed of a free fall from the top to a height. */
    public double speedAt(double z, double gravity) {
        return Math.sqrt(2 * gravity * Math.max(0, topM - z));
    }
}
