package dev.plesio.bots;

import dev.plesio.bots.measure.Census;
import dev.plesio.bots.measure.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The bots of one thread, and when their frames are due. They take turns in a few shifts: a timer for each bot would
 * cost more than its frame does, and a single shift would send everything in bursts.
 */
final class Crew {
    private static final long FRAME_NS = 50_000_000;
    private static final int SHIFTS = 10;
    private static final int FRAMES_PER_AUDIT = 5;

    private static final class Shift {
        final List<Seat> bots = new ArrayList<>();
        long frameDueNs;
        long auditDueNs;
    }

    private final Swarm swarm;
    private final Census census;
    private final Tally tally = new Tally();
    private final List<Shift> shifts = new ArrayList<>();
    private int size;
    private boolean measuring;

    Crew(Swarm swarm) {
        this.swarm = swarm;
        this.census = new Census(swarm.roster);
        for (int i = 0; i < SHIFTS; i++) {
            Shift shift = new Shift();
            shift.frameDueNs = i * FRAME_NS / SHIFTS;
            shift.auditDueNs = shift.frameDueNs + i % FRAMES_PER_AUDIT * FRAME_NS;
            shifts.add(shift);
        }
    }

    /** Starts the bot with this index on links whose frames come on this crew's thread. */
    void launch(int index, Supplier<Links> links) {
        shifts.get(size++ % SHIFTS).bots.add(new Seat(index, swarm, tally, links));
    }

    /** Runs the frames that are due, and says when the next one is. */
    long runDue() {
        long nextNs = Long.MAX_VALUE;
        for (Shift shift : shifts) {
            long nowNs = swarm.clockNs.getAsLong();
            if (!measuring && swarm.window.covers(nowNs)) {
                beginMeasuring();
            }
            if (shift.frameDueNs <= nowNs) {
                run(shift, nowNs);
            }
            nextNs = Math.min(nextNs, shift.frameDueNs);
        }
        return nextNs;
    }

    /** Counts what is still open, at the end of the run. */
    void finish() {
        long nowNs = swarm.clockNs.getAsLong();
        shifts.forEach(shift -> shift.bots.forEach(bot -> bot.finish(nowNs)));
    }

    /** A copy of the figures so far, for any thread. */
    Tally figures() {
        Tally copy = new Tally();
        copy.addAll(tally);
        if (!measuring) {
            copy.forgetRamp();
        }
        return copy;
    }

    void logOut() {
        shifts.forEach(shift -> shift.bots.forEach(Seat::logOut));
    }

    /**
     * The ramp is measured too, and its figures are thrown away. If that code ran for the first time now, the JVM would
     * spend the next seconds compiling it, and the bots would report their own lateness.
     */
    private void beginMeasuring() {
        measuring = true;
        tally.forgetRamp();
        shifts.forEach(shift -> shift.bots.forEach(Seat::forgetRamp));
    }

    /** One frame stands for all that were missed, and is as late as the first of them. */
    private void run(Shift shift, long nowNs) {
        for (Seat bot : shift.bots) {
            bot.frame(shift.frameDueNs);
        }
        shift.frameDueNs = firstAfter(nowNs, shift.frameDueNs, FRAME_NS);
        if (shift.auditDueNs <= nowNs) {
            shift.auditDueNs = firstAfter(nowNs, shift.auditDueNs, FRAMES_PER_AUDIT * FRAME_NS);
            if (!shift.bots.isEmpty()) {
                swarm.stage().ifPresent(stage -> audit(shift, stage, nowNs));
            }
        }
    }

    private void audit(Shift shift, Stage stage, long nowNs) {
        census.take(nowNs, stage.scene().world().viewRadiusM());
        for (Seat bot : shift.bots) {
            bot.audit(census);
        }
    }

    private static long firstAfter(long nowNs, long dueNs, long periodNs) {
        return dueNs + ((nowNs - dueNs) / periodNs + 1) * periodNs;
    }
}
