package dev.plesio.server.core.runtime;

/**
 * An actor's logic, without a thread or a clock. A Pekko actor or the simulation passes it messages and the time, by
 * way of a {@link Migration}, which can carry it to another node.
 *
 * <p>The actor and each of its parts keep whatever must survive in a nested class {@code State}, and are constructed
 * from it. The actor's state holds the states of its parts, and is taken only while the actor does not {@linkplain
 * #awaitsStore await the store}. Any other field that changes is {@code transient}, with a comment that says why it
 * can be lost.
 */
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

    /** Called on a migrated actor before any message: sends again what was unanswered, and rebuilds transient fields. */
    default void resume(long nowMs) {}

    /** Writes unsaved changes. From now on it receives only the store's replies, and is not woken. */
    default void prepareToMigrate(long nowMs) {}

    default boolean awaitsStore() {
        return false;
    }
}
