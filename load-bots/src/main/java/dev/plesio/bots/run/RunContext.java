package dev.plesio.bots.run;

import dev.plesio.bots.impact.Impact;
import dev.plesio.bots.measure.GameCounters;
import dev.plesio.bots.measure.GroundTruths;
import dev.plesio.bots.measure.History;
import dev.plesio.bots.measure.Window;
import dev.plesio.bots.plan.Plan;
import dev.plesio.bots.plan.PlanException;
import dev.plesio.bots.plan.ResolvedPlan;
import dev.plesio.bots.probe.ProbeRun;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the bots of one run share. Safe for any thread. */
public final class RunContext {
    public final Plan plan;
    public final GroundTruths truths;
    public final LoginTracker loginTracker;
    public final History history = new History();
    public final GameCounters counters = new GameCounters();
    public final Window window = new Window();

    /** The true time, in nanoseconds from the start of the run. */
    public final LongSupplier clockNs;

    /** Completes if the plan turns out not to fit the server's world. */
    public final CompletableFuture<PlanException> misfit = new CompletableFuture<>();

    /** Null unless the run is to be disturbed. */
    public final @Nullable ProbeRun probeRun;

    /** Likewise. */
    public final @Nullable Impact impact;

    private volatile @Nullable ResolvedPlan resolvedPlan;

    public RunContext(Plan plan, LongSupplier clockNs, @Nullable ProbeRun probeRun) {
        this.probeRun = probeRun;
        this.impact = probeRun == null ? null : new Impact(plan.count());
        this.plan = plan;
        this.clockNs = clockNs;
        this.truths = new GroundTruths(plan.count(), plan::cheats);
        this.loginTracker = new LoginTracker(plan);
    }

    /** A bot's own random numbers, which depend on nothing but the seed and its index. */
    public SplittableRandom randomFor(int bot) {
        return new SplittableRandom(new SplittableRandom(plan.seed()).nextLong() + bot);
    }

    /** The same, apart from those of its path and of any other purpose. */
    public SplittableRandom randomFor(int bot, String purpose) {
        return new SplittableRandom(randomFor(bot).nextLong() + purpose.hashCode());
    }

    /** Empty until a server has described the world. */
    public Optional<ResolvedPlan> resolvedPlan() {
        return Optional.ofNullable(resolvedPlan);
    }

    /** The stage for a bot that has been told of the world; empty if the plan does not fit, which ends the run. */
    public synchronized Optional<ResolvedPlan> stageIn(WorldInfo world) {
        loginTracker.reached();
        if (misfit.isDone()) {
            return Optional.empty();
        }
        try {
            ResolvedPlan known = resolvedPlan == null ? new ResolvedPlan(plan, world) : resolvedPlan;
            known.requireSame(world);
            resolvedPlan = known;
            return Optional.of(known);
        } catch (PlanException e) {
            misfit.complete(e);
            return Optional.empty();
        }
    }
}
