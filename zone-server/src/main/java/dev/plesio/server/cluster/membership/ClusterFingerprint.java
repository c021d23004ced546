package dev.plesio.server.cluster.membership;

import dev.plesio.game.Place;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.WorldConfig;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * What must be the same on every node of a cluster. {@link JoinCheck} compares it when a node joins.
 *
 * @param lines the maps and settings, as text that can be compared and shown to the operator
 * @param checksum a checksum of the game's routes and kinds
 */
public record ClusterFingerprint(String game, int version, int oldestCompatible, List<String> lines, long checksum) {
    /** The version of the messages between nodes. Raise it in a release that cannot run beside the previous one. */
    private static final int PROTOCOL = 4;

    /** A store is identified by its secret. */
    public static ClusterFingerprint of(WorldConfig config, byte[] storeSecret) {
        GameDefinition game = config.game();
        List<String> lines = new ArrayList<>(settings(config));
        lines.add("version " + PROTOCOL + " of Plesio's messages between nodes");
        config.maps().gameMaps().forEach(gameMap -> lines.add(describe(gameMap, config.info())));
        lines.add("the world-wide states " + game.kinds().worldStates().keySet());
        List<Vec3> spawnPoints = config.spawnPoints().points();
        lines.add(spawnPoints.size() + " spawn points (world.spawn-places) with checksum "
                + checksumOf(rounded(spawnPoints)));
        lines.add("the store with checksum " + checksumOf(storeSecret) + " (see --data and --store)");
        byte[] registry = Wire.Welcome.newBuilder()
                .addAllRoutes(game.registry().routes())
                .addAllKinds(game.registry().kinds())
                .build()
                .toByteArray();
        return new ClusterFingerprint(
                game.name(), game.manifest().version(), game.manifest().oldestCompatible(), lines, crc(registry));
    }

    /** Why this node cannot run beside a node of the cluster, for the operator. Empty if it can. */
    public Optional<String> difference(ClusterFingerprint cluster) {
        if (!game.equals(cluster.game)) {
            return mismatch("the game " + game, "the game " + cluster.game);
        }
        if (version < cluster.oldestCompatible) {
            return mismatch(gameVersion(), cluster.gameVersion() + cluster.versionRequirement());
        }
        if (cluster.version < oldestCompatible) {
            return mismatch(gameVersion() + versionRequirement(), cluster.gameVersion());
        }
        if (!lines.equals(cluster.lines)) {
            return mismatch(linesNotIn(cluster), cluster.linesNotIn(this));
        }
        // Checked last, because kinds take their defaults from the settings. Even compatible versions must not differ
        // here: a client learns routes and kinds from its own node, but any node may have to validate its messages.
        if (checksum != cluster.checksum) {
            return mismatch(registry(), cluster.registry());
        }
        return Optional.empty();
    }

    private static Optional<String> mismatch(String own, String cluster) {
        return Optional.of("this node has " + own + ", but the cluster has " + cluster);
    }

    private String gameVersion() {
        return "version " + version + " of " + game;
    }

    private String versionRequirement() {
        return ", which runs beside nothing older than version " + oldestCompatible;
    }

    private String registry() {
        return String.format(Locale.ROOT, "%s with routes and kinds of checksum %08x", gameVersion(), checksum);
    }

    /** The settings are always all listed, so only a map can be missing on one side. */
    private String linesNotIn(ClusterFingerprint other) {
        List<String> own =
                lines.stream().filter(line -> !other.lines.contains(line)).toList();
        return own.isEmpty() ? "no such map" : String.join(" and ", own);
    }

    private static String describe(MapRegistry.GameMap gameMap, WorldInfo main) {
        Terrain terrain = gameMap.terrain();
        Level level = terrain.level();
        String triangles = level == null || level.shape() == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        ", triangles of checksum %016x and %s",
                        level.shape().checksum(),
                        level.physics());
        return String.format(
                Locale.ROOT,
                "the map %s of %d x %d tiles of %d cm and %d places with checksum %s%s",
                gameMap.name(),
                terrain.width(),
                terrain.height(),
                terrain.tileSizeCm(),
                gameMap.places().size(),
                checksumOf(List.of(
                        checksumOf(
                                WelcomeCodec.write(main.on(terrain)).getGround().toByteArray()),
                        gameMap.places().stream()
                                .map(ClusterFingerprint::partsOf)
                                .toList())),
                triangles);
    }

    private static List<?> partsOf(Place place) {
        return List.of(
                place.name(),
                place.type(),
                rounded(List.of(
                        place.centre(),
                        new Vec3(
                                place.widthM(),
                                place.heightM(),
                                Double.isFinite(place.verticalM()) ? place.verticalM() : 0))),
                rounded(place.outline()),
                new TreeMap<>(place.properties()));
    }

    /** In hundredths, because processors differ in the last bits of a rotated object's bounding box. */
    private static List<Long> rounded(List<Vec3> points) {
        return points.stream()
                .flatMap(point -> Stream.of(point.x(), point.y(), point.z()))
                .map(number -> Math.round(number * 100))
                .toList();
    }

    private static String checksumOf(List<?> values) {
        return checksumOf(values.toString().getBytes(StandardCharsets.UTF_8));
    }

    private static String checksumOf(byte[] bytes) {
        return HexFormat.of().toHexDigits((int) crc(bytes));
    }

    private static long crc(byte[] bytes) {
        CRC32 sum = new CRC32();
        sum.update(bytes);
        return sum.getValue();
    }

    private static List<String> settings(WorldConfig config) {
        WorldInfo world = config.info();
        MotionRules motion = world.rules();
        return List.of(
                "sync.mesh = " + config.sync().mesh(),
                "sync.predict-above = " + config.sync().predictAboveMs() + "ms",
                "sync.challenge-interval = " + config.sync().challengeMs() + "ms",
                "world.zone-size = " + world.grid().zoneSizeM(),
                "world.tick-rate = " + Math.round(1000f / config.tickMs()),
                "world.max-speed = " + motion.maxSpeed(),
                "world.max-climb = " + motion.maxClimb(),
                "world.max-height = " + motion.maxHeightM(),
                "world.free-spawn = " + world.freeSpawn(),
                "view.radius = " + world.viewRadiusM(),
                "view.margin = " + world.viewMarginM(),
                "view.budget = " + world.viewBudgetBytesPerS(),
                "view.latency-target = " + config.latencyTargetMs() + "ms",
                "reckoning.model = " + motion.model().name().toLowerCase(Locale.ROOT),
                "reckoning.threshold = " + motion.thresholdM(),
                "reckoning.heartbeat = " + motion.heartbeatMs() + "ms",
                "reckoning.prediction-error = " + motion.predictionErrorMs() + "ms",
                "reckoning.smoothing-time = " + motion.smoothingTimeMs() + "ms",
                "verify.allowance = " + motion.allowanceMs() + "ms",
                "verify.max-age = " + motion.maxAgeMs() + "ms",
                "verify.max-rewind = " + config.maxRewindMs() + "ms");
    }
}
