package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Terrain;
import java.awt.geom.Line2D;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shapes that cover no tile's centre. */
class ThinWallsTest {
    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        <object x='11' width='2' height='30'/>                         | .#.. .#.. .#..
        <object x='19' width='2' height='30'/>                         | ..#. ..#. ..#.
        <object y='17' width='40'/>                                    | .... #### ....
        <object x='31' y='22' width='2' height='2'/>                   | .... .... ...#
        <object><polyline points='18,0 18,18 40,18'/></object>         | .#.. .### ....
        <object x='6' width='2' height='30'/><object x='10' width='10' height='30'/> | .#.. .#.. .#..
        """)
    void thinShapeBlocksTheTilesThatItNeedsTo(String objects, String walls) throws Exception {
        assertThat(mapTexts.draw(tmx(objects("collision", objects)))).isEqualTo(walls);
    }

    /** Corners on multiples of half a tile put lines exactly through centres and along borders. */
    @ParameterizedTest
    @CsvSource({"polyline,1", "polyline,5", "polygon,1", "polygon,5"})
    void noStepBetweenOpenTilesCrossesAnEdgeAndNothingFarFromALineBlocks(String kind, int grain) throws Exception {
        SplittableRandom random = new SplittableRandom(grain);
        for (int round = 0; round < 100; round++) {
            int[] at = random.ints(8, -2, 120 / grain + 2).map(n -> n * grain).toArray();
            if (kind.equals("polygon")) {
                // A sliver, there and back.
                at[4] = at[2] + 1;
                at[5] = at[3] + 1;
                at[6] = at[0];
                at[7] = at[1] + 1;
            }
            List<Line2D> edges = IntStream.range(0, 3)
                    .<Line2D>mapToObj(i -> new Line2D.Double(at[2 * i], at[2 * i + 1], at[2 * i + 2], at[2 * i + 3]))
                    .toList();
            String points = IntStream.of(at).mapToObj(Integer::toString).collect(Collectors.joining(","));
            Terrain ground = mapTexts.read("<map width='12' height='12' tilewidth='10' tileheight='10'>"
                            + objects("collision", "<object><" + kind + " points='" + points + "'/></object>")
                            + "</map>")
                    .terrain();
            for (int tile = 0; tile < 144; tile++) {
                check(ground, tile % 12, tile / 12, edges, points);
            }
        }
    }

    private static void check(Terrain ground, int x, int y, List<Line2D> edges, String points) {
        double centreX = x * 10 + 5;
        double centreY = y * 10 + 5;
        if (ground.isBlocked(x, y)) {
            assertThat(edges).as(points).anyMatch(edge -> edge.ptSegDist(centreX, centreY) < 7.1);
            return;
        }
        for (int right = 0; right < 2; right++) {
            Line2D step = new Line2D.Double(centreX, centreY, centreX + 10 * right, centreY + 10 * (1 - right));
            if (!ground.isBlocked(x + right, y + 1 - right)) {
                assertThat(edges).as("%s at %d,%d", points, x, y).noneMatch(edge -> crosses(step, edge));
            }
        }
    }

    /** A step that only grazes a corner, or runs along an edge, gets to no other side. */
    private static boolean crosses(Line2D step, Line2D edge) {
        return IntStream.of(-1, 1)
                .allMatch(sign -> step.intersectsLine(
                        edge.getX1() + sign * 1e-3,
                        edge.getY1() + sign * 1.37e-3,
                        edge.getX2() + sign * 1e-3,
                        edge.getY2() + sign * 1.37e-3));
    }
}
