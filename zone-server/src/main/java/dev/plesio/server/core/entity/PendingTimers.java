package dev.plesio.server.core.entity;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.EncodedMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The timers, unanswered questions and deferred actions of one entity or group. They are plain data, not closures, so
 * they can be handed off and saved.
 *
 * <p>In a timer or question, {@code action} is the sequence number of the command whose deferred verdict the resulting
 * rule may give, or zero. {@code id} is that rule's {@link Cause}.
 *
 * @param lastActorMessage the sequence number of the last actor message that took effect
 */
public record PendingTimers(
        List<Timer> timers, List<Question> questions, List<Deferred> deferred, long lastActorMessage) {
    public static final PendingTimers EMPTY = new PendingTimers(List.of(), List.of(), List.of(), 0);

    public static final Duration MAX_DELAY = Duration.ofDays(366);

    private static final int MAX_OF_EACH = 32;
    private static final int MAX_BYTES = 16_000;

    public record Timer(long dueMs, EncodedMessage message, long action, long id) {}

    public record Question(long number, long dueMs, EncodedMessage message, long action, long id) {}

    /** An action whose verdict a rule has deferred. */
    public record Deferred(long command, long dueMs, ClientAction action) {}

    /** When the earliest timer fires or the earliest timeout expires. */
    public long dueMs() {
        long dueMs = Long.MAX_VALUE;
        for (Timer timer : timers) {
            dueMs = Math.min(dueMs, timer.dueMs);
        }
        for (Question question : questions) {
            dueMs = Math.min(dueMs, question.dueMs);
        }
        for (Deferred action : deferred) {
            dueMs = Math.min(dueMs, action.dueMs);
        }
        return dueMs;
    }

    public PendingTimers plus(Timer timer) {
        return new PendingTimers(plus(timers, timer, "timers"), questions, deferred, lastActorMessage)
                .requireWithinSize();
    }

    public PendingTimers plus(Question question) {
        return new PendingTimers(timers, plus(questions, question, "unanswered questions"), deferred, lastActorMessage)
                .requireWithinSize();
    }

    public PendingTimers plus(Deferred action) {
        return new PendingTimers(timers, questions, plus(deferred, action, "deferred verdicts"), lastActorMessage)
                .requireWithinSize();
    }

    /** For timers that cannot be refused any more. */
    public PendingTimers plusUnchecked(List<Timer> more) {
        return more.isEmpty()
                ? this
                : new PendingTimers(
                        Stream.concat(timers.stream(), more.stream()).toList(), questions, deferred, lastActorMessage);
    }

    public boolean areWithinLimits() {
        return timers.size() <= MAX_OF_EACH && bytes() <= MAX_BYTES;
    }

    private static <T> List<T> plus(List<T> list, T more, String what) {
        if (list.size() >= MAX_OF_EACH) {
            throw new IllegalStateException("an entity or a group has at most " + MAX_OF_EACH + " " + what);
        }
        List<T> longer = new ArrayList<>(list);
        longer.add(more);
        return List.copyOf(longer);
    }

    public PendingTimers withoutTimers(Class<? extends Message> type) {
        String name = Prototypes.nameOf(type);
        return new PendingTimers(
                without(timers, timer -> timer.message.type().equals(name)), questions, deferred, lastActorMessage);
    }

    public PendingTimers withoutQuestion(long number) {
        return new PendingTimers(
                timers, without(questions, asked -> asked.number == number), deferred, lastActorMessage);
    }

    public PendingTimers withoutDeferred(long command) {
        return new PendingTimers(
                timers, questions, without(deferred, action -> action.command == command), lastActorMessage);
    }

    private static <T> List<T> without(List<T> list, Predicate<T> which) {
        List<T> rest = new ArrayList<>(list);
        return rest.removeIf(which) ? List.copyOf(rest) : list;
    }

    public PendingTimers withoutTimer(int index) {
        List<Timer> rest = new ArrayList<>(timers);
        rest.remove(index);
        return new PendingTimers(List.copyOf(rest), questions, deferred, lastActorMessage);
    }

    /** Adds the login rule's message as a timer that fires before all others. It does not count towards the limits. */
    PendingTimers withLoginMessage(EncodedMessage message) {
        Timer timer = new Timer(0, message, 0, 0);
        return new PendingTimers(
                Stream.concat(Stream.of(timer), timers.stream()).toList(), questions, deferred, lastActorMessage);
    }

    /** Whether the first timer holds the login rule's message. */
    public boolean hasLoginMessage() {
        return !timers.isEmpty() && timers.get(0).dueMs == 0;
    }

    /** Whether a rule has yet to run for the answer to a question, or for a timer that a deferred action set. */
    public boolean awaitsAnswer() {
        return !questions.isEmpty()
                || deferred.stream()
                        .anyMatch(action -> timers.stream().anyMatch(timer -> timer.action == action.command));
    }

    public PendingTimers withLastActorMessage(long message) {
        return new PendingTimers(timers, questions, deferred, message);
    }

    public int bytes() {
        int bytes = 0;
        for (Timer timer : timers) {
            bytes += timer.message.bytes();
        }
        for (Question asked : questions) {
            bytes += asked.message.bytes();
        }
        for (Deferred action : deferred) {
            bytes += action.action.payload().length;
        }
        return bytes;
    }

    private PendingTimers requireWithinSize() {
        if (bytes() > MAX_BYTES) {
            throw new IllegalStateException(
                    "the timers, questions and deferred actions of one entity or group hold at most " + MAX_BYTES
                            + " bytes");
        }
        return this;
    }
}
