package dev.plesio.testkit.sim.movement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Verdict;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.farm.Farmer;
import dev.plesio.testkit.farm.Give;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A client may backdate its moves for as long as its link was stalled, and gains no other advantage from backdating.
 */
class BackdatingTest {
    private static final Vec3 START = Vec3.of(120, 120);
    private static final Vec3 EAST = Vec3.of(6, 0);
    private static final double SPEED = 6;
    private static final double ALLOWANCE_M = 1.8;
    private static final long MAX_AGE_MS = 4_000;

    /** The default maximum rewind, plus the simulated round trip. */
    private static final long REWIND_MS = 400 + 30;

    /** A position at which a rule saw the player, and the time span in which the player can have been there. */
    private record Sample(Vec3 place, long earliestMs, long latestMs) {}

    private final List<Sample> samples = new ArrayList<>();
    private long rewindMs = REWIND_MS;

    private final Setup setup = Setup.DEFAULT.playing(rules -> {
        rules.players(Farmer.class);
        rules.onMove((zone, player, move) -> note(move.to(), 0, zone.nowMs()));
        rules.onAction(Give.class, (zone, player, give) -> {
            note(player.position(), give.getTo(), zone.nowMs());
            return Verdict.accept();
        });
    });

    @Test
    void playerWhoAnswersEveryPingCannotStrikeFromAfar() {
        setup.run(3, sim -> {
            RawClient cheat = sim.joinRaw("cheat", START);
            sim.run(ofSeconds(4));

            strikeFromAfar(cheat);
            sim.run(ofSeconds(1));

            assertThat(cheat.refusals()).containsExactly(Refusal.REFUSAL_TOO_OLD);
            assertThat(samples).extracting(Sample::place).containsOnly(START);
        });
    }

