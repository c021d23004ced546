package dev.plesio.server.game;

import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One kind's rules for messages and answers, by the name of the message's type.
 *
 * @param <C> what such a rule runs for
 */
final class Handlers<C> {
    /**
     * One rule that is to run.
     *
     * @param agenda without what caused this, whether or not the rule succeeds
     * @param rule returns the reply. Null if the kind has none for this.
     */
    record Step<C>(
            Agenda agenda,
            String name,
            long action,
            long cause,
            Parcel.@Nullable Asker asker,
            @Nullable Rule<C> rule) {}

    @FunctionalInterface
    interface Rule<C> {
        @Nullable
        Message run(C subject);
    }

    @FunctionalInterface
    interface MessageRule<C, M> {
        @Nullable
        Message run(C subject, M message);
    }

    private record Given<Q extends Message>(
            Q question, Answer.Outcome outcome, @Nullable Packed packed) implements Answer<Q> {
        @Override
        public <R extends Message> Optional<R> reply(Class<R> type) {
            return packed == null || outcome != Outcome.DONE ? Optional.empty() : packed.as(type);
        }

        @Override
        public String reason() {
            return packed == null || outcome == Outcome.DONE
                    ? ""
                    : packed.as(StringValue.class).map(StringValue::getValue).orElse("");
        }
    }

    private final String kind;
    private final Map<String, MessageRule<C, Packed>> forMessages = new HashMap<>();
    private final Map<String, BiFunction<Packed, Parcel.Reply, Rule<C>>> forAnswers = new HashMap<>();

    Handlers(String kind) {
        this.kind = kind;
    }

    <M extends Message> void on(Class<M> type, MessageRule<C, M> rule) {
        MessageRule<C, Packed> unpacking =
                (subject, packed) -> rule.run(subject, packed.as(type).orElseThrow());
        if (forMessages.put(Prototypes.nameOf(type), unpacking) != null) {
            throw new DefinitionException(kind + " has two rules for " + Prototypes.nameOf(type));
        }
    }

    <Q extends Message> void onAnswer(Class<Q> type, BiConsumer<C, Answer<Q>> rule) {
        BiFunction<Packed, Parcel.Reply, Rule<C>> unpacking = (question, reply) -> subject -> {
            rule.accept(subject, new Given<>(question.as(type).orElseThrow(), reply.outcome(), reply.message()));
            return null;
        };
        if (forAnswers.put(Prototypes.nameOf(type), unpacking) != null) {
            throw new DefinitionException(kind + " has two rules for the answer to " + Prototypes.nameOf(type));
        }
    }

    boolean handles(String type) {
        return forMessages.containsKey(type);
    }

    boolean awaits(String type) {
        return forAnswers.containsKey(type);
    }

    int answerRules() {
        return forAnswers.size();
    }

    /** What a parcel calls for. */
    Step<C> take(Agenda agenda, Parcel.ForRule content) {
        if (content instanceof Parcel.Note note) {
            return handle(agenda, note.message(), 0, note.id(), note.asker());
        }
        Parcel.Reply reply = (Parcel.Reply) content;
        return agenda.questions().stream()
                .filter(asked -> asked.number() == reply.question())
                .findFirst()
                .map(asked -> answer(agenda, asked, reply))
                .orElseGet(() -> new Step<>(agenda, kind, 0, 0, null, null));
    }

    /** The earliest timer that is due, or else a question that has waited too long. */
    @Nullable
    Step<C> due(Agenda agenda, long nowMs) {
        Optional<Agenda.Timer> timer = agenda.timers().stream()
                .filter(set -> set.dueMs() <= nowMs)
                .min(Comparator.comparingLong(Agenda.Timer::dueMs));
        if (timer.isPresent()) {
            return handle(
                    agenda.withoutTimer(agenda.timers().indexOf(timer.get())),
                    timer.get().message(),
                    timer.get().action(),
                    timer.get().id(),
                    null);
        }
        return agenda.questions().stream()
                .filter(asked -> asked.dueMs() <= nowMs)
                .findFirst()
                .map(asked -> answer(agenda, asked, new Parcel.Reply(0, asked.number(), Answer.Outcome.UNKNOWN, null)))
                .orElse(null);
    }

    Step<C> handle(Agenda agenda, Packed message, long action, long cause, Parcel.@Nullable Asker asker) {
        MessageRule<C, Packed> rule = forMessages.get(message.type());
        return new Step<>(
                agenda,
                kind + " on " + message.type(),
                action,
                cause,
                asker,
                rule == null ? null : subject -> rule.run(subject, message));
    }

    private Step<C> answer(Agenda agenda, Agenda.Question asked, Parcel.Reply reply) {
        BiFunction<Packed, Parcel.Reply, Rule<C>> rule =
                forAnswers.get(asked.message().type());
        return new Step<>(
                agenda.withoutQuestion(asked.number()),
                kind + " on the answer to " + asked.message().type(),
                asked.action(),
                asked.id(),
                null,
                rule == null ? null : rule.apply(asked.message(), reply));
    }
}
