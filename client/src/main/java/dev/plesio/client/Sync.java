package dev.plesio.client;

/** When a client acts on an important message of its own: at once, or once the server has agreed. */
public enum Sync {
    /** At once. A refusal rolls it back. */
    PREDICTIVE,

    /** After the verdict. Nothing is ever rolled back. It goes with {@link Avatar#walkTo}. */
    VERIFIED,

    /** After the verdict while the ping is low, and at once while it is high. */
    ADAPTIVE
}
