package dev.plesio.client.smoothing;

/**
 * How a replica gets from where it is drawn onto the track of a new motion. O is the drawn position, V0 its velocity
 * and T the smoothing time; G and V1 are the position and velocity that the new motion predicts T from now.
 */
public enum Smoother {
    /** Jumps to the new track. */
    SNAP,
    /** Runs straight from O to G. Continuous in position. */
    LINEAR,
    /** The Bézier curve O, O + V0·T/2, G. Continuous in position, and in velocity at the start. */
    QUADRATIC,
    /** The Bézier curve O, O + V0·T/3, G − V1·T/3, G. Continuous in position and in velocity. */
    CUBIC,
    /** Projective velocity blending: cross-fades the old and the new extrapolation. Continuous in position. */
    BLEND;

    /** The default: of the smoothers that never jump, it stays closest to recorded movement. */
    public static final Smoother DEFAULT = LINEAR;
}
