package dev.plesio.server.settings;

import dev.plesio.game.World;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.rules.definition.DefinitionException;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.SyncConfig;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.settings.game.GameCode;
import dev.plesio.server.settings.source.SettingValues;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds the {@link WorldConfig} from the settings, including the game and its maps. */
public final class WorldSettings {
    /** These two bound a player's area of interest: zones in view on each side, and zones along one extrapolation. */
    private static final int MAX_ZONES_IN_VIEW = 4;

    private static final int MAX_ZONES_ALONG_TRACK = 16;

    private WorldSettings() {}

    public static WorldConfig read(
            SettingValues values, @Nullable SimulationOverrides overrides, Consumer<String> warn) {
        MotionRules motion = motionRules(values);
        double zoneSizeM = values.metres("world.zone-size", 16, 100_000);
        double radiusM = values.metres("view.radius", 1, 10_000);
        double marginM = values.metres("view.margin", 0, 1_000);
        requireZoneSize(zoneSizeM, (radiusM + marginM) / MAX_ZONES_IN_VIEW, "view.radius and view.margin");
        double trackM = motion.maxSpeed() * motion.horizonMs() / 1000;
        requireZoneSize(zoneSizeM, trackM / MAX_ZONES_ALONG_TRACK, "world.max-speed and reckoning.heartbeat");
        int budget = values.bytesPerSecond("view.budget", 1_000, 100_000_000);
        boolean freeSpawn = values.flag("world.free-spawn");
        SyncConfig sync = new SyncConfig(
                values.millis("sync.predict-above", 0, 10_000),
                values.flag("sync.mesh"),
                values.millis("sync.challenge-interval", 1_000, 3_600_000));
        GameCode code = overrides == null ? GameCode.find(values) : GameCode.forSimulation(values, overrides.game());
        RuleLog log = overrides == null ? new FaultLog() : overrides.log();
        GameDefinition game = code.define(motion, values.gameSettings(), log, values.flag("world.probes"));
        MapSettings.Maps maps = new MapSettings(values, warn).read(code, game.manifest(), overrides);
        Terrain main = maps.maps().gameMap(World.MAIN).terrain();
        WorldInfo info = new WorldInfo(main, motion, new ZoneGrid(zoneSizeM), radiusM, marginM, budget, freeSpawn);
        try {
            game.checkFits(info);
        } catch (DefinitionException e) {
            throw new SettingsException("the game " + game.name() + " does not fit the settings: " + e.getMessage(), e);
        }
        return new WorldConfig(
                info,
                maps.maps(),
                game,
                sync,
                maps.spawnPoints(),
                Math.round(1000f / values.count("world.tick-rate", 1, 200)),
                values.millis("view.latency-target", 0, 1_000),
                values.millis("gateway.idle-timeout", 1_000, 60_000),
                values.millis("verify.max-rewind", 0, 2_000),
                values.millis("store.save-interval", 1_000, 600_000),
                values.millis("login.linger", 0, 600_000));
    }

    private static MotionRules motionRules(SettingValues values) {
        MotionRules rules = new MotionRules(
                values.choice("reckoning.model", Model.values()),
                values.speed("world.max-speed", 0.1, 1_000),
                values.speed("world.max-climb", 0, 1_000),
                values.metres("world.max-height", 0, 100_000),
                values.metres("reckoning.threshold", 0.02, 100),
                values.millis("reckoning.heartbeat", 100, 60_000),
                values.millis("reckoning.prediction-error", 0, 5_000),
                values.millis("reckoning.smoothing-time", 0, 5_000),
                values.millis("verify.allowance", 50, 10_000),
                values.millis("verify.max-age", 500, 60_000));
        if (rules.thresholdM() >= rules.allowanceM()) {
            throw new SettingsException("reckoning.threshold (" + SettingValues.plain(rules.thresholdM())
                    + " m) must be less than verify.allowance at world.max-speed ("
                    + SettingValues.plain(rules.allowanceM())
                    + " m), or honest moves would be refused as jumps");
        }
        return rules;
    }

    private static void requireZoneSize(double zoneSizeM, double leastM, String cause) {
        if (zoneSizeM < leastM) {
            throw new SettingsException("world.zone-size must be at least " + SettingValues.plain(Math.ceil(leastM))
                    + " m with this " + cause + ", or each player would watch too many zones");
        }
    }
}
