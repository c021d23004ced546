package dev.plesio.server.maps;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.server.maps.geometry.TileArea;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws a map as the server sees it. It sets pixels only, so it needs no display and no fonts. */
public record MapPicture(Terrain terrain, int tilePx, BufferedImage image) {
    private static final int[] PALETTE = {0xF2EFE6, 0x39424E, 0x2F7FD1, 0x1FA25A, 0xE0432F};
    private static final int BLOCKED = 1;
    private static final int PLACE = 2;
    private static final int SPAWN = 3;
    private static final int ROUTE = 4;

    private static final int WANTED_SIDE_PX = 1024;
    private static final int MAX_TILE_PX = 32;
    private static final int MIN_MARK_PX = 7;

    /**
     * Writes a PNG with open ground light, walls dark, places blue, spawn points green and the route red. The route is
     * in the terrain's tiles.
     */
    public static void write(WorldMap map, List<Tile> route, Path file) {
        Terrain terrain = map.terrain();
        int tilePx = Math.max(1, Math.min(MAX_TILE_PX, WANTED_SIDE_PX / Math.max(terrain.width(), terrain.height())));
        IndexColorModel colours =
                new IndexColorModel(Byte.SIZE, PALETTE.length, PALETTE, 0, false, -1, DataBuffer.TYPE_BYTE);
        BufferedImage image = new BufferedImage(
                terrain.width() * tilePx, terrain.height() * tilePx, BufferedImage.TYPE_BYTE_INDEXED, colours);
        MapPicture picture = new MapPicture(terrain, tilePx, image);
        TileArea cells = TileArea.of(terrain);
        terrain.blockedBits().stream().forEach(bit -> picture.square(cells.tile(bit), tilePx, BLOCKED));
        map.places().forEach(place -> picture.mark(place, map.isSpawnPoint(place) ? SPAWN : PLACE));
        route.forEach(tile -> picture.square(tile, tilePx, ROUTE));
        try (OutputStream bytes = new BufferedOutputStream(Files.newOutputStream(file));
                ImageOutputStream png = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(image, "png", png);
        } catch (IOException problem) {
            throw new MapException(file + ": cannot write the picture", problem);
        }
    }

    private void mark(Place place, int colour) {
        if (terrain.contains(place.centre())) {
            square(terrain.tileOf(place.centre()), Math.max(MIN_MARK_PX, tilePx / 2), colour);
        }
    }

    private void square(Tile centre, int sidePx, int colour) {
        int left = (centre.x() - terrain.minX()) * tilePx + (tilePx - sidePx) / 2;
        int top = (centre.y() - terrain.minY()) * tilePx + (tilePx - sidePx) / 2;
        for (int y = Math.max(top, 0); y < Math.min(top + sidePx, image.getHeight()); y++) {
            for (int x = Math.max(left, 0); x < Math.min(left + sidePx, image.getWidth()); x++) {
                image.getRaster().setSample(x, y, 0, colour);
            }
        }
    }
}
