package dev.plesio.protocol.motion;

/** The dead-reckoning model that senders use, named as in IEEE 1278 (DIS). */
public enum Model {
    /** First order: position and velocity. */
    FPW,
    /** Second order: acceleration too. */
    FVW
}
