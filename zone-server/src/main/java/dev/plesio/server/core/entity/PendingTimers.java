package dev.plesio.server.core.entity;

import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.EncodedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What an entity or a group is waiting for. It holds messages and not closures, so that it can travel.
 *
 * <p>An {@code action} is the number of the command whose deferred verdict the rule may give, or zero. An
 * {@code id} is the {@link Cause} of that rule.
 *
 * @param lastActorMessage the number of the last parcel that has taken effect
 */
public record PendingTimers(
        List<Timer> timers, List<Question> questions, List<Deferred> deferred, long lastActorMessage) {
    public static final PendingTimers EMPTY = new PendingTimers(List.of(), List.of(), List.of(), 0);

    private static final int MAX_OF_EACH = 32;
    private static final int MAX_BYTES = 16_000;

    public record Timer(long dueMs, EncodedMessage message, long action, long id) {}

    public record Question(long number, long dueMs, EncodedMessage message, long action, long id) {}

    /** An action that awaits its verdict. */
    public record Deferred(long command, long dueMs, ClientAction action) {}

    /** When the first timer or time limit is up. */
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
        return new PendingTimers(plus(timers, timer, "timers"), questions, deferred, lastActorMessage).checked();
    }

    public PendingTimers plus(Question question) {
        return new PendingTimers(timers, plus(questions, question, "unanswered questions"), deferred, lastActorMessage)
                .checked();
    }

    public PendingTimers plus(Deferred action) {
        return new PendingTimers(timers, questions, plus(deferred, action, "deferred verdicts"), lastActorMessage)
                .checked();
    }

    private static <T> List<T> plus(List<T> list, T more, String what) {
        if (list.size() >= MAX_OF_EACH) {
            throw new IllegalStateException("an entity or a group has at most " + MAX_OF_EACH + " " + what);
        }
        return Stream.concat(list.stream(), Stream.of(more)).toList();
    }

    public PendingTimers withoutTimers(Predicate<Timer> which) {
        return new PendingTimers(
                timers.stream().filter(which.negate()).toList(), questions, deferred, lastActorMessage);
    }

    public PendingTimers withoutQuestion(long number) {
        return new PendingTimers(
                timers,
                questions.stream().filter(asked -> asked.number != number).toList(),
                deferred,
                lastActorMessage);
    }

    public PendingTimers withoutDeferred(long command) {
        return new PendingTimers(
                timers,
                questions,
                deferred.stream().filter(action -> action.command != command).toList(),
                lastActorMessage);
    }

    public PendingTimers withoutTimer(int index) {
        List<Timer> rest = new ArrayList<>(timers);
        rest.remove(index);
        return new PendingTimers(List.copyOf(rest), questions, deferred, lastActorMessage);
    }

    /** With the login rule's message, as a timer that is ahead of all others and subject to no limit. */
    PendingTimers greeted(EncodedMessage message) {
        Timer timer = new Timer(0, message, 0, 0);
        return new PendingTimers(
                Stream.concat(Stream.of(timer), timers.stream()).toList(), questions, deferred, lastActorMessage);
    }

    /** Whether the first timer is the login rule's message. */
    public boolean hasGreeting() {
        return !timers.isEmpty() && timers.get(0).dueMs == 0;
    }

    /** Whether a rule has yet to run for the answer to a question, or for a timer that a deferred action has set. */
    public boolean isUnsettled() {
        return !questions.isEmpty()
                || deferred.stream()
                        .anyMatch(action -> timers.stream().anyMatch(timer -> timer.action == action.command));
    }

    public PendingTimers taking(long message) {
        return new PendingTimers(timers, questions, deferred, message);
    }

    private PendingTimers checked() {
        int bytes = timers.stream().mapToInt(timer -> timer.message.bytes()).sum()
                + questions.stream().mapToInt(asked -> asked.message.bytes()).sum()
                + deferred.stream()
                        .mapToInt(action -> action.action.payload().length)
                        .sum();
        if (bytes > MAX_BYTES) {
            throw new IllegalStateException(
                    "the timers, questions and deferred actions of one entity or group hold at most " + MAX_BYTES
                            + " bytes");
        }
        return this;
    }
}
