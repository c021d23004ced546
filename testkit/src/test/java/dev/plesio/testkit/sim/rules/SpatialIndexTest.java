package dev.plesio.testkit.sim.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Entity;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.CachedMessage;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.rules.query.SpatialQueries;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.worldstate.WorldStateGate;
import dev.plesio.testkit.scripted.Arrow;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.awt.geom.Line2D;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One zone's queries against brute force, while its entities come, go, change kind and move in every way. */
class SpatialIndexTest {
    private static final ZoneKey ZONE = new ZoneKey(1, 1);
    private static final int SIDE_M = 400;
    private static final int ENTITIES = 400;

    private final Map<Long, Track> tracks = new HashMap<>();
    private final Map<Long, Integer> kinds = new HashMap<>();
    private RandomGenerator random;
    private long nowMs;

    @ParameterizedTest
    @ValueSource(ints = {100, 1_000})
    void queriesEqualBruteForce(int tileSizeCm) {
        int side = SIDE_M * 100 / tileSizeCm;
        BitSet walls = new BitSet();
        new Random(1).ints(side * side / 30, 0, side * side).forEach(walls::set);
        new ScriptedGame()
                .setup()
                .on(new Terrain(0, 0, side, side, tileSizeCm, walls))
                .run(3, this::compare);
    }

    private void compare(Simulation sim) {
        WorldConfig config = sim.cluster.config;
        random = sim.random();
        nowMs = sim.nowMs();
        tracks.clear();
        ZoneEnvironment zone = new ZoneEnvironment(ZONE, config, new WorldStateGate(config.game(), null), nowMs);
        int beast = config.game().kinds().of(Beast.class).number();
        int arrow = config.game().kinds().of(Arrow.class).number();
        int found = 0;
        for (int step = 0; step < 1_000; step++) {
            // A node's clock may be set back.
            nowMs += random.nextInt(50) == 0 ? random.nextInt(-2_000, 4_000) : random.nextInt(100);
            for (int i = 0; i < 5; i++) {
                change(zone, random.nextLong(1, ENTITIES), random.nextBoolean() ? beast : arrow);
            }
            Vec3 from = spot();
            Vec3 to = from.plus(rate(40));
            double radiusM = random.nextDouble(40);
            SpatialQueries present = new SpatialQueries(config.game(), zone, 0, null, null, nowMs);
            SpatialQueries.RewoundView view = new SpatialQueries.RewoundView(
                    ENTITIES, nowMs - random.nextInt(400), random.nextInt(400), List.of());
            SpatialQueries past = new SpatialQueries(config.game(), zone, 0, null, view, nowMs);
            LongFunction<Vec3> now = id -> tracks.get(id).positionAt(nowMs);
            LongFunction<Vec3> then = id -> past.find(id).orElseThrow().position();

            check(present.near(from, radiusM), id -> true, now, from, from, radiusM);
            check(present.near(Beast.class, from, radiusM), id -> kinds.get(id) == beast, now, from, from, radiusM);
            check(present.passing(from, to, radiusM / 4), id -> true, now, from, to, radiusM / 4);
            check(past.near(from, radiusM), id -> true, then, from, from, radiusM);
            found += present.near(from, radiusM).size();
        }
        assertThat(found).isGreaterThan(1_000);
    }

    private void check(
            List<Entity> found,
            LongPredicate wanted,
            LongFunction<Vec3> positions,
            Vec3 from,
            Vec3 to,
            double radiusM) {
        Line2D segment = new Line2D.Double(from.x(), from.y(), to.x(), to.y());
        assertThat(found.stream().map(Entity::id).toList())
                .isEqualTo(tracks.keySet().stream()
                        .filter(wanted::test)
                        .filter(id -> segment.ptSegDist(
                                        positions.apply(id).x(),
                                        positions.apply(id).y())
                                <= radiusM)
                        .sorted(Comparator.comparingDouble(
                                id -> positions.apply(id).groundDistanceTo(from)))
                        .toList());
    }

    private void change(ZoneEnvironment zone, long id, int kind) {
        if (random.nextInt(10) == 0) {
            tracks.remove(id);
            zone.index().depart(new Departure(id, 1, false), ZONE, nowMs);
            return;
        }
        Motion motion = tracks.containsKey(id) && random.nextInt(5) == 0
                ? tracks.get(id).motion()
                : motion();
        tracks.put(id, zone.world().track(motion));
        kinds.put(id, kind);
        Ghost ghost = new Ghost(id, 1, motion, kind, new CachedMessage(new byte[0]), Visibility.EVERYONE, Riding.NONE);
        zone.index().put(ghost, ZONE, zone.world(), nowMs);
    }

    private Motion motion() {
        long timeMs = nowMs + random.nextInt(-500, 100);
        Orientation tilted = new Orientation(random.nextDouble(3), random.nextDouble(1.5), random.nextDouble(3));
        return switch (random.nextInt(7)) {
            case 0 -> Motion.standing(timeMs, spot());
            case 1 -> Motion.walking(timeMs, spot(), rate(5));
            case 2 -> Motion.walking(timeMs, spot(), rate(5)).withWalkMs(random.nextInt(1, 2_000));
            case 3 -> Motion.walking(timeMs, spot(), rate(200)).withMaxSpeed(300);
            case 4 -> new Motion(timeMs, spot(), rate(5), rate(10));
            case 5 -> new Motion(timeMs, spot(), new Vec3(0, 0, 5), Vec3.ZERO, tilted, Vec3.ZERO, true, 0);
            default -> new Motion(timeMs, spot(), rate(5), rate(1), tilted, new Vec3(0, 0, 1), true, 0);
        };
    }

    /** Some lie beyond the zone's query range. */
    private Vec3 spot() {
        return Vec3.of(random.nextDouble(40, 340), random.nextDouble(40, 340));
    }

    private Vec3 rate(double most) {
        return Vec3.of(random.nextDouble(-most, most), random.nextDouble(-most, most));
    }
}
