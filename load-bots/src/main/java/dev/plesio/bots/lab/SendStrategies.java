package dev.plesio.bots.lab;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Chooses the motions that a mover sends: by dead reckoning, or by one of the two baselines without it. */
final class SendStrategies {
    /** How long a motion is extrapolated at first. */
    private static final int FIRST_SPAN_MS = 400;

    private SendStrategies() {}

    /** Tests the threshold at every sample, on the trace's own values: neither times nor lengths are rounded. */
    static void deadReckoning(TruePath truePath, Model model, double thresholdM, Consumer<Motion> send) {
        int i = 0;
        while (i < truePath.size()) {
            Motion motion = truePath.state(i).toMotion(truePath.timeMs(i), model);
            send.accept(motion);
            i = nextDue(truePath, i, motion, thresholdM);
        }
    }

    /** The same motions, with nothing but their positions. */
    static List<Motion> positionsOf(List<Motion> motions) {
        return motions.stream()
                .map(motion -> Motion.standing(motion.timeMs(), motion.position()))
                .toList();
    }

    /** This many positions, at even intervals. */
    static List<Motion> evenlySpaced(TruePath truePath, int count) {
        return IntStream.range(0, count)
                .mapToLong(i -> truePath.timeMs(0) + Math.round(truePath.durationS() * 1000 * i / count))
                .mapToObj(timeMs -> Motion.standing(timeMs, truePath.positionAt(timeMs)))
                .toList();
    }

    private static int nextDue(TruePath truePath, int sent, Motion motion, double thresholdM) {
        Track track = trackFor(motion, FIRST_SPAN_MS);
        for (int i = sent + 1; i < truePath.size(); i++) {
            double ageMs = (truePath.timeS(i) - truePath.timeS(sent)) * 1000;
            if (ageMs >= LabWorld.RULES.heartbeatMs()) {
                return i;
            }
            if (ageMs + 1 >= track.motion().walkMs()) {
                track = trackFor(motion, 4 * (int) ageMs);
            }
            if (extrapolate(track, ageMs).distanceTo(truePath.position(i)) > thresholdM) {
                return i;
            }
        }
        return truePath.size();
    }

    /** The beginning of a motion's track. An arc's cost grows with its length, and most are soon replaced. */
    private static Track trackFor(Motion motion, int spanMs) {
        return new Track(motion.withWalkMs(spanMs), LabWorld.RULES, LabWorld.TERRAIN);
    }

    /** Interpolates between milliseconds, since a track takes whole ones and a fast vehicle covers 5 cm in one. */
    private static Vec3 extrapolate(Track track, double ageMs) {
        long wholeMs = track.motion().timeMs() + (long) ageMs;
        return track.positionAt(wholeMs).towards(track.positionAt(wholeMs + 1), ageMs % 1);
    }
}
