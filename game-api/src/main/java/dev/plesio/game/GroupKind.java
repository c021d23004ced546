package dev.plesio.game;

import com.google.protobuf.Message;

/** Registers the rules for one kind of group, as {@link Kind} does for entities. */
public interface GroupKind {
    /** Handles an event for a group. */
    @FunctionalInterface
    interface Handler<T> {
        void handle(Group group, T event);
    }

    /** Handles a question for a group, and returns the reply. */
    @FunctionalInterface
    interface Responder<M> {
        Message reply(Group group, M question);
    }

    /** Handles messages and timers of this type. Each type can have one rule. */
    <M extends Message> GroupKind on(Class<M> type, Handler<M> rule);

    /** Handles {@linkplain Context#ask questions} of this type. The rule's result is the reply. */
    <M extends Message> GroupKind onQuestion(Class<M> type, Responder<M> rule);

    /**
     * Handles the result of each question, call or transaction that the group started with a message of this type. It
     * runs once for each.
     */
    <Q extends Message> GroupKind onAnswer(Class<Q> question, Handler<Answer<Q>> rule);
}
