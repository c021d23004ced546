package dev.plesio.server.core.runtime;

/** A state machine that can tell its state. */
public interface Migratable<M> extends StateMachine<M> {
    default Object state() {
        return this;
    }
}
