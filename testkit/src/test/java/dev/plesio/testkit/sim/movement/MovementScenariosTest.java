package dev.plesio.testkit.sim.movement;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.session.login.Guests;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Move verification against speed hacks, absurd values, bad clocks, overflow and rounding. */
class MovementScenariosTest {
    private static final Vec3 START = Vec3.of(20, 20);

    @Test
    void hundredsOfTinyHopsGainAtMostOneAllowance() {
        Setup.DEFAULT.run(5, sim -> {
            RawClient cheat = sim.joinRaw("cheat", Vec3.of(120, 20));
            long startMs = sim.nowMs();
            double furthestAheadM = 0;
            double x = 120;
            int refusals = 0;

            for (int hop = 0; hop < 600; hop++) {
                if (cheat.refusals().size() > refusals) {
                    refusals = cheat.refusals().size();
                    sim.runUntil(() -> sim.owned(cheat.id()).isPresent());
                    x = verifiedX(sim, cheat.id());
                }
                x += 0.2;
                cheat.send(Motion.standing(cheat.worldTimeMs(), Vec3.of(x, 20)));
                sim.run(ofMillis(10));
                furthestAheadM = Math.max(furthestAheadM, leadM(sim, cheat.id(), 120, startMs));
            }

            assertThat(cheat.refusals()).isNotEmpty().containsOnly(Refusal.REFUSAL_TOO_FAST);
            assertThat(furthestAheadM).isBetween(1.0, sim.world().rules().allowanceM() + 0.2);
            assertThat(sim.count(Counters.Event.HANDOFFS))
                    .as("a border refills nothing")
                    .isEqualTo(1);
        });
    }

    @Test
    void absurdNumbersAreRefusedWithAReasonAndAffectNobodyElse() {
        Setup.DEFAULT.run(2, sim -> {
            SimPlayer bystander = sim.join("bystander", Vec3.of(25, 20));
            bystander.patrol(Vec3.of(35, 20), Vec3.of(25, 20));
            RawClient vandal = sim.joinRaw("vandal", START);
            Wire.Vector huge = Wire.Vector.newBuilder()
                    .setX(Integer.MAX_VALUE)
                    .setY(Integer.MIN_VALUE)
                    .build();
            List<UnaryOperator<Wire.Motion.Builder>> absurdities = List.of(
                    motion -> motion.setPosition(huge),
                    motion -> motion.setVelocity(huge),
                    motion -> motion.setAcceleration(huge),
                    motion ->
                            motion.setPosition(motion.getPosition().toBuilder().setZ(Integer.MAX_VALUE)),
                    motion -> motion.setTimeMs(Long.MIN_VALUE),
                    motion ->
                            motion.setTimeMs(Long.MAX_VALUE).setPosition(MotionCodec.writePosition(Vec3.of(500, 500))));

            for (UnaryOperator<Wire.Motion.Builder> absurdity : absurdities) {
                sim.run(ofSeconds(1));
                vandal.send(absurdity
                        .apply(MotionCodec.write(Motion.standing(vandal.worldTimeMs(), START)).toBuilder())
                        .build());
            }
            sim.settle();

            assertThat(vandal.refusals())
                    .containsExactly(
                            Refusal.REFUSAL_OUTSIDE_WORLD,
                            Refusal.REFUSAL_OUT_OF_RANGE,
                            Refusal.REFUSAL_OUT_OF_RANGE,
                            Refusal.REFUSAL_OUT_OF_RANGE,
                            Refusal.REFUSAL_TIME_WENT_BACK,
                            Refusal.REFUSAL_TOO_FAST);
            assertThat(bystander.sees(vandal.id())).contains(START);
            assertThat(bystander.recorder().corrections()).isEmpty();
        });
    }

