package dev.plesio.server.settings.game;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.TextFormat;
import dev.plesio.game.Game;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.sample.Samples.Plain;
import dev.plesio.server.sample.Samples.Purse;
import dev.plesio.server.sample.Samples.Tuning;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.SimulationOverrides;
import dev.plesio.server.settings.WorldSettings;
import dev.plesio.server.settings.source.SettingValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GameSettingsTest {
    private static final Tuning DEFAULTS = Tuning.newBuilder()
            .setWolvesPerDen(3)
            .addLevels(1)
            .setMotto(Plain.newBuilder().setText("hunt"))
            .putPurses("Ann", Purse.newBuilder().setCoins(1).build())
            .build();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wolves-per-den=0           | wolves_per_den: 0
            Wolves_Per_Den = 4e9       | wolves_per_den: 4000000000
            offset=-2147483648         | offset: -2147483648
            seed=18446744073709551615  | seed: 18446744073709551615
            chance=.25                 | chance: 0.25
            gravity=-9.81              | gravity: -9.81
            hard=Yes                   | hard: true
            url=https://a.test/?b=C,d  | url: "https://a.test/?b=C,d"
            key=aGk=                   | key: "hi"
            loot=free-for-all          | loot: LOOT_RULE_FREE_FOR_ALL
            loot=LOOT_RULE_FREE_FOR_ALL| loot: LOOT_RULE_FREE_FOR_ALL
            respawn=1.5s               | respawn { seconds: 1 nanos: 500000000 }
            motto.next.text=eat        | motto { next { text: "eat" } }
            purses.Bo.coins=2          | purses { key: "Bo" value { coins: 2 } }
            purses.Ann.coins=2         | purses { key: "Ann" value { coins: 2 } }
            titles.7=Sir               | titles { key: 7 value: "Sir" }
            """)
    void assignmentChangesOneValueAndLeavesTheRest(String assignment, String change) throws Exception {
        Tuning.Builder expected = DEFAULTS.toBuilder();
        TextFormat.merge(change, expected);

        assertThat(read("", "game-settings." + assignment)).isEqualTo(expected.build());
    }

    @Test
    void fileGivesListsAndSectionsAndAnAssignmentWins() throws Exception {
        Tuning tuning = read("""
                wolves-per-den = 4, url = 007, levels = [5, 6]
                chests = [{ coins = 7 }, {}]
                purses."Mr. X".coins = 8
                """, "plesio.game-settings.wolves-per-den=9");

        assertThat(tuning).isEqualTo(TextFormat.parse("""
                wolves_per_den: 9 url: "007" levels: [5, 6] motto { text: "hunt" } chests { coins: 7 } chests {}
                purses { key: "Ann" value { coins: 1 } } purses { key: "Mr. X" value { coins: 8 } }
                """, Tuning.class));
        assertThat(read("", "game-settings.levels=2, 3").getLevelsList()).containsExactly(2, 3);
        assertThat(read("levels = []").getLevelsList()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wolfs = s3cret                 | no setting game-settings.wolfs. Under game-settings there are: wolves-per-den,
            motto.txt = s3cret             | no setting game-settings.motto.txt. Under game-settings.motto there are: text
            url.host = s3cret              | no setting game-settings.url.host
            levels.first = s3cret          | no setting game-settings.levels.first
            chests = [{ coins { a = 1 } }] | no setting game-settings.chests[0].coins.a
            wolves-per-den = s3cret        | game-settings.wolves-per-den must be a whole number from 0 to 4294967295
            wolves-per-den = -1            | game-settings.wolves-per-den must be a whole number
            wolves-per-den = 1.5           | game-settings.wolves-per-den must be a whole number
            offset = 2147483648            | game-settings.offset must be a whole number from -2147483648 to 2147483647
            chance = "0,5"                 | game-settings.chance must be a number without a comma
            chance = 1e39                  | game-settings.chance must be a number
            hard = s3cret                  | game-settings.hard must be true or false
            key = "s3cret!"                | game-settings.key must be bytes in base64
            loot = s3cret                  | game-settings.loot must be one of unspecified, free-for-all
            respawn = s3cret               | game-settings.respawn must be a duration with its unit
            respawn = 5                    | game-settings.respawn must be a duration with its unit
            respawn = -5s                  | game-settings.respawn must be a duration with its unit
            respawn = 999999d              | game-settings.respawn must be a duration with its unit
            url = [s3cret]                 | game-settings.url takes one value
            levels = [1, null]             | game-settings.levels[1] takes one value
            motto = s3cret                 | game-settings.motto is a section
            chests = s3cret                | game-settings.chests takes a list of sections
            chests = [{ coins = s3cret }]  | game-settings.chests[0].coins must be a whole number
            titles.first = s3cret          | game-settings.titles has the key first, which must be a whole number
            hard = on, HARD = off          | game-settings.hard is given twice
            """)
    void wrongSettingIsNamedWithItsLineAndWithoutItsValue(String line, String complaint) {
        assertThatThrownBy(() -> read(line))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll("node.conf: 2: ", complaint)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void gameThatReadsNoSettingsOrSwallowsTheRefusalStillDoesNotStart() {
        List<String> wrong = List.of("game-settings.hard=very");
        List<RuntimeException> swallowed = new ArrayList<>();
        Game careless = rules -> {
            try {
                rules.settings(DEFAULTS);
            } catch (RuntimeException e) {
                swallowed.add(e);
            }
        };

        assertThatThrownBy(
                        () -> Settings.readStaged(wrong, new SimulationOverrides(null, List.of(), 64, new FaultLog())))
                .hasMessage("there is no setting game-settings.hard: the game none has no settings");
        assertThatThrownBy(() ->
                        Settings.readStaged(wrong, new SimulationOverrides(careless, List.of(), 64, new FaultLog())))
                .hasMessage("game-settings.hard must be true or false");
        assertThat(swallowed).hasSize(1);
    }

    private Tuning read(String section, String... assignments) throws IOException, SettingsException {
        Path file = Files.writeString(folder.resolve("node.conf"), "plesio.game-settings {\n" + section + "\n}");
        SettingValues values = new SettingValues(file, List.of(assignments));
        List<Tuning> seen = new ArrayList<>();
        Game game = rules -> seen.add(rules.settings(DEFAULTS));
        WorldSettings.read(values, new SimulationOverrides(game, List.of(), 64, new FaultLog()), warning -> {});
        return seen.get(0);
    }
}
