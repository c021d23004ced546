package dev.plesio.server.core.session;

import static dev.plesio.protocol.terrain.WorldKey.MAIN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Replica;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.session.LoopRig.RigClient;
import dev.plesio.server.settings.SettingsException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares what real clients end up seeing with what a zone has reported, in small views and in crowds. */
class ViewReplicationTest {
    private static final long FIRST_ID = 1_000;

    private final LoopRig rig = new LoopRig();
    private final WorldInfo world = rig.config.info();
    private final Map<Long, Reported> reported = new HashMap<>();

    private record Reported(Vec3 position, int value, Visibility visibility) {}

    ViewReplicationTest() throws SettingsException {}

    @Property(tries = 20, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void everyClientEndsUpWithTheLatestOfWhatItMaySee(@ForAll long seed, @ForAll boolean crowded)
            throws SettingsException {
        new ViewReplicationTest().playRandomly(new SplittableRandom(seed), crowded ? 1_200 : 30);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 400})
    void changeIsSentWithinTheLatencyTargetWheneverItComes(int entities) {
        RigClient ada = rig.join("ada", MAIN);
        LongStream.range(FIRST_ID, FIRST_ID + entities)
                .forEach(id -> report(id, Vec3.of(12, 10), 1, Visibility.EVERYONE));
        rig.run(2_000);

        for (int pauseMs = 0; pauseMs <= 300; pauseMs += GatewayLoop.TICK_MS) {
            rig.run(pauseMs);
            report(FIRST_ID, Vec3.of(12, 10), 2 + pauseMs, Visibility.EVERYONE);
            rig.run(rig.config.latencyTargetMs());
            assertThat(valuesSentTo(ada)).containsEntry(FIRST_ID, 2 + pauseMs);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 30, 40})
    void timeThatAChangeTookToReachTheGatewayCountsTowardsTheLatencyTarget(int delayMs) {
        RigClient ada = rig.join("ada", MAIN);
        report(FIRST_ID, Vec3.of(12, 10), 1, Visibility.EVERYONE);
        rig.run(2_000);
        rig.deltaDelayMs = delayMs;

        for (int pauseMs = 0; pauseMs <= 300; pauseMs += GatewayLoop.TICK_MS) {
            rig.run(pauseMs);
            report(FIRST_ID, Vec3.of(12, 10), 2 + pauseMs, Visibility.EVERYONE);
            rig.run(rig.config.latencyTargetMs() - delayMs);

            assertThat(valuesSentTo(ada)).containsEntry(FIRST_ID, 2 + pauseMs);
        }
    }

    @Test
    void laterEventDoesNotHoldBackAnEarlierChange() {
        RigClient ada = rig.join("ada", MAIN);
        report(FIRST_ID, Vec3.of(12, 10), 1, Visibility.EVERYONE);

        for (int pauseMs = 300; pauseMs <= 600; pauseMs += GatewayLoop.TICK_MS) {
            report(FIRST_ID + 1, Vec3.of(12, 10), 1, Visibility.EVERYONE);
            rig.run(pauseMs);
            report(FIRST_ID, Vec3.of(12, 10), pauseMs, Visibility.EVERYONE);
            rig.run(40);
            rig.depart(MAIN, FIRST_ID + 1);
            rig.run(rig.config.latencyTargetMs() - 40);

            assertThat(valuesSentTo(ada)).containsEntry(FIRST_ID, pauseMs);
        }
    }

    @Test
    void changesThatAreAllOverdueStillSharePackets() {
        RigClient ada = rig.join("ada", MAIN);
        rig.deltaDelayMs = 500;
        ada.frames.clear();

        for (int value = 1; value <= 300; value++) {
            report(FIRST_ID, Vec3.of(12, 10), value, Visibility.EVERYONE);
            rig.run(GatewayLoop.TICK_MS);
        }

        assertThat(ada.frames).hasSizeBetween(30, 100);
    }

