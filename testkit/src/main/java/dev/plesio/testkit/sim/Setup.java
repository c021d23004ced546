package dev.plesio.testkit.sim;

import dev.plesio.game.Game;
import dev.plesio.game.Place;
import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.node.Hooks;
import dev.plesio.server.node.StartException;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.SimulationOverrides;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The configuration of a {@link Simulation}. Immutable. */
public final class Setup {
    /** The system property that replays one seed. */
    private static final String SEED = "plesio.seed";

    /** The system property that overrides how many seeds each test runs. */
    private static final String SEEDS = "plesio.seeds";

    /**
     * Three nodes and default settings. Uses the game's main map, or flat ground of four by four zones if it has none.
     */
    public static final Setup DEFAULT =
            new Setup(3, List.of("world.free-spawn=true"), List.of(), null, 1_800_000_000_000L);

    private static final double FLAT_SIZE_M = 512;

    private final int nodes;
    private final List<String> settings;
    private final List<MapRegistry.GameMap> maps;
    private final @Nullable Game game;
    private final long startMs;

    private Setup(int nodes, List<String> settings, List<MapRegistry.GameMap> maps, @Nullable Game game, long startMs) {
        this.nodes = nodes;
        this.settings = settings;
        this.maps = maps;
        this.game = game;
        this.startMs = startMs;
    }

    public Setup nodes(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a cluster has at least one node, not " + count);
        }
        return new Setup(count, settings, maps, game, startMs);
    }

    /** Adds settings as {@code KEY=VALUE}, like {@code --set}. {@code world.size=512} gives flat ground. */
    public Setup with(String... more) {
        return new Setup(
                nodes, Stream.concat(settings.stream(), Stream.of(more)).toList(), maps, game, startMs);
    }

    /** Replaces the map that players start on. */
    public Setup on(Terrain terrain, Place... places) {
        return map(World.MAIN, terrain, places);
    }

    /** Adds a map, or replaces the game's or the settings' map that has this name. */
    public Setup map(String name, Terrain terrain, Place... places) {
        MapRegistry.GameMap gameMap = new MapRegistry.GameMap(name, terrain, List.of(places));
        return new Setup(
                nodes,
                settings,
                Stream.concat(maps.stream(), Stream.of(gameMap)).toList(),
                game,
                startMs);
    }

    /** Replaces the game that the settings name. Its maps come from the class path of its class. */
    public Setup playing(Game rules) {
        return new Setup(nodes, settings, maps, rules, startMs);
    }

    /** Sets the world time at the start. */
    public Setup startingAt(long worldMs) {
        return new Setup(nodes, settings, maps, game, worldMs);
    }

    public long startMs() {
        return startMs;
    }

    /**
     * Runs a test once for each seed from 1 to {@code seeds}, each time between the game's start and stop hooks. A
     * failure names the seed that replays it.
     */
    public void run(int seeds, Consumer<Simulation> test) {
        run(1, seeds, new FaultLog(), test);
    }

    /** Runs a test for {@code seeds} seeds from the first, and reports failing rules to the log. */
    public void run(long firstSeed, int seeds, RuleLog log, Consumer<Simulation> test) {
        WorldConfig config = config(log);
        Long only = Long.getLong(SEED);
        LongStream chosen = only != null
                ? LongStream.of(only)
                : LongStream.range(0, Long.getLong(SEEDS, seeds)).map(index -> firstSeed + index);
        chosen.forEach(seed -> betweenHooks(new Hooks(config.game().manifest()), () -> play(config, seed, test)));
    }

    private void play(WorldConfig config, long seed, Consumer<Simulation> test) {
        Simulation simulation = new Simulation(config, nodes, startMs, seed);
        try {
            test.accept(simulation);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "failed after " + (simulation.nowMs() - startMs) + " ms; replay with -D" + SEED + "=" + seed + ": "
                            + e.getMessage(),
                    e);
        } finally {
            simulation.store.close();
        }
    }

    /** A stop hook that throws fails the run, unless it has already failed. */
    private static void betweenHooks(Hooks hooks, Runnable run) {
        List<AssertionError> faults = new ArrayList<>();
        try {
            hooks.start();
            run.run();
        } catch (StartException e) {
            throw new AssertionError(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted in a start hook", e);
        } finally {
            hooks.stop((what, problem) -> faults.add(new AssertionError(what + ": " + problem, problem)));
        }
        if (!faults.isEmpty()) {
            throw faults.get(0);
        }
    }

    WorldConfig config(RuleLog log) {
        try {
            return Settings.readStaged(settings, new SimulationOverrides(game, maps, FLAT_SIZE_M, log))
                    .worldConfig();
        } catch (SettingsException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
