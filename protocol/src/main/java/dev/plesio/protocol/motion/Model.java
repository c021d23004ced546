package dev.plesio.protocol.motion;

/**
 * A dead-reckoning model: which rates a sender puts into its motions. The names are those of IEEE 1278 (DIS). The
 * letters stand for Fixed or Rotating orientation; rate of Position (first order) or of Velocity (second order); and
 * World or Body axes. Every model sends position and orientation. The receiver needs only the motion, not the model.
 */
public enum Model {
    /** No velocity: the entity stands until the next motion. */
    STATIC,
    FPW,
    RPW,
    RVW,
    FVW,
    FPB,
    RPB,
    RVB,
    FVB;

    /** Whether motions carry an angular velocity. */
    boolean rotates() {
        return this == RPW || this == RVW || this == RPB || this == RVB;
    }

    /** Whether motions carry an acceleration. */
    boolean isSecondOrder() {
        return this == RVW || this == FVW || this == RVB || this == FVB;
    }

    /** Whether velocity and acceleration are along the body's axes. */
    public boolean inBodyAxes() {
        return this == FPB || this == RPB || this == RVB || this == FVB;
    }
}
