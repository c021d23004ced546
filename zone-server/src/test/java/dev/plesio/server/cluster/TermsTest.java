package dev.plesio.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Game;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.game.Atlas;
import dev.plesio.server.game.Samples.Hero;
import dev.plesio.server.game.Samples.Tuning;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.Staging;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TermsTest {
    private static final Game PLAIN = rules -> {};

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | 2 | 2 | 1 |
            2 | 1 | 3 | 2 |
            1 | 1 | 3 | 2 | this node has version 1 of simulated, but the cluster has version 3 of simulated, which runs beside nothing older than version 2
            3 | 2 | 1 | 1 | this node has version 3 of simulated, which runs beside nothing older than version 2, but the cluster has version 1 of simulated
            """)
    void eachVersionMustBeAtLeastTheOthersOldest(
            int own, int ownOldest, int other, int otherOldest, @Nullable String why) throws SettingsException {
        assertThat(terms(rules -> rules.version(own, ownOldest))
                        .difference(terms(rules -> rules.version(other, otherOldest))))
                .isEqualTo(Optional.ofNullable(why));
    }

    @Test
    void compatibleVersionsStillNeedTheSameKinds() throws SettingsException {
        Terms next = terms(rules -> {
            rules.version(2, 1);
            rules.players(Hero.class).threshold(0.5);
        });

        assertThat(next.difference(terms(rules -> rules.players(Hero.class))).orElseThrow())
                .matches("this node has version 2 .* routes and kinds .* version 1 .*");
    }

    @Test
    void mapsPlacesSpawnPointsAndRewindAreCompared() throws SettingsException {
        Terms usual = terms(PLAIN, "main", "3");

        assertThat(terms(PLAIN, "main", "3").difference(usual)).isEmpty();
        assertThat(terms(PLAIN, "pit", "4").difference(terms(PLAIN, "pit", "3")).orElseThrow())
                .startsWith("this node has the map pit ");
        assertThat(terms(PLAIN).difference(terms(PLAIN, "pit", "3")).orElseThrow())
                .startsWith("this node has no such map, but the cluster has the map pit ");
        assertThat(terms(PLAIN, "main", "3", "world.spawn-places=den")
                        .difference(usual)
                        .orElseThrow())
                .startsWith("this node has 1 spawn points (world.spawn-places)");
        assertThat(terms(PLAIN, "main", "3", "verify.max-rewind=1s")
                        .difference(usual)
                        .orElseThrow())
                .startsWith("this node has verify.max-rewind = 1000ms,");
    }

    @Test
    void gamesOwnSettingsAreNotCompared() throws SettingsException {
        Game tuned = rules -> rules.settings(Tuning.getDefaultInstance());

        assertThat(terms(tuned, "main", "3", "game-settings.url=a")).isEqualTo(terms(tuned, "main", "3"));
    }

    private static Terms terms(Game game) throws SettingsException {
        return Terms.of(
                Settings.readStaged(List.of(), new Staging(game, List.of(), 64)).rules());
    }

    private static Terms terms(Game game, String map, String wolves, String... assignments) throws SettingsException {
        Place den = new Place("", "den", Vec3.of(1, 1), 0, 0, Map.of("wolves", wolves));
        Staging staging = new Staging(game, List.of(new Atlas.Chart(map, Terrain.flat(8, 100), List.of(den))), 64);
        return Terms.of(Settings.readStaged(List.of(assignments), staging).rules());
    }
}