    @Test
    void overBudgetTheNearestAreSentAtOnceAndNobodyWaitsForEver() {
        RigClient ada = rig.join("ada", MAIN);
        long nearest = FIRST_ID + 1_500;
        for (int round = 1; round <= 60; round++) {
            for (long id = FIRST_ID; id <= nearest; id++) {
                report(id, Vec3.of(id == nearest ? 11 : 30, 10), round, Visibility.EVERYONE);
            }
            rig.run(100);
            if (round > 40) {
                assertThat(valuesSentTo(ada)).containsEntry(nearest, round);
            }
        }

        assertThat(valuesSentTo(ada).values())
                .hasSize(1_501)
                .allMatch(round -> round > 20)
                .anyMatch(round -> round < 58);
    }

    private void playRandomly(SplittableRandom random, int entities) {
        List<RigClient> clients = List.of(rig.join("ada", MAIN), rig.join("bob", MAIN));
        for (int step = 0; step < 150; step++) {
            for (int change = random.nextInt(entities / 8); change > 0; change--) {
                changeRandomly(FIRST_ID + random.nextInt(entities), clients.get(0).id, random);
            }
            clients.get(1).writable = step / 25 % 2 == 0;
            rig.run(random.nextInt(60));
        }
        clients.get(1).writable = true;
        rig.run(4_000);
        clients.forEach(this::assertSeesTheLatest);
    }

    private void changeRandomly(long id, long viewer, SplittableRandom random) {
        Reported before = reported.get(id);
        if (before != null && random.nextInt(10) == 0) {
            reported.remove(id);
            rig.depart(MAIN, id);
            return;
        }
        report(
                id,
                before != null && random.nextBoolean()
                        ? before.position
                        : Vec3.of(random.nextInt(70), random.nextInt(50)),
                1 + random.nextInt(3),
                random.nextInt(8) == 0 ? Visibility.except(List.of(viewer)) : Visibility.EVERYONE);
    }

    private void report(long id, Vec3 position, int value, Visibility visibility) {
        reported.put(id, new Reported(position, value, visibility));
        Wire.State state = Wire.State.newBuilder()
                .setKind(1)
                .setFields(Wire.Vector.newBuilder().setX(value).build().toByteString())
                .build();
        rig.delta(MAIN, null, rig.entry(id, Motion.standing(rig.nowMs, position), state, visibility));
    }

    private void assertSeesTheLatest(RigClient viewer) {
        assertThat(viewer.seen())
                .containsAll(visibleWithin(world.viewRadiusM(), viewer))
                .isSubsetOf(visibleWithin(world.viewRadiusM() + world.viewMarginM(), viewer));
        Map<Long, Integer> values = valuesSentTo(viewer);
        for (Replica replica : viewer.client.replicas()) {
            assertThat(replica.motion().position()).isEqualTo(reported.get(replica.id()).position);
            assertThat(values.get(replica.id())).isEqualTo(reported.get(replica.id()).value);
        }
    }

    private List<Long> visibleWithin(double radiusM, RigClient viewer) {
        return reported.entrySet().stream()
                .filter(each -> each.getValue().visibility.includes(viewer.id))
                .filter(each -> each.getValue().position.minus(LoopRig.START).groundLength() <= radiusM)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The last value that the packets gave for each entity. */
    private static Map<Long, Integer> valuesSentTo(RigClient viewer) {
        Map<Integer, Long> ids = new HashMap<>();
        Map<Long, Integer> values = new HashMap<>();
        for (ServerFrame frame : viewer.frames) {
            frame.getArrivalsList().forEach(arrival -> ids.put(arrival.getHandle(), arrival.getId()));
            for (Wire.State state : frame.getStatesList()) {
                int value = Prototypes.parse(Wire.Vector.class, state.getFields())
                        .orElseThrow()
                        .getX();
                if (value != 0) {
                    values.put(ids.get(state.getHandle()), value);
                }
            }
        }
        return values;
    }
}