    @Test
    void playerWhoFeignsAStallStaysWhereItHasStruck() {
        setup.run(3, sim -> {
            RawClient cheat = sim.joinRaw("cheat", START);
            SimPlayer victim = sim.join("victim", START.plus(Vec3.of(20, 0)));
            cheat.link().stall(ofMillis(3_200));
            long stampMs = cheat.worldTimeMs();

            cheat.send(Motion.walking(stampMs, START, EAST));
            cheat.send(give());
            cheat.send(Motion.standing(stampMs, START));
            sim.run(ofSeconds(4));

            assertThat(cheat.refusals()).containsExactly(Refusal.REFUSAL_TIME_WENT_BACK);
            assertThat(victim.sees(cheat.id()).orElseThrow().x()).isGreaterThan(START.x() + 19);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void moveIsAcceptedUpToTheMaxRewindAndNoFurtherAtAnyMomentBetweenPings(boolean running) {
        setup.run(1, sim -> {
            RawClient cheat = sim.joinRaw("cheat", START);
            for (int attempt = 0; attempt < 30; attempt++) {
                Vec3 place = sim.owned(cheat.id()).orElseThrow().motion().position();
                Vec3 velocity = running ? Vec3.of(0, 0.1) : Vec3.ZERO;
                long startMs = cheat.worldTimeMs();
                cheat.send(Motion.walking(startMs, place, velocity));
                sim.run(ofMillis(1_000 + 37L * attempt));

                cheat.send(Motion.standing(cheat.worldTimeMs() - REWIND_MS - 10, place));
                sim.run(ofMillis(600));
                assertThat(cheat.refusals()).hasSize(attempt + 1).containsOnly(Refusal.REFUSAL_TOO_OLD);

                cheat.send(Motion.standing(cheat.worldTimeMs() - 370, place));
                sim.run(ofMillis(100));
                assertThat(cheat.refusals()).hasSize(attempt + 1);
            }
        });
    }

    @Test
    void standingStillEarnsToleranceForOneHopOnly() {
        setup.run(1, sim -> {
            RawClient cheat = sim.joinRaw("cheat", START);
            sim.run(ofMillis(1_500));

            long stampMs = cheat.worldTimeMs();
            cheat.send(Motion.standing(stampMs, START.plus(Vec3.of(1.79, 0))));
            cheat.send(Motion.standing(stampMs, START.plus(Vec3.of(3.58, 0))));
            sim.run(ofSeconds(1));

            assertThat(cheat.refusals()).containsExactly(Refusal.REFUSAL_TOO_FAST);
        });
    }

    @Test
    void observersAreSentTheClampedVelocity() {
        setup.run(1, sim -> {
            RawClient cheat = sim.joinRaw("cheat", START);
            SimPlayer observer = sim.join("watcher", START);

            sim.runUntil(() -> observer.sees(cheat.id()).isPresent());
            cheat.send(Motion.walking(cheat.worldTimeMs(), START, new Vec3(10_000, 0, 10_000)));
            sim.run(ofSeconds(1));

            assertThat(observer.recorder().updatesOf(cheat.id()))
                    .extracting(Motion::velocity)
                    .endsWith(new Vec3(6, 0, 20));
        });
    }

    @Test
    void honestPlayerWhoTurnsAndActsThroughStallsOfAnyLengthIsNeverCorrected() {
        setup.run(6, sim -> {
            RandomGenerator random = sim.random();
            SimPlayer player = sim.join("player", START);
            player.link().delay(random.nextInt(5, 150), 4);
            player.roam(8);
            for (int stall = 0; stall < 15; stall++) {
                int lengthMs = random.nextInt(random.nextBoolean() ? 1_000 : 3_700);
                player.link().stall(ofMillis(lengthMs));
                for (long endMs = sim.nowMs() + lengthMs + 1_000; sim.nowMs() < endMs; ) {
                    sim.run(ofMillis(random.nextInt(600)));
                    player.client().messages().send(Give.getDefaultInstance());
                }
            }
            sim.settle();

            assertThat(player.recorder().corrections()).isEmpty();
            assertThat(player.recorder().displacements()).isZero();
        });
    }

    @Test
    void actionInAStallIsJudgedWhereThePlayerMadeIt() {
        setup.run(3, sim -> {
            SimPlayer player = sim.join("player", START);
            player.link().stall(ofSeconds(3));
            player.walk(START.plus(Vec3.of(6, 0)), START);
            sim.run(ofMillis(700));
            Vec3 place = player.position();
            samples.clear();

            player.client().messages().send(Give.getDefaultInstance());
            sim.run(ofSeconds(3));

            assertThat(samples.get(1).place.distanceTo(place)).isLessThan(0.3);
            assertThat(player.recorder().corrections()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void allPlacesAtWhichAPlayerIsJudgedLieOnOnePathWithinTheSpeedLimit(boolean stalls) {
        setup.run(15, sim -> {
            RandomGenerator random = sim.random();
            RawClient cheat = sim.joinRaw("cheat", START);
            samples.clear();
            // A command may also wait for a hand-off.
            rewindMs = (stalls ? MAX_AGE_MS : REWIND_MS) + 100;
            for (int burst = 0; burst < 60; burst++) {
                sim.runUntil(() -> sim.owned(cheat.id()).isPresent());
                Motion motion =
                        sim.owned(cheat.id()).orElseThrow().verifierState().motion();
                if (stalls && random.nextInt(3) == 0) {
                    cheat.link().stall(ofMillis(random.nextInt(3_500)));
                }
                long pausedMs = cheat.worldTimeMs();
                sim.run(ofMillis(random.nextInt(random.nextBoolean() ? 100 : 3_000)));
                double angle = random.nextInt(4) * Math.PI / 2;
                Vec3 heading = Vec3.of(Math.cos(angle), Math.sin(angle));
                for (int count = random.nextInt(1, 8); count > 0; count--) {
                    long stampMs = arbitraryStamp(random, motion, pausedMs, cheat.worldTimeMs());
                    if (random.nextInt(3) == 0) {
                        // The claimed time is slightly early, since the cheater's clock may be ahead of the gateway's.
                        Give claim = Give.newBuilder()
                                .setTo(Math.min(stampMs, cheat.worldTimeMs()) - 5)
                                .build();
                        cheat.send(MessagingGame.raw(claim).setSeenMs(random.nextBoolean() ? stampMs : 0));
                    } else {
                        motion = arbitraryMove(
                                random,
                                stampMs,
                                heading,
                                sim.world().track(motion).positionAt(stampMs));
                        cheat.send(motion);
                    }
                }
            }
            sim.run(ofSeconds(5));

            assertThat(samples).hasSizeGreaterThan(40);
            assertOnePath(samples);
        });
    }

    @Test
    void oracleFindsAStrikeFromAfarAndADoubleHop() {
        Sample home = new Sample(START, 0, 400);

        assertOnePath(List.of(home, new Sample(START.plus(Vec3.of(4, 0)), 0, 400)));
        assertThatThrownBy(() -> assertOnePath(List.of(home, new Sample(START.plus(Vec3.of(4.5, 0)), 0, 400))))
                .isInstanceOf(AssertionError.class);
        assertThatThrownBy(() -> assertOnePath(List.of(
                        new Sample(START, 0, 4_000),
                        new Sample(START.plus(Vec3.of(19, 0)), 0, 4_000),
                        new Sample(START, 0, 4_000))))
                .isInstanceOf(AssertionError.class);
    }

    /**
     * Asserts that one legal path visits all positions, by giving each the earliest time at which it can be reached
     * from all earlier ones.
     */
    private static void assertOnePath(List<Sample> places) {
        double[] timesMs = new double[places.size()];
        for (int i = 0; i < places.size(); i++) {
            Sample here = places.get(i);
            timesMs[i] = (double) here.earliestMs;
            for (int j = 0; j < i; j++) {
                double excessM = places.get(j).place.groundDistanceTo(here.place) - ALLOWANCE_M - 0.05;
                timesMs[i] = Math.max(timesMs[i], timesMs[j] + Math.max(0, excessM) / SPEED * 1000);
            }
            assertThat(timesMs[i]).as("the earliest time for %s", here).isLessThanOrEqualTo((double) here.latestMs);
        }
    }

    private static long arbitraryStamp(RandomGenerator random, Motion last, long pausedMs, long nowMs) {
        return switch (random.nextInt(9)) {
            case 4, 5 -> pausedMs;
            case 0 -> last.timeMs();
            case 1 -> nowMs - random.nextInt(4_500);
            case 2 -> nowMs - random.nextInt(500);
            case 3 -> nowMs + random.nextInt(500);
            default -> nowMs;
        };
    }

    private static Motion arbitraryMove(RandomGenerator random, long stampMs, Vec3 heading, Vec3 extrapolated) {
        Vec3 hop = heading.times(random.nextBoolean() ? 0 : random.nextBoolean() ? 1.78 : random.nextDouble(2.5));
        Vec3 acceleration = random.nextInt(5) == 0 ? Vec3.of(random.nextInt(-9, 9), random.nextInt(-9, 9)) : Vec3.ZERO;
        return new Motion(stampMs, extrapolated.plus(hop), heading.times(random.nextInt(3) * 6), acceleration)
                .rounded();
    }

    private static void strikeFromAfar(RawClient cheat) {
        long stampMs = cheat.worldTimeMs() - 3_200;
        cheat.send(Motion.walking(stampMs, START, EAST));
        cheat.send(give());
        cheat.send(Motion.standing(stampMs, START));
    }

    private static Wire.Send.Builder give() {
        return MessagingGame.raw(Give.getDefaultInstance());
    }

    /** Records a position. An action cannot be placed earlier than the time that its sender claimed. */
    private boolean note(Vec3 place, long claimedMs, long nowMs) {
        return samples.add(new Sample(place, Math.max(claimedMs, nowMs - rewindMs), nowMs));
    }
}
