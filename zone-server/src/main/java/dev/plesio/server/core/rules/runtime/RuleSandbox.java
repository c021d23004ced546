package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Player;
import dev.plesio.game.Subject;
import dev.plesio.server.core.rules.runtime.Supervisor.Budget;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the game's code, so that a rule that throws, is slow or runs away is named and counted, and harms nothing else.
 * Each method that runs some returns null if it throws, is stopped or is suspended.
 */
public final class RuleSandbox {
    /** What is counted. */
    public enum Fault {
        RULES_FAILED,
        /** Rules that took longer than a tick. */
        RULES_OVERRAN,
        /** Runs that used up their time or memory. */
        RULES_STOPPED,
        /** Runs that did not begin, because the rule was suspended. */
        RULES_SKIPPED
    }

    private final RuleLog log;
    private final Supervisor supervisor;
    private final Consumer<Enum<?>> counter;
    private final long tickMs;
    private final @Nullable Quotas quotas;

    // Only the thread of the zone or the group touches these.
    private String lastRule = "";
    private @Nullable Subject lastSubject;

    public RuleSandbox(RuleLog log, Consumer<Enum<?>> counter, long tickMs) {
        this(log, counter, tickMs, null);
    }

    /** For the rules of a zone, which are held to their node's quotas. */
    public RuleSandbox(RuleLog log, Consumer<Enum<?>> counter, long tickMs, @Nullable Quotas quotas) {
        this.log = log;
        this.supervisor = log.supervisor();
        this.counter = counter;
        this.tickMs = tickMs;
        this.quotas = quotas;
    }

    void count(Enum<?> what) {
        counter.accept(what);
    }

    /** Logs that an effect of the rule that has just run was not carried out. */
    public void overLimit(String outcome) {
        logFor(lastSubject).overLimit("The rule for " + lastRule, outcome);
    }

    /** The name of the rule that has just run. */
    public String lastRule() {
        return lastRule;
    }

    <T> @Nullable T run(String name, Supplier<T> rule) {
        return run(name, null, rule);
    }

    /** The same for an entity's rule. */
    <T> @Nullable T run(String name, @Nullable Subject subject, Supplier<T> rule) {
        lastRule = name;
        lastSubject = subject;
        long startNs = log.nanos();
        T result = supervise(name, Budget.RULE, () -> logFor(subject), () -> withinQuotas(name, subject, rule.get()));
        long tookMs = (log.nanos() - startNs) / 1_000_000;
        if (tookMs > tickMs && result != null) {
            counter.accept(Fault.RULES_OVERRAN);
            logFor(subject).overran(name, tookMs);
        }
        return result;
    }

    /** For loading, which holds up its actor as a rule does, but may take longer than a tick. */
    public <T> @Nullable T runUntimed(String name, Callable<T> work) {
        return supervise(name, Budget.RULE, () -> log, work);
    }

    /** For what may block, on a thread of its own, while a client waits. The entity is as in {@link RuleLog#about(String)}. */
    public <T> @Nullable T runRequest(String name, String entity, Callable<T> work) {
        return supervise(name, Budget.REQUEST, () -> log.about(entity), work);
    }

    /** For what may block for as long as it likes. */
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

    /** Throws if what an entity's rule has done is past a quota, so that nothing remains of it. */
    private <T> T withinQuotas(String rule, @Nullable Subject subject, T result) {
        if (quotas != null && subject instanceof EntityDraft draft) {
            quotas.sendRates().chargeEntity(rule, draft.turn.effects, draft.sent.pendingMessages(), draft.turn.nowMs());
            if (draft.world.isInstance() && !draft.world.equals(draft.turn.environment.key.world())) {
                quotas.enterInstance(draft.id(), draft.turn.nowMs());
            }
        }
        return result;
    }

    private RuleLog logFor(@Nullable Subject subject) {
        if (subject instanceof Player player) {
            return log.about(player.id(), player.name());
        }
        return subject instanceof EntityDraft npc
                ? log.about("the NPC " + npc.id() + " of " + npc.turn.environment.key.world())
                : log;
    }
}
