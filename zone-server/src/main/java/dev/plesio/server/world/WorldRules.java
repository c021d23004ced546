package dev.plesio.server.world;

import dev.plesio.game.World;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.game.Atlas;
import dev.plesio.server.game.Gameplay;

/**
 * The fixed facts of a running world. Every node holds the same.
 *
 * @param info the part that clients are told of the main world
 * @param latencyTargetMs how long after a move's arrival its viewers should have been sent it
 * @param idleTimeoutMs how long a client may leave a ping unanswered
 * @param maxRewindMs how long before its arrival an action may have been aimed
 * @param saveIntervalMs how long a change of saved state may wait to be written
 * @param lingerMs how long an avatar stays after its connection is lost, unless the game says otherwise
 */
public record WorldRules(
        WorldInfo info,
        Atlas atlas,
        Gameplay game,
        SyncRules sync,
        Spawns spawns,
        int tickMs,
        int latencyTargetMs,
        int idleTimeoutMs,
        int maxRewindMs,
        int saveIntervalMs,
        int lingerMs) {
    /** What clients are told of one world. */
    public WorldInfo info(WorldKey world) {
        return world.map().equals(World.MAIN)
                ? info
                : info.on(atlas.chart(world.map()).terrain());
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
