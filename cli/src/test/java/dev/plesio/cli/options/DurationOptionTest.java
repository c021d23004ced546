package dev.plesio.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class DurationOptionTest {
    @ParameterizedTest
    @CsvSource({"30s,30000", "5m,300000", "500ms,500", "1h,3600000", "1m30s,90000", "1m5ms,60005", "1.5s,1500", "0,0"})
    void readsNumbersWithUnits(String text, long millis) {
        assertThat(new DurationOption().convert(text)).hasMillis(millis);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "-5s", "s", "30s1m", "5 m", "1d", "99999999999999999999h"})
    void refusesAnythingElseWithExamples(String text) {
        assertThatThrownBy(() -> new DurationOption().convert(text))
                .isInstanceOf(TypeConversionException.class)
                .hasMessageContaining("30s, 5m");
    }
}
