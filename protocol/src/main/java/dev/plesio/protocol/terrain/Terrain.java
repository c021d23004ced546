package dev.plesio.protocol.terrain;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rectangle of square tiles, some of which are blocked, as is everything outside it. Tile (x, y) covers [x, x + 1) by
 * [y, y + 1) tile sizes, so positions match the map's coordinates, negative ones included. Patches and
 * {@link Solids} lie on top of the tiles. Immutable.
 *
 * <p>The terrain of a 3D {@link Level} is a rectangle of open tiles. Its solids have heights, so the methods here, which
 * see it from above, leave them out. Its {@link #geometry} has them, and the triangles.
 */
public final class Terrain {
    /** The most tiles that a terrain with walls may have. Flat ground stores none, and may be larger. */
    public static final int MAX_TILES = 4096 * 4096;

    /** How far from the origin a terrain may reach, so that any position fits the wire's 32-bit centimetres. */
    public static final double MAX_REACH_M = 10_000_000;

    /** Decimal metres are inexact in binary: 0.29 * 100 is just under 29. Adding this corrects that. */
    private static final double ROUNDING_CM = 1e-6;

    private final int minX;
    private final int minY;
    private final int width;
    private final int height;
    private final int tileSizeCm;
    private final BitSet blocked;
    private final boolean flat;
    private final List<Patch> patches;

    /** Bit {@code x % 64} is set if a patch covers column x, so most tiles are tested against no patch. */
    private final long patchedColumns;

    private final long patchedRows;
    private final Solids solids;
    private final @Nullable Level level;

    /**
     * Makes a terrain whose first tile is ({@code minX}, {@code minY}).
     *
     * @param blocked bit {@code row * width + column} is set for each tile that blocks
     */
    public Terrain(int minX, int minY, int width, int height, int tileSizeCm, BitSet blocked) {
        if (width < 1 || height < 1 || tileSizeCm < 1) {
            throw new IllegalArgumentException("a terrain needs at least one tile, of at least 1 cm");
        }
        long tiles = (long) width * height;
        if (blocked.length() > tiles || (!blocked.isEmpty() && tiles > MAX_TILES)) {
            throw new IllegalArgumentException(
                    "the walls do not fit " + width + " x " + height + " tiles, or those are over " + MAX_TILES);
        }
        long reachTiles =
                Math.max(Math.max(-(long) minX, (long) minX + width), Math.max(-(long) minY, (long) minY + height));
        if (reachTiles * (tileSizeCm / 100.0) > MAX_REACH_M) {
            throw new IllegalArgumentException("a terrain may reach " + (long) MAX_REACH_M + " m from the origin");
        }
        this.minX = minX;
        this.minY = minY;
        this.width = width;
        this.height = height;
        this.tileSizeCm = tileSizeCm;
        this.blocked = (BitSet) blocked.clone();
        this.flat = blocked.isEmpty();
        this.patches = List.of();
        this.patchedColumns = 0;
        this.patchedRows = 0;
        this.solids = Solids.NONE;
        this.level = null;
    }

    private Terrain(Terrain ground, List<Patch> patches, Solids solids, @Nullable Level level) {
        this.minX = ground.minX;
        this.minY = ground.minY;
        this.width = ground.width;
        this.height = ground.height;
        this.tileSizeCm = ground.tileSizeCm;
        this.blocked = ground.blocked;
        boolean open = blocked.isEmpty();
        long columns = 0;
        long rows = 0;
        for (Patch patch : patches) {
            open &= !patch.blocked();
            columns |= bitsOf(patch.x(), patch.width());
            rows |= bitsOf(patch.y(), patch.height());
        }
        this.flat = open;
        this.patches = List.copyOf(patches);
        this.patchedColumns = columns;
        this.patchedRows = rows;
        this.solids = solids;
        this.level = level;
    }

    private static long bitsOf(int first, int count) {
        return count >= Long.SIZE ? -1 : Long.rotateLeft((1L << count) - 1, first);
    }

    /** A square of open ground that starts at the origin. */
    public static Terrain flat(int sideTiles, int tileSizeCm) {
        return new Terrain(0, 0, sideTiles, sideTiles, tileSizeCm, new BitSet());
    }

    /** A terrain of 1 m tiles drawn as text, the first row at y = 0, where {@code #} blocks. */
    public static Terrain drawn(String... rows) {
        int width = rows[0].length();
        BitSet blocked = new BitSet();
        for (int y = 0; y < rows.length; y++) {
            for (int x = 0; x < width; x++) {
                blocked.set(y * width + x, rows[y].charAt(x) == '#');
            }
        }
        return new Terrain(0, 0, width, rows.length, 100, blocked);
    }

    /** Rounds metres down to whole centimetres, which never carries a point into another tile. */
    public static long toCm(double metres) {
        return (long) Math.floor(toExactCm(metres));
    }

    static double toExactCm(double metres) {
        return metres * 100 + ROUNDING_CM;
    }

    /** The same map with these patches, in place of any that this has. A later patch overrides an earlier one. */
    public Terrain with(List<Patch> newPatches) {
        return newPatches.equals(patches) ? this : new Terrain(this, newPatches, solids, level);
    }

    public List<Patch> patches() {
        return patches;
    }

    /** The same map and patches with these solids, in place of any that this has. On tiles they block at any height. */
    @SuppressWarnings("ReferenceEquality")
    public Terrain with(Solids newSolids) {
        return newSolids == solids ? this : new Terrain(this, patches, newSolids, level);
    }

    public Solids solids() {
        return solids;
    }

    /** The same rectangle as a 3D level. */
    public Terrain with(Level newLevel) {
        return new Terrain(this, patches, solids, newLevel);
    }

    /** Null for a map of tiles. */
    public @Nullable Level level() {
        return level;
    }

    /** Whether this is a 3D level. */
    public boolean isLevel() {
        return level != null;
    }

    /** Whether it is a level whose triangles are known, as they are to a server and not to a client. */
    public boolean hasTriangles() {
        return level != null && level.shape() != null;
    }

    /** Rays, floors and paths. For a level without its triangles, those meet only doors. */
    public Geometry geometry() {
        return level != null && level.shape() != null ? level.shape().with(this) : new TileGeometry(this);
    }

    /** Whether a height is within the level's, or on tiles from zero to a maximum. */
    public boolean spans(double z, double maxHeightM) {
        return level != null ? level.spans(z) : z >= 0 && z <= maxHeightM;
    }

    /** What a solid must overlap to stop a body at a position: on tiles the point's column, and in a level its centre. */
    public Box bodyAt(Vec3 feet) {
        return level == null
                ? Box.around(feet, feet, 0)
                : Box.standingAt(level.physics().centreOf(feet), 1, 1, 1);
    }

    private boolean hasSolidColumns() {
        return !solids.isEmpty() && level == null;
    }

    /**
     * The terrain for a motion that starts at this position. A door or a solid that has closed on the mover is removed, so that
     * the mover can leave, though not through walls that the door overlaps. If the map itself blocks the position, the
     * door becomes an opening instead.
     */
    public Terrain from(Vec3 start) {
        return (hasSolidColumns() ? with(solids.without(Box.around(start, start, 0))) : this).withoutDoorsOn(start);
    }

    private Terrain withoutDoorsOn(Vec3 start) {
        if (patches.isEmpty() || isOpen(start)) {
            return this;
        }
        Tile tile = tileOf(start);
        Terrain without = with(patches.stream()
                .filter(patch -> !patch.blocked() || !patch.covers(tile.x(), tile.y()))
                .toList());
        return without.isOpen(start)
                ? without
                : with(patches.stream()
                        .map(patch -> patch.covers(tile.x(), tile.y()) ? patch.opened() : patch)
                        .toList());
    }

    public int minX() {
        return minX;
    }

    public int minY() {
        return minY;
    }

    public int width() {
        return width;
    }

    public int height() {
        return height;
    }

    public int tileSizeCm() {
        return tileSizeCm;
    }

    public double tileSizeM() {
        return tileSizeCm / 100.0;
    }

    /** The corner with the lowest coordinates, which is inside. */
    public Vec3 low() {
        return Vec3.of(minX * tileSizeM(), minY * tileSizeM());
    }

    /** The corner with the highest coordinates, which is just outside. */
    public Vec3 high() {
        return Vec3.of((minX + width) * tileSizeM(), (minY + height) * tileSizeM());
    }

    /** Whether nothing blocks inside the rectangle. */
    public boolean isFlat() {
        return flat && !hasSolidColumns();
    }

    /** A copy of the map's walls, without patches, in the constructor's layout. */
    public BitSet blockedBits() {
        return (BitSet) blocked.clone();
    }

    /** Whether a path must avoid a tile: it is blocked, or a solid covers some of it. */
    boolean isObstructed(int tileX, int tileY) {
        if (isBlocked(tileX, tileY)) {
            return true;
        }
        int x = tileX * tileSizeCm;
        int y = tileY * tileSizeCm;
        return hasSolidColumns() && solids.block(new Box(x, y, 0, x + tileSizeCm, y + tileSizeCm, 0).column());
    }

    /** Whether the map or a patch blocks a tile. Solids need not fit the tiles, and do not count. */
    public boolean isBlocked(int tileX, int tileY) {
        if (!covers(tileX, tileY)) {
            return true;
        }
        if (((patchedColumns >>> tileX) & (patchedRows >>> tileY) & 1) != 0) {
            for (int i = patches.size() - 1; i >= 0; i--) {
                if (patches.get(i).covers(tileX, tileY)) {
                    return patches.get(i).blocked();
                }
            }
        }
        return !flat && blocked.get((tileY - minY) * width + (tileX - minX));
    }

    public boolean contains(Vec3 position) {
        return position.isFinite() && covers(tileAt(position.x()), tileAt(position.y()));
    }

    public boolean isOpen(Vec3 position) {
        return isOnOpenTile(position) && (!hasSolidColumns() || !solids.block(Box.around(position, position, 0)));
    }

    private boolean isOnOpenTile(Vec3 position) {
        return position.isFinite() && !isBlocked(tileAt(position.x()), tileAt(position.y()));
    }

    public Tile tileOf(Vec3 position) {
        return new Tile(tileAt(position.x()), tileAt(position.y()));
    }

    public Vec3 centreOf(Tile tile) {
        return Vec3.of((tile.x() + 0.5) * tileSizeM(), (tile.y() + 0.5) * tileSizeM());
    }

    /** Whether the straight line between two points touches no blocked tile and no solid. */
    public boolean isClear(Vec3 from, Vec3 to) {
        return firstWall(from, to) == Double.POSITIVE_INFINITY;
    }

    /**
     * Casts a ray: the fraction of the line between two points at which it first enters a blocked tile or a solid, or infinity if
     * it enters none. A line exactly through a corner passes if both tiles beside the corner are open, and never if
     * both are blocked. If one is blocked the result may go either way, so do not plan such a path.
     */
    public double firstWall(Vec3 from, Vec3 to) {
        double tile = firstBlockedTile(from, to);
        return !hasSolidColumns() || tile == 0 ? tile : Math.min(tile, solids.firstHit(from, to));
    }

    private double firstBlockedTile(Vec3 from, Vec3 to) {
        if (!isOnOpenTile(from) || !to.isFinite()) {
            return 0;
        }
        double startX = inTiles(from.x());
        double startY = inTiles(from.y());
        double spanX = inTiles(to.x()) - startX;
        double spanY = inTiles(to.y()) - startY;
        if (flat) {
            return contains(to)
                    ? Double.POSITIVE_INFINITY
                    : Math.min(edge(startX, spanX, minX, width), edge(startY, spanY, minY, height));
        }
        int x = tileAt(from.x());
        int y = tileAt(from.y());
        int endX = tileAt(to.x());
        int endY = tileAt(to.y());
        int stepX = spanX > 0 ? 1 : -1;
        int stepY = spanY > 0 ? 1 : -1;
        while (x != endX || y != endY) {
            double crossX = x == endX ? Double.POSITIVE_INFINITY : edge(startX, spanX, x, 1);
            double crossY = y == endY ? Double.POSITIVE_INFINITY : edge(startY, spanY, y, 1);
            if (crossX < crossY || (crossX == crossY && !isBlocked(x + stepX, y))) {
                x += stepX;
            } else {
                y += stepY;
            }
            if (isBlocked(x, y)) {
                return Math.min(1, Math.min(crossX, crossY));
            }
        }
        return Double.POSITIVE_INFINITY;
    }

    /** The fraction of {@code span} after which a point leaves the interval [first, first + count). */
    private static double edge(double start, double span, int first, int count) {
        if (span == 0) {
            return Double.POSITIVE_INFINITY;
        }
        return ((span > 0 ? (double) first + count : first) - start) / span;
    }

    private boolean covers(int tileX, int tileY) {
        return tileX >= minX && tileY >= minY && tileX < minX + width && tileY < minY + height;
    }

    private double inTiles(double metres) {
        return toExactCm(metres) / tileSizeCm;
    }

    private int tileAt(double metres) {
        return (int) Math.floor(inTiles(metres));
    }
}
