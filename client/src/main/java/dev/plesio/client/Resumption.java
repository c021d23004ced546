package dev.plesio.client;

/** How much of the session survived a resume. */
public enum Resumption {
    /**
     * Everything: each command takes effect once and in order, and each verdict and each message addressed to this
     * player arrives once. Local and global messages sent during the gap are not repeated.
     */
    WHOLE,

    /**
     * The avatar was still in the world and each command takes effect once, but the server no longer had every message
     * that the client missed. Actions whose verdicts were lost are {@link Action.Status#UNKNOWN}.
     */
    NOTICES_LOST,

    /**
     * The avatar had left the world, and has entered it again from its save. No command is resent, every action that
     * awaited a verdict is {@link Action.Status#UNKNOWN}, and the lists start empty.
     */
    NEW_START
}
