package dev.plesio.protocol.terrain;

import org.jspecify.annotations.Nullable;

/** A zone's world, and its place in the grid. Zone (0, 0) has its lowest corner at the origin. */
public record ZoneKey(WorldKey world, int column, int row) {
    /** A zone of the main world. */
    public ZoneKey(int column, int row) {
        this(WorldKey.MAIN, column, row);
    }

    /** Reads what {@link #toString} wrote. */
    public static ZoneKey parse(String text) {
        int comma = text.indexOf(',');
        int at = text.indexOf('@');
        return new ZoneKey(
                at < 0 ? WorldKey.MAIN : WorldKey.parse(text.substring(at + 1)),
                Integer.parseInt(text, 0, comma, 10),
                Integer.parseInt(text, comma + 1, at < 0 ? text.length() : at, 10));
    }

    /** Another zone of the same world. */
    public ZoneKey at(int otherColumn, int otherRow) {
        return new ZoneKey(world, otherColumn, otherRow);
    }

    public ZoneKey in(WorldKey otherWorld) {
        return new ZoneKey(otherWorld, column, row);
    }

    // Written out because every actor message compares keys, and a record's own methods are slow until the JIT has
    // fully compiled them.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ZoneKey key && column == key.column && row == key.row && world.equals(key.world);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * world.hashCode() + column) + row;
    }

    @Override
    public String toString() {
        return column + "," + row + (world.equals(WorldKey.MAIN) ? "" : "@" + world);
    }
}
