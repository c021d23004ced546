package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Player;
import dev.plesio.game.Subject;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.rules.supervision.Supervisor;
import dev.plesio.server.core.rules.supervision.Supervisor.Budget;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the game's code so that a rule that throws, is slow or never ends is logged and counted, and harms nothing else.
 * The {@code run} methods return null if the code throws, is stopped or is suspended.
 */
public final class RuleSandbox {
    /** The counters of rule faults. */
    public enum Fault {
        RULES_FAILED,
        /** Rules that took longer than a tick. */
        RULES_OVERRAN,
        /** Runs that were stopped for exceeding their time or memory budget. */
        RULES_STOPPED,
        /** Runs that were skipped because the rule was suspended. */
        RULES_SKIPPED
    }

    private final RuleLog log;
    private final Supervisor supervisor;
    private final Consumer<Enum<?>> counter;
    private final long tickMs;

    /** For the log. Accessed only on the thread of the zone or group. */
    private transient String lastRule = "";
    /** The subject of {@link #lastRule}, also only for the log. */
    private transient @Nullable Subject lastSubject;

    /** Made once, and not for each run. */
    private final Supplier<RuleLog> lastLog;

    public RuleSandbox(RuleLog log, Consumer<Enum<?>> counter, long tickMs) {
        this.log = log;
        this.supervisor = log.supervisor();
        this.counter = counter;
        this.tickMs = tickMs;
        this.lastLog = () -> logFor(lastSubject);
    }

    /** Logs that an effect of the rule that has just run was not carried out. */
    public void overLimit(String outcome) {
        logFor(lastSubject).overLimit(RuleLog.sourceOf(lastRule), outcome);
    }

    /** Runs a rule, and names its subject in the log if it fails. */
    <T> @Nullable T run(String name, @Nullable Subject subject, Callable<T> rule) {
        lastRule = name;
        lastSubject = subject;
        long startNs = log.nanos();
        T result = supervise(name, Budget.RULE, lastLog, rule);
        long tookMs = (log.nanos() - startNs) / 1_000_000;
        if (tookMs > tickMs && result != null) {
            counter.accept(Fault.RULES_OVERRAN);
            logFor(subject).overran(name, tookMs);
        }
        return result;
    }

    /** Runs loading code. It blocks its actor as a rule does, but taking longer than a tick is not reported. */
    public <T> @Nullable T runUntimed(String name, Callable<T> work) {
        return supervise(name, Budget.RULE, () -> log, work);
    }

    /**
     * Runs code that may block on a worker thread while a client waits. For {@code entity}, see {@link
     * RuleLog#about(String)}.
     */
    public <T> @Nullable T runRequest(String name, String entity, Callable<T> work) {
        return supervise(name, Budget.REQUEST, () -> log.about(entity), work);
    }

    /** Runs code that may block on a worker thread without a time limit. */
    public <T> @Nullable T runSlowWork(String name, Callable<T> work) {
        return supervise(name, Budget.SLOW_WORK, () -> log, work);
    }

    private <T> @Nullable T supervise(String name, Budget budget, Supplier<RuleLog> about, Callable<T> work) {
        Supervisor.Run run = supervisor.begin(name, budget, about);
        if (run == null) {
            counter.accept(Fault.RULES_SKIPPED);
            return null;
        }
        T result = null;
        Throwable problem = null;
        try {
            result = work.call();
        } catch (Throwable e) {
            problem = e;
        }
        Throwable stop = run.end();
        if (stop != null) {
            counter.accept(Fault.RULES_STOPPED);
            about.get().stopped(name, stop);
            return null;
        }
        if (problem != null) {
            counter.accept(Fault.RULES_FAILED);
            about.get().failed(name, problem);
        }
        return result;
    }

    private RuleLog logFor(@Nullable Subject subject) {
        if (subject instanceof Player player) {
            return log.about(player.id(), player.name());
        }
        return subject instanceof EntityDraft npc
                ? log.about("the NPC " + npc.id() + " of " + npc.context.worldKey())
                : log;
    }
}
