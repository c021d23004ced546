package dev.plesio.protocol.terrain;

import java.util.List;

/** A path through neighbouring tiles, including both its ends. */
public record Route(List<Tile> tiles) {
    public Route {
        tiles = List.copyOf(tiles);
    }

    /** The length in tiles: 1 for each straight step, and the root of 2 for each diagonal one. */
    public double length() {
        int straight = 0;
        int diagonal = 0;
        for (int i = 1; i < tiles.size(); i++) {
            Tile from = tiles.get(i - 1);
            Tile to = tiles.get(i);
            if (from.x() == to.x() || from.y() == to.y()) {
                straight++;
            } else {
                diagonal++;
            }
        }
        return straight + diagonal * Math.sqrt(2);
    }
}
