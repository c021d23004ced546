package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a replica's entities, and keeps what a view reads of every one of them in flat arrays: its position, its view radius, and a
 * version that rises with each change. The arrays stay in the processor's cache, where thousands of objects would not.
 */
final class EntitySlots {
    /** No entity has this slot, and its version is always zero. */
    static final int NONE = 0;

    /** Versions are even, which leaves a bit to {@link InterestSet}. They wrap around, so compare them by subtraction. */
    static final int VERSION_STEP = 2;

    private static final int REMEMBERED_CHANGES = 1 << 12;

    private final IntArrayList free = new IntArrayList();
    private @Nullable ReplicatedEntity[] entities = new ReplicatedEntity[16];
    private int[] versions = new int[16];

    /** The x and the y of each slot, side by side. */
    private double[] positions = new double[32];

    private float[] viewRadiiM = new float[16];

    private int count = 1;

    /** A ring of the slots that have changed last. */
    private final int[] changes = new int[REMEMBERED_CHANGES];

    private long changeCount;

    /** Gives an entity its slot. It is at no distance from anything until it is {@linkplain #locate located}. */
    int add(ReplicatedEntity entity) {
        int slot = free.isEmpty() ? count++ : free.popInt();
        if (slot == entities.length) {
            entities = Arrays.copyOf(entities, 2 * slot);
            versions = Arrays.copyOf(versions, 2 * slot);
            viewRadiiM = Arrays.copyOf(viewRadiiM, 2 * slot);
            positions = Arrays.copyOf(positions, 4 * slot);
        }
        entities[slot] = entity;
        locate(slot, Double.NaN, Double.NaN);
        return slot;
    }

    /** Call only once no view has the slot. */
    void release(int slot) {
        entities[slot] = null;
        free.add(slot);
    }

    /** All slots are below this. */
    int capacity() {
        return entities.length;
    }

    ReplicatedEntity entity(int slot) {
        return Objects.requireNonNull(entities[slot]);
    }

    int version(int slot) {
        return versions[slot];
    }

    /** Records a change, and returns the entity's new version. */
    int change(int slot) {
        changes[(int) changeCount++ & (REMEMBERED_CHANGES - 1)] = slot;
        versions[slot] += VERSION_STEP;
        return versions[slot];
    }

    long changeCount() {
        return changeCount;
    }

    /** Adds the slots of all changes after an earlier {@link #changeCount}. False if there are more than {@code most}. */
    boolean addChangesSince(long earlierCount, int most, IntArrayList out) {
        if (changeCount - earlierCount > Math.min(most, REMEMBERED_CHANGES)) {
            return false;
        }
        for (long change = earlierCount; change < changeCount; change++) {
            out.add(changes[(int) change & (REMEMBERED_CHANGES - 1)]);
        }
        return true;
    }

    void locate(int slot, double x, double y) {
        positions[2 * slot] = x;
        positions[2 * slot + 1] = y;
    }

    void setViewRadius(int slot, double radiusM) {
        viewRadiiM[slot] = (float) radiusM;
    }

    double viewRadiusM(int slot) {
        return viewRadiiM[slot];
    }

    double x(int slot) {
        return positions[2 * slot];
    }

    double y(int slot) {
        return positions[2 * slot + 1];
    }

    double distanceSquared(int slot, double x, double y) {
        double dx = positions[2 * slot] - x;
        double dy = positions[2 * slot + 1] - y;
        return dx * dx + dy * dy;
    }
}
