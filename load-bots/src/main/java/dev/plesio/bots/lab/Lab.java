package dev.plesio.bots.lab;

import dev.plesio.bots.trace.Trace;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Stream;

/** A trace, ready to be replayed. The same trace and setup always give the same figures. */
public final class Lab {
    /** Every frame of every mover is drawn, so this bounds the work. */
    private static final long MAX_MOVER_S = 200_000;

    private static final long JITTER_SEED = 1;

    private final List<TruePath> truePaths;
    private final double moverS;

    /** Throws a {@link LabException} if the trace covers no time, or too much. */
    public Lab(Trace trace) {
        truePaths = trace.movers().stream().map(TruePath::new).toList();
        moverS = truePaths.stream().mapToDouble(TruePath::durationS).sum();
        if (moverS < 0.001) {
            throw new LabException("the trace covers no time. Give at least one id two samples, 1 ms or more apart.");
        }
        if (moverS > MAX_MOVER_S) {
            throw new LabException("the trace's movers last " + Math.round(moverS) + " s in all, and the lab takes "
                    + MAX_MOVER_S + " s. Check that t is in seconds, or cut the trace.");
        }
    }

    /** Sends the trace by dead reckoning once, and draws the received motions with every smoother. */
    public LabReport run(Setup setup) {
        Function<TruePath, List<Motion>> sent = truePath -> {
            List<Motion> motions = new ArrayList<>();
            SendStrategies.deadReckoning(truePath, setup.model(), setup.thresholdM(), motions::add);
            return motions;
        };
        List<ReceivedMotions> receivedMotions = deliver(setup, sent);
        List<ReceivedMotions> held = deliver(setup, sent.andThen(SendStrategies::positionsOf));
        List<ReceivedMotions> spaced = deliver(
                setup,
                truePath -> SendStrategies.evenlySpaced(
                        truePath, sent.apply(truePath).size()));
        List<ReplayResult> smoothers = Stream.of(Smoother.values())
                .parallel()
                .map(smoother -> ReplayResult.of(LabReport.word(smoother), receivedMotions, smoother))
                .toList();
        return new LabReport(
                this,
                setup,
                smoothers,
                ReplayResult.of("last position", held, Smoother.SNAP),
                ReplayResult.of("last position, evenly spaced", spaced, Smoother.SNAP));
    }

    int movers() {
        return truePaths.size();
    }

    /** The sum of the movers' durations. */
    double moverS() {
        return moverS;
    }

    /** It only counts the motions, so that none outlives a young collection. */
    double updatesPerMoverS(Model model, double thresholdM) {
        LongAdder updates = new LongAdder();
        truePaths.parallelStream()
                .forEach(truePath ->
                        SendStrategies.deadReckoning(truePath, model, thresholdM, motion -> updates.increment()));
        return updates.sum() / moverS;
    }

    private List<ReceivedMotions> deliver(Setup setup, Function<TruePath, List<Motion>> sender) {
        SplittableRandom random = new SplittableRandom(JITTER_SEED);
        List<ReceivedMotions> receivedMotions = new ArrayList<>();
        for (TruePath truePath : truePaths) {
            receivedMotions.add(ReceivedMotions.overLink(truePath, sender.apply(truePath), setup, random));
        }
        return receivedMotions;
    }
}
