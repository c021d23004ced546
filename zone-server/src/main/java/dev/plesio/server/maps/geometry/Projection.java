package dev.plesio.server.maps.geometry;

import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.tiled.Element;
import java.awt.geom.AffineTransform;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the tiles of a map or a layer, and the pixel coordinates of the map's objects. Those are screen
 * pixels, except that an isometric map measures both axes along its grid, in units of the tile height.
 *
 * @param staggered null if the map's tiles are the terrain's square cells
 * @param offset how far it is drawn from the world's origin, in the screen's pixels
 */
public record Projection(
        String orientation,
        double tileWidth,
        double tileHeight,
        @Nullable StaggeredGrid staggered,
        Point2D offset) {
    /** With this many terrain cells across a hexagon or a diamond, every edge between two open ones is passable. */
    private static final int CELLS_ACROSS = 4;

    public static Projection of(Element map) {
        String orientation = map.has("orientation") ? map.text("orientation") : "orthogonal";
        StaggeredGrid staggered = switch (orientation) {
            case "orthogonal", "isometric" -> null;
            case "staggered" -> StaggeredGrid.of(map, 0);
            case "hexagonal" -> StaggeredGrid.of(map, (long) map.number("hexsidelength", 0));
            default ->
                throw map.refuse("the orientation " + Printable.quote(orientation)
                        + " is not one of orthogonal, isometric, staggered and hexagonal");
        };
        double tileWidth = (double) map.integer("tilewidth");
        double tileHeight = (double) map.integer("tileheight");
        if (tileWidth < 1 || tileHeight < 1) {
            throw map.refuse("tilewidth and tileheight must be at least 1");
        }
        return new Projection(orientation, tileWidth, tileHeight, staggered, new Point2D.Double());
    }

    /** The same grid, drawn further by this many of the screen's pixels. */
    public Projection moved(double x, double y) {
        Point2D sum = new Point2D.Double(offset.getX() + x, offset.getY() + y);
        return sum.equals(offset) ? this : new Projection(orientation, tileWidth, tileHeight, staggered, sum);
    }

    /** Describes the grid, with everything that two maps of one world must have in common. */
    public String grid() {
        return orientation + " tiles of " + (long) tileWidth + " x " + (long) tileHeight + " pixels"
                + (staggered == null ? "" : staggered.shiftsColumns() ? " in shifted columns" : " in shifted rows")
                + (staggered == null || staggered.side() == 0 ? "" : " with sides of " + (long) staggered.side());
    }

    public boolean isOrthogonal() {
        return orientation.equals("orthogonal");
    }

    public boolean isIsometric() {
        return orientation.equals("isometric");
    }

    boolean isHexagonal() {
        return orientation.equals("hexagonal");
    }

    /** The pixels in one {@code world.tile-size}. */
    public double stepX() {
        return isOrthogonal() ? tileWidth : stepY();
    }

    public double stepY() {
        return staggered == null ? tileHeight : isHexagonal() ? 2 * staggered.half() : staggered.tileWidth();
    }

    /** The side of a terrain cell. */
    public int cellSizeCm(int tileSizeCm) {
        if (staggered == null) {
            return tileSizeCm;
        }
        double pixels = Math.min(staggered.tileWidth(), staggered.tileHeight()) / CELLS_ACROSS;
        if (staggered.side() > 0) {
            pixels = Math.max(pixels / 2, Math.min(pixels, staggered.side()));
        }
        return (int) Math.max(1, pixels * tileSizeCm / stepX());
    }

    /** The offset in the map's pixels. */
    private Point2D origin() {
        return isIsometric() ? fromScreen().transform(offset, null) : offset;
    }

    public Point2D centre(long x, long y) {
        Point2D origin = origin();
        Point2D centre = staggered == null
                ? new Point2D.Double(((double) x + 0.5) * stepX(), ((double) y + 0.5) * stepY())
                : staggered.centre(x, y);
        return new Point2D.Double(centre.getX() + origin.getX(), centre.getY() + origin.getY());
    }

    /** The hexagon or diamond that a point is in. */
    public StaggeredGrid.Cell staggeredTileAt(double x, double y) {
        return Objects.requireNonNull(staggered).cellAt(x - offset.getX(), y - offset.getY());
    }

    /** The box around some tiles. */
    public Rectangle2D bounds(TileArea tiles) {
        Rectangle2D box = staggered == null ? tiles.box(stepX(), stepY()) : staggered.bounds(tiles);
        return shifted(box, 1);
    }

    /** The terrain cells under some tiles. A square tile is rounded to the cell whose centre it covers. */
    public TileArea cellsOf(TileArea tiles, double cellWidth) {
        if (staggered != null) {
            return TileArea.under(bounds(tiles), cellWidth, cellWidth);
        }
        Point2D origin = origin();
        return tiles.moved(
                Raster.firstCentreFrom(origin.getX() / stepX()), Raster.firstCentreFrom(origin.getY() / stepY()));
    }

    /** Whether the tiles block exactly where they are drawn, without being shifted to the nearest terrain cell. */
    public boolean isExact() {
        double x = origin().getX() / stepX();
        double y = origin().getY() / stepY();
        return staggered != null || Math.abs(x - Math.rint(x)) + Math.abs(y - Math.rint(y)) < 1e-6;
    }

    /** The tiles that a box touches. */
    public TileArea tilesUnder(Rectangle2D box) {
        Rectangle2D onGrid = shifted(box, -1);
        return staggered == null ? TileArea.under(onGrid, stepX(), stepY()) : staggered.tilesUnder(onGrid);
    }

    /**
     * The transform into the map's pixels from screen pixels whose origin is the bottom left of a cell's box, where
     * Tiled draws the tile's image.
     */
    public AffineTransform cellPlacement(long x, long y) {
        Point2D centre = centre(x, y);
        AffineTransform placement = AffineTransform.getTranslateInstance(centre.getX(), centre.getY());
        placement.concatenate(fromScreen());
        placement.translate(
                -(staggered == null ? tileWidth : staggered.tileWidth()) / 2,
                (staggered == null ? tileHeight : staggered.tileHeight()) / 2);
        return placement;
    }

    /**
     * The transform into the map's pixels from screen pixels whose origin is an object's position. Tiled applies
     * rotation and layer offsets on the screen, after projecting a shape.
     */
    public AffineTransform objectPlacement(double x, double y, double degrees) {
        AffineTransform placement = AffineTransform.getTranslateInstance(x, y);
        placement.concatenate(fromScreen());
        placement.translate(offset.getX(), offset.getY());
        placement.rotate(Math.toRadians(degrees));
        return placement;
    }

    public AffineTransform toScreen() {
        return isIsometric() ? isometricToScreen(tileWidth, tileHeight) : new AffineTransform();
    }

    public static AffineTransform isometricToScreen(double tileWidth, double tileHeight) {
        double stretch = tileWidth / tileHeight / 2;
        return new AffineTransform(stretch, 0.5, -stretch, 0.5, 0, 0);
    }

    private AffineTransform fromScreen() {
        double slope = tileHeight / tileWidth;
        return isIsometric() ? new AffineTransform(slope, -slope, 1, 1, 0, 0) : new AffineTransform();
    }

    /** A box with the offset added, or with a sign of -1, taken away. */
    private Rectangle2D shifted(Rectangle2D box, int sign) {
        Point2D origin = origin();
        return new Rectangle2D.Double(
                box.getX() + sign * origin.getX(), box.getY() + sign * origin.getY(), box.getWidth(), box.getHeight());
    }
}
