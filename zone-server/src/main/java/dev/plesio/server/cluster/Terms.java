package dev.plesio.server.cluster;

import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.world.WorldRules;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** What all nodes of a cluster must agree on, as lines of text that can be compared and shown. */
final class Terms {
    private Terms() {}

    static List<String> of(WorldRules rules) {
        WorldInfo world = rules.info();
        MotionRules motion = world.rules();
        CRC32 ground = new CRC32();
        ground.update(Welcomes.write(world).getGround().toByteArray());
        CRC32 game = new CRC32();
        game.update(Wire.Welcome.newBuilder()
                .addAllRoutes(rules.game().catalogue().routes())
                .addAllKinds(rules.game().catalogue().kinds().stream()
                        .map(kind ->
                                Wire.Kind.newBuilder().setName(kind.getName()).build())
                        .toList())
                .build()
                .toByteArray());
        return List.of(
                String.format(
                        Locale.ROOT,
                        "the game %s with routes and kinds of checksum %08x",
                        rules.game().name(),
                        game.getValue()),
                "sync.mesh = " + rules.sync().mesh(),
                "sync.predict-above = " + rules.sync().predictAboveMs() + "ms",
                "sync.challenge-interval = " + rules.sync().challengeMs() + "ms",
                String.format(
                        Locale.ROOT,
                        "a map of %d x %d tiles of %d cm with checksum %08x",
                        world.terrain().width(),
                        world.terrain().height(),
                        world.terrain().tileSizeCm(),
                        ground.getValue()),
                "world.zone-size = " + world.grid().zoneSizeM(),
                "world.tick-rate = " + Math.round(1000f / rules.tickMs()),
                "world.max-speed = " + motion.maxSpeed(),
                "world.max-climb = " + motion.maxClimb(),
                "world.max-height = " + motion.maxHeightM(),
                "world.free-spawn = " + world.freeSpawn(),
                "view.radius = " + world.viewRadiusM(),
                "view.margin = " + world.viewMarginM(),
                "view.budget = " + world.viewBudgetBytesPerS(),
                "view.latency-target = " + rules.latencyTargetMs() + "ms",
                "reckoning.model = " + motion.model().name().toLowerCase(Locale.ROOT),
                "reckoning.threshold = " + motion.thresholdM(),
                "reckoning.heartbeat = " + motion.heartbeatMs() + "ms",
                "reckoning.prediction-error = " + motion.predictionErrorMs() + "ms",
                "reckoning.smoothing-time = " + motion.smoothingTimeMs() + "ms",
                "verify.allowance = " + motion.allowanceMs() + "ms",
                "verify.max-age = " + motion.maxAgeMs() + "ms");
    }

    /** How this node differs from the cluster, in words; empty if it does not. */
    static Optional<String> difference(List<String> own, List<String> cluster) {
        if (own.equals(cluster)) {
            return Optional.empty();
        }
        return Optional.of("this node has " + onlyIn(own, cluster) + ", but the cluster has " + onlyIn(cluster, own));
    }

    private static String onlyIn(List<String> terms, List<String> others) {
        return terms.stream().filter(term -> !others.contains(term)).collect(Collectors.joining(" and "));
    }
}
