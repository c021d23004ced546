package dev.plesio.server.settings;

import dev.plesio.game.World;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.core.rules.definition.GameManifest;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.SpawnPoints;
import dev.plesio.server.maps.LoadedMap;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.MapReader;
import dev.plesio.server.maps.level.LevelLimits;
import dev.plesio.server.maps.level.LevelOptions;
import dev.plesio.server.maps.tiled.SpawnPlaces;
import dev.plesio.server.settings.game.GameCode;
import dev.plesio.server.settings.source.SettingValues;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses and reads each map. A simulation's map overrides the operator's, which overrides the game's. */
public final class MapSettings {
    /** The prefix of the keys that name additional maps. */
    public static final String ADDITIONAL_MAPS = "world.maps.";

    record Maps(MapRegistry maps, SpawnPoints spawnPoints) {}

    private interface Reading {
        LoadedMap read() throws MapException;
    }

    private final SettingValues values;
    private final Consumer<String> warn;
    private final MapOptions options;
    private final Map<String, MapRegistry.GameMap> gameMaps = new HashMap<>();

    MapSettings(SettingValues values, Consumer<String> warn) {
        this.values = values;
        this.warn = warn;
        this.options = options(values);
    }

    static MapOptions options(SettingValues values) {
        return new MapOptions(
                Centimetres.of(values.metres("world.tile-size", 0.1, 100)),
                values.flag("world.first-tile-walkable"),
                values.list("world.collision-layers"),
                new SpawnPlaces(values.list("world.spawn-places")),
                new LevelOptions(
                        physics(values),
                        values.metres("world.max-height", 0, 100_000),
                        values.metres("world.height-scale", 0.01, LevelLimits.MAX_HEIGHT_M),
                        cache(values)));
    }

    private static Physics physics(SettingValues values) {
        return new Physics(
                values.acceleration("world.gravity", 0.1, 1_000),
                values.speed("world.jump-speed", 0, 1_000),
                values.metres("world.body-radius", 0.1, 2),
                values.metres("world.body-height", 0.4, 10),
                values.metres("world.step-height", 0.1, 2),
                values.count("world.max-slope", 10, 85));
    }

    private static Path userCache() {
        String named = System.getenv("XDG_CACHE_HOME");
        return named == null || named.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(named);
    }

    private static @Nullable Path cache(SettingValues values) {
        return switch (values.text("world.cache")) {
            case "none" -> null;
            case "" -> userCache().resolve("plesio").resolve("navigation");
            default -> values.path("world.cache");
        };
    }

    Maps read(GameCode code, GameManifest game, @Nullable SimulationOverrides overrides) {
        double sizeM = values.metres("world.size", 1, 1_000_000);
        if (overrides != null) {
            overrides.maps().forEach(gameMap -> gameMaps.put(gameMap.name(), gameMap));
        }
        offerFile(World.MAIN, "world.map", "");
        if (values.isGiven("world.size")) {
            offerFlat(sizeM);
        }
        for (String key : values.givenUnder(ADDITIONAL_MAPS)) {
            offerFile(key.substring(ADDITIONAL_MAPS.length()), key, key + ": ");
        }
        for (Map.Entry<String, String> map : game.maps().entrySet()) {
            offer(
                    map.getKey(),
                    "the map " + map.getKey() + " of the game " + code.name() + ": ",
                    () -> MapReader.load(code.loader(), map.getValue(), optionsFor(map.getKey())));
        }
        if (overrides != null) {
            offerFlat(overrides.flatSizeM());
        } else if (values.text("game").equalsIgnoreCase(GameCode.NONE)) {
            offerFlat(sizeM);
        }
        offer(World.MAIN, "", () -> MapReader.builtIn(options));
        MapRegistry maps = new MapRegistry(List.copyOf(gameMaps.values()));
        return new Maps(maps, spawnPoints(maps.gameMap(World.MAIN)));
    }

    private SpawnPoints spawnPoints(MapRegistry.GameMap main) {
        try {
            return new SpawnPoints(main.terrain(), options.spawnPlaces().pointsOn(main.terrain(), main.places()));
        } catch (IllegalArgumentException e) {
            String file = values.text("world.map");
            throw new SettingsException((file.isEmpty() ? "the main map" : file) + ": " + e.getMessage(), e);
        }
    }

    private void offerFile(String name, String key, String prefix) {
        if (!values.text(key).isEmpty()) {
            offer(name, prefix, () -> MapReader.load(values.path(key), optionsFor(name)));
        }
    }

    private void offerFlat(double sizeM) {
        int tiles = (int) Math.ceil(Centimetres.of(sizeM) / (double) options.tileSizeCm());
        gameMaps.computeIfAbsent(
                World.MAIN,
                name -> new MapRegistry.GameMap(name, Terrain.flat(tiles, options.tileSizeCm()), List.of()));
    }

    /** The first map with a name wins. A later one is not even read, so an operator can replace a broken map. */
    private void offer(String name, String prefix, Reading reading) {
        if (gameMaps.containsKey(name)) {
            return;
        }
        try {
            LoadedMap map = reading.read();
            map.warnings().forEach(warning -> warn.accept(prefix + warning));
            gameMaps.put(name, new MapRegistry.GameMap(name, map.terrain(), map.places()));
        } catch (MapException | IllegalArgumentException e) {
            throw new SettingsException(prefix + e.getMessage(), e);
        }
    }

    private MapOptions optionsFor(String name) {
        return name.equals(World.MAIN) ? options : options.withoutSpawnPlaces();
    }
}
