package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Packed;
import java.time.Duration;

/** The draft of an agenda, during one rule. */
final class Schedule {
    static final Duration MAX_DELAY = Duration.ofDays(366);

    /** Far longer than retries take while both nodes live. */
    private static final long ANSWER_WITHIN_MS = 30_000;

    /** These stand for the recipient in the id of a timer, and in that of an answer. */
    private static final long TIMER = -1;

    private static final long ANSWER = -2;

    /** The command whose deferred verdict this rule may give, and hands on to what it sets and asks. */
    final long action;

    private final Turn turn;
    private final long nowMs;
    Agenda agenda;

    Schedule(Turn turn, Agenda agenda, long action) {
        this.turn = turn;
        this.agenda = agenda;
        this.action = action;
        this.nowMs = turn.nowMs();
    }

    void after(Duration delay, Message message) {
        if (delay.isNegative() || delay.compareTo(MAX_DELAY) > 0) {
            throw new IllegalArgumentException("a timer runs for up to a year, and not for " + delay);
        }
        Packed packed = turn.game.forRule(message);
        // Never in this very millisecond, or a timer that sets itself would hold its zone for ever.
        agenda = agenda.plus(new Agenda.Timer(
                nowMs + Math.max(1, delay.toMillis()),
                packed,
                action,
                turn.cause().derive(packed, TIMER)));
    }

    void cancel(Class<? extends Message> type) {
        String name = Prototypes.nameOf(type);
        agenda = agenda.withoutTimers(timer -> timer.message().type().equals(name));
    }

    /** Returns the question's number. It is made from world time, so that a late reply fits no later question. */
    long await(Packed question) {
        long number = Letter.numberBefore(nowMs);
        for (Agenda.Question asked : agenda.questions()) {
            number = Math.max(number, asked.number());
        }
        agenda = agenda.plus(new Agenda.Question(
                number + 1,
                nowMs + ANSWER_WITHIN_MS,
                question,
                action,
                turn.cause().derive(question, ANSWER)));
        return number + 1;
    }
}