    @Test
    void notANumberIsRefusedByTheLibraryAndThePlayerPlaysOn() {
        Setup.DEFAULT.run(1, sim -> {
            SimPlayer player = sim.join("player", START);
            var avatar = player.client().avatar().orElseThrow();

            assertThatThrownBy(() -> avatar.moveTo(Vec3.of(Double.NaN, 0)))
                    .hasMessageContaining("position is not finite");
            assertThatThrownBy(() -> avatar.moveTo(START, Vec3.of(0, Double.POSITIVE_INFINITY)))
                    .hasMessageContaining("velocity is not finite");
            player.walk(Vec3.of(30, 20));
            sim.runUntil(player::hasArrived);
            sim.settle();

            assertThat(player.recorder().corrections()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 50, 150})
    void honestPlayerWhoseClockRunsFastGainsNothingAndIsNotCorrected(int latencyMs) {
        Setup.DEFAULT.run(5, sim -> {
            SimPlayer player = sim.connect("player", START);
            player.link().delay(latencyMs, latencyMs / 5);
            player.clock().runAt(1.2);
            sim.runUntil(player::isPlaying);
            long startMs = sim.nowMs();

            player.walk(Vec3.of(500, 20));
            for (int second = 0; second < 60; second++) {
                sim.run(ofSeconds(1));
                assertThat(leadM(sim, player.id(), START.x(), startMs)).isLessThan(2);
            }

            assertThat(player.recorder().corrections()).isEmpty();
            assertThat(player.position().x()).isGreaterThan(START.x() + 0.95 * 360);
        });
    }

    @Test
    void playerWhoseFirstPongsAreLateStartsWithAGoodClock() {
        Setup.DEFAULT.run(10, sim -> {
            SimPlayer player = sim.connect("player", START);
            player.link().delay(10, 900, 0);
            sim.run(ofSeconds(3));
            player.link().delay(10, 0);
            sim.runUntil(player::isPlaying);

            assertThat(player.client().worldTimeMs()).isCloseTo(sim.nowMs(), within(10L));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void honestPlayerWhoseClockJumpsAnHourGainsNothingAndIsNotCorrected(int hours) {
        Setup.DEFAULT.run(5, sim -> {
            SimPlayer player = sim.join("player", START);
            player.patrol(Vec3.of(40, 20), START);
            sim.run(ofSeconds(2));
            Vec3 before = player.position();

            player.clock().jump(ofHours(hours));
            sim.run(ofMillis(500));

            assertThat(player.position().distanceTo(before)).isBetween(2.0, 3.4);
            sim.run(ofSeconds(20));
            sim.settle();
            assertThat(player.recorder().corrections()).isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource({"1.2, 0", "1, 3600"})
    void cheatWhoSpendsTheTimeThatItsClockGainsGetsNoFurther(double rate, int jumpS) {
        Setup.DEFAULT.run(5, sim -> {
            RawClient cheat = sim.joinRaw("cheat", START);
            long startMs = sim.nowMs();
            long stampMs = cheat.worldTimeMs() + jumpS * 1000L;
            cheat.clock().jump(ofSeconds(jumpS));
            cheat.clock().runAt(rate);

            for (int move = 1; move <= 100; move++) {
                sim.run(ofMillis(100));
                long gainedMs = Math.round(move * 100 * rate);
                double x = Math.min(500, START.x() + 6 * (gainedMs / 1000.0 + jumpS));
                cheat.send(Motion.standing(stampMs + gainedMs, Vec3.of(x, 20)));
                assertThat(leadM(sim, cheat.id(), START.x(), startMs)).isLessThan(2);
            }

            assertThat(cheat.refusals()).contains(Refusal.REFUSAL_TOO_FAST);
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {1L << 16, 1L << 31, 1L << 32})
    void nothingOverflowsAfterSixtyDays(long boundary) {
        // World time passes a multiple of 2^32 after five seconds, and so do epochs and the sequence numbers of deltas.
        long wrapMs = 421L << 32;
        assertThat(wrapMs - Setup.DEFAULT.startMs())
                .isGreaterThan(Duration.ofDays(60).toMillis());
        Setup.DEFAULT.startingAt(wrapMs - 5_000).run(2, sim -> {
            for (String name : List.of("veteran", "cheat")) {
                VerifierState verifierState =
                        new VerifierState(Motion.standing(sim.nowMs(), START), 1.8, 6, boundary - 1);
                EntityState old = new EntityState(
                        Guests.idOf(name),
                        sim.nowMs(),
                        new ZoneKey(0, 0),
                        verifierState,
                        MovementConstraintHistory.USUAL,
                        boundary - 3,
                        null,
                        GameplayState.fresh(
                                name,
                                GameplayState.Phase.PLAYING,
                                EncodedState.BLANK,
                                PendingTimers.EMPTY,
                                Visibility.EVERYONE,
                                PersistentRefs.FIRST));
                sim.bus().toPlayer(old.id(), new ToPlayer.Gone(old.zone(), old.epoch(), old));
            }
            SimPlayer veteran = sim.join("veteran", Vec3.of(120, 20));
            SimPlayer observer = sim.join("watcher", Vec3.of(128, 30));
            RawClient cheat = sim.joinRaw("cheat", Vec3.of(128, 40));
            cheat.clock().jump(ofMillis(boundary - 3_000));

            veteran.walk(Vec3.of(140, 20), Vec3.of(116, 21), Vec3.of(140, 22), Vec3.of(123.45, 23.45));
            for (int attempt = 0; attempt < 3; attempt++) {
                sim.run(ofSeconds(3));
                cheat.send(Motion.standing(cheat.worldTimeMs(), Vec3.of(400, 400)));
            }
            sim.runUntil(veteran::hasArrived);
            sim.settle();

            assertThat(sim.owned(veteran.id()).orElseThrow().lastCommand()).isGreaterThan(boundary);
            assertThat(sim.owned(cheat.id()).orElseThrow().verifierState().correction())
                    .isEqualTo(boundary + 2);
            assertThat(veteran.recorder().corrections()).isEmpty();
            assertThat(observer.recorder().appearancesOf(veteran.id())).isEqualTo(1);
            assertThat(observer.sees(veteran.id())).contains(Vec3.of(123.45, 23.45));
        });
    }

    @Test
    void hourOfStepsNearTheWiresResolutionLeavesNoDrift() {
        Setup.DEFAULT.with("world.size=100km", "reckoning.threshold=0.02").run(1, sim -> {
            Vec3 far = Vec3.of(99_000, 99_000);
            SimPlayer snail = sim.join("snail", far);
            SimPlayer observer = sim.join("watcher", far.plus(Vec3.of(10, 0)));
            Vec3 end = far.plus(Vec3.of(12.34, 5.67));

            snail.setSpeed(0.21); // 7 mm a frame
            snail.patrol(far.plus(Vec3.of(31.3, 7.7)), far.plus(Vec3.of(3.1, 29.9)), far);
            sim.run(ofHours(1));
            snail.setSpeed(1);
            snail.walk(end);
            sim.runUntil(snail::hasArrived);
            sim.settle();

            assertThat(observer.recorder().updatesOf(snail.id())).hasSizeGreaterThan(700);
            assertThat(observer.sees(snail.id()).orElseThrow().distanceTo(end)).isLessThan(0.015);
            assertThat(snail.recorder().corrections()).isEmpty();
        });
    }

    private static double verifiedX(Simulation sim, long id) {
        return sim.owned(id).orElseThrow().motion().position().x();
    }

    /** How far the zone has a player ahead of one who set off east at maximum speed. Zero during a hand-off. */
    private static double leadM(Simulation sim, long id, double startX, long startMs) {
        double fairX = startX + sim.world().rules().maxSpeed() * (sim.nowMs() - startMs) / 1000;
        return sim.owned(id)
                .map(entity -> sim.world()
                                .track(entity.motion())
                                .positionAt(sim.nowMs())
                                .x()
                        - fairX)
                .orElse(0.0);
    }
}
