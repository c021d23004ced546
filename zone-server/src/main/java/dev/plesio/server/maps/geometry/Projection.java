package dev.plesio.server.maps.geometry;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.tiled.Element;
import dev.plesio.server.maps.tiled.Layer;
import java.awt.geom.AffineTransform;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a map's tiles and the pixel coordinates of its objects. Those are screen pixels, except that an
 * isometric map measures both axes along its grid, in units of the tile height.
 */
public final class Projection {
    /** With this many terrain cells across a hexagon or a diamond, every edge between two open ones is passable. */
    private static final int CELLS_ACROSS = 4;

    private final String orientation;
    private final double tileWidth;
    private final double tileHeight;
    private final boolean isometric;
    private final @Nullable StaggeredGrid staggered;
    private final double stepX;
    private final double stepY;

    public Projection(Element map) throws MapException {
        orientation = map.has("orientation") ? map.text("orientation") : "orthogonal";
        staggered = switch (orientation) {
            case "orthogonal", "isometric" -> null;
            case "staggered" -> StaggeredGrid.of(map, 0);
            case "hexagonal" -> StaggeredGrid.of(map, (long) map.number("hexsidelength", 0));
            default ->
                throw map.refuse("the orientation " + Printable.quote(orientation)
                        + " is not one of orthogonal, isometric, staggered and hexagonal");
        };
        isometric = orientation.equals("isometric");
        tileWidth = (double) map.integer("tilewidth");
        tileHeight = (double) map.integer("tileheight");
        if (tileWidth < 1 || tileHeight < 1) {
            throw map.refuse("tilewidth and tileheight must be at least 1");
        }
        if (staggered == null) {
            stepX = isometric ? tileHeight : tileWidth;
            stepY = tileHeight;
        } else {
            stepX = orientation.equals("hexagonal") ? 2 * staggered.half() : staggered.tileWidth();
            stepY = stepX;
        }
    }

    public String orientation() {
        return orientation;
    }

    /** Describes the grid, with everything that two maps of one world must have in common. */
    public String grid() {
        return orientation + " tiles of " + (long) tileWidth + " x " + (long) tileHeight + " pixels"
                + (staggered == null ? "" : staggered.shiftsColumns() ? " in shifted columns" : " in shifted rows")
                + (staggered == null || staggered.side() == 0 ? "" : " with sides of " + (long) staggered.side());
    }

    public boolean isOrthogonal() {
        return !isometric && staggered == null;
    }

    public boolean isIsometric() {
        return isometric;
    }

    /** Null if the map's tiles are the terrain's square cells. */
    public @Nullable StaggeredGrid staggered() {
        return staggered;
    }

    public double tileWidth() {
        return tileWidth;
    }

    double tileHeight() {
        return tileHeight;
    }

    /** The pixels in one {@code world.tile-size}. */
    public double stepX() {
        return stepX;
    }

    public double stepY() {
        return stepY;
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
        return (int) Math.max(1, pixels * tileSizeCm / stepX);
    }

    /** How far a layer is drawn from the grid. */
    public Point2D offset(Layer layer) {
        return fromScreen().transform(new Point2D.Double(layer.offsetX(), layer.offsetY()), null);
    }

    public Point2D centre(long x, long y, Layer layer) {
        Point2D offset = offset(layer);
        Point2D centre = staggered == null
                ? new Point2D.Double(((double) x + 0.5) * stepX, ((double) y + 0.5) * stepY)
                : staggered.centre(x, y);
        return new Point2D.Double(centre.getX() + offset.getX(), centre.getY() + offset.getY());
    }

    /** The box around some tiles of a layer. */
    public Rectangle2D bounds(TileArea tiles, Layer layer) {
        Rectangle2D box = staggered == null
                ? new Rectangle2D.Double(
                        (double) tiles.minX() * stepX,
                        (double) tiles.minY() * stepY,
                        (double) tiles.width() * stepX,
                        (double) tiles.height() * stepY)
                : staggered.bounds(tiles);
        Point2D offset = offset(layer);
        box.setRect(box.getX() + offset.getX(), box.getY() + offset.getY(), box.getWidth(), box.getHeight());
        return box;
    }

    /** The terrain cells under some tiles of a layer. A square tile is rounded to the cell whose centre it covers. */
    public TileArea cellsOf(TileArea tiles, Layer layer, double cellWidth) {
        if (staggered != null) {
            return TileArea.under(bounds(tiles, layer), cellWidth, cellWidth);
        }
        Point2D offset = offset(layer);
        return tiles.moved(
                Raster.firstCentreFrom(offset.getX() / stepX), Raster.firstCentreFrom(offset.getY() / stepY));
    }

    /** The tiles of a layer that a box touches. */
    public TileArea tilesUnder(Rectangle2D box, Layer layer) {
        Point2D offset = offset(layer);
        Rectangle2D moved = new Rectangle2D.Double(
                box.getX() - offset.getX(), box.getY() - offset.getY(), box.getWidth(), box.getHeight());
        return staggered == null ? TileArea.under(moved, stepX, stepY) : staggered.tilesUnder(moved);
    }

    /**
     * The transform into the map's pixels from screen pixels whose origin is the bottom left of a cell's box, where
     * Tiled draws the tile's image.
     */
    public AffineTransform cellPlacement(long x, long y, Layer layer) {
        Point2D centre = centre(x, y, layer);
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
    public AffineTransform objectPlacement(double x, double y, double degrees, Layer layer) {
        AffineTransform placement = AffineTransform.getTranslateInstance(x, y);
        placement.concatenate(fromScreen());
        placement.translate(layer.offsetX(), layer.offsetY());
        placement.rotate(Math.toRadians(degrees));
        return placement;
    }

    public AffineTransform toScreen() {
        return isometric ? isometricToScreen(tileWidth, tileHeight) : new AffineTransform();
    }

    public static AffineTransform isometricToScreen(double tileWidth, double tileHeight) {
        double stretch = tileWidth / tileHeight / 2;
        return new AffineTransform(stretch, 0.5, -stretch, 0.5, 0, 0);
    }

    private AffineTransform fromScreen() {
        double slope = tileHeight / tileWidth;
        return isometric ? new AffineTransform(slope, -slope, 1, 1, 0, 0) : new AffineTransform();
    }
}
