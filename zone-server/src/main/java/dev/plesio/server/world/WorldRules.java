package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Gameplay;
import java.util.List;

/**
 * The fixed facts of a running world. Every node holds the same.
 *
 * @param info the part that clients are told
 * @param latencyTargetMs how long after a move's arrival its viewers should have been sent it
 * @param idleTimeoutMs how long a client may leave a ping unanswered
 */
public record WorldRules(
        WorldInfo info,
        Gameplay game,
        SyncRules sync,
        Spawns spawns,
        int tickMs,
        int latencyTargetMs,
        int idleTimeoutMs) {
    /** The same rules on other ground, which has no spawn points. */
    public WorldRules on(Terrain terrain) {
        WorldInfo moved = new WorldInfo(
                terrain,
                info.rules(),
                info.grid(),
                info.viewRadiusM(),
                info.viewMarginM(),
                info.viewBudgetBytesPerS(),
                info.freeSpawn());
        return new WorldRules(
                moved, game, sync, new Spawns(terrain, List.of()), tickMs, latencyTargetMs, idleTimeoutMs);
    }

    /** The same rules for another game. */
    public WorldRules playing(Gameplay other) {
        return new WorldRules(info, other, sync, spawns, tickMs, latencyTargetMs, idleTimeoutMs);
    }

    /** All that a client is told before it enters. */
    public Wire.Welcome welcome() {
        return Welcomes.write(info).toBuilder()
                .addAllRoutes(game.catalogue().routes())
                .addAllKinds(game.catalogue().kinds())
                .setPredictAboveMs(sync.predictAboveMs())
                .setMesh(sync.mesh())
                .build();
    }

    /** The first tick at or after a time. Ticks fall on multiples of world time, so all zones tick together. */
    long tickAtOrAfter(long timeMs) {
        return timeMs == Machine.NEVER ? Machine.NEVER : Math.floorDiv(timeMs + tickMs - 1, tickMs) * tickMs;
    }
}
