package dev.plesio.protocol.terrain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map from a grid's cells to their solids: a hash trie. A change copies only the few nodes on the way to
 * its cell, and shares the rest with the map that it was made from.
 */
final class CellTrie {
    private static final int BITS = 4;
    private static final int MASK = (1 << BITS) - 1;

    static final CellTrie EMPTY = new CellTrie(new Object[MASK + 1]);

    private record Leaf(long hash, List<Solid> solids) {}

    /** Each is a leaf, a trie or null. */
    private final @Nullable Object[] children;

    private CellTrie(@Nullable Object[] children) {
        this.children = children;
    }

    List<Solid> get(int column, int row) {
        long hash = hashOf(column, row);
        Object node = this;
        for (long rest = hash; node instanceof CellTrie trie; rest >>>= BITS) {
            node = trie.children[(int) rest & MASK];
        }
        return node instanceof Leaf leaf && leaf.hash == hash ? leaf.solids : List.of();
    }

    CellTrie with(int column, int row, List<Solid> solids) {
        return with(new Leaf(hashOf(column, row), solids), 0);
    }

    boolean isEmpty() {
        for (Object child : children) {
            if (child != null) {
                return false;
            }
        }
        return true;
    }

    private CellTrie with(Leaf leaf, int shift) {
        int index = (int) (leaf.hash >>> shift) & MASK;
        Object child = children[index];
        if (child instanceof Leaf other && other.hash != leaf.hash) {
            child = EMPTY.with(other, shift + BITS);
        }
        @Nullable Object[] copy = children.clone();
        if (child instanceof CellTrie trie) {
            CellTrie changed = trie.with(leaf, shift + BITS);
            copy[index] = changed.isEmpty() ? null : changed;
        } else {
            copy[index] = leaf.solids.isEmpty() ? null : leaf;
        }
        return new CellTrie(copy);
    }

    /** Both steps can be undone, so no two cells have the same hash. */
    private static long hashOf(int column, int row) {
        long mixed = ((long) column << 32 | Integer.toUnsignedLong(row)) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 32);
    }
}
