package dev.plesio.bots.bench.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Compares what the probes decode with the walkers' true paths. */
final class ProbeScorer {
    private static final int UNSEEN = -1;
    private static final long SECOND_NS = 1_000_000_000;

    /**
     * The distance between two walkers changes by up to twice their speed in a second. 2 m more covers extrapolation.
     */
    private static final double LEEWAY_M = 2 * Walker.SPEED + 2;

    private static final double SURELY_SEEN_M = 50 - LEEWAY_M;
    private static final double SURELY_GONE_M = 58 + LEEWAY_M;

    /** A move that is younger than this at the end is still in flight, and is not counted. */
    private static final long IN_FLIGHT_NS = 100_000_000;

    private final List<Walker> walkers;
    private final int[] probes;
    private final int timedNeighbours;

    /** By probe and walker: the index of the newest leg that the probe has. */
    private final int[][] known;

    /** By walker and leg: a bit for each probe that it was near when it turned. */
    private final List<IntArrayList> nearTo;

    private final double[] nearM;
    private final Histogram latencyUs = new Histogram(3);
    private long longestNs;
    private long missing;
    private long stale;
    private long sightings;
    private long audits;

    ProbeScorer(List<Walker> walkers, int[] probes, int timedNeighbours) {
        this.walkers = walkers;
        this.probes = probes.clone();
        this.timedNeighbours = timedNeighbours;
        this.known = new int[probes.length][walkers.size()];
        this.nearTo =
                Stream.generate(() -> IntArrayList.of(0)).limit(walkers.size()).toList();
        this.nearM = new double[probes.length];
        Arrays.stream(known).forEach(legs -> Arrays.fill(legs, UNSEEN));
        Arrays.fill(nearM, Double.POSITIVE_INFINITY);
    }

    /** The probe index of a player's number. Negative if the player is not a probe. */
    int probeOf(int number) {
        return Arrays.binarySearch(probes, number);
    }

    void turned(Walker walker) {
        Leg leg = walker.leg();
        int bits = 0;
        for (int probe = 0; probe < probes.length; probe++) {
            Walker observer = walkers.get(probes[probe]);
            if (observer.hasEntered() && distanceM(observer, walker, leg.dueNs()) <= nearM[probe]) {
                bits |= 1 << probe;
            }
        }
        nearTo.get(walker.number).add(bits);
    }

    /**
     * Records that a probe decoded the leg that passes this test. It also counts for earlier legs that never arrived.
     */
    void saw(int probe, int number, Predicate<Leg> isDecoded, long atNs) {
        int index = walkers.get(number).find(isDecoded);
        if (known[probe][number] != UNSEEN) {
            time(probe, number, index, atNs, 0);
        }
        known[probe][number] = Math.max(known[probe][number], index);
    }

    void lost(int probe, int number) {
        known[probe][number] = UNSEEN;
    }

    /** Computes the radius that now contains one probe's timed neighbours. */
    void rankNeighbours(int probe, long nowNs) {
        Walker observer = walkers.get(probes[probe]);
        if (observer.hasEntered() && timedNeighbours < walkers.size()) {
            double[] distances = walkers.stream()
                    .mapToDouble(one -> one.hasEntered() ? distanceM(observer, one, nowNs) : Double.POSITIVE_INFINITY)
                    .toArray();
            Arrays.sort(distances);
            // The first is the probe itself.
            nearM[probe] = distances[timedNeighbours];
        }
    }

    /** Compares one probe's view with a brute-force computation. */
    void audit(int probe, long nowNs) {
        Walker observer = walkers.get(probes[probe]);
        if (!observer.hasEntered()) {
            return;
        }
        audits++;
        for (Walker other : walkers) {
            if (other.number == observer.number || !other.hasEntered()) {
                continue;
            }
            double distanceM = distanceM(observer, other, nowNs);
            if (known[probe][other.number] != UNSEEN) {
                sightings++;
                stale += distanceM > SURELY_GONE_M ? 1 : 0;
            } else if (distanceM < SURELY_SEEN_M && nowNs - other.leg(0).dueNs() > SECOND_NS) {
                missing++;
            }
        }
    }

    int probeCount() {
        return probes.length;
    }

    void begin() {
        latencyUs.reset();
        longestNs = 0;
        missing = 0;
        stale = 0;
        sightings = 0;
        audits = 0;
    }

    /** A move that has not arrived counts with its wait so far. Otherwise a stalled server would look fast. */
    Observed.Seen end(long nowNs) {
        for (int probe = 0; probe < probes.length; probe++) {
            for (Walker walker : walkers) {
                if (known[probe][walker.number] != UNSEEN) {
                    time(probe, walker.number, walker.lastLeg(), nowNs, IN_FLIGHT_NS);
                }
            }
        }
        return new Observed.Seen(
                latencyUs.getTotalCount(),
                latencyUs.getValueAtPercentile(50) / 1e3,
                latencyUs.getValueAtPercentile(99) / 1e3,
                longestNs / 1e6,
                (double) sightings / Math.max(1, audits),
                missing,
                stale);
    }

    private void time(int probe, int number, int lastIndex, long atNs, long leastNs) {
        if (probeOf(number) >= 0) {
            // Probes' own moves are not timed: a client library decides itself when to send.
            return;
        }
        for (int index = known[probe][number] + 1; index <= lastIndex; index++) {
            long waitNs = atNs - walkers.get(number).leg(index).dueNs();
            longestNs = Math.max(longestNs, waitNs);
            if (waitNs >= leastNs && (nearTo.get(number).getInt(index) & 1 << probe) != 0) {
                latencyUs.recordValue(waitNs / 1_000);
            }
        }
    }

    private static double distanceM(Walker one, Walker other, long timeNs) {
        return one.leg().positionAt(timeNs).groundDistanceTo(other.leg().positionAt(timeNs));
    }
}
