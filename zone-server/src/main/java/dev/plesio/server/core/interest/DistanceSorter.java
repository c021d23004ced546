package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * Sorts slots by their distance from a point, nearest first. In a crowd that is hundreds of entities for every packet,
 * so this is a counting sort, which leaves distances that differ by less than a tenth in their order.
 */
final class DistanceSorter {
    /** Leaves a float's exponent and two more bits, so each doubling of the distance spans eight buckets. */
    private static final int SHIFT = 21;

    private static final int BUCKETS = 80;
    private static final int NEAREST = Float.floatToRawIntBits(1) >> SHIFT;

    private final EntitySlots slots;
    private final int[] starts = new int[BUCKETS + 1];
    private int[] buckets = {};
    private int[] unsorted = {};

    DistanceSorter(EntitySlots slots) {
        this.slots = slots;
    }

    void sort(IntArrayList list, double x, double y) {
        int count = list.size();
        if (count < 2) {
            return;
        }
        int[] sorted = list.elements();
        buckets = IntArrays.grow(buckets, count);
        unsorted = IntArrays.grow(unsorted, count);
        Arrays.fill(starts, 0);
        for (int i = 0; i < count; i++) {
            unsorted[i] = sorted[i];
            int bits = Float.floatToRawIntBits(1 + (float) slots.distanceSquared(sorted[i], x, y));
            buckets[i] = Math.min(BUCKETS - 1, (bits & Integer.MAX_VALUE) / (1 << SHIFT) - NEAREST);
            starts[buckets[i] + 1]++;
        }
        for (int bucket = 1; bucket < BUCKETS; bucket++) {
            starts[bucket] += starts[bucket - 1];
        }
        for (int i = 0; i < count; i++) {
            sorted[starts[buckets[i]]++] = unsorted[i];
        }
    }
}
