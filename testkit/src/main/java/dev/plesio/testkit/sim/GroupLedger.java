package dev.plesio.testkit.sim;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.Group;
import dev.plesio.game.GroupKind;
import dev.plesio.protocol.message.Prototypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each group as its last rule left it. Nothing but a rule changes a group. */
public final class GroupLedger {
    /** One group. */
    public record Entry(Message state, List<Long> members) {}

    private final Map<Group.Key, Entry> entries = new HashMap<>();

    GroupLedger() {}

    /** A group that has not begun is empty. */
    public Entry find(Group.Key key) {
        return entries.getOrDefault(key, new Entry(Prototypes.of(key.kind()), List.of()));
    }

    public void clear() {
        entries.clear();
    }

    /** The same kind, but each of its rules ends with an entry here. */
    GroupKind watch(Class<? extends Message> state, GroupKind kind) {
        return new GroupKind() {
            @Override
            public <M extends Message> GroupKind on(Class<M> type, Handler<M> rule) {
                kind.on(type, noted(rule));
                return this;
            }

            @Override
            public <M extends Message> GroupKind onQuestion(Class<M> type, Responder<M> rule) {
                kind.onQuestion(type, (group, question) -> {
                    Message reply = rule.reply(group, question);
                    note(group);
                    return reply;
                });
                return this;
            }

            @Override
            public <Q extends Message> GroupKind onAnswer(Class<Q> question, Handler<Answer<Q>> rule) {
                kind.onAnswer(question, noted(rule));
                return this;
            }

            private <T> Handler<T> noted(Handler<T> rule) {
                return (group, event) -> {
                    rule.handle(group, event);
                    note(group);
                };
            }

            private void note(Group group) {
                entries.put(Group.named(state, group.name()), new Entry(group.state(state), group.members()));
            }
        };
    }
}
