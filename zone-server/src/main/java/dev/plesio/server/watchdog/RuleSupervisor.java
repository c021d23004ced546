package dev.plesio.server.watchdog;

import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.rules.supervision.Supervisor;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts one game's runs under the {@link Watchdog}, and suspends the rules that it stops. */
public final class RuleSupervisor implements Supervisor {
    private final Suspensions suspensions = new Suspensions();

    @Override
    public @Nullable Run begin(String rule, Budget budget, Supplier<RuleLog> log) {
        if (!suspensions.isOnProbation(rule, RuleSupervisor::nowMs)) {
            return new WatchedRun(rule, budget, log, this);
        }
        return suspensions.allows(rule, entityOf(budget, log), nowMs())
                ? new WatchedRun(rule, budget.holdsActor() ? Budget.PROBATION : budget, log, this)
                : null;
    }

    @Override
    public List<Suspension> suspensions() {
        return suspensions.newest(nowMs());
    }

    @Override
    public void adopt(Suspension suspension) {
        suspensions.adopt(suspension, nowMs());
    }

    void ended(WatchedRun run, @Nullable RuleStopped cause) {
        if (cause == null) {
            if (suspensions.isOnProbation(run.rule, RuleSupervisor::nowMs)) {
                suspensions.returned(run.rule, entityOf(run.budget, run.log));
            }
        } else if (isToBlame(run, cause)) {
            suspensions.stopped(run.rule, entityOf(run.budget, run.log), nowMs());
        }
    }

    /** Called at every sample, for as long as the run is stuck. */
    void isStuck(WatchedRun run, RuleStopped cause) {
        if (isToBlame(run, cause)) {
            suspensions.stuck(run.rule, entityOf(run.budget, run.log), nowMs());
        }
    }

    /** A login that only waited for an outside service is not suspended: it must work as soon as the service does. */
    private static boolean isToBlame(WatchedRun run, RuleStopped cause) {
        return run.budget.holdsActor() || !cause.waited;
    }

    /** Slow work is logged under the zone that has started it, whose other callers are not to blame. */
    private static String entityOf(Budget budget, Supplier<RuleLog> log) {
        return budget.equals(Budget.SLOW_WORK) ? "" : log.get().entity();
    }

    private static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }
}
