package dev.plesio.protocol.terrain;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/** Random terrains, and slow but plain answers about them to check the fast ones against. */
final class Terrains {
    private static final int[] TILE_SIZES_CM = {1, 7, 29, 32, 100, 250};
    private static final double[] WALL_SHARES = {0, 0.03, 0.1, 0.2, 0.35, 0.5};

    private Terrains() {}

    static Terrain terrain(Random random) {
        int width = 1 + random.nextInt(20);
        int height = 1 + random.nextInt(20);
        double wallShare = WALL_SHARES[random.nextInt(WALL_SHARES.length)];
        BitSet blocked = new BitSet();
        for (int bit = 0; bit < width * height; bit++) {
            blocked.set(bit, random.nextDouble() < wallShare);
        }
        int tileSizeCm = TILE_SIZES_CM[random.nextInt(TILE_SIZES_CM.length)];
        return new Terrain(random.nextInt(-30, 10), random.nextInt(-30, 10), width, height, tileSizeCm, blocked);
    }

    static Tile tile(Terrain terrain, Random random) {
        return new Tile(
                terrain.minX() + random.nextInt(terrain.width()), terrain.minY() + random.nextInt(terrain.height()));
    }

    /** A point in the terrain, often exactly on a tile's edge, corner or centre. */
    static Vec3 point(Terrain terrain, Random random) {
        Tile tile = tile(terrain, random);
        return Vec3.of(tile.x() + offset(random), tile.y() + offset(random)).times(terrain.tileSizeM());
    }

    private static double offset(Random random) {
        return random.nextBoolean() ? random.nextInt(2) / 2.0 : random.nextInt(1000) / 1000.0;
    }

    /** The open or the blocked tiles, with a ring of the blocked ones outside. */
    static List<Tile> tiles(Terrain terrain, boolean blocked) {
        List<Tile> tiles = new ArrayList<>();
        for (int y = terrain.minY() - 1; y <= terrain.minY() + terrain.height(); y++) {
            for (int x = terrain.minX() - 1; x <= terrain.minX() + terrain.width(); x++) {
                if (terrain.isBlocked(x, y) == blocked) {
                    tiles.add(new Tile(x, y));
                }
            }
        }
        return tiles;
    }

    static boolean isStep(Terrain terrain, Tile from, Tile to) {
        return Math.max(Math.abs(to.x() - from.x()), Math.abs(to.y() - from.y())) == 1
                && !terrain.isBlocked(to.x(), to.y())
                && !terrain.isBlocked(from.x(), to.y())
                && !terrain.isBlocked(to.x(), from.y());
    }

    /** Dijkstra's distance to every tile that can be reached. */
    static Map<Tile, Double> distancesFrom(Terrain terrain, Tile start) {
        Map<Tile, Double> distances = new HashMap<>();
        PriorityQueue<Map.Entry<Tile, Double>> queue = new PriorityQueue<>(Map.Entry.<Tile, Double>comparingByValue());
        if (!terrain.isBlocked(start.x(), start.y())) {
            queue.add(Map.entry(start, 0.0));
        }
        while (!queue.isEmpty()) {
            Map.Entry<Tile, Double> entry = queue.remove();
            Tile tile = entry.getKey();
            if (distances.putIfAbsent(tile, entry.getValue()) != null) {
                continue;
            }
            for (int around = 0; around < 9; around++) {
                int dx = around % 3 - 1;
                int dy = around / 3 - 1;
                Tile next = new Tile(tile.x() + dx, tile.y() + dy);
                if (isStep(terrain, tile, next)) {
                    queue.add(Map.entry(next, entry.getValue() + Math.hypot(dx, dy)));
                }
            }
        }
        return distances;
    }

    static double tilesBetween(Terrain terrain, Vec3 point, Tile tile) {
        Vec3 apart = point.minus(terrain.centreOf(tile)).times(1 / terrain.tileSizeM());
        return Vec3.of(Math.max(0, Math.abs(apart.x()) - 0.5), Math.max(0, Math.abs(apart.y()) - 0.5))
                .groundLength();
    }
}
