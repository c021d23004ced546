package dev.plesio.bots.lab;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The motions that a mover sends: by dead reckoning, or in the two ways without it that it is held against. */
final class Senders {
    private Senders() {}

    /** Looks at every sample, and decides on the trace's own values: neither times nor lengths are rounded. */
    static List<Motion> reckoning(Course course, Model model, double thresholdM) {
        List<Motion> sent = new ArrayList<>();
        int i = 0;
        while (i < course.size()) {
            Motion motion = course.truth(i).toMotion(course.timeMs(i), model);
            sent.add(motion);
            i = nextDue(course, i, new Track(motion, Field.RULES, Field.TERRAIN), thresholdM);
        }
        return sent;
    }

    /** The same motions, with nothing but their positions. */
    static List<Motion> positionsOf(List<Motion> motions) {
        return motions.stream()
                .map(motion -> Motion.standing(motion.timeMs(), motion.position()))
                .toList();
    }

    /** So many positions, at even intervals. */
    static List<Motion> evenlySpaced(Course course, int count) {
        return IntStream.range(0, count)
                .mapToLong(i -> course.timeMs(0) + Math.round(course.durationS() * 1000 * i / count))
                .mapToObj(timeMs -> Motion.standing(timeMs, course.positionAt(timeMs)))
                .toList();
    }

    private static int nextDue(Course course, int sent, Track ghost, double thresholdM) {
        for (int i = sent + 1; i < course.size(); i++) {
            double ageMs = (course.timeS(i) - course.timeS(sent)) * 1000;
            if (ageMs >= Field.RULES.heartbeatMs() || ledTo(ghost, ageMs).distanceTo(course.position(i)) > thresholdM) {
                return i;
            }
        }
        return course.size();
    }

    /** A track knows whole milliseconds, and in one of them a kart goes 5 cm. */
    private static Vec3 ledTo(Track ghost, double ageMs) {
        long wholeMs = ghost.motion().timeMs() + (long) ageMs;
        return ghost.positionAt(wholeMs).towards(ghost.positionAt(wholeMs + 1), ageMs % 1);
    }
}
