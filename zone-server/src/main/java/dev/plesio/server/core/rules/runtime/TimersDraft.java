package dev.plesio.server.core.rules.runtime;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.reliable.SequenceNumbers;
import java.time.Duration;

/** The draft of an entity's or group's {@link PendingTimers} during one rule. */
public final class TimersDraft {
    public static final Duration MAX_DELAY = Duration.ofDays(366);

    /** Far longer than retransmission takes while both nodes are alive. */
    private static final long ANSWER_TIMEOUT_MS = 30_000;

    /** Used in place of a recipient when deriving the {@code Cause} of a timer or an answer. */
    private static final long TIMER = -1;

    private static final long ANSWER = -2;

    /** The command whose deferred verdict this rule may give. The rule's timers and questions inherit it. */
    private final long action;

    private final RuleContext context;
    private final long nowMs;
    PendingTimers timers;

    TimersDraft(RuleContext context, PendingTimers timers, long action) {
        this.context = context;
        this.timers = timers;
        this.action = action;
        this.nowMs = context.nowMs();
    }

    void after(Duration delay, Message message) {
        if (delay.isNegative() || delay.compareTo(MAX_DELAY) > 0) {
            throw new IllegalArgumentException("a timer runs for up to a year, and not for " + delay);
        }
        EncodedMessage encoded = context.game.kinds().encodeForRule(message);
        // At least 1 ms later, or a timer that sets itself again would block its zone for ever.
        timers = timers.plus(new PendingTimers.Timer(
                nowMs + Math.max(1, delay.toMillis()),
                encoded,
                action,
                context.cause().derive(encoded, TIMER)));
    }

    void cancel(Class<? extends Message> type) {
        String name = Prototypes.nameOf(type);
        timers = timers.withoutTimers(timer -> timer.message().type().equals(name));
    }

    /**
     * Records a question, and returns its number. Numbers follow world time, so a late reply cannot match a later
     * question.
     */
    long await(EncodedMessage question) {
        long number = SequenceNumbers.before(nowMs);
        for (PendingTimers.Question asked : timers.questions()) {
            number = Math.max(number, asked.number());
        }
        timers = timers.plus(new PendingTimers.Question(
                number + 1,
                nowMs + ANSWER_TIMEOUT_MS,
                question,
                action,
                context.cause().derive(question, ANSWER)));
        return number + 1;
    }
}
