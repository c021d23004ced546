package dev.plesio.protocol.level;

import java.util.Arrays;

/**
 * Any triangles, in a bounding volume hierarchy. They are sorted along a Morton curve, and each node splits its run of
 * them at the highest bit in which their codes differ (a linear BVH). Nodes are stored depth first in flat arrays, each
 * with the index of the node that follows its subtree, so a search needs no stack.
 */
public final class TriangleMesh implements Triangles {
    /** The numbers that one triangle takes. */
    public static final int FLOATS = 9;

    /** A triangle's index shares a long with its Morton code. */
    private static final int INDEX_BITS = 24;

    private static final int AXIS_BITS = 13;
    private static final int LEAF_TRIANGLES = 4;

    private final float[] corners;

    /** For each node, the low and the high corner of its box. */
    private float[] boxes = new float[6 * 16];

    /** For each node, the node after its subtree, and its first triangle. A last entry ends the last leaf. */
    private int[] links = new int[2 * 16];

    private int nodes;

    /**
     * Indexes triangles.
     *
     * @param unsorted x, y and z of three corners for each of 1 to 2^24 triangles
     */
    public TriangleMesh(float[] unsorted) {
        int count = unsorted.length / FLOATS;
        if (count < 1 || count > 1 << INDEX_BITS || unsorted.length % FLOATS != 0) {
            throw new IllegalArgumentException("a mesh has 1 to " + (1 << INDEX_BITS) + " whole triangles");
        }
        long[] keys = mortonKeys(unsorted, count);
        Arrays.sort(keys);
        corners = new float[unsorted.length];
        for (int i = 0; i < count; i++) {
            System.arraycopy(unsorted, FLOATS * (int) (keys[i] & ((1 << INDEX_BITS) - 1)), corners, FLOATS * i, FLOATS);
        }
        addNode(keys, 0, count);
        boxes = Arrays.copyOf(boxes, 6 * nodes);
        links = Arrays.copyOf(links, 2 * nodes + 2);
        links[2 * nodes + 1] = count;
    }

    @Override
    public long count() {
        return corners.length / FLOATS;
    }

    @Override
    public Bounds3 bounds() {
        return new Bounds3(boxes[0], boxes[1], boxes[2], boxes[3], boxes[4], boxes[5]);
    }

    @Override
    public void visit(Bounds3 box, Visitor visitor) {
        int node = 0;
        while (node < nodes) {
            int at = 6 * node;
            if (boxes[at] > box.maxX()
                    || boxes[at + 3] < box.minX()
                    || boxes[at + 1] > box.maxY()
                    || boxes[at + 4] < box.minY()
                    || boxes[at + 2] > box.maxZ()
                    || boxes[at + 5] < box.minZ()) {
                node = links[2 * node];
            } else {
                // An inner node starts at the same triangle as its first child, so only a leaf has any to visit.
                for (int i = links[2 * node + 1]; i < links[2 * node + 3]; i++) {
                    visitor.visit(corners, FLOATS * i);
                }
                node++;
            }
        }
    }

    @Override
    public long checksum() {
        long sum = corners.length;
        for (float corner : corners) {
            sum = Checksums.add(sum, Float.floatToIntBits(corner));
        }
        return sum;
    }

    private static long[] mortonKeys(float[] corners, int count) {
        float[] box = emptyBox();
        for (int at = 0; at < corners.length; at += 3) {
            include(box, 0, corners, at);
        }
        double side = Math.max(1, Math.max(box[3] - box[0], Math.max(box[4] - box[1], box[5] - box[2])));
        long[] keys = new long[count];
        for (int i = 0; i < count; i++) {
            long code = 0;
            for (int axis = 0; axis < 3; axis++) {
                int at = FLOATS * i + axis;
                double centre = ((double) corners[at] + corners[at + 3] + corners[at + 6]) / 3;
                long cell = (long) ((centre - box[axis]) / side * ((1 << AXIS_BITS) - 1));
                for (int bit = 0; bit < AXIS_BITS; bit++) {
                    code |= ((cell >> bit) & 1) << (3 * bit + axis);
                }
            }
            keys[i] = code << INDEX_BITS | i;
        }
        return keys;
    }

    /** Adds the subtree of a run of triangles. No two keys are equal, so it is at most 63 deep. */
    private void addNode(long[] keys, int first, int end) {
        int node = nodes++;
        if (2 * nodes > links.length) {
            links = Arrays.copyOf(links, 2 * links.length);
            boxes = Arrays.copyOf(boxes, 2 * boxes.length);
        }
        System.arraycopy(emptyBox(), 0, boxes, 6 * node, 6);
        links[2 * node + 1] = first;
        if (end - first <= LEAF_TRIANGLES) {
            for (int at = FLOATS * first; at < FLOATS * end; at += 3) {
                include(boxes, 6 * node, corners, at);
            }
        } else {
            long bit = Long.highestOneBit(keys[first] ^ keys[end - 1]);
            int found = Arrays.binarySearch(keys, first, end, keys[end - 1] & -bit);
            int middle = found >= 0 ? found : -found - 1;
            addChild(node, keys, first, middle);
            addChild(node, keys, middle, end);
        }
        links[2 * node] = nodes;
    }

    private void addChild(int parent, long[] keys, int first, int end) {
        int child = nodes;
        addNode(keys, first, end);
        include(boxes, 6 * parent, boxes, 6 * child);
        include(boxes, 6 * parent, boxes, 6 * child + 3);
    }

    private static float[] emptyBox() {
        float far = Float.POSITIVE_INFINITY;
        return new float[] {far, far, far, -far, -far, -far};
    }

    private static void include(float[] boxes, int box, float[] points, int point) {
        for (int axis = 0; axis < 3; axis++) {
            boxes[box + axis] = Math.min(boxes[box + axis], points[point + axis]);
            boxes[box + 3 + axis] = Math.max(boxes[box + 3 + axis], points[point + axis]);
        }
    }
}
