package dev.plesio.server.world;

import dev.plesio.protocol.wire.WorldInfo;

/**
 * The fixed facts of a running world. Every node holds the same.
 *
 * @param info the part that clients are told
 * @param latencyTargetMs how long after a move's arrival its viewers should have been sent it
 * @param idleTimeoutMs how long a client may leave a ping unanswered
 */
public record WorldRules(WorldInfo info, Spawns spawns, int tickMs, int latencyTargetMs, int idleTimeoutMs) {
    /** The first tick at or after a time. Ticks fall on multiples of world time, so all zones tick together. */
    long tickAtOrAfter(long timeMs) {
        return timeMs == Machine.NEVER ? Machine.NEVER : Math.floorDiv(timeMs + tickMs - 1, tickMs) * tickMs;
    }
}
