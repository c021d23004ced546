package dev.plesio.bots.measure;

import dev.plesio.bots.measure.SentLog.Sent;
import dev.plesio.bots.measure.Tally.Count;
import dev.plesio.bots.walk.Walk;
import dev.plesio.client.Replica;
import dev.plesio.protocol.wire.WorldInfo;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Holds one bot's view against the truth: how late, how far off, and who is missing or should be gone. */
public final class Observer {
    private static final double TOLERANCE_M = 2;
    private static final long GRACE_NS = 1_000_000_000;
    private static final long BUDGET_GRACE_NS = 10_000_000_000L;

    /** An episode that has been counted starts at the end of time, and so is never overdue again. */
    private static final long COUNTED = Long.MAX_VALUE;

    /** Each audit takes the error of one replica in this many, in turn. */
    private static final int ERROR_STRIDE = 4;

    private final Truth self;
    private final Roster roster;
    private final Window window;
    private final Tally tally;
    private final Traffic traffic = new Traffic();
    private final Long2ObjectMap<Sighting> sightings = new Long2ObjectOpenHashMap<>();
    private final BitSet seen = new BitSet();
    private Int2LongMap unseenSinceNs = new Int2LongOpenHashMap(0);
    private Int2LongMap spare = new Int2LongOpenHashMap(0);
    private int audits;

    public Observer(Truth self, Roster roster, Window window, Tally tally) {
        this.self = self;
        this.roster = roster;
        this.window = window;
        this.tally = tally;
    }

    public void appeared(Replica replica) {
        Sighting sighting = new Sighting(replica);
        sightings.put(replica.id(), sighting);
        take(sighting);
    }

    public void moved(Replica replica) {
        Sighting sighting = sightings.get(replica.id());
        if (sighting != null) {
            take(sighting);
        }
    }

    public void vanished(Replica replica, long nowNs) {
        Sighting sighting = sightings.remove(replica.id());
        if (sighting != null && sighting.truth != null) {
            seen.clear(sighting.truth.index);
            end(sighting, nowNs);
        }
    }

    /** Call when the run ends, so that motions which never came are not left out. */
    public void finish(long nowNs) {
        sightings.values().forEach(sighting -> end(sighting, nowNs));
    }

    /** Checks the view as it is drawn on the frame that began at {@code frameNs}, against a census of that time. */
    public void audit(long frameNs, Census census, WorldInfo world, long receivedBytes) {
        traffic.read(frameNs, receivedBytes, tally);
        tally.add(Count.AUDITS, 1);
        tally.add(Count.REPLICAS, sightings.size());
        double tooFarM = world.viewRadiusM() + world.viewMarginM() + TOLERANCE_M;
        int turn = audits++;
        for (Sighting sighting : sightings.values()) {
            Truth other = identify(sighting);
            if (other == null || other.cheats) {
                continue;
            }
            checkStale(sighting, other, census.areFurtherApart(self.index, other.index, tooFarM), frameNs);
            Walk walk = turn++ % ERROR_STRIDE == 0 ? other.walk() : null;
            if (walk != null) {
                tally.addError(sighting.replica.position().distanceTo(walk.at(frameNs)));
            }
        }
        checkMissing(frameNs, census, world);
    }

    private void take(Sighting sighting) {
        Truth other = identify(sighting);
        if (other == null) {
            return;
        }
        if (!other.cheats) {
            sighting.received(other.sent(), window, tally);
            return;
        }
        Sent forged = other.sent().match(sighting.replica.motion());
        if (forged != null) {
            forged.markPassedOn();
        }
    }

    private void end(Sighting sighting, long nowNs) {
        if (sighting.truth != null && !sighting.truth.cheats) {
            sighting.end(sighting.truth.sent(), nowNs, window, tally);
        }
    }

    private @Nullable Truth identify(Sighting sighting) {
        if (sighting.truth == null) {
            sighting.truth = roster.find(sighting.replica.id());
            if (sighting.truth != null) {
                seen.set(sighting.truth.index);
                unseenSinceNs.remove(sighting.truth.index);
            }
        }
        return sighting.truth;
    }

    private void checkStale(Sighting sighting, Truth other, boolean tooFar, long nowNs) {
        if (tooFar) {
            sighting.tooFarSinceNs = Math.min(sighting.tooFarSinceNs, nowNs);
        } else if (other.goneNs() == Sighting.NEVER) {
            sighting.tooFarSinceNs = Sighting.NEVER;
            sighting.countedStale = false;
            return;
        }
        if (!sighting.countedStale && nowNs - Math.min(sighting.tooFarSinceNs, other.goneNs()) >= GRACE_NS) {
            sighting.countedStale = true;
            tally.add(Count.STALE, 1);
        }
    }

    private void checkMissing(long nowNs, Census census, WorldInfo world) {
        long graceNs = traffic.fills(world.viewBudgetBytesPerS()) ? BUDGET_GRACE_NS : GRACE_NS;
        Int2LongMap before = unseenSinceNs;
        Int2LongMap after = spare;
        census.forEachNeighbour(self.index, world.viewRadiusM() - TOLERANCE_M, other -> {
            if (!seen.get(other)) {
                long sinceNs = before.getOrDefault(other, nowNs);
                boolean overdue = nowNs - sinceNs >= graceNs;
                tally.add(Count.MISSING, overdue ? 1 : 0);
                after.put(other, overdue ? COUNTED : sinceNs);
            }
        });
        before.clear();
        unseenSinceNs = after;
        spare = before;
    }
}
