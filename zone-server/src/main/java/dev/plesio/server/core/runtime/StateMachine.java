package dev.plesio.server.core.runtime;

/** An actor's logic, without a thread or a clock. A Pekko actor or the simulation passes it messages and the time. */
public interface StateMachine<M> {
    long NEVER = Long.MAX_VALUE;

    void receive(M message, long nowMs);

    /** Does what has fallen due. Called once {@link #nextWakeMs} has come. */
    void wake(long nowMs);

    /** The world time at which there is something to do without a message, or {@link #NEVER}. */
    long nextWakeMs();

    /** Whether it has nothing left to remember, so that it may be stopped. */
    boolean isFinished();

    /** A node has been lost, and with it perhaps an actor that this one depends on. */
    default void recheck(long nowMs) {}

    /** The actor is stopping, as when its node does. It receives nothing after this. */
    default void stop(long nowMs) {}
}
