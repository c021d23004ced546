package dev.plesio.bots.measure;

import dev.plesio.bots.impact.FaultImpact;
import dev.plesio.bots.measure.SentLog.Sent;
import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.bots.walk.TimedPath;
import dev.plesio.client.Replica;
import dev.plesio.protocol.wire.WorldInfo;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares one bot's view with the ground truth: latency, position error, and which bots are missing or stale. */
public final class ViewAuditor {
    private static final double TOLERANCE_M = 2;
    private static final long GRACE_NS = 1_000_000_000;
    private static final long BUDGET_GRACE_NS = 10_000_000_000L;

    /**
     * Each audit samples the position error of one replica in this many, in rotation, and of at most one in a full
     * view.
     */
    private static final int ERROR_STRIDE = 8;

    private final GroundTruth self;
    private final GroundTruths truths;
    private final MeasurementWindow window;
    private final Stats stats;
    private final BandwidthMeter bandwidth = new BandwidthMeter();

    /** The bots of this run that are in view. Nothing is kept about other entities. */
    private final Long2ObjectMap<ObservedBot> observedBots = new Long2ObjectOpenHashMap<>();

    private final List<ObservedBot> early = new ArrayList<>();

    /**
     * The honest bots in view. An audit scans these bits and the grid, because reading each {@link ObservedBot} is
     * slow.
     */
    private final BitSet seen = new BitSet();

    private final ViewErrorSpans missing = new ViewErrorSpans();
    private final ViewErrorSpans stale = new ViewErrorSpans();

    /** In a chaos run, errors are reported to this instead of to the stats. */
    private final @Nullable FaultImpact impact;

    /** The characters already reported as still visible after their logout. */
    private final LongSet loggedOut = new LongOpenHashSet(0);

    private int recoveries;
    private int audits;
    private int identified;

    public ViewAuditor(
            GroundTruth self,
            GroundTruths truths,
            MeasurementWindow window,
            Stats stats,
            @Nullable FaultImpact impact) {
        this.impact = impact;
        this.self = self;
        this.truths = truths;
        this.window = window;
        this.stats = stats;
    }

    public void appeared(Replica replica) {
        GroundTruth other = truths.find(replica.id());
        if (other == null) {
            return;
        }
        ObservedBot observedBot = new ObservedBot(replica, other);
        observedBots.put(replica.id(), observedBot);
        if (!other.cheats) {
            seen.set(other.index);
            missing.end(other.index);
        }
        take(observedBot);
    }

    public void moved(Replica replica) {
        ObservedBot observedBot = observedBots.get(replica.id());
        if (observedBot != null) {
            take(observedBot);
        }
    }

    public void vanished(Replica replica, long nowNs) {
        loggedOut.remove(replica.id());
        ObservedBot observedBot = observedBots.remove(replica.id());
        if (observedBot != null) {
            // Its bot may be in view as another character by now.
            seen.set(
                    observedBot.truth.index,
                    !observedBot.truth.cheats && observedBots.containsKey(observedBot.truth.entityId));
            stale.end(observedBot.truth.index);
            end(observedBot, nowNs);
        }
    }

    /** An error from the ramp is counted again if it persists. */
    public void discardRampStats() {
        endErrorSpans();
        bandwidth.restart();
    }

    /** Call this before a gap in the audits. */
    public void endErrorSpans() {
        missing.endAll();
        stale.endAll();
        loggedOut.clear();
    }

    /** Call when the run ends, so that motions which never came are not left out. */
    public void finish(long nowNs) {
        observedBots.values().forEach(observedBot -> end(observedBot, nowNs));
    }

    /** Checks the view of the frame that began at {@code frameNs} against the true positions at that time. */
    public void audit(
            long frameNs, GroundTruthGrid grid, WorldInfo world, Collection<Replica> view, long receivedBytes) {
        bandwidth.read(frameNs, receivedBytes, stats);
        stats.add(Count.AUDITS, 1);
        stats.add(Count.REPLICAS, view.size());
        findLatecomers(view);
        if (!early.isEmpty()) {
            early.removeIf(this::timeEarly);
        }
        if (impact != null) {
            auditUnderChaos(impact, view, frameNs);
        }
        double tooFarM = world.viewRadiusM() + world.viewMarginM() + TOLERANCE_M;
        int turn = audits++;
        int stride = Math.max(ERROR_STRIDE, observedBots.size());
        for (int other = seen.nextSetBit(0); other >= 0; other = seen.nextSetBit(other + 1)) {
            if (!grid.areWithin(self.index, other, tooFarM)) {
                checkStale(truths.get(other), grid.has(other), frameNs);
            }
            if (turn++ % stride == 0) {
                sampleError(truths.get(other), frameNs);
            }
        }
        stale.endAudit();
        checkMissing(frameNs, grid, world);
    }

