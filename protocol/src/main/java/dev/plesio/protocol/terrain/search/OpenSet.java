package dev.plesio.protocol.terrain.search;

import java.util.Arrays;

/**
 * The nodes of one A* search: a hash table of the tiles reached, and a binary heap of those still to visit. Its memory
 * depends on the largest search so far, not on the map, and clearing it takes constant time.
 */
public final class OpenSet {
    public static final int NONE = -1;

    private static final int FIRST_CAPACITY = 64;
    /** In place of a position in the heap, for a node to which no cheaper path can be found. */
    private static final int FINAL = -1;

    private int nodes;
    private long[] keys = new long[FIRST_CAPACITY];
    private long[] costs = new long[FIRST_CAPACITY];
    private long[] totals = new long[FIRST_CAPACITY];
    private int[] parents = new int[FIRST_CAPACITY];
    private int[] slots = new int[FIRST_CAPACITY];
    private int[] heapPlaces = new int[FIRST_CAPACITY];

    /** Hashes tiles to nodes. An entry counts only if its node points back at it, so stale ones need no wiping. */
    private int[] table = new int[2 * FIRST_CAPACITY];

    private int waiting;
    private int[] heap = new int[FIRST_CAPACITY];

    /** A stack of new nodes whose total is that of their parent. No total is lower, so they need no place in the heap. */
    private int[] next = new int[FIRST_CAPACITY];

    private int nextCount;

    public void clear() {
        nodes = 0;
        waiting = 0;
        nextCount = 0;
    }

    public boolean isEmpty() {
        return waiting == 0 && nextCount == 0;
    }

    public int x(int node) {
        return (int) (keys[node] >> 32);
    }

    public int y(int node) {
        return (int) keys[node];
    }

    public long cost(int node) {
        return costs[node];
    }

    public int parent(int node) {
        return parents[node];
    }

    /** Records a path to a tile, unless one as cheap is known. {@code remaining} is the heuristic. */
    public void offer(int x, int y, int parent, long cost, long remaining) {
        if (nodes == keys.length) {
            grow();
        }
        long key = ((long) x << 32) | Integer.toUnsignedLong(y);
        int slot = slotOf(key);
        if (!isTaken(slot)) {
            if (parent != NONE && cost + remaining == totals[parent]) {
                next[nextCount++] = nodes;
                heapPlaces[nodes] = FINAL;
            } else {
                heapPlaces[nodes] = waiting++;
            }
            add(key, slot);
        } else if (cost >= costs[table[slot]] || heapPlaces[table[slot]] == FINAL) {
            return;
        }
        int node = table[slot];
        parents[node] = parent;
        costs[node] = cost;
        totals[node] = cost + remaining;
        if (heapPlaces[node] != FINAL) {
            siftUp(node, heapPlaces[node]);
        }
    }

    /** Removes and returns the unvisited node with the lowest estimated total cost. */
    public int visitNext() {
        if (nextCount > 0) {
            return next[--nextCount];
        }
        int first = heap[0];
        waiting--;
        siftDown(heap[waiting], 0);
        heapPlaces[first] = FINAL;
        return first;
    }

    private void add(long key, int slot) {
        keys[nodes] = key;
        slots[nodes] = slot;
        table[slot] = nodes++;
    }

    private int slotOf(long key) {
        int mask = table.length - 1;
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
        while (isTaken(slot) && keys[table[slot]] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private boolean isTaken(int slot) {
        return table[slot] < nodes && slots[table[slot]] == slot;
    }

    private void grow() {
        int count = nodes;
        int capacity = 2 * count;
        keys = Arrays.copyOf(keys, capacity);
        costs = Arrays.copyOf(costs, capacity);
        totals = Arrays.copyOf(totals, capacity);
        parents = Arrays.copyOf(parents, capacity);
        heapPlaces = Arrays.copyOf(heapPlaces, capacity);
        heap = Arrays.copyOf(heap, capacity);
        next = Arrays.copyOf(next, capacity);
        slots = new int[capacity];
        table = new int[2 * capacity];
        nodes = 0;
        for (int node = 0; node < count; node++) {
            add(keys[node], slotOf(keys[node]));
        }
    }

    /** Ties go to the node that is furthest along, so that open ground is crossed without fanning out. */
    private boolean precedes(int node, int other) {
        return totals[node] != totals[other] ? totals[node] < totals[other] : costs[node] > costs[other];
    }

    private void siftUp(int node, int start) {
        int place = start;
        while (place > 0 && precedes(node, heap[(place - 1) / 2])) {
            put(heap[(place - 1) / 2], place);
            place = (place - 1) / 2;
        }
        put(node, place);
    }

    private void siftDown(int node, int start) {
        int place = start;
        while (2 * place + 1 < waiting) {
            int child = 2 * place + 1;
            if (child + 1 < waiting && precedes(heap[child + 1], heap[child])) {
                child++;
            }
            if (!precedes(heap[child], node)) {
                break;
            }
            put(heap[child], place);
            place = child;
        }
        put(node, place);
    }

    private void put(int node, int place) {
        heap[place] = node;
        heapPlaces[node] = place;
    }
}
