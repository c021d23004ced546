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

/** Holds one bot's current session. Under churn it logs out and in repeatedly, and otherwise it logs in once. */
final class BotSlot {
    /** Longer than other bots may keep seeing one that has left. */
    private static final long MIN_AWAY_NS = 2_000_000_000L;

    private static final long RETRY_NS = 1_000_000_000;
    private static final long NEVER = Long.MAX_VALUE;

    private final int index;
    private final RunContext context;
    private final Stats stats;
    private final Supplier<BotTransports> transports;
    private final RandomGenerator random;
    private @Nullable Bot bot;
    private int logins;
    private long leaveNs = NEVER;
    private long returnNs = NEVER;

    /** Starts to log in. Each login gets new sockets. */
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
                logins--;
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

    void discardRampStats() {
        if (bot != null) {
            bot.discardRampStats();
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
        BotSession session = new BotSession(index, logins++);
        try {
            bot = new Bot(session, context, stats, transports.get());
        } catch (ScriptRunner.Failure e) {
            stats.addDisconnects(String.valueOf(e.getMessage()), 1);
            context.loginTracker.failed(session);
        }
    }

    private void considerLeaving(Bot current, long nowNs) {
        if (!current.mayLeave()) {
            return;
        }
        if (leaveNs == NEVER) {
            leaveNs = nowNs
                    + random.nextLong(
                            2 * context.plan.churn().map(Duration::toNanos).orElseThrow());
        } else if (leaveNs <= nowNs && context.loginTracker.tryToLeave()) {
            current.leave();
            bot = null;
            leaveNs = NEVER;
            returnNs = nowNs + random.nextLong(MIN_AWAY_NS, 2 * MIN_AWAY_NS);
        }
    }
}
