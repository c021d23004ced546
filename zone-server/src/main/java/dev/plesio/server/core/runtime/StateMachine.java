package dev.plesio.server.core.runtime;

import dev.plesio.server.core.recovery.Recoverable;
import org.jspecify.annotations.Nullable;

/**
 * An actor's logic, without a thread or a clock. A Pekko actor or the simulation passes it messages and the time, by
 * way of a {@link Migration}, which can carry it to another node.
 *
 * <p>The actor and each of its parts keep whatever must survive in a nested class {@code State}, and are constructed
 * from it. The actor's state holds the states of its parts. Any other field that changes is {@code transient}, with a
 * comment that says why it can be lost.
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

    /** Puts into its state what only a migration needs there. It receives nothing after this. */
    default void prepareToMigrate(long nowMs) {}

    /** Its state as the records of a checkpoint, or null if it recovers from a crash without one. */
    default @Nullable Recoverable recoverable() {
        return null;
    }
}
