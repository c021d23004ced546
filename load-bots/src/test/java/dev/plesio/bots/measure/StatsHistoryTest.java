package dev.plesio.bots.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.bots.measure.StatsHistory.Step;
import org.junit.jupiter.api.Test;

class StatsHistoryTest {
    private final StatsHistory history = new StatsHistory();
    private final Stats run = new Stats();

    @Test
    void stepHoldsOnlyWhatHappenedInIt() {
        step(2, 10);
        step(0.5, 30);
        endStep();

        assertThat(history.steps()).extracting(Step::endS).containsExactly(1.0, 2.0, 3.0);
        assertThat(history.steps()).extracting(Step::errorP99M).containsExactly(2.0, 0.5, Double.NaN);
        assertThat(history.steps()).extracting(Step::inView).containsExactly(10.0, 30.0, Double.NaN);
    }

    @Test
    void longRunStaysBoundedAndKeepsItsSpike() {
        for (int i = 0; history.nextS() <= 86_400; i++) {
            step(i == 7 ? 2 : 0.1, 10);
        }

        assertThat(history.steps()).hasSizeBetween(StatsHistory.MAX_STEPS / 2, StatsHistory.MAX_STEPS);
        assertThat(history.steps()).extracting(Step::endS).isSorted().doesNotHaveDuplicates();
        assertThat(history.steps()).extracting(Step::errorP99M).startsWith(2.0, 0.1);
    }

    private void step(double errorM, int inView) {
        run.addError(errorM);
        run.add(Count.AUDITS, 1);
        run.add(Count.REPLICAS, inView);
        endStep();
    }

    private void endStep() {
        Stats copy = new Stats();
        copy.addAll(run);
        history.add(copy);
    }
}
