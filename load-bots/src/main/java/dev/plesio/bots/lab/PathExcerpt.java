package dev.plesio.bots.lab;

import dev.plesio.bots.page.Plot;
import dev.plesio.bots.page.Plot.Kind;
import dev.plesio.bots.page.Plot.Stroke;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A time range of one mover's path, and its plots. */
final class PathExcerpt {
    private static final int MAX_POINTS = 3_000;
    private static final double MIN_HALF_S = 0.4;
    private static final double MAX_HALF_S = 0.8;

    /** A close-up extends this many times its error along the path on either side, so that the error is visible. */
    private static final int ERRORS_PER_HALF = 6;

    private final int mover;
    private final TruePath truePath;
    private final long fromMs;
    private final long toMs;

    private PathExcerpt(int mover, ReceivedMotions receivedMotions, long fromMs, long toMs) {
        this.mover = mover;
        this.truePath = receivedMotions.course();
        this.fromMs = Math.max(fromMs, receivedMotions.startMs());
        this.toMs = Math.min(toMs, truePath.endMs());
    }

    /**
     * The turn in which a mover is drawn furthest to the side of its path. Errors beyond the 99th percentile are
     * skipped, since the very worst in a recording tend to be the recorder's own.
     */
    static PathExcerpt hardTurn(ReplayResult outcome) {
        Search search = new Search(outcome.error().at(99));
        for (int i = 0; i < outcome.feeds().size(); i++) {
            int mover = i;
            ReceivedMotions receivedMotions = outcome.feeds().get(i);
            ObserverReplay.watch(
                    receivedMotions,
                    outcome.smoother(),
                    (sample, drawn) -> search.see(mover, receivedMotions.course(), sample, drawn));
        }
        ReceivedMotions receivedMotions = outcome.feeds().get(search.mover);
        return new PathExcerpt(
                search.mover, receivedMotions, search.timeMs - search.halfMs, search.timeMs + search.halfMs);
    }

    /** The same mover's whole path. */
    PathExcerpt whole(ReplayResult outcome) {
        return new PathExcerpt(mover, outcome.feeds().get(mover), Long.MIN_VALUE, Long.MAX_VALUE);
    }

    String name() {
        return "Mover " + truePath.id() + ", " + LabReport.plain(Math.rint(fromMs / 100.0) / 10) + " to "
                + LabReport.plain(Math.rint(toMs / 100.0) / 10) + " s";
    }

    /** The true path and the drawn one. */
    Plot paths(String title, ReplayResult outcome) {
        return add(truePath(title), "drawn", Stroke.COLOUR, frames(replayOf(outcome)::drawnAt));
    }

    /** The true path and a dot for each drawn frame, so that jumps and changes of speed show. */
    Plot pathAndFrames(ReplayResult outcome) {
        return add(truePath(outcome.name()), "drawn frames", Stroke.DOTS, frames(replayOf(outcome)::drawnAt));
    }

    /** Both paths, with a dot where each motion was sent. */
    Plot pathsAndUpdates(String title, ReplayResult outcome) {
        List<Vec3> sent = outcome.feeds().get(mover).arrivals().stream()
                .map(ReceivedMotions.Arrival::motion)
                .filter(motion -> motion.timeMs() >= fromMs && motion.timeMs() <= toMs)
                .map(motion -> motion.position())
                .toList();
        return add(paths(title, outcome), "sent", Stroke.DOTS, sent);
    }

    Plot errors(String title, List<ReplayResult> outcomes) {
        Plot plot = new Plot(Kind.LINES, title, "seconds", "m");
        List<Vec3> truth = frames(truePath::positionAt);
        for (ReplayResult outcome : outcomes) {
            List<Vec3> drawn = frames(replayOf(outcome)::drawnAt);
            plot.add(
                    outcome.name(),
                    times().mapToDouble(ms -> ms / 1000.0).toArray(),
                    IntStream.range(0, truth.size())
                            .mapToDouble(i -> drawn.get(i).distanceTo(truth.get(i)))
                            .toArray());
        }
        return plot;
    }

    private Plot truePath(String title) {
        return add(
                new Plot(Kind.PATHS, title, "x (m)", "y (m)"), "true", Stroke.REFERENCE, frames(truePath::positionAt));
    }

    private ObserverReplay replayOf(ReplayResult outcome) {
        return new ObserverReplay(outcome.feeds().get(mover), outcome.smoother());
    }

    private LongStream times() {
        long stepMs = Math.max(ObserverReplay.FRAME_MS, (toMs - fromMs) / MAX_POINTS);
        return LongStream.iterate(fromMs, ms -> ms <= toMs, ms -> ms + stepMs);
    }

    private List<Vec3> frames(LongFunction<Vec3> positionAt) {
        List<Vec3> positions = new ArrayList<>();
        times().forEachOrdered(ms -> positions.add(positionAt.apply(ms)));
        return positions;
    }

    private static Plot add(Plot plot, String name, Stroke stroke, List<Vec3> points) {
        return plot.add(
                name,
                stroke,
                points.stream().mapToDouble(Vec3::x).toArray(),
                points.stream().mapToDouble(Vec3::y).toArray());
    }

    private static final class Search {
        final double maxErrorM;
        double sidewaysM = -1;
        int mover;
        long timeMs;
        long halfMs;

        Search(double maxErrorM) {
            this.maxErrorM = maxErrorM;
        }

        void see(int seenMover, TruePath truePath, int sample, Vec3 drawn) {
            Vec3 error = drawn.minus(truePath.position(sample));
            Vec3 velocity = truePath.velocity(sample);
            double speed = velocity.groundLength();
            double sideways = speed == 0 ? 0 : Math.abs(velocity.cross(error).z()) / speed;
            if (sideways > sidewaysM && error.groundLength() <= maxErrorM) {
                sidewaysM = sideways;
                mover = seenMover;
                timeMs = truePath.timeMs(sample);
                double halfS = sideways == 0 ? MAX_HALF_S : ERRORS_PER_HALF * sideways / speed;
                halfMs = Math.round(1000 * Math.max(MIN_HALF_S, Math.min(MAX_HALF_S, halfS)));
            }
        }
    }
}
