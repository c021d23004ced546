package dev.plesio.server.core.runtime;

import dev.plesio.game.World;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.definition.MapRegistry;
import java.util.EnumSet;
import java.util.Set;

/**
 * A running world's fixed configuration, which is the same on every node.
 *
 * @param info the part that clients are told of the main world
 * @param latencyTargetMs how long after a move's arrival its viewers should have been sent it
 * @param idleTimeoutMs how long a client may leave a ping unanswered
 * @param maxRewindMs how long before its arrival an action may have been aimed
 * @param saveIntervalMs how long a change of saved state may wait to be written
 * @param lingerMs how long an avatar stays after its connection is lost, unless the game says otherwise
 */
public record WorldConfig(
        WorldInfo info,
        MapRegistry maps,
        GameDefinition game,
        SyncConfig sync,
        SpawnPoints spawnPoints,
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
                : info.on(maps.gameMap(world.map()).terrain());
    }

    /** All that a client is told before it enters. */
    public Wire.Welcome welcome() {
        return WelcomeCodec.write(info).toBuilder()
                .addAllRoutes(game.registry().routes())
                .addAllKinds(game.registry().kinds())
                .setPredictAboveMs(sync.predictAboveMs())
                .setMesh(sync.mesh())
                .build();
    }

    /** What a client must implement to play here. */
    public Set<Wire.Capability> requiredCapabilities() {
        Set<Wire.Capability> required = EnumSet.noneOf(Wire.Capability.class);
        if (game.kinds().haveSeats()) {
            required.add(Wire.Capability.CAPABILITY_RIDERS);
        }
        if (maps.gameMaps().stream().anyMatch(map -> map.terrain().isLevel())) {
            required.add(Wire.Capability.CAPABILITY_LEVELS);
        }
        if (game.kinds().haveSolids()) {
            required.add(Wire.Capability.CAPABILITY_SOLIDS);
        }
        return required;
    }

    /** The first tick at or after a time. Ticks fall on multiples of world time, so all zones tick together. */
    public long tickAtOrAfter(long timeMs) {
        return timeMs == StateMachine.NEVER ? StateMachine.NEVER : Math.floorDiv(timeMs + tickMs - 1, tickMs) * tickMs;
    }
}
