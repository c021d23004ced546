package dev.plesio.bots;

import dev.plesio.bots.measure.Census;
import dev.plesio.bots.measure.Tally;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One bot's place in a run. Under churn it holds one login after another, and otherwise only the first. */
final class Seat {
    /** Longer than the others may go on seeing a bot that has left. */
    private static final long MIN_AWAY_NS = 2_000_000_000L;

    private static final long RETRY_NS = 1_000_000_000;
    private static final long NEVER = Long.MAX_VALUE;

    private final int index;
    private final Swarm swarm;
    private final Tally tally;
    private final Supplier<Links> links;
    private final RandomGenerator random;
    private @Nullable Bot bot;
    private int visits;
    private long leaveNs = NEVER;
    private long returnNs = NEVER;

    /** Starts to log in. Each login gets links of its own. */
    Seat(int index, Swarm swarm, Tally tally, Supplier<Links> links) {
        this.index = index;
        this.swarm = swarm;
        this.tally = tally;
        this.links = links;
        this.random = swarm.randomFor(index, "churn");
        logIn();
    }

    /** Runs the frame that was due at {@code dueNs}. */
    void frame(long dueNs) {
        if (bot != null) {
            bot.frame(dueNs);
            if (bot.isUnanswered()) {
                bot = null;
                visits--;
                returnNs = dueNs + RETRY_NS;
            } else if (swarm.plan.churns(index) && swarm.window.covers(dueNs)) {
                considerLeaving(bot, dueNs);
            }
        } else if (returnNs <= dueNs) {
            returnNs = NEVER;
            logIn();
        }
    }

    void audit(Census census) {
        if (bot != null) {
            bot.audit(census);
        }
    }

    void forgetRamp() {
        if (bot != null) {
            bot.forgetRamp();
        }
    }

    void finish(long nowNs) {
        if (bot != null) {
            bot.finish(nowNs);
        }
    }

    void logOut() {
        returnNs = NEVER;
        if (bot != null) {
            bot.logOut();
        }
    }

    private void logIn() {
        Visit visit = new Visit(index, visits++);
        try {
            bot = new Bot(visit, swarm, tally, links.get());
        } catch (ScriptRunner.Failure e) {
            tally.addDisconnects(String.valueOf(e.getMessage()), 1);
            swarm.attendance.failed(visit);
        }
    }

    private void considerLeaving(Bot present, long nowNs) {
        if (!present.mayLeave()) {
            return;
        }
        if (leaveNs == NEVER) {
            leaveNs = nowNs
                    + random.nextLong(
                            2 * swarm.plan.churn().map(Duration::toNanos).orElseThrow());
        } else if (leaveNs <= nowNs && swarm.attendance.tryToLeave()) {
            present.leave();
            bot = null;
            leaveNs = NEVER;
            returnNs = nowNs + random.nextLong(MIN_AWAY_NS, 2 * MIN_AWAY_NS);
        }
    }
}
