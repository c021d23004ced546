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

class ScriptsTest {
    private static final long STEP_NS = 20_000_000;

    private final BotMap rooms = new BotMap(Worlds.rooms(150));
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void noScriptTouchesAWallOrOutrunsItsSpeed() {
        List<Script> scripts = List.of(
                new Wander(rooms, random),
                new RandomGoals(rooms, random),
                new Crowd(rooms, random),
                new Zigzag(rooms, Crossing.find(rooms, random), random));
        for (Script script : scripts) {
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
        Script wander = new Wander(flat, random);
        List<Vec3> path = follow(wander, wander.start(), 20_000);

        double inMiddle = (double) path.stream()
                .filter(point -> Math.max(Math.abs(point.x() - 20), Math.abs(point.y() - 20)) < 16)
                .count();

        assertThat(inMiddle / path.size()).isCloseTo(32.0 * 32 / (39.5 * 39.5), within(0.03));
    }

    @Test
    void errandsLeadThroughDoorsIntoManyRooms() {
        List<Vec3> path = follow(new RandomGoals(rooms, random), Vec3.of(75, 75), 120);

        assertThat(path.stream()
                        .map(point -> List.of((int) point.x() / 10, (int) point.y() / 10))
                        .distinct())
                .hasSizeGreaterThan(20);
    }

    @Test
    void botShutInASingleTileStaysInIt() {
        BotMap cell = new BotMap(Worlds.of(Terrain.drawn("#####", "#.#..", "###.."), Worlds.RULES, false));

        for (Script script : List.of(new Wander(cell, random), new RandomGoals(cell, random))) {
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
        Crossing corner = Crossing.find(rooms, random).stream()
                .filter(crossing -> crossing.posts().size() == 4)
                .findFirst()
                .orElseThrow();
        List<ZoneKey> owners = new ArrayList<>(List.of(new ZoneKey(0, 0)));

        for (Vec3 point : follow(new Zigzag(rooms, List.of(corner), random), Vec3.of(2, 2), 200)) {
            owners.add(rooms.world().grid().ownerAt(point, owners.get(owners.size() - 1)));
        }

        assertThat(owners.subList(owners.size() / 2, owners.size()).stream().distinct())
                .hasSize(4);
    }

    @Test
    void extendingAWalkNeverChangesWhatItAlreadySaid() {
        Walker walker = new Walker(new Wander(rooms, random), 0, Vec3.of(75, 75));
        Walk before = walker.walkAt(0);
        long lateNs = before.endNs() + 1_000_000_000;

        Walk after = walker.walkAt(lateNs);

        assertThat(after.endNs()).isGreaterThan(lateNs);
        for (long timeNs = lateNs - 2_000_000_000L; timeNs <= lateNs; timeNs += STEP_NS) {
            assertThat(after.at(timeNs)).isEqualTo(before.at(timeNs));
        }
    }

    private static List<Vec3> follow(Script script, Vec3 start, int seconds) {
        Walker walker = new Walker(script, 0, start);
        List<Vec3> path = new ArrayList<>();
        for (long nowNs = 0; nowNs < seconds * 1_000_000_000L; nowNs += STEP_NS) {
            path.add(walker.walkAt(nowNs).at(nowNs));
        }
        return path;
    }
}
