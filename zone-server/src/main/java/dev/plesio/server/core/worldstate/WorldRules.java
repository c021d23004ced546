package dev.plesio.server.core.worldstate;

import com.google.protobuf.Message;
import dev.plesio.game.Answer;
import dev.plesio.game.GroupKind;
import dev.plesio.game.Schedule;
import dev.plesio.game.WorldKind;
import dev.plesio.server.core.rules.definition.DefinitionException;
import dev.plesio.server.core.rules.definition.GroupRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rules of one world-wide state. Those for starts and schedules are kept under their names in the log. */
public final class WorldRules implements WorldKind {
    record Scheduled(Schedule times, Rule rule) {}

    final List<Rule> starts = new ArrayList<>();
    final Map<String, Rule> firstStarts = new LinkedHashMap<>();
    final Map<String, Scheduled> schedules = new LinkedHashMap<>();

    private final GroupRules group;

    public WorldRules(GroupRules group) {
        this.group = group;
    }

    Message prototype() {
        return group.prototype();
    }

    @Override
    public WorldKind onStart(Rule rule) {
        starts.add(rule);
        return this;
    }

    @Override
    public WorldKind onFirstStart(String name, Rule rule) {
        return add(firstStarts, "onFirstStart " + name, rule);
    }

    @Override
    public WorldKind schedule(String name, Schedule times, Rule rule) {
        return add(schedules, "schedule " + name, new Scheduled(times, rule));
    }

    @Override
    public <M extends Message> GroupKind on(Class<M> type, Handler<M> rule) {
        return group.on(type, rule);
    }

    @Override
    public <M extends Message> GroupKind onQuestion(Class<M> type, Responder<M> rule) {
        return group.onQuestion(type, rule);
    }

    @Override
    public <M extends Message> GroupKind onRequest(Class<M> type, RequestRule<M> rule) {
        return group.onRequest(type, rule);
    }

    @Override
    public <Q extends Message> GroupKind onAnswer(Class<Q> question, Handler<Answer<Q>> rule) {
        return group.onAnswer(question, rule);
    }

    private <T> WorldKind add(Map<String, T> rules, String name, T rule) {
        if (rules.put(name, rule) != null) {
            throw new DefinitionException(
                    prototype().getDescriptorForType().getFullName() + " has two rules for " + name);
        }
        return this;
    }
}
