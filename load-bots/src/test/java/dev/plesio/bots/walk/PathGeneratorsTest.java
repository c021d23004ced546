package dev.plesio.bots.walk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.bots.Worlds;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PathGeneratorsTest {
    private static final long STEP_NS = 20_000_000;

    private final BotMap rooms = new BotMap(Worlds.rooms(150));
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void noPathTouchesAWallOrExceedsItsSpeed() {
        List<PathGenerator> scripts = List.of(
                new Wander(rooms, random),
                new RandomGoals(rooms, random),
                new Crowd(rooms, random),
                new BorderZigzag(rooms, BorderCrossing.find(rooms, random), random));
        for (PathGenerator script : scripts) {
            List<Vec3> path = follow(script, script.start(), 600);
            double[] stepsM = IntStream.range(1, path.size())
                    .mapToDouble(i -> path.get(i - 1).distanceTo(path.get(i)))
                    .sorted()
                    .toArray();

            assertThat(path).allMatch(rooms.terrain()::isOpen);
            assertThat(stepsM[stepsM.length - 1]).isCloseTo(0.1, within(1e-6));
            assertThat(stepsM[stepsM.length / 5]).isCloseTo(0.1, within(1e-6));
        }
    }

    @Test
    void wanderersStayEvenlySpread() {
        BotMap flat = new BotMap(Worlds.flat(40));
        PathGenerator wander = new Wander(flat, random);
        List<Vec3> path = follow(wander, wander.start(), 20_000);

        double inMiddle = (double) path.stream()
                .filter(point -> Math.max(Math.abs(point.x() - 20), Math.abs(point.y() - 20)) < 16)
                .count();

        assertThat(inMiddle / path.size()).isCloseTo(32.0 * 32 / (39.5 * 39.5), within(0.03));
    }

    @Test
    void randomGoalsLeadThroughDoorsIntoManyRooms() {
        List<Vec3> path = follow(new RandomGoals(rooms, random), Vec3.of(75, 75), 120);

        assertThat(path.stream()
                        .map(point -> List.of((int) point.x() / 10, (int) point.y() / 10))
                        .distinct())
                .hasSizeGreaterThan(20);
    }

    @Test
    void botShutInASingleTileStaysInIt() {
        BotMap cell = new BotMap(Worlds.of(Terrain.drawn("#####", "#.#..", "###.."), Worlds.RULES, false));

        for (PathGenerator script : List.of(new Wander(cell, random), new RandomGoals(cell, random))) {
            assertThat(follow(script, Vec3.of(1.5, 1.5), 30))
                    .allMatch(point -> (int) point.x() == 1 && (int) point.y() == 1);
        }
    }

    @Test
    void botPutElsewhereWalksToTheCrowd() {
        List<Vec3> path = follow(new Crowd(rooms, random), Vec3.of(2, 2), 60);

        assertThat(path.get(path.size() - 1).distanceTo(Vec3.of(75, 75))).isLessThan(24);
    }

    @Test
    void cornerCrossingVisitsAllFourZones() {
        BorderCrossing corner = BorderCrossing.find(rooms, random).stream()
                .filter(crossing -> crossing.posts().size() == 4)
                .findFirst()
                .orElseThrow();
        List<ZoneKey> owners = new ArrayList<>(List.of(new ZoneKey(0, 0)));

        for (Vec3 point : follow(new BorderZigzag(rooms, List.of(corner), random), Vec3.of(2, 2), 200)) {
            owners.add(rooms.world().grid().ownerAt(point, owners.get(owners.size() - 1)));
        }

        assertThat(owners.subList(owners.size() / 2, owners.size()).stream().distinct())
                .hasSize(4);
    }

    @Test
    void extendingAWalkNeverChangesWhatItAlreadySaid() {
        PathLookahead walker = new PathLookahead(new Wander(rooms, random), 0, Vec3.of(75, 75));
        TimedPath before = walker.walkAt(0);
        long lateNs = before.endNs() + 1_000_000_000;

        TimedPath after = walker.walkAt(lateNs);

        assertThat(after.endNs()).isGreaterThan(lateNs);
        for (long timeNs = lateNs - 2_000_000_000L; timeNs <= lateNs; timeNs += STEP_NS) {
            assertThat(after.at(timeNs)).isEqualTo(before.at(timeNs));
        }
    }

    private static List<Vec3> follow(PathGenerator script, Vec3 start, int seconds) {
        PathLookahead walker = new PathLookahead(script, 0, start);
        List<Vec3> path = new ArrayList<>();
        for (long nowNs = 0; nowNs < seconds * 1_000_000_000L; nowNs += STEP_NS) {
            path.add(walker.walkAt(nowNs).at(nowNs));
        }
        return path;
    }
}
