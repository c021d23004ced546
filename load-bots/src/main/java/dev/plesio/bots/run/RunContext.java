package dev.plesio.bots.run;

import dev.plesio.bots.Plan;
import dev.plesio.bots.PlanException;
import dev.plesio.bots.ResolvedPlan;
import dev.plesio.bots.impact.FaultImpact;
import dev.plesio.bots.measure.GameCounters;
import dev.plesio.bots.measure.GroundTruths;
import dev.plesio.bots.measure.MeasurementWindow;
import dev.plesio.bots.measure.StatsHistory;
import dev.plesio.bots.probe.ProbeRun;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the bots of one run share. Thread-safe. */
public final class RunContext {
    public final Plan plan;
    public final GroundTruths truths;
    public final LoginTracker loginTracker;
    public final StatsHistory history = new StatsHistory();
    public final GameCounters counters = new GameCounters();
    public final MeasurementWindow window = new MeasurementWindow();

    /** The true time, in nanoseconds from the start of the run. */
    public final LongSupplier clockNs;

    /** Completes if the plan turns out not to fit the server's world. */
    public final CompletableFuture<PlanException> planError = new CompletableFuture<>();

    /** Null unless this is a chaos run. */
    public final @Nullable ProbeRun probeRun;

    /** Null unless this is a chaos run. */
    public final @Nullable FaultImpact impact;

    private volatile @Nullable ResolvedPlan resolvedPlan;

    public RunContext(Plan plan, LongSupplier clockNs, @Nullable ProbeRun probeRun) {
        this.probeRun = probeRun;
        this.impact = probeRun == null ? null : new FaultImpact(plan.count());
        this.plan = plan;
        this.clockNs = clockNs;
        this.truths = new GroundTruths(plan.count(), plan::cheats);
        this.loginTracker = new LoginTracker(plan);
    }

    /** A bot's own random numbers, which depend on nothing but the seed and its index. */
    public SplittableRandom randomFor(int bot) {
        return new SplittableRandom(new SplittableRandom(plan.seed()).nextLong() + bot);
    }

    /** A generator for one purpose, independent of the bot's path and of every other purpose. */
    public SplittableRandom randomFor(int bot, String purpose) {
        return new SplittableRandom(randomFor(bot).nextLong() + purpose.hashCode());
    }

    /** Empty until a server has described the world. */
    public Optional<ResolvedPlan> resolvedPlan() {
        return Optional.ofNullable(resolvedPlan);
    }

    /** Applies the plan to the world that a bot was sent. Empty if the plan does not fit, which ends the run. */
    public synchronized Optional<ResolvedPlan> resolvePlan(WorldInfo world) {
        loginTracker.reached();
        if (planError.isDone()) {
            return Optional.empty();
        }
        try {
            ResolvedPlan known = resolvedPlan == null ? new ResolvedPlan(plan, world) : resolvedPlan;
            known.requireSame(world);
            resolvedPlan = known;
            return Optional.of(known);
        } catch (PlanException e) {
            planError.complete(e);
            return Optional.empty();
        }
    }
}
