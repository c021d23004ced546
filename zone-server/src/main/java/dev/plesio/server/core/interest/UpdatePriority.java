package dev.plesio.server.core.interest;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Arrays;

/**
 * Sorts a view's dirty entities by priority, when its byte budget does not cover them all. In a crowd that is a
 * thousand entities for every packet, so this is a counting sort into buckets. All views of a replica share one
 * instance.
 */
final class UpdatePriority {
    /** Added to every age. Without it a fresh change would rank below every older one, however near its entity is. */
    private static final int HEAD_START_MS = 300;

    /** Leaves a float's exponent and three more bits, so each doubling of the priority spans eight buckets. */
    private static final int SHIFT = 20;

    private static final int BUCKETS = 160;
    private static final int HIGHEST = Float.floatToRawIntBits(1 << 16) >> SHIFT;

    private final int[] starts = new int[BUCKETS + 1];
    private final DirtyList sorted = new DirtyList();
    private int[] buckets = {};

    /** Priority is the time spent dirty divided by the distance: near entities go first, and none waits for ever. */
    void sort(DirtyList dirty, SpatialGrid grid, Vec3 centre, long nowMs) {
        int count = dirty.size();
        if (buckets.length < count) {
            buckets = new int[2 * count];
        }
        Arrays.fill(starts, 0);
        for (int i = 0; i < count; i++) {
            float distanceM = (float) Math.sqrt(grid.distanceSquared(dirty.slot(i), centre.x(), centre.y()));
            float priority = (Math.max(0, dirty.ageMs(i, nowMs)) + (float) HEAD_START_MS) / (distanceM + 1);
            buckets[i] = Math.max(0, Math.min(BUCKETS - 1, HIGHEST - (Float.floatToRawIntBits(priority) >> SHIFT)));
            starts[buckets[i] + 1]++;
        }
        for (int rank = 1; rank < BUCKETS; rank++) {
            starts[rank] += starts[rank - 1];
        }
        sorted.resize(count);
        for (int i = 0; i < count; i++) {
            sorted.set(starts[buckets[i]]++, dirty, i);
        }
        dirty.copy(sorted);
    }
}
