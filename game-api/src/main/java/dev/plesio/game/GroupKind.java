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

    /** Decides a request for a group. */
    @FunctionalInterface
    interface RequestRule<M> {
        Verdict judge(Group group, M request);
    }

    /** Handles the reply to a group's question. */
    @FunctionalInterface
    interface ReplyHandler<Q, R> {
        void handle(Group group, Q question, R reply);
    }

    /** Handles messages and timers of this type. Each type can have one rule. */
    <M extends Message> GroupKind on(Class<M> type, Handler<M> rule);

    /** Handles {@linkplain Context#ask questions} of this type. The rule's result is the reply. */
    <M extends Message> GroupKind onQuestion(Class<M> type, Responder<M> rule);

    /** Decides requests of this type. See {@link Kind#onRequest}. */
    <M extends Message> GroupKind onRequest(Class<M> type, RequestRule<M> rule);

    /**
     * Handles the result of each question, call or transaction that the group started with a message of this type. It
     * runs once for each. A type can have several such rules, which run as one, in the order of their registration.
     */
    <Q extends Message> GroupKind onAnswer(Class<Q> question, Handler<Answer<Q>> rule);

    /** Like {@link #onAnswer}, but runs only for answers that have a reply of this type. */
    default <Q extends Message, R extends Message> GroupKind onReply(
            Class<Q> question, Class<R> reply, ReplyHandler<Q, R> rule) {
        return onAnswer(
                question,
                (group, answer) ->
                        answer.reply(reply).ifPresent(given -> rule.handle(group, answer.question(), given)));
    }

    /** Like {@link #onAnswer}, but runs only for a {@linkplain Context#read read} that has succeeded, with its page. */
    default <Q extends Message, R extends Message> GroupKind onPage(
            Class<Q> question, Class<R> rows, ReplyHandler<Q, Page<R>> rule) {
        return onAnswer(
                question,
                (group, answer) -> answer.page(rows).ifPresent(page -> rule.handle(group, answer.question(), page)));
    }
}
