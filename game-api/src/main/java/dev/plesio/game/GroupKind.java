package dev.plesio.game;

import com.google.protobuf.Message;

/** A kind of group, and the rules that run for each group of the kind. They are as those of a {@link Kind}. */
public interface GroupKind {
    /** Runs for a group, with what has happened to it. */
    @FunctionalInterface
    interface Handler<T> {
        void handle(Group group, T event);
    }

    /** Runs for a group, with a question, and returns the reply. */
    @FunctionalInterface
    interface Responder<M> {
        Message reply(Group group, M question);
    }

    /** Runs for a message of this type: one that was sent to the group, or its own timer. A type has one rule. */
    <M extends Message> GroupKind on(Class<M> type, Handler<M> rule);

    /** The same, for a message that is asked, and has a reply. */
    <M extends Message> GroupKind onQuestion(Class<M> type, Responder<M> rule);

    /** Runs exactly once for each question of this type that the group has asked, and for each call. */
    <Q extends Message> GroupKind onAnswer(Class<Q> question, Handler<Answer<Q>> rule);
}
