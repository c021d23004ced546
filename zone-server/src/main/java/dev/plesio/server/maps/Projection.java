package dev.plesio.server.maps;

import java.awt.geom.AffineTransform;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;

/**
 * Where a map's tiles lie among the pixels in which its objects are placed. Isometric maps measure both axes of objects
 * in tile heights, along the grid; staggered and hexagonal maps shift every other row or column by half a step.
 */
final class Projection {
    private final String orientation;
    private final double tileWidth;
    private final double tileHeight;
    private final boolean shiftsRows;
    private final boolean shiftsColumns;
    private final int shiftedParity;
    private final double stepX;
    private final double stepY;

    Projection(Element map) throws MapException {
        orientation = map.has("orientation") ? map.text("orientation") : "orthogonal";
        boolean staggered = switch (orientation) {
            case "orthogonal", "isometric" -> false;
            case "staggered", "hexagonal" -> true;
            default ->
                throw map.refuse("the orientation " + Printable.quote(orientation)
                        + " is not one of orthogonal, isometric, staggered and hexagonal");
        };
        tileWidth = (double) map.whole("tilewidth");
        tileHeight = (double) map.whole("tileheight");
        double side = orientation.equals("hexagonal") ? map.number("hexsidelength", 0) : 0;
        if (tileWidth < 1 || tileHeight < 1 || side < 0) {
            throw map.refuse("tilewidth and tileheight must be at least 1, and hexsidelength at least 0");
        }
        shiftsColumns = staggered && map.text("staggeraxis").equals("x");
        shiftsRows = staggered && !shiftsColumns;
        shiftedParity = map.text("staggerindex").equals("even") ? 0 : 1;
        stepX = isIsometric() ? tileHeight : shiftsColumns ? (tileWidth + side) / 2 : tileWidth;
        stepY = shiftsRows ? (tileHeight + side) / 2 : tileHeight;
    }

    String orientation() {
        return orientation;
    }

    boolean isIsometric() {
        return orientation.equals("isometric");
    }

    boolean isStaggered() {
        return shiftsRows || shiftsColumns;
    }

    /** Whether the centres of one row lie on two lines. */
    boolean shiftsColumns() {
        return shiftsColumns;
    }

    double stepX() {
        return stepX;
    }

    double stepY() {
        return stepY;
    }

    double centreX(long column, long row) {
        double shift = shiftsRows && (row & 1) == shiftedParity ? stepX / 2 : 0;
        return (double) column * stepX + (isIsometric() ? tileHeight : tileWidth) / 2 + shift;
    }

    double centreY(long column, long row) {
        double shift = shiftsColumns && (column & 1) == shiftedParity ? stepY / 2 : 0;
        return (double) row * stepY + tileHeight / 2 + shift;
    }

    /**
     * Carries an outline from around its object's position into the map's pixels. Tiled applies rotation and layer
     * offsets on the screen, after projecting shapes; a tile's image it does not project.
     */
    AffineTransform placement(TiledObject object, Layer layer) throws MapException {
        AffineTransform placement = AffineTransform.getTranslateInstance(object.number("x", 0), object.number("y", 0));
        double slope = tileHeight / tileWidth;
        if (isIsometric()) {
            placement.concatenate(new AffineTransform(slope, -slope, 1, 1, 0, 0));
        }
        placement.translate(layer.offsetX(), layer.offsetY());
        placement.rotate(Math.toRadians(object.number("rotation", 0)));
        if (isIsometric() && object.gid() == 0) {
            placement.concatenate(new AffineTransform(0.5 / slope, 0.5, -0.5 / slope, 0.5, 0, 0));
        }
        return placement;
    }

    /** The tiles that a box of pixels touches. */
    TileArea tilesUnder(Rectangle2D box) {
        int margin = isStaggered() ? 1 : 0;
        return new TileArea(
                (long) Math.floor(box.getMinX() / stepX) - margin,
                (long) Math.floor(box.getMinY() / stepY) - margin,
                (long) Math.ceil(box.getMaxX() / stepX),
                (long) Math.ceil(box.getMaxY() / stepY));
    }

    /** A pixel's position in tiles. Staggered cells are not squares, so there it is the centre of the pixel's cell. */
    Point2D inTiles(double x, double y) {
        Point2D best = new Point2D.Double(x / stepX, y / stepY);
        if (!isStaggered()) {
            return best;
        }
        double squash = orientation.equals("staggered") ? tileWidth / tileHeight : 1;
        double nearest = Double.POSITIVE_INFINITY;
        long lastColumn = (long) Math.floor(x / stepX);
        long lastRow = (long) Math.floor(y / stepY);
        for (long row = lastRow - 1; row <= lastRow; row++) {
            for (long column = lastColumn - 1; column <= lastColumn; column++) {
                double distance = Math.hypot(x - centreX(column, row), (y - centreY(column, row)) * squash);
                if (distance < nearest) {
                    nearest = distance;
                    best.setLocation((double) column + 0.5, (double) row + 0.5);
                }
            }
        }
        return best;
    }
}
