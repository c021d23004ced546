package dev.plesio.bots.run;

import dev.plesio.bots.bot.Bot;
import dev.plesio.bots.bot.BotTransports;
import dev.plesio.bots.bot.ScriptRunner;
import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.bots.measure.Stats;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One bot's place in a run. Under churn it holds one login after another, and otherwise only the first. */
final class BotSlot {
    /** Longer than the others may go on seeing a bot that has left. */
    private static final long MIN_AWAY_NS = 2_000_000_000L;

    private static final long RETRY_NS = 1_000_000_000;
    private static final long NEVER = Long.MAX_VALUE;

    private final int index;
    private final RunContext context;
    private final Stats stats;
    private final Supplier<BotTransports> transports;
    private final RandomGenerator random;
    private @Nullable Bot bot;
    private int visits;
    private long leaveNs = NEVER;
    private long returnNs = NEVER;

    /** Starts to log in. Each login gets links of its own. */
    BotSlot(int index, RunContext context, Stats stats, Supplier<BotTransports> transports) {
        this.index = index;
        this.context = context;
        this.stats = stats;
        this.transports = transports;
        this.random = context.randomFor(index, "churn");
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
            } else if (context.plan.churns(index) && context.window.covers(dueNs)) {
                considerLeaving(bot, dueNs);
            }
        } else if (returnNs <= dueNs) {
            returnNs = NEVER;
            logIn();
        }
    }

    void audit(GroundTruthGrid grid) {
        if (bot != null) {
            bot.audit(grid);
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
        BotSession session = new BotSession(index, visits++);
        try {
            bot = new Bot(session, context, stats, transports.get());
        } catch (ScriptRunner.Failure e) {
            stats.addDisconnects(String.valueOf(e.getMessage()), 1);
            context.loginTracker.failed(session);
        }
    }

    private void considerLeaving(Bot present, long nowNs) {
        if (!present.mayLeave()) {
            return;
        }
        if (leaveNs == NEVER) {
            leaveNs = nowNs
                    + random.nextLong(
                            2 * context.plan.churn().map(Duration::toNanos).orElseThrow());
        } else if (leaveNs <= nowNs && context.loginTracker.tryToLeave()) {
            present.leave();
            bot = null;
            leaveNs = NEVER;
            returnNs = nowNs + random.nextLong(MIN_AWAY_NS, 2 * MIN_AWAY_NS);
        }
    }
}
