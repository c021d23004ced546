package dev.plesio.server.core.rules.definition;

import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rules with which one kind handles messages and answers, by message type.
 *
 * @param <C> what the rules run on: an entity's draft or a group
 */
public final class Handlers<C> {
    /**
     * A rule that is ready to run.
     *
     * @param timers the pending timers without the one that triggered the rule. They apply even if the rule fails.
     * @param rule returns the reply; null if the kind has no rule for the message
     */
    public record Step<C>(
            PendingTimers timers,
            String name,
            long action,
            long cause,
            ActorMessage.@Nullable ReplyTo replyTo,
            @Nullable Rule<C> rule) {}

    @FunctionalInterface
    public interface Rule<C> {
        @Nullable
        Message run(C subject);
    }

    @FunctionalInterface
    interface MessageRule<C, M> {
        @Nullable
        Message run(C subject, M message);
    }

    private record ReceivedAnswer<Q extends Message>(
            Q question, Answer.Outcome outcome, @Nullable EncodedMessage encoded) implements Answer<Q> {
        @Override
        public <R extends Message> Optional<R> reply(Class<R> type) {
            return encoded == null || outcome != Outcome.DONE ? Optional.empty() : encoded.as(type);
        }

        @Override
        public String reason() {
            return encoded == null || outcome == Outcome.DONE
                    ? ""
                    : encoded.as(StringValue.class).map(StringValue::getValue).orElse("");
        }
    }

    private final String kind;
    private final Map<String, MessageRule<C, EncodedMessage>> forMessages = new HashMap<>();
    private final Map<String, BiFunction<EncodedMessage, ActorMessage.Reply, Rule<C>>> forAnswers = new HashMap<>();

    // The rules' names by message type, so that no run has to build one.
    private final Map<String, String> names = new HashMap<>();
    private final Map<String, String> answerNames = new HashMap<>();

    public Handlers(String kind) {
        this.kind = kind;
    }

    <M extends Message> void on(Class<M> type, MessageRule<C, M> rule) {
        MessageRule<C, EncodedMessage> decoding =
                (subject, encoded) -> rule.run(subject, encoded.as(type).orElseThrow());
        names.put(Prototypes.nameOf(type), kind + " on " + Prototypes.nameOf(type));
        if (forMessages.put(Prototypes.nameOf(type), decoding) != null) {
            throw new DefinitionException(kind + " has two rules for " + Prototypes.nameOf(type));
        }
    }

    <Q extends Message> void onAnswer(Class<Q> type, BiConsumer<C, Answer<Q>> rule) {
        BiFunction<EncodedMessage, ActorMessage.Reply, Rule<C>> decoding = (question, reply) -> subject -> {
            rule.accept(
                    subject, new ReceivedAnswer<>(question.as(type).orElseThrow(), reply.outcome(), reply.message()));
            return null;
        };
        answerNames.put(Prototypes.nameOf(type), kind + " on the answer to " + Prototypes.nameOf(type));
        if (forAnswers.put(Prototypes.nameOf(type), decoding) != null) {
            throw new DefinitionException(kind + " has two rules for the answer to " + Prototypes.nameOf(type));
        }
    }

    /** The names of the message types that it has rules for. */
    Set<String> types() {
        return forMessages.keySet();
    }

    public boolean awaits(String type) {
        return forAnswers.containsKey(type);
    }

    int answerRules() {
        return forAnswers.size();
    }

    /** Finds the rule for an incoming message or answer. */
    public Step<C> take(PendingTimers timers, ActorMessage.ForRule content) {
        if (content instanceof ActorMessage.RuleMessage ruleMessage) {
            return handle(timers, ruleMessage.message(), 0, ruleMessage.id(), ruleMessage.replyTo());
        }
        ActorMessage.Reply reply = (ActorMessage.Reply) content;
        for (PendingTimers.Question asked : timers.questions()) {
            if (asked.number() == reply.question()) {
                return answer(timers, asked, reply);
            }
        }
        return new Step<>(timers, kind, 0, 0, null, null);
    }

    /** Finds the rule for the earliest due timer, or else for a question that has timed out. Null if nothing is due. */
    public @Nullable Step<C> due(PendingTimers timers, long nowMs) {
        List<PendingTimers.Timer> all = timers.timers();
        int earliest = 0;
        for (int i = 1; i < all.size(); i++) {
            earliest = all.get(i).dueMs() < all.get(earliest).dueMs() ? i : earliest;
        }
        if (!all.isEmpty() && all.get(earliest).dueMs() <= nowMs) {
            PendingTimers.Timer timer = all.get(earliest);
            return handle(timers.withoutTimer(earliest), timer.message(), timer.action(), timer.id(), null);
        }
        for (PendingTimers.Question asked : timers.questions()) {
            if (asked.dueMs() <= nowMs) {
                return answer(timers, asked, new ActorMessage.Reply(0, asked.number(), Answer.Outcome.UNKNOWN, null));
            }
        }
        return null;
    }

    public Step<C> handle(
            PendingTimers timers,
            EncodedMessage message,
            long action,
            long cause,
            ActorMessage.@Nullable ReplyTo replyTo) {
        MessageRule<C, EncodedMessage> rule = forMessages.get(message.type());
        return new Step<>(
                timers,
                names.getOrDefault(message.type(), kind),
                action,
                cause,
                replyTo,
                rule == null ? null : subject -> rule.run(subject, message));
    }

    private Step<C> answer(PendingTimers timers, PendingTimers.Question asked, ActorMessage.Reply reply) {
        BiFunction<EncodedMessage, ActorMessage.Reply, Rule<C>> rule =
                forAnswers.get(asked.message().type());
        return new Step<>(
                timers.withoutQuestion(asked.number()),
                answerNames.getOrDefault(asked.message().type(), kind),
                asked.action(),
                asked.id(),
                null,
                rule == null ? null : rule.apply(asked.message(), reply));
    }
}
