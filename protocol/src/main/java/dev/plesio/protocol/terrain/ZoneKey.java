package dev.plesio.protocol.terrain;

/** A zone's place in the grid. Zone (0, 0) has its lowest corner at the origin. */
public record ZoneKey(int column, int row) {
    @Override
    public String toString() {
        return column + "," + row;
    }
}
