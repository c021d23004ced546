package dev.plesio.server.core.rules.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.sample.Samples.Plain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestTest {
    private final GameBuilder game = new GameBuilder(GameBuilderTest.DEFAULT_MOTION, defaults -> defaults);

    @ParameterizedTest
    @ValueSource(strings = {"", "Crypt", "old_town", "a/b", "abcdefghijklmnopqrstuvwxyz0123456"})
    void wrongNameOfAMapIsRefused(String name) {
        assertThatThrownBy(() -> game.map(name, "a.tmx")).hasMessageContaining("1 to 32 of a-z");
    }

    @Test
    void oldestCompatibleVersionIsFromOneToTheVersion() {
        assertThatThrownBy(() -> game.version(2, 3)).hasMessageContaining("from 1 to the version");
        assertThatThrownBy(() -> game.version(2, 0)).hasMessageContaining("from 1 to the version");
        assertThat(game.build("test", new FaultLog()).manifest().version()).isEqualTo(1);
    }

    @Test
    void nothingIsDeclaredTwice() {
        game.map("pit", "a.tmx");
        game.version(2, 2);
        game.settings(Plain.getDefaultInstance());

        assertThatThrownBy(() -> game.map("pit", "b.tmx")).hasMessage("the map pit is declared twice");
        assertThatThrownBy(() -> game.version(3, 2)).hasMessage("its version is declared twice");
        assertThatThrownBy(() -> game.settings(Plain.getDefaultInstance()))
                .hasMessageContaining("settings is declared twice");
    }
}
