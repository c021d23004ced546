package dev.plesio.server.maps.geometry;

import dev.plesio.server.maps.tiled.Element;
import java.awt.geom.AffineTransform;

/**
 * The size of a tile's image, and how its tileset has it drawn.
 *
 * @param width in pixels, or 0 if the tileset does not say, in which case it is the grid's
 * @param scaledToGrid whether tile layers draw it at the grid's size
 * @param keepsAspect whether it is scaled alike on both axes, and centred in its box
 * @param anchor the point of the image that lies at a tile object's position, such as {@code topleft}, or empty
 */
public record TileImage(
        double width,
        double height,
        double offsetX,
        double offsetY,
        boolean scaledToGrid,
        boolean keepsAspect,
        String anchor) {
    public static final TileImage UNKNOWN = new TileImage(0, 0, 0, 0, false, false, "");

    private static final int FLIPPED_X = 1 << 31;
    private static final int FLIPPED_Y = 1 << 30;

    /** On hexagonal maps this turns the tile by 60 degrees. */
    private static final int FLIPPED_DIAGONALLY = 1 << 29;

    private static final int TURNED_120 = 1 << 28;

    public static TileImage of(Element tileset) {
        Element offset = tileset.child("tileoffset");
        return new TileImage(
                tileset.number("tilewidth", 0),
                tileset.number("tileheight", 0),
                offset == null ? 0 : offset.number("x", 0),
                offset == null ? 0 : offset.number("y", 0),
                tileset.text("tilerendersize").equals("grid"),
                tileset.text("fillmode").equals("preserve-aspect-fit"),
                tileset.text("objectalignment"));
    }

    /** In a collection of images, a tile has the size of its own image, or of the part of it that it selects. */
    public TileImage forTile(Element tile) {
        Element image = tile.child("image");
        double ownWidth = image == null ? tile.number("imagewidth", width) : image.number("width", width);
        double ownHeight = image == null ? tile.number("imageheight", height) : image.number("height", height);
        return new TileImage(
                tile.number("width", ownWidth),
                tile.number("height", ownHeight),
                offsetX,
                offsetY,
                scaledToGrid,
                keepsAspect,
                anchor);
    }

    public double width(Projection map) {
        return width >= 1 ? width : map.tileWidth();
    }

    public double height(Projection map) {
        return height >= 1 ? height : map.tileHeight();
    }

    /** Whether a tile layer draws it within the box around its cell. */
    public boolean fitsCell(int flaggedGid, Projection map) {
        double drawnWidth = scaledToGrid ? map.tileWidth() : width(map);
        double drawnHeight = scaledToGrid ? map.tileHeight() : height(map);
        boolean swapped = (flaggedGid & FLIPPED_DIAGONALLY) != 0 && map.isOrthogonal();
        return offsetX == 0
                && offsetY == 0
                && (swapped ? drawnHeight : drawnWidth) <= map.tileWidth()
                && (swapped ? drawnWidth : drawnHeight) <= map.tileHeight();
    }

    /** The transform from the image's pixels to pixels measured from the bottom left of its cell. */
    public AffineTransform inCell(int flaggedGid, Projection map) {
        return scaledToGrid
                ? inBox(flaggedGid, map.tileWidth(), map.tileHeight(), map)
                : inBox(flaggedGid, width(map), height(map), map);
    }

    /**
     * The transform from the image's pixels to pixels measured from the position of an object that shows it. The anchor
     * defaults to the bottom left, or the bottom centre if isometric. An object without a size has that of the image.
     */
    public AffineTransform asObject(int flaggedGid, double objectWidth, double objectHeight, Projection map) {
        double boxWidth = objectWidth == 0 ? width(map) : objectWidth;
        double boxHeight = objectHeight == 0 ? height(map) : objectHeight;
        String point = anchor;
        if (anchor.isEmpty() || anchor.equals("unspecified")) {
            point = map.isIsometric() ? "bottom" : "bottomleft";
        }
        AffineTransform placement = AffineTransform.getTranslateInstance(
                point.endsWith("left") ? 0 : point.endsWith("right") ? -boxWidth : -boxWidth / 2,
                point.startsWith("top") ? boxHeight : point.startsWith("bottom") ? 0 : boxHeight / 2);
        placement.concatenate(inBox(flaggedGid, boxWidth, boxHeight, map));
        return placement;
    }

    /** The transform from the image's pixels to pixels measured from the bottom left of a box that it is drawn in. */
    private AffineTransform inBox(int flaggedGid, double boxWidth, double boxHeight, Projection map) {
        double scaleX = boxWidth / width(map);
        double scaleY = boxHeight / height(map);
        if (keepsAspect) {
            scaleX = Math.min(scaleX, scaleY);
            scaleY = scaleX;
        }
        boolean diagonal = (flaggedGid & FLIPPED_DIAGONALLY) != 0;
        boolean swapped = diagonal && !map.isHexagonal();
        AffineTransform transform = AffineTransform.getTranslateInstance(
                (swapped ? boxHeight : boxWidth) / 2 + offsetX * scaleX,
                -(swapped ? boxWidth : boxHeight) / 2 + offsetY * scaleY);
        if (map.isHexagonal()) {
            transform.rotate(Math.toRadians((diagonal ? 60 : 0) + ((flaggedGid & TURNED_120) != 0 ? 120 : 0)));
        }
        transform.scale((flaggedGid & FLIPPED_X) != 0 ? -1 : 1, (flaggedGid & FLIPPED_Y) != 0 ? -1 : 1);
        if (swapped) {
            transform.concatenate(Raster.SWAP_AXES);
        }
        transform.scale(scaleX, scaleY);
        transform.translate(-width(map) / 2, -height(map) / 2);
        return transform;
    }

    /** The whole image, in its own pixels. */
    public Outline outline(Projection map) {
        return Outline.rectangle(0, 0, width(map), height(map));
    }
}
