package dev.plesio.bots.lab;

import dev.plesio.bots.trace.Mover;
import dev.plesio.protocol.motion.KinematicState;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How one mover of a trace really moved. Rates are backward differences, as a game that knows only positions would
 * compute them, and the mover faces its direction of travel.
 */
final class TruePath {
    /** Keeps the rates finite between samples that are all but simultaneous. */
    private static final double MIN_STEP_S = 1e-6;

    private final Mover mover;
    private final Vec3 lift;
    private final double[] timesS;
    private final double[] headings;

    /** Tracks stay above the ground, so a mover that goes below zero is lifted until its lowest point is on it. */
    TruePath(Mover mover) {
        this.mover = mover;
        double lowest = IntStream.range(0, mover.size())
                .mapToDouble(i -> mover.position(i).z())
                .reduce(0, Math::min);
        this.lift = new Vec3(0, 0, -lowest);
        this.timesS = IntStream.range(0, mover.size()).mapToDouble(mover::timeS).toArray();
        this.headings = new double[mover.size()];
        for (int i = 1; i < headings.length; i++) {
            Vec3 step = mover.position(i).minus(mover.position(i - 1));
            headings[i] = step.groundLength() == 0 ? headings[i - 1] : Math.atan2(step.y(), step.x());
        }
    }

    String id() {
        return mover.id();
    }

    int size() {
        return timesS.length;
    }

    double timeS(int i) {
        return timesS[i];
    }

    long timeMs(int i) {
        return Math.round(timesS[i] * 1000);
    }

    long endMs() {
        return timeMs(size() - 1);
    }

    double durationS() {
        return timesS[size() - 1] - timesS[0];
    }

    Vec3 position(int i) {
        return mover.position(i).plus(lift);
    }

    /** The position at a time, interpolated linearly between samples. */
    Vec3 positionAt(long timeMs) {
        double timeS = timeMs / 1000.0;
        int found = Arrays.binarySearch(timesS, timeS);
        int next = found >= 0 ? found : -found - 1;
        if (next == 0 || next == size()) {
            return position(Math.min(next, size() - 1));
        }
        return position(next).towards(position(next - 1), (timesS[next] - timeS) / stepS(next));
    }

    Vec3 velocity(int i) {
        return i < 1 ? Vec3.ZERO : position(i).minus(position(i - 1)).times(1 / stepS(i));
    }

    KinematicState state(int i) {
        Orientation facing = Orientation.heading(headings[i]);
        if (i < 2) {
            return new KinematicState(position(i), velocity(i), Vec3.ZERO, facing, Vec3.ZERO);
        }
        return new KinematicState(
                position(i),
                velocity(i),
                velocity(i).minus(velocity(i - 1)).times(1 / stepS(i)),
                facing,
                Orientation.heading(headings[i - 1]).angularVelocityTo(facing, stepS(i)));
    }

    private double stepS(int i) {
        return Math.max(MIN_STEP_S, timesS[i] - timesS[i - 1]);
    }
}
