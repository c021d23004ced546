package dev.plesio.bots.bench.load;

import dev.plesio.protocol.terrain.Vec3;

/** A straight walk, which is due to be sent when it begins. Times are those of {@link System#nanoTime}. */
record Leg(long dueNs, long endNs, Vec3 start, Vec3 velocity) {
    Vec3 positionAt(long timeNs) {
        return start.plus(velocity.times((Math.min(timeNs, endNs) - dueNs) / 1e9));
    }

    long dueMs() {
        return Math.floorDiv(dueNs, 1_000_000);
    }
}
