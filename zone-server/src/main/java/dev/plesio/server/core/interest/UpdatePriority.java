package dev.plesio.server.core.interest;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Arrays;

/**
 * Puts what a view owes in order of priority, when its budget does not cover it all. In a crowd that is a thousand
 * records for every frame, so they are counted into classes and never compared. One serves all views of a mirror.
 */
final class UpdatePriority {
    /** Without it a fresh record would rank below every older one, however near its entity is. */
    private static final int HEAD_START_MS = 300;

    /** A float's exponent and three more bits: eight classes to each doubling. */
    private static final int SHIFT = 20;

    private static final int CLASSES = 160;
    private static final int HIGHEST = Float.floatToRawIntBits(1 << 16) >> SHIFT;

    private final int[] starts = new int[CLASSES + 1];
    private final DirtyList spare = new DirtyList();
    private int[] classes = {};

    /** Priority is time unsent over distance: the near go first, and nothing waits for ever. */
    void sort(DirtyList dirty, SpatialGrid grid, Vec3 centre, long nowMs) {
        int count = dirty.size();
        if (classes.length < count) {
            classes = new int[2 * count];
        }
        Arrays.fill(starts, 0);
        for (int i = 0; i < count; i++) {
            float distanceM = (float) Math.sqrt(grid.distanceSquared(dirty.slot(i), centre.x(), centre.y()));
            float priority = (Math.max(0, dirty.ageMs(i, nowMs)) + (float) HEAD_START_MS) / (distanceM + 1);
            classes[i] = Math.max(0, Math.min(CLASSES - 1, HIGHEST - (Float.floatToRawIntBits(priority) >> SHIFT)));
            starts[classes[i] + 1]++;
        }
        for (int rank = 1; rank < CLASSES; rank++) {
            starts[rank] += starts[rank - 1];
        }
        spare.resize(count);
        for (int i = 0; i < count; i++) {
            spare.set(starts[classes[i]]++, dirty, i);
        }
        dirty.copy(spare);
    }
}
