package dev.plesio.protocol.terrain;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The largest connected region of a terrain's open tiles. An entity that is placed here is not walled in. Of regions of
 * equal size, the first in row order is chosen. Immutable.
 */
public final class OpenGround {
    private final Terrain terrain;
    private final Clearance clearance;

    /** The region as horizontal runs of tiles, each given by its first tile's index. Empty for flat terrain. */
    private final int[] runStarts;

    /** How many tiles precede each run. The last element is the total. */
    private final int[] tilesBefore;

    /** Uses the map's own walls, and ignores patches. */
    public OpenGround(Terrain map) {
        this.terrain = map.with(List.of());
        this.clearance = new Clearance(terrain);
        int width = terrain.width();
        BitSet region = terrain.isFlat() ? new BitSet() : largestRegion(terrain);
        runStarts = region.stream()
                .filter(bit -> bit % width == 0 || !region.get(bit - 1))
                .toArray();
        tilesBefore = new int[runStarts.length + 1];
        for (int run = 0; run < runStarts.length; run++) {
            int start = runStarts[run];
            tilesBefore[run + 1] = tilesBefore[run] + runEnd(region, start, width) - start;
        }
    }

    /** Whether every tile of the terrain blocks. */
    public boolean isEmpty() {
        return tiles() == 0;
    }

    public long tiles() {
        return terrain.isFlat() ? (long) terrain.width() * terrain.height() : tilesBefore[runStarts.length];
    }

    public boolean contains(Vec3 position) {
        if (!terrain.isOpen(position)) {
            return false;
        }
        if (terrain.isFlat()) {
            return true;
        }
        int bit = bitOf(terrain.tileOf(position));
        int run = lastAtMost(runStarts, bit);
        return run >= 0 && bit < runStarts[run] + runLength(run);
    }

    /**
     * A uniformly random point of the region that is at least 0.3 of a tile from every wall.
     *
     * @throws IllegalStateException if the region is empty
     */
    public Vec3 randomPoint(RandomGenerator random) {
        requireGround();
        // Even a tile with walls all round accepts 16% of draws.
        while (true) {
            Vec3 offset = Vec3.of(random.nextDouble() - 0.5, random.nextDouble() - 0.5);
            Vec3 point = terrain.centreOf(tileNumber(random.nextLong(tiles()))).plus(offset.times(terrain.tileSizeM()));
            if (clearance.hasMargin(point)) {
                return point;
            }
        }
    }

    /**
     * The position itself if it is in the region, or else the nearest centre of a tile that is.
     *
     * @throws IllegalStateException if the region is empty
     */
    public Vec3 nearest(Vec3 position) {
        requireGround();
        if (!position.isFinite()) {
            throw new IllegalArgumentException("no ground is nearest to " + position);
        }
        if (contains(position)) {
            return position;
        }
        Tile wanted = terrain.tileOf(position);
        Tile inside = new Tile(
                clamp(wanted.x(), terrain.minX(), terrain.width()),
                clamp(wanted.y(), terrain.minY(), terrain.height()));
        return terrain.isFlat() ? terrain.centreOf(inside) : nearestCentre(position, inside);
    }

    /**
     * Scans the runs outwards from {@code inside}, in both directions, until a row is too far away to improve on the
     * best.
     */
    private Vec3 nearestCentre(Vec3 position, Tile inside) {
        int firstRun = Math.max(0, lastAtMost(runStarts, bitOf(inside)));
        Vec3 best = centreInRun(firstRun, inside.x());
        for (int step = -1; step <= 1; step += 2) {
            for (int run = firstRun + step; run >= 0 && run < runStarts.length; run += step) {
                Vec3 centre = centreInRun(run, inside.x());
                double bestM = position.groundDistanceTo(best);
                if ((centre.y() - position.y()) * step > bestM) {
                    break;
                }
                if (position.groundDistanceTo(centre) < bestM) {
                    best = centre;
                }
            }
        }
        return best;
    }

    private Vec3 centreInRun(int run, int wantedX) {
        Tile first = tileAtBit(runStarts[run]);
        return terrain.centreOf(new Tile(clamp(wantedX, first.x(), runLength(run)), first.y()));
    }

    private Tile tileNumber(long number) {
        if (terrain.isFlat()) {
            return tileAtBit(number);
        }
        int run = lastAtMost(tilesBefore, (int) number);
        return tileAtBit(number - tilesBefore[run] + runStarts[run]);
    }

    private Tile tileAtBit(long bit) {
        return new Tile(terrain.minX() + (int) (bit % terrain.width()), terrain.minY() + (int) (bit / terrain.width()));
    }

    private int bitOf(Tile tile) {
        return (tile.y() - terrain.minY()) * terrain.width() + (tile.x() - terrain.minX());
    }

    private int runLength(int run) {
        return tilesBefore[run + 1] - tilesBefore[run];
    }

    private void requireGround() {
        if (isEmpty()) {
            throw new IllegalStateException("every tile of the terrain blocks");
        }
    }

    private static BitSet largestRegion(Terrain terrain) {
        int area = terrain.width() * terrain.height();
        BitSet taken = terrain.blockedBits();
        Flood flood = new Flood(taken, terrain.width(), area);
        int bestSeed = -1;
        int bestSize = 0;
        for (int seed = taken.nextClearBit(0); seed < area; seed = taken.nextClearBit(seed)) {
            int size = flood.fill(seed);
            if (size > bestSize) {
                bestSeed = seed;
                bestSize = size;
            }
        }
        BitSet region = terrain.blockedBits();
        if (bestSize > 0) {
            new Flood(region, terrain.width(), area).fill(bestSeed);
        }
        region.andNot(terrain.blockedBits());
        return region;
    }

    private static int runEnd(BitSet region, int start, int width) {
        int end = start + 1;
        while (end % width != 0 && region.get(end)) {
            end++;
        }
        return end;
    }

    private static int lastAtMost(int[] sorted, int value) {
        int found = Arrays.binarySearch(sorted, value);
        return found >= 0 ? found : -found - 2;
    }

    private static int clamp(int value, int first, int count) {
        return Math.max(first, Math.min(first + count - 1, value));
    }

    /** A flood fill in four directions. A diagonal step needs both side tiles open, so it would connect nothing new. */
    private static final class Flood {
        private final BitSet taken;
        private final int width;
        private final int area;
        private int[] pending = new int[64];
        private int pendingCount;

        Flood(BitSet taken, int width, int area) {
            this.taken = taken;
            this.width = width;
            this.area = area;
        }

        /** Marks every free tile that is connected to {@code seed}, and returns their number. */
        int fill(int seed) {
            int size = 0;
            takeIf(true, seed);
            while (pendingCount > 0) {
                int bit = pending[--pendingCount];
                size++;
                takeIf(bit >= width, bit - width);
                takeIf(bit + width < area, bit + width);
                takeIf(bit % width > 0, bit - 1);
                takeIf(bit % width < width - 1, bit + 1);
            }
            return size;
        }

        private void takeIf(boolean inside, int bit) {
            if (inside && !taken.get(bit)) {
                taken.set(bit);
                if (pendingCount == pending.length) {
                    pending = Arrays.copyOf(pending, 2 * pendingCount);
                }
                pending[pendingCount++] = bit;
            }
        }
    }
}
