package dev.plesio.server.core.runtime;

/** A state machine that a shell feeds with messages and time: an actor in a cluster, or the simulation. */
public interface StateMachine<M> {
    long NEVER = Long.MAX_VALUE;

    void receive(M message, long nowMs);

    /** Does what has fallen due. Called once {@link #nextWakeMs} has come. */
    void wake(long nowMs);

    /** The world time at which there is something to do without a message, or {@link #NEVER}. */
    long nextWakeMs();

    /** Whether nothing is left to remember, so that the shell may drop the machine. */
    boolean isFinished();

    /** A node has been lost, and with it perhaps a machine that this one counts on. */
    default void recheck(long nowMs) {}

    /** The shell is stopping, as when its node does. Nothing is received after this. */
    default void stop(long nowMs) {}
}
