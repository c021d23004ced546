package dev.plesio.bots.lab;

import dev.plesio.protocol.motion.Motion;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The motions that an observer receives for one mover: at least one, each rounded as on the wire. */
record ReceivedMotions(TruePath course, List<Arrival> arrivals) {
    record Arrival(long timeMs, Motion motion) {}

    /** Delays each motion. They keep their order, as on TCP. */
    static ReceivedMotions overLink(TruePath truePath, List<Motion> sent, Setup setup, RandomGenerator random) {
        List<Arrival> arrivals = new ArrayList<>();
        long arrivalMs = Long.MIN_VALUE;
        for (Motion motion : sent) {
            int delayMs = Math.max(0, setup.latencyMs() + random.nextInt(-setup.jitterMs(), setup.jitterMs() + 1));
            arrivalMs = Math.max(arrivalMs, motion.timeMs() + delayMs);
            arrivals.add(new Arrival(arrivalMs, motion.rounded()));
        }
        return new ReceivedMotions(truePath, arrivals);
    }

    /** When the mover appears. Before then nothing is drawn. */
    long startMs() {
        return arrivals.get(0).timeMs();
    }
}
