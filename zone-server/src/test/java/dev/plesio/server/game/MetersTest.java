package dev.plesio.server.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetersTest {
    private final Meters meters = new Meters();

    @ParameterizedTest
    @ValueSource(strings = {"", "Kills", "kills_total", "kill_count", "a.b", "a__b", "2x", "info"})
    void nameThatPrometheusWouldMisreadIsRefused(String name) {
        assertThatThrownBy(() -> meters.counter(name, "Help.")).hasMessageContaining("needs a name");
    }

    @Test
    void onlyCountersWithOtherValuesOfTheSameLabelsShareAName() {
        meters.counter("kills", "Help.", Map.of("prey", "wolf"));
        meters.counter("kills", "Help.", Map.of("prey", "boar"));

        assertThatThrownBy(() -> meters.counter("kills", "Help.", Map.of("prey", "wolf")))
                .hasMessageContaining("twice");
        assertThatThrownBy(() -> meters.counter("kills", "Help.", Map.of("by", "wolf")))
                .hasMessageContaining("twice");
        assertThatThrownBy(() -> meters.gauge("kills", "Help.", () -> 1)).hasMessageContaining("twice");
        assertThatThrownBy(() -> meters.counter("hits", "Help.", Map.of("le", "1")))
                .hasMessageContaining("the label le");
    }

    @Test
    void noneIsAddedOnceTheGameIsDefined() {
        meters.complete();

        assertThatThrownBy(() -> meters.counter("kills", "Help."))
                .hasMessageContaining("while the game defines itself");
    }

    @Test
    void histogramPutsAValueUnderTheFirstBoundThatItDoesNotPass() {
        Buckets buckets = (Buckets) meters.histogram("damage", "Help.", 10, 20);

        DoubleStream.of(-1, 10, 10.5, 20, 99, Double.NaN).forEach(buckets::record);

        assertThat(buckets.counts()).containsExactly(2, 2, 1);
        assertThat(buckets.sum()).isEqualTo(138.5);
        assertThatThrownBy(() -> meters.histogram("speed", "Help.", 2, 1)).hasMessageContaining("bounds that rise");
    }
}
