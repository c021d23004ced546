package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.game.GroupKind;

/** The state type and the rules of one kind of group. */
public final class GroupRules implements GroupKind {

    private final Message prototype;
    private final Handlers<Group> handlers;

    GroupRules(Message prototype) {
        this.prototype = prototype;

        this.handlers = new Handlers<>(prototype.getDescriptorForType().getFullName());
    }

    /** The default instance of its state type. */
    public Message prototype() {
        return prototype;
    }

    public Handlers<Group> handlers() {
        return handlers;
    }

    @Override
    public <M extends Message> GroupKind on(Class<M> type, Handler<M> rule) {
        handlers.on(type, (group, message) -> {
            rule.handle(group, message);
            return null;
        });
        return this;
    }

    @Override
    public <M extends Message> GroupKind onQuestion(Class<M> type, Responder<M> rule) {
        handlers.on(type, rule::reply);
        return this;
    }

    @Override
    public <Q extends Message> GroupKind onAnswer(Class<Q> question, Handler<Answer<Q>> rule) {
        handlers.onAnswer(question, rule::handle);
        return this;
    }
}
