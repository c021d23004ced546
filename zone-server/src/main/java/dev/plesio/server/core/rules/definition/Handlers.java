package dev.plesio.server.core.rules.definition;

import static dev.plesio.server.core.rules.definition.DefinitionException.require;

import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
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
     * @param name the rule's name, or if the kind has none for the message, a sentence that says so
     * @param rule returns the verdict for whoever asked; null if the kind has no rule for the message
     */
    public record Step<C>(
            PendingTimers timers,
            String name,
            long action,
            long cause,
            ActorMessage.@Nullable ReplyTo replyTo,
            @Nullable Function<C, Verdict> rule) {
        /** The answer for whoever asked, if the rule is missing or has failed. Null if nobody did. */
        public @Nullable Envelope failure() {
            EncodedMessage reason = replyTo != null && rule == null ? EncodedMessage.of(StringValue.of(name)) : null;
            return replyTo == null ? null : replyTo.answer(Answer.Outcome.FAILED, reason);
        }
    }

    /** A rule, and its name for the log. */
    private record Named<R>(String name, R rule) {}

    private interface AnswerRule<C> {
        void run(C subject, EncodedMessage question, ActorMessage.Reply reply);
    }

    private final String kind;
    private final Map<String, Named<BiFunction<C, EncodedMessage, Verdict>>> forMessages = new HashMap<>();
    private final Map<String, Named<AnswerRule<C>>> forAnswers = new HashMap<>();
    private boolean responds;

    public Handlers(String kind) {
        this.kind = kind;
    }

    <M extends Message> void on(Class<M> type, BiConsumer<C, M> rule) {
        add(type, (subject, message) -> {
            rule.accept(subject, message);
            return Verdict.accept();
        });
    }

    <M extends Message> void onQuestion(Class<M> type, BiFunction<C, M, @Nullable Message> rule) {
        onRequest(type, (subject, question) -> {
            Message reply = rule.apply(subject, question);
            return reply == null ? Verdict.accept() : Verdict.accept().withReply(reply);
        });
    }

    <M extends Message> void onRequest(Class<M> type, BiFunction<C, M, Verdict> rule) {
        responds = true;
        add(type, rule);
    }

    <Q extends Message> void onAnswer(Class<Q> type, BiConsumer<C, Answer<Q>> rule) {
        onEncodedAnswer(type, rule::accept);
    }

    <Q extends Message> void onEncodedAnswer(Class<Q> type, BiConsumer<C, EncodedAnswer<Q>> rule) {
        String name = Prototypes.nameOf(type);
        Named<AnswerRule<C>> earlier = forAnswers.get(name);
        AnswerRule<C> all = (subject, question, reply) -> {
            if (earlier != null) {
                earlier.rule.run(subject, question, reply);
            }
            rule.accept(
                    subject, new EncodedAnswer<>(question.as(type).orElseThrow(), reply.outcome(), reply.message()));
        };
        forAnswers.put(name, new Named<>(kind + " on the answer to " + name, all));
    }

    private <M extends Message> void add(Class<M> type, BiFunction<C, M, Verdict> rule) {
        String name = Prototypes.nameOf(type);
        BiFunction<C, EncodedMessage, Verdict> decoding =
                (subject, encoded) -> rule.apply(subject, encoded.as(type).orElseThrow());
        require(
                forMessages.put(name, new Named<>(kind + " on " + name, decoding)) == null,
                kind + " has two rules for " + name);
    }

    /** Whether it has a rule for any question or request. */
    boolean responds() {
        return responds;
    }

    /** The names of the message types that it has rules for. */
    Set<String> types() {
        return forMessages.keySet();
    }

    public boolean handles(String type) {
        return forMessages.containsKey(type);
    }

    /** Says that it has no rule for a type. */
    public String missingRule(String type) {
        return kind + " has no rule for " + type;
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
        var handler = forMessages.get(message.type());
        return handler == null
                ? new Step<>(timers, missingRule(message.type()), action, cause, replyTo, null)
                : new Step<>(timers, handler.name, action, cause, replyTo, on -> handler.rule.apply(on, message));
    }

    private Step<C> answer(PendingTimers timers, PendingTimers.Question asked, ActorMessage.Reply reply) {
        PendingTimers rest = timers.withoutQuestion(asked.number());
        var handler = forAnswers.get(asked.message().type());
        return handler == null
                ? new Step<>(rest, kind, asked.action(), asked.id(), null, null)
                : new Step<>(rest, handler.name, asked.action(), asked.id(), null, on -> {
                    handler.rule.run(on, asked.message(), reply);
                    return Verdict.accept();
                });
    }
}
