package dev.plesio.bots.run;

import dev.plesio.bots.bot.BotTransports;
import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.plan.ResolvedPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The bots of one thread, and when their frames are due. They take turns in a few shifts: a timer for each bot would
 * cost more than its frame does, and a single shift would send everything in bursts.
 */
public final class BotScheduler {
    private static final long FRAME_NS = 50_000_000;
    private static final int SHIFTS = 10;
    private static final int FRAMES_PER_AUDIT = 5;

    private static final class FrameGroup {
        final List<BotSlot> bots = new ArrayList<>();
        long frameDueNs;
        long auditDueNs;
    }

    private final RunContext context;
    private final GroundTruthGrid grid;
    private final Stats stats = new Stats();
    private final List<FrameGroup> frameGroups = new ArrayList<>();
    private int size;
    private boolean measuring;

    public BotScheduler(RunContext context) {
        this.context = context;
        this.grid = new GroundTruthGrid(context.truths);
        for (int i = 0; i < SHIFTS; i++) {
            FrameGroup frameGroup = new FrameGroup();
            frameGroup.frameDueNs = i * FRAME_NS / SHIFTS;
            frameGroup.auditDueNs = frameGroup.frameDueNs + i % FRAMES_PER_AUDIT * FRAME_NS;
            frameGroups.add(frameGroup);
        }
    }

    /** Starts the bot with this index on links whose frames come on this crew's thread. */
    public void launch(int index, Supplier<BotTransports> transports) {
        frameGroups.get(size++ % SHIFTS).bots.add(new BotSlot(index, context, stats, transports));
    }

    /** Runs the frames that are due, and says when the next one is. */
    public long runDue() {
        long nextNs = Long.MAX_VALUE;
        for (FrameGroup frameGroup : frameGroups) {
            long nowNs = context.clockNs.getAsLong();
            if (!measuring && context.window.covers(nowNs)) {
                beginMeasuring();
            }
            if (frameGroup.frameDueNs <= nowNs) {
                run(frameGroup, nowNs);
            }
            nextNs = Math.min(nextNs, frameGroup.frameDueNs);
        }
        return nextNs;
    }

    /** Counts what is still open, at the end of the run. */
    public void finish() {
        long nowNs = context.clockNs.getAsLong();
        frameGroups.forEach(frameGroup -> frameGroup.bots.forEach(bot -> bot.finish(nowNs)));
    }

    /** A copy of the figures so far, for any thread. */
    public Stats figures() {
        Stats copy = new Stats();
        copy.addAll(stats);
        if (!measuring) {
            copy.forgetRamp();
        }
        return copy;
    }

    void logOut() {
        frameGroups.forEach(frameGroup -> frameGroup.bots.forEach(BotSlot::logOut));
    }

    /**
     * The ramp is measured too, and its figures are thrown away. If that code ran for the first time now, the JVM would
     * spend the next seconds compiling it, and the bots would report their own lateness.
     */
    private void beginMeasuring() {
        measuring = true;
        stats.forgetRamp();
        frameGroups.forEach(frameGroup -> frameGroup.bots.forEach(BotSlot::forgetRamp));
    }

    /** One frame stands for all that were missed, and is as late as the first of them. */
    private void run(FrameGroup frameGroup, long nowNs) {
        for (BotSlot bot : frameGroup.bots) {
            bot.frame(frameGroup.frameDueNs);
        }
        frameGroup.frameDueNs = firstAfter(nowNs, frameGroup.frameDueNs, FRAME_NS);
        if (frameGroup.auditDueNs <= nowNs) {
            frameGroup.auditDueNs = firstAfter(nowNs, frameGroup.auditDueNs, FRAMES_PER_AUDIT * FRAME_NS);
            if (!frameGroup.bots.isEmpty()) {
                context.resolvedPlan().ifPresent(resolvedPlan -> audit(frameGroup, resolvedPlan, nowNs));
            }
        }
    }

    private void audit(FrameGroup frameGroup, ResolvedPlan resolvedPlan, long nowNs) {
        grid.take(nowNs, resolvedPlan.botMap().world().viewRadiusM());
        for (BotSlot bot : frameGroup.bots) {
            bot.audit(grid);
        }
    }

    private static long firstAfter(long nowNs, long dueNs, long periodNs) {
        return dueNs + ((nowNs - dueNs) / periodNs + 1) * periodNs;
    }
}
