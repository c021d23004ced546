package dev.plesio.bots.lab;

import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import org.HdrHistogram.Histogram;

/** A distribution of lengths, in metres. Without any sample, every figure is NaN. */
final class DistanceHistogram {
    private static final int SIGNIFICANT_DIGITS = 4;
    private static final double UNITS_PER_M = 10_000;

    private final Histogram units = new Histogram(SIGNIFICANT_DIGITS);

    private DistanceHistogram() {}

    /** The distances between each mover's drawn and true positions, at the trace's samples. */
    static DistanceHistogram errors(List<ReceivedMotions> receivedMotions, Smoother smoother) {
        DistanceHistogram errors = new DistanceHistogram();
        for (ReceivedMotions feed : receivedMotions) {
            ObserverReplay.watch(
                    feed,
                    smoother,
                    (i, drawn) -> errors.add(drawn.distanceTo(feed.course().position(i))));
        }
        return errors;
    }

    /**
     * The distances between each drawn position and the one extrapolated from the two frames before it. The eye sees
     * this as a jolt.
     */
    static DistanceHistogram jolts(List<ReceivedMotions> receivedMotions, Smoother smoother) {
        DistanceHistogram jolts = new DistanceHistogram();
        for (ReceivedMotions feed : receivedMotions) {
            ObserverReplay observerReplay = new ObserverReplay(feed, smoother);
            Vec3 older = observerReplay.drawnAt(feed.startMs());
            Vec3 last = observerReplay.drawnAt(feed.startMs() + ObserverReplay.FRAME_MS);
            for (long ms = feed.startMs() + 2 * ObserverReplay.FRAME_MS;
                    ms <= feed.course().endMs();
                    ms += ObserverReplay.FRAME_MS) {
                Vec3 drawn = observerReplay.drawnAt(ms);
                jolts.add(drawn.distanceTo(older.towards(last, 2)));
                older = last;
                last = drawn;
            }
        }
        return jolts;
    }

    /** The length at a percentile from 0 to 100. */
    double at(double percentile) {
        return units.getTotalCount() == 0 ? Double.NaN : units.getValueAtPercentile(percentile) / UNITS_PER_M;
    }

    double mean() {
        return units.getTotalCount() == 0 ? Double.NaN : units.getMean() / UNITS_PER_M;
    }

    private void add(double metres) {
        units.recordValue(Math.round(metres * UNITS_PER_M));
    }
}
