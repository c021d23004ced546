package dev.plesio.server.core.rules.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GameMetricsTest {
    private final GameMetrics gameMetrics = new GameMetrics();

    @ParameterizedTest
    @ValueSource(strings = {"", "Kills", "kills_total", "kill_count", "a.b", "a__b", "2x", "info"})
    void nameThatPrometheusWouldMisreadIsRefused(String name) {
        assertThatThrownBy(() -> gameMetrics.counter(name, "Help.")).hasMessageContaining("needs a name");
    }

    @Test
    void onlyCountersWithOtherValuesOfTheSameLabelsShareAName() {
        gameMetrics.counter("kills", "Help.", Map.of("prey", "wolf"));
        gameMetrics.counter("kills", "Help.", Map.of("prey", "boar"));

        assertThatThrownBy(() -> gameMetrics.counter("kills", "Help.", Map.of("prey", "wolf")))
                .hasMessageContaining("twice");
        assertThatThrownBy(() -> gameMetrics.counter("kills", "Help.", Map.of("by", "wolf")))
                .hasMessageContaining("twice");
        assertThatThrownBy(() -> gameMetrics.gauge("kills", "Help.", () -> 1)).hasMessageContaining("twice");
        assertThatThrownBy(() -> gameMetrics.counter("hits", "Help.", Map.of("le", "1")))
                .hasMessageContaining("the label le");
    }

    @Test
    void noneIsAddedOnceTheGameIsDefined() {
        gameMetrics.complete();

        assertThatThrownBy(() -> gameMetrics.counter("kills", "Help."))
                .hasMessageContaining("while the game defines itself");
    }

    @Test
    void histogramPutsAValueUnderTheFirstBoundThatItDoesNotPass() {
        HistogramBuckets buckets = (HistogramBuckets) gameMetrics.histogram("damage", "Help.", 10, 20);

        DoubleStream.of(-1, 10, 10.5, 20, 99, Double.NaN).forEach(buckets::record);

        assertThat(buckets.counts()).containsExactly(2, 2, 1);
        assertThat(buckets.sum()).isEqualTo(138.5);
        assertThatThrownBy(() -> gameMetrics.histogram("speed", "Help.", 2, 1))
                .hasMessageContaining("bounds that rise");
    }
}
