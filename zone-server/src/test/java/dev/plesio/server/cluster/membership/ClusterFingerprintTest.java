package dev.plesio.server.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Game;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.sample.Samples.Hero;
import dev.plesio.server.sample.Samples.Tuning;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.SimulationOverrides;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterFingerprintTest {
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
        assertThat(fingerprint(rules -> rules.version(own, ownOldest))
                        .difference(fingerprint(rules -> rules.version(other, otherOldest))))
                .isEqualTo(Optional.ofNullable(why));
    }

    @Test
    void compatibleVersionsStillNeedTheSameKinds() throws SettingsException {
        ClusterFingerprint next = fingerprint(rules -> {
            rules.version(2, 1);
            rules.players(Hero.class).threshold(0.5);
        });

        assertThat(next.difference(fingerprint(rules -> rules.players(Hero.class)))
                        .orElseThrow())
                .matches("this node has version 2 .* routes and kinds .* version 1 .*");
    }

    @Test
    void mapsPlacesSpawnPointsAndRewindAreCompared() throws SettingsException {
        ClusterFingerprint usual = fingerprint(PLAIN, "main", "3");

        assertThat(fingerprint(PLAIN, "main", "3").difference(usual)).isEmpty();
        assertThat(fingerprint(PLAIN, "pit", "4")
                        .difference(fingerprint(PLAIN, "pit", "3"))
                        .orElseThrow())
                .startsWith("this node has the map pit ");
        assertThat(fingerprint(PLAIN).difference(fingerprint(PLAIN, "pit", "3")).orElseThrow())
                .startsWith("this node has no such map, but the cluster has the map pit ");
        assertThat(fingerprint(PLAIN, "main", "3", "world.spawn-places=den")
                        .difference(usual)
                        .orElseThrow())
                .startsWith("this node has 1 spawn points (world.spawn-places)");
        assertThat(fingerprint(PLAIN, "main", "3", "verify.max-rewind=1s")
                        .difference(usual)
                        .orElseThrow())
                .startsWith("this node has verify.max-rewind = 1000ms,");
    }

    @Test
    void gamesOwnSettingsAreNotCompared() throws SettingsException {
        Game tuned = rules -> rules.settings(Tuning.getDefaultInstance());

        assertThat(fingerprint(tuned, "main", "3", "game-settings.url=a")).isEqualTo(fingerprint(tuned, "main", "3"));
    }

    private static ClusterFingerprint fingerprint(Game game) throws SettingsException {
        return ClusterFingerprint.of(
                Settings.readStaged(List.of(), new SimulationOverrides(game, List.of(), 64, new FaultLog()))
                        .worldConfig(),
                new byte[0]);
    }

    private static ClusterFingerprint fingerprint(Game game, String map, String wolves, String... assignments)
            throws SettingsException {
        Place den = new Place("", "den", Vec3.of(1, 1), 0, 0, Map.of("wolves", wolves));
        SimulationOverrides overrides = new SimulationOverrides(
                game, List.of(new MapRegistry.GameMap(map, Terrain.flat(8, 100), List.of(den))), 64, new FaultLog());
        return ClusterFingerprint.of(
                Settings.readStaged(List.of(assignments), overrides).worldConfig(), new byte[0]);
    }
}
