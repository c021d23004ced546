package dev.plesio.bots.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The first walker is the one probe. */
class ProbeScorerTest {
    private static final long MS = 1_000_000;

    private final List<Walker> walkers =
            IntStream.range(0, 3).mapToObj(number -> new Walker(number, 1_000)).toList();
    private final Walker near = walkers.get(1);
    private final Walker far = walkers.get(2);

    @Test
    void newerMoveStandsForThoseThatNeverCameAndEachCountsFromWhenItWasDue() {
        ProbeScorer scorer = seeing(30, Integer.MAX_VALUE);
        Leg skipped = turn(scorer, near);
        Leg sent = turn(scorer, near);

        scorer.saw(0, near.number, sent::equals, sent.dueNs() + 40 * MS);
        scorer.saw(0, near.number, sent::equals, sent.dueNs() + 900 * MS);

        Observed.Seen seen = scorer.end(sent.dueNs() + 1_000 * MS);
        assertThat(seen.samples()).isEqualTo(2);
        assertThat(seen.p50Ms()).isCloseTo(40, within(0.1));
        assertThat(seen.p99Ms()).isCloseTo((sent.dueNs() - skipped.dueNs()) / 1e6 + 40, within(4.0));
    }

    @Test
    void moveThatHasNotComeByTheEndCountsUnlessItsMoverHasLeftTheView() {
        ProbeScorer scorer = seeing(30, Integer.MAX_VALUE);
        Leg lost = turn(scorer, near);
        turn(scorer, far);
        scorer.lost(0, far.number);

        assertThat(scorer.end(lost.dueNs() + 50 * MS).samples()).isZero();
        Observed.Seen seen = scorer.end(lost.dueNs() + 12_000 * MS);
        assertThat(seen.samples()).isOne();
        assertThat(seen.longestUnsentMs()).isEqualTo(12_000);
    }

    @Test
    void onlyTheNearestAreTimedButTheLongestWaitIsOfAll() {
        ProbeScorer scorer = seeing(30, 1);
        scorer.rankNeighbours(0, 0);
        Leg nearLeg = turn(scorer, near);
        Leg farLeg = turn(scorer, far);

        scorer.saw(0, near.number, nearLeg::equals, nearLeg.dueNs() + 60 * MS);
        scorer.saw(0, far.number, farLeg::equals, farLeg.dueNs() + 3_000 * MS);

        Observed.Seen seen = scorer.end(10_000 * MS);
        assertThat(seen.p99Ms()).isCloseTo(60, within(0.1));
        assertThat(seen.longestUnsentMs()).isEqualTo(3_000);
    }

    @Test
    void auditFindsTheMissingAndTheStale() {
        ProbeScorer scorer = seeing(80, Integer.MAX_VALUE);
        scorer.lost(0, near.number);

        scorer.audit(0, 2_000 * MS);

        assertThat(scorer.end(0))
                .extracting(Observed.Seen::missing, Observed.Seen::stale, Observed.Seen::inView)
                .containsExactly(1L, 1L, 1.0);
        scorer.begin();
        scorer.saw(0, near.number, leg -> true, 0);
        scorer.lost(0, far.number);
        scorer.audit(0, 2_000 * MS);
        assertThat(scorer.end(0))
                .extracting(Observed.Seen::missing, Observed.Seen::stale)
                .containsExactly(0L, 0L);
    }

    @Test
    void walkerTurnsEveryTwoSecondsAtItsSpeedAndStaysInItsSquare() {
        Walker walker = new Walker(7, 35);
        walker.enter(0);

        for (int i = 0; i < 2_000; i++) {
            Leg leg = walker.turn();
            Vec3 end = leg.positionAt(leg.endNs());
            assertThat(leg.velocity().groundLength()).isCloseTo(5, within(0.01));
            assertThat(List.of(end.x(), end.y())).allMatch(metres -> metres >= 0 && metres < 35);
        }
        assertThat(walker.leg().endNs() / 1e9 / 2_000).isCloseTo(2, within(0.1));
    }

    private ProbeScorer seeing(double farM, int timedNeighbours) {
        ProbeScorer scorer = new ProbeScorer(walkers, new int[] {0}, timedNeighbours);
        double[] xs = {100, 105, 100 + farM};
        for (Walker walker : walkers) {
            walker.enter(0);
            walker.correctTo(Vec3.of(xs[walker.number], 100));
            scorer.saw(0, walker.number, leg -> true, 0);
        }
        return scorer;
    }

    private static Leg turn(ProbeScorer scorer, Walker walker) {
        Leg leg = walker.turn();
        scorer.turned(walker);
        return leg;
    }
}
