package dev.plesio.bots;

import dev.plesio.bots.impact.Impact;
import dev.plesio.bots.measure.GameCounters;
import dev.plesio.bots.measure.History;
import dev.plesio.bots.measure.Roster;
import dev.plesio.bots.measure.Window;
import dev.plesio.bots.probe.Inquiry;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What the bots of one run share. Safe for any thread. */
final class Swarm {
    final Plan plan;
    final Roster roster;
    final Attendance attendance;
    final History history = new History();
    final GameCounters counters = new GameCounters();
    final Window window = new Window();

    /** The true time, in nanoseconds from the start of the run. */
    final LongSupplier clockNs;

    /** Completes if the plan turns out not to fit the server's world. */
    final CompletableFuture<PlanException> misfit = new CompletableFuture<>();

    /** Null unless the run is to be disturbed. */
    final @Nullable Inquiry inquiry;

    /** Likewise. */
    final @Nullable Impact impact;

    private volatile @Nullable Stage stage;

    Swarm(Plan plan, LongSupplier clockNs, @Nullable Inquiry inquiry) {
        this.inquiry = inquiry;
        this.impact = inquiry == null ? null : new Impact(plan.count());
        this.plan = plan;
        this.clockNs = clockNs;
        this.roster = new Roster(plan.count(), plan::cheats);
        this.attendance = new Attendance(plan);
    }

    /** A bot's own random numbers, which depend on nothing but the seed and its index. */
    SplittableRandom randomFor(int bot) {
        return new SplittableRandom(new SplittableRandom(plan.seed()).nextLong() + bot);
    }

    /** The same, apart from those of its path and of any other purpose. */
    SplittableRandom randomFor(int bot, String purpose) {
        return new SplittableRandom(randomFor(bot).nextLong() + purpose.hashCode());
    }

    /** Empty until a server has described the world. */
    Optional<Stage> stage() {
        return Optional.ofNullable(stage);
    }

    /** The stage for a bot that has been told of the world; empty if the plan does not fit, which ends the run. */
    synchronized Optional<Stage> stageIn(WorldInfo world) {
        attendance.reached();
        if (misfit.isDone()) {
            return Optional.empty();
        }
        try {
            Stage known = stage == null ? new Stage(plan, world) : stage;
            known.requireSame(world);
            stage = known;
            return Optional.of(known);
        } catch (PlanException e) {
            misfit.complete(e);
            return Optional.empty();
        }
    }
}