    private void take(ObservedBot observedBot) {
        GroundTruth other = observedBot.truth;
        if (observedBot.isPassenger()) {
            return;
        }
        if (!other.cheats) {
            observedBot.received(other.sent(), window, stats);
            if (observedBot.isEarly()) {
                early.add(observedBot);
            }
            return;
        }
        Sent forged = other.sent().match(observedBot.replica.motion());
        if (forged != null) {
            forged.markPassedOn();
        }
    }

    /** Returns whether the bot no longer has an early walk. */
    private boolean timeEarly(ObservedBot observedBot) {
        observedBot.timeEarly(observedBot.truth.sent(), window, stats);
        return !observedBot.isEarly();
    }

    private void end(ObservedBot observedBot, long nowNs) {
        // If its bot has returned as another character, this one must not wait for that character's motions.
        if (!observedBot.truth.cheats && observedBot.replica.id() == observedBot.truth.entityId) {
            observedBot.end(observedBot.truth.sent(), nowNs, window, stats);
        }
    }

    /** Finds replicas that appeared before their own bot had learned its id. */
    private void findLatecomers(Collection<Replica> view) {
        int known = truths.identified();
        if (known != identified && view.size() > observedBots.size()) {
            for (Replica replica : view) {
                if (!observedBots.containsKey(replica.id())) {
                    appeared(replica);
                }
            }
        }
        identified = known;
    }

    private void sampleError(GroundTruth other, long nowNs) {
        TimedPath walk = other.walk();
        ObservedBot observedBot = observedBots.get(other.entityId);
        if (walk != null
                && observedBot != null
                && !other.isPassenger()
                && !observedBot.isPassenger()
                && !observedBot.straddlesTeleport(nowNs - GRACE_NS)) {
            stats.addError(observedBot.drawnRootPosition().distanceTo(walk.at(nowNs)));
        }
    }

    /**
     * A fault can leave an avatar behind for longer than its bot is logged out, so logouts are tracked by character.
     */
    private void auditUnderChaos(FaultImpact fault, Collection<Replica> view, long nowNs) {
        if (recoveries != fault.recoveries()) {
            recoveries = fault.recoveries();
            endErrorSpans();
        }
        for (Replica replica : view) {
            if (fault.hadLoggedOut(replica.id(), nowNs - GRACE_NS) && loggedOut.add(replica.id())) {
                fault.staleAfterLogout(self.index, replica.id(), nowNs);
            }
        }
    }

    private void checkStale(GroundTruth other, boolean inWorld, long nowNs) {
        if (impact != null && !(inWorld && observedBots.containsKey(other.entityId))) {
            return;
        }
        long startNs = inWorld ? nowNs : other.goneNs();
        if (startNs <= nowNs && stale.becomesOverdue(other.index, startNs, nowNs - GRACE_NS)) {
            if (impact == null) {
                stats.add(Count.STALE, 1);
            } else if (window.covers(nowNs)) {
                impact.stale(self.index, other.index, nowNs);
            }
        }
    }

    private void checkMissing(long nowNs, GroundTruthGrid grid, WorldInfo world) {
        long graceNs = bandwidth.fills(world.viewBudgetBytesPerS()) ? BUDGET_GRACE_NS : GRACE_NS;
        grid.forEachNeighbour(self.index, world.viewRadiusM() - TOLERANCE_M, other -> {
            if (seen.get(other)) {
                countCheck(other, false, nowNs);
            } else if (!truths.get(other).isHidden()) {
                countCheck(other, missing.becomesOverdue(other, nowNs, nowNs - graceNs), nowNs);
            }
        });
        missing.endAudit();
    }

    private void countCheck(int other, boolean isMissing, long nowNs) {
        if (impact == null) {
            stats.add(Count.PAIRS_CHECKED, 1);
            stats.add(Count.MISSING, isMissing ? 1 : 0);
        } else if (window.covers(nowNs)) {
            impact.checked(self.index, other);
            if (isMissing) {
                impact.missing(self.index, other, nowNs);
            }
        }
    }
}
