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

    /** The command whose deferred verdict this rule may give, and hands on to what it sets and asks. */
    final long action;

    private final Gameplay game;
    private final long nowMs;
    Agenda agenda;

    Schedule(Gameplay game, Agenda agenda, long action, long nowMs) {
        this.game = game;
        this.agenda = agenda;
        this.action = action;
        this.nowMs = nowMs;
    }

    void after(Duration delay, Message message) {
        if (delay.isNegative() || delay.compareTo(MAX_DELAY) > 0) {
            throw new IllegalArgumentException("a timer runs for up to a year, and not for " + delay);
        }
        // Never in this very millisecond, or a timer that sets itself would hold its zone for ever.
        agenda = agenda.plus(new Agenda.Timer(nowMs + Math.max(1, delay.toMillis()), game.forRule(message), action));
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
        agenda = agenda.plus(new Agenda.Question(number + 1, nowMs + ANSWER_WITHIN_MS, question, action));
        return number + 1;
    }
}
