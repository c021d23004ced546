package dev.plesio.bots.lab;

import dev.plesio.bots.trace.Trace;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** A trace, ready to be replayed. The same trace and setup always give the same figures. */
public final class Lab {
    /** Every frame of every mover is drawn, so this bounds the work. */
    private static final long MAX_MOVER_S = 200_000;

    private static final long JITTER_SEED = 1;

    private final List<Course> courses;
    private final double moverS;

    /** Throws a {@link LabException} if the trace covers no time, or too much. */
    public Lab(Trace trace) {
        courses = trace.movers().stream().map(Course::new).toList();
        moverS = courses.stream().mapToDouble(Course::durationS).sum();
        if (moverS < 0.001) {
            throw new LabException("the trace covers no time. Give at least one id two samples, 1 ms or more apart.");
        }
        if (moverS > MAX_MOVER_S) {
            throw new LabException("the trace's movers last " + Math.round(moverS) + " s in all, and the lab takes "
                    + MAX_MOVER_S + " s. Check that t is in seconds, or cut the trace.");
        }
    }

    /** Sends the trace once, and draws what arrives with every smoother. */
    public LabReport run(Setup setup) {
        Function<Course, List<Motion>> sent = course -> Senders.reckoning(course, setup.model(), setup.thresholdM());
        List<Feed> feeds = deliver(setup, sent);
        List<Feed> held = deliver(setup, sent.andThen(Senders::positionsOf));
        List<Feed> spaced = deliver(
                setup, course -> Senders.evenlySpaced(course, sent.apply(course).size()));
        List<Outcome> smoothers = new ArrayList<>();
        for (Smoother smoother : Smoother.values()) {
            smoothers.add(Outcome.of(LabReport.word(smoother), feeds, smoother));
        }
        return new LabReport(
                this,
                setup,
                smoothers,
                Outcome.of("last position", held, Smoother.SNAP),
                Outcome.of("last position, evenly spaced", spaced, Smoother.SNAP));
    }

    int movers() {
        return courses.size();
    }

    /** The sum of the movers' durations. */
    double moverS() {
        return moverS;
    }

    double updatesPerMoverS(Model model, double thresholdM) {
        return courses.stream()
                        .mapToLong(course ->
                                Senders.reckoning(course, model, thresholdM).size())
                        .sum()
                / moverS;
    }

    private List<Feed> deliver(Setup setup, Function<Course, List<Motion>> sender) {
        SplittableRandom random = new SplittableRandom(JITTER_SEED);
        List<Feed> feeds = new ArrayList<>();
        for (Course course : courses) {
            feeds.add(Feed.overLink(course, sender.apply(course), setup, random));
        }
        return feeds;
    }
}
