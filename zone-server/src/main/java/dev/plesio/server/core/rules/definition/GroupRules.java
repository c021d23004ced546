package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.game.GroupKind;

/**
 * The state type and the rules of one kind of group.
 *
 * @param prototype the default instance of its state type
 */
public record GroupRules(Message prototype, Handlers<Group> handlers) implements GroupKind {
    @Override
    public <M extends Message> GroupKind on(Class<M> type, Handler<M> rule) {
        handlers.on(type, rule::handle);
        return this;
    }

    @Override
    public <M extends Message> GroupKind onQuestion(Class<M> type, Responder<M> rule) {
        handlers.onQuestion(type, rule::reply);
        return this;
    }

    @Override
    public <M extends Message> GroupKind onRequest(Class<M> type, RequestRule<M> rule) {
        handlers.onRequest(type, rule::judge);
        return this;
    }

    @Override
    public <Q extends Message> GroupKind onAnswer(Class<Q> question, Handler<Answer<Q>> rule) {
        handlers.onAnswer(question, rule::handle);
        return this;
    }
}
