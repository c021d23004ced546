package dev.plesio.client;

/** When a client shows an important action of its own: at once (prediction), or when the server has accepted it. */
public enum Sync {
    /** At once. A refusal rolls it back. */
    PREDICTIVE,

    /** After the verdict, so nothing is ever rolled back. The counterpart for movement is {@link Avatar#walkTo}. */
    VERIFIED,

    /** After the verdict while the ping is low, and at once while it is high. */
    ADAPTIVE
}
