package dev.plesio.protocol.motion;

/**
 * What a sender puts into its motions, named as in IEEE 1278 (DIS). The letters stand for fixed or rotating
 * orientation; rate of position (first order) or of velocity (second order); and world or body axes. Every model sends
 * position and orientation. A motion describes itself, so whoever extrapolates it needs no model.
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
