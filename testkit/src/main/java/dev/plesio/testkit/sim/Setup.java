package dev.plesio.testkit.sim;

import dev.plesio.game.Game;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.game.Gameplay;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.world.WorldRules;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a simulation starts from. Immutable.
 *
 * @param settings each as {@code KEY=VALUE}, as for {@code --set}
 * @param terrain replaces the ground that the settings describe
 * @param game replaces the one that the settings name
 * @param startMs world time at the start
 */
public record Setup(
        int nodes,
        List<String> settings,
        @Nullable Terrain terrain,
        @Nullable Game game,
        long startMs) {
    /** The system property that replays one seed. */
    public static final String SEED = "plesio.seed";

    /** The system property that runs this many seeds, in place of the number that each test asks for. */
    public static final String SEEDS = "plesio.seeds";

    private static final Logger LOG = LoggerFactory.getLogger(Setup.class);

    /** Three nodes and default settings, on flat ground of four by four zones. */
    public static final Setup DEFAULT =
            new Setup(3, List.of("world.size=512", "world.free-spawn=true"), null, null, 1_800_000_000_000L);

    public Setup with(String... more) {
        return new Setup(
                nodes, Stream.concat(settings.stream(), Stream.of(more)).toList(), terrain, game, startMs);
    }

    public Setup on(Terrain ground) {
        return new Setup(nodes, settings, ground, game, startMs);
    }

    public Setup playing(Game rules) {
        return new Setup(nodes, settings, terrain, rules, startMs);
    }

    public Setup startingAt(long worldMs) {
        return new Setup(nodes, settings, terrain, game, worldMs);
    }

    /** Plays a story once for each seed from 1 to {@code seeds}. A failure names the seed that replays it. */
    public void run(int seeds, Consumer<Simulation> story) {
        WorldRules rules = rules();
        Long only = Long.getLong(SEED);
        LongStream chosen = only != null ? LongStream.of(only) : LongStream.rangeClosed(1, Long.getLong(SEEDS, seeds));
        chosen.forEach(seed -> {
            Simulation simulation = new Simulation(rules, nodes, startMs, seed);
            try {
                story.accept(simulation);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "failed after " + (simulation.nowMs() - startMs) + " ms; replay with -D" + SEED + "=" + seed
                                + ": " + e.getMessage(),
                        e);
            }
        });
    }

    private WorldRules rules() {
        WorldRules read;
        try {
            read = Settings.read(null, settings).rules();
        } catch (SettingsException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        if (game != null) {
            read = read.playing(new Gameplay(
                    "simulated",
                    game,
                    read.info().rules(),
                    (rule, problem) -> LOG.warn("The rule for {} failed", rule, problem)));
        }
        return terrain == null ? read : read.on(terrain);
    }
}
