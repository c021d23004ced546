package dev.plesio.bots;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual shows these classes to programs that run bots, so they may not move. */
class ManualNamesTest {
    @ParameterizedTest
    @ValueSource(strings = {"Plan", "Plan$Builder", "BotRun", "Report", "Behaviour", "SyncMode"})
    void classIsPublicWhereTheManualSaysItIs(String name) throws ClassNotFoundException {
        assertThat(Class.forName("dev.plesio.bots." + name)).isPublic();
    }
}
