package dev.plesio.client;

/** How much of a login was left when the client came back to it. */
public enum Resumption {
    /** All of it: every command takes effect once, and every message to this player arrives once. */
    WHOLE,

    /**
     * The avatar was still in the world, but the server no longer had all that the client had missed. Actions whose
     * verdicts were among that are {@link Action.Status#UNKNOWN}.
     */
    NOTICES_LOST,

    /**
     * The avatar had left the world, and has entered it again as it was saved. Every action that awaited a verdict is
     * {@link Action.Status#UNKNOWN}, and the lists start empty.
     */
    NEW_START
}
