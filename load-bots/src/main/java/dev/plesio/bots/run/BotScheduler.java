package dev.plesio.bots.run;

import dev.plesio.bots.ResolvedPlan;
import dev.plesio.bots.bot.BotTransports;
import dev.plesio.bots.measure.GroundTruthGrid;
import dev.plesio.bots.measure.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs the frames of one thread's bots. The bots are split into a few groups, whose frames are staggered. A timer for
 * each bot would cost more than its frame does, and a single group would send everything in bursts.
 */
public final class BotScheduler {
    private static final long FRAME_NS = 50_000_000;
    private static final int FRAME_GROUPS = 10;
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
        for (int i = 0; i < FRAME_GROUPS; i++) {
            FrameGroup frameGroup = new FrameGroup();
            frameGroup.frameDueNs = i * FRAME_NS / FRAME_GROUPS;
            frameGroup.auditDueNs = frameGroup.frameDueNs + i % FRAMES_PER_AUDIT * FRAME_NS;
            frameGroups.add(frameGroup);
        }
    }

    /** Starts the bot with this index. Its sockets must deliver on this scheduler's thread. */
    public void launch(int index, Supplier<BotTransports> transports) {
        frameGroups.get(size++ % FRAME_GROUPS).bots.add(new BotSlot(index, context, stats, transports));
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

    /** Counts what is still pending at the end of the run. */
    public void finish() {
        long nowNs = context.clockNs.getAsLong();
        frameGroups.forEach(frameGroup -> frameGroup.bots.forEach(bot -> bot.finish(nowNs)));
    }

    /** A copy of the figures so far, for any thread. */
    public Stats figures() {
        Stats copy = new Stats();
        copy.addAll(stats);
        if (!measuring) {
            copy.discardRampStats();
        }
        return copy;
    }

    void logOut() {
        frameGroups.forEach(frameGroup -> frameGroup.bots.forEach(BotSlot::logOut));
    }

    /**
     * Discards the ramp's figures. The ramp is measured only to warm up the JIT: if the measuring code first ran now,
     * the JVM would spend seconds compiling it, and the bots would report that as the server's latency.
     */
    private void beginMeasuring() {
        measuring = true;
        stats.discardRampStats();
        frameGroups.forEach(frameGroup -> frameGroup.bots.forEach(BotSlot::discardRampStats));
    }

    /** Runs one frame in place of all that were missed. It counts as due when the first of them was. */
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
