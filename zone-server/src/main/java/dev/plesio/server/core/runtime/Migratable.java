package dev.plesio.server.core.runtime;

import org.jspecify.annotations.Nullable;

/** A machine that can be carried to another node whole. A {@link Migration} does that. */
public interface Migratable<M> extends StateMachine<M> {
    /** Comes before anything else, with what its predecessor has packed if there is one. */
    void begin(@Nullable Object snapshot, long nowMs);

    /** Saves what it has not. From now on it receives only the store's answers, and is not woken. */
    default void conclude(long nowMs) {}

    default boolean awaitsStore() {
        return false;
    }

    /** All that it must remember, as one of {@link ActorSnapshot#TYPES}. Called once it does not await the store. */
    Object pack();
}
