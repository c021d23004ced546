package dev.plesio.server.core.runtime;

/**
 * An actor that a {@link Migration} can carry to another node.
 *
 * <p>The actor and each of its parts keep whatever must survive in a nested class {@code State}, and are constructed
 * from it. The actor's state holds the states of its parts, and is taken only while the actor does not {@linkplain
 * #awaitsStore await the store}. Any other field that changes is {@code transient}, with a comment that says why it
 * can be lost.
 */
public interface Migratable<M> extends StateMachine<M> {
    default Object state() {
        return this;
    }

    /** Called on the successor before any message: sends again what was unanswered, and rebuilds transient fields. */
    default void resume(long nowMs) {}

    /** Writes unsaved changes. From now on the actor receives only the store's replies, and is not woken. */
    default void prepareToMigrate(long nowMs) {}

    default boolean awaitsStore() {
        return false;
    }
}
