package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.objects;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hexagonal and staggered maps, whose terrain cells are smaller than their tiles. */
class StaggeredMapsTest {
    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "hexagonal,y,odd,32,32,16, 3,5, 128,136, 32",
        "hexagonal,y,even,32,32,16, 3,5, 112,136, 32",
        "hexagonal,x,odd,32,28,16, 3,5, 88,168, 28",
        "staggered,y,odd,64,32,9, 3,5, 256,96, 64",
        "staggered,x,even,64,32,0, 2,5, 96,192, 64",
        // Tiled halves in whole pixels, so that rows are 23 apart here and not 23.5, and columns 32 and not 33.
        "hexagonal,y,odd,33,32,15, 30,40, 976,935.5, 32",
        "staggered,y,odd,65,33,0, 30,40, 1952,656, 64"
    })
    void tileLiesWhereTiledDrawsIt(
            String orientation,
            String axis,
            String index,
            int width,
            int height,
            int side,
            int x,
            int y,
            double pixelX,
            double pixelY,
            double pixelsInMetre)
            throws Exception {
        WorldMap map = mapTexts.read(header(orientation, axis, index, width, height, side, 50)
                + objects(
                        "collision",
                        "<object name='post' x='" + (pixelX - 1) + "' y='" + (pixelY - 1) + "' width='2' height='2'/>")
                + "</map>");
        Vec3 drawn = Vec3.of(pixelX, pixelY).times(1 / pixelsInMetre);

        assertThat(map.tiles().centreOf(new Tile(x, y)).distanceTo(drawn)).isCloseTo(0, within(1e-9));
        assertThat(map.places().get(0).centre().distanceTo(drawn)).isCloseTo(0, within(1e-9));
        assertThat(map.blockedTiles()).containsExactly(new Tile(x, y));
        assertThat(map.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "hexagonal,y,odd,32,32,16",
        "hexagonal,x,even,32,28,16",
        "hexagonal,y,even,14,12,6",
        "hexagonal,x,odd,65,33,21",
        "hexagonal,y,odd,32,32,8",
        "hexagonal,y,odd,32,32,0",
        "staggered,y,odd,64,32,0",
        "staggered,x,even,64,32,0",
        "staggered,y,even,33,33,0",
        "staggered,y,odd,100,58,0"
    })
    void terrainJoinsExactlyTheOpenTilesThatShareEdges(
            String orientation, String axis, String index, int width, int height, int side) throws Exception {
        int size = 9;
        SplittableRandom random = new SplittableRandom(width);
        for (int round = 0; round < 10; round++) {
            int[] cells = random.ints((long) size * size, 0, 2).toArray();
            WorldMap map = mapTexts.read(header(orientation, axis, index, width, height, side, size)
                    + "<layer name='collision'><data encoding='csv'>"
                    + IntStream.of(cells).mapToObj(Integer::toString).collect(Collectors.joining(","))
                    + "</data></layer></map>");
            List<Tile> open = IntStream.range(0, cells.length)
                    .filter(i -> cells[i] == 0)
                    .mapToObj(i -> new Tile(i % size, i / size))
                    .toList();
            Tile start = open.get(open.size() / 2);
            List<Tile> joined = new ArrayList<>(List.of(start));
            for (int i = 0; i < joined.size(); i++) {
                Tile from = joined.get(i);
                joined.addAll(open.stream()
                        .filter(to -> !joined.contains(to) && shareEdge(from, to, axis, index, side))
                        .toList());
            }
            Pathfinder paths = new Pathfinder(map.terrain());

            assertThat(map.blockedCount()).isEqualTo(cells.length - open.size());
            assertThat(open.stream()
                            .filter(to ->
                                    paths.route(cell(map, start), cell(map, to)).isPresent()))
                    .containsExactlyInAnyOrderElementsOf(joined);
        }
    }

    @Test
    void layerOffsetMovesHexagons() throws Exception {
        WorldMap map = mapTexts.read(
                header("hexagonal", "y", "odd", 32, 32, 16, 2)
                        + "<layer name='collision' offsetx='16' offsety='24'><data encoding='csv'>1,0,0,0</data></layer></map>");

        assertThat(map.blockedTiles()).containsExactly(new Tile(0, 1));
    }

    @Test
    void notchesInTheEdgeBlockButDoNotCountAsWalls() throws Exception {
        WorldMap map = mapTexts.read(header("hexagonal", "y", "odd", 32, 32, 16, 3) + "</map>");

        assertThat(map.terrain().isOpen(Vec3.of(0.1, 1.25))).isFalse();
        assertThat(map.terrain().isOpen(Vec3.of(3.4, 1.25))).isTrue();
        assertThat(map.blockedCount()).isZero();
        assertThat(map.warnings()).singleElement().asString().contains("nothing blocks");
    }

    @Test
    void mapWhoseTerrainWouldBeTooLargeIsRefused() {
        assertThatThrownBy(() -> mapTexts.read(header("hexagonal", "y", "odd", 32, 32, 16, 2000) + "</map>"))
                .hasMessageContainingAll("hexagonal", "cells of 25 cm", "4096 x 4096");
    }

    private static boolean shareEdge(Tile from, Tile to, String axis, String index, int side) {
        int fromRow = axis.equals("y") ? from.y() : from.x();
        int rows = Math.abs((axis.equals("y") ? to.y() : to.x()) - fromRow);
        int along = axis.equals("y") ? to.x() - from.x() : to.y() - from.y();
        boolean shifted = (fromRow % 2 == 1) == index.equals("odd");
        return rows == 0 ? side > 0 && Math.abs(along) == 1 : rows == 1 && (along == 0 || along == (shifted ? 1 : -1));
    }

    private static Tile cell(WorldMap map, Tile tile) {
        return map.terrain().tileOf(map.tiles().centreOf(tile));
    }

    private static String header(
            String orientation, String axis, String index, int width, int height, int side, int tiles) {
        return "<map orientation='%s' staggeraxis='%s' staggerindex='%s' tilewidth='%d' tileheight='%d' hexsidelength='%d' width='%d' height='%<d'>"
                .formatted(orientation, axis, index, width, height, side, tiles);
    }
}
