package dev.plesio.bots.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.walk.TimedPath;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroundTruthGridTest {
    @Test
    void gridFindsTheSameNeighboursAsLookingAtEveryone() {
        SplittableRandom random = new SplittableRandom(1);
        // Around the origin, and wider than the grid, so that it wraps.
        List<Vec3> places = IntStream.range(0, 2_000)
                .mapToObj(bot -> Vec3.of(random.nextDouble(-100, 100), random.nextDouble(-100, 100)))
                .toList();
        GroundTruths truths = new GroundTruths(places.size(), bot -> false);
        IntStream.range(0, places.size())
                .forEach(bot -> truths.get(bot).follow(TimedPath.standing(0, places.get(bot))));
        GroundTruthGrid grid = new GroundTruthGrid(truths);
        grid.take(0, 2.5);

        for (int bot = 0; bot < places.size(); bot++) {
            Vec3 place = places.get(bot);
            List<Vec3> found = new ArrayList<>(List.of(place));
            grid.forEachNeighbour(bot, 2.5, other -> found.add(places.get(other)));

            assertThat(found)
                    .containsExactlyInAnyOrderElementsOf(places.stream()
                            .filter(other -> other.distanceTo(place) <= 2.5)
                            .toList());
        }
    }
}
