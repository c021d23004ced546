package dev.plesio.testkit.sim.movement;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.positionOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules change a moving client's speed, doors or position while its moves are in flight. */
class ConstraintChangesTest {
    private static final Place DOOR = Place.around(Vec3.of(128, 50), 2, 20);

    private final ScriptedGame game = new ScriptedGame();

    @ParameterizedTest
    @ValueSource(doubles = {0, 1, 15})
    void playerWhoseSpeedChangesWithMovesInFlightIsNotCorrected(double speed) {
        game.setup().run(3, sim -> {
            SimPlayer ann = runner(sim, "ann", 118, 50);
            SimPlayer mage = sim.join("mage", Vec3.of(135, 60));
            ann.patrol(IntStream.range(0, 80)
                    .mapToObj(i -> Vec3.of(120 + i, 50 + i % 2))
                    .toArray(Vec3[]::new));
            sim.run(Duration.ofSeconds(1));
            sim.setFaults(NetworkFaults.HARSH);
            ann.link().stall(Duration.ofMillis(sim.random().nextInt(3_000)));

            runRuleOn(sim, mage, ann.id(), player -> player.setMaxSpeed(speed));
            sim.runUntil(() -> ann.client().avatar().orElseThrow().maxSpeed() != 6);
            Vec3 before = ann.position();
            sim.run(Duration.ofSeconds(2));
            assertThat((ann.position().x() - before.x()) * Math.sqrt(2)).isCloseTo(2 * speed, within(0.6));

            runRuleOn(sim, mage, ann.id(), Player::resetMaxSpeed);
            sim.run(Duration.ofSeconds(2));
            sim.settle();
            assertThat(ann.recorder().corrections()).isEmpty();
            assertThat(ann.client().avatar().orElseThrow().maxSpeed()).isEqualTo(6);
        });
    }

    @ParameterizedTest
    @CsvSource({"false, 0, 1000", "true, 4000, 5000"})
    void lowerSpeedAppliesOnceAcknowledgedOrAfterTheMaxAge(boolean ignoresConstraints, long earliestMs, long latestMs) {
        game.setup().run(1, sim -> {
            RawClient eve = sim.joinRaw("eve", Vec3.of(50, 50));
            if (ignoresConstraints) {
                eve.ignoreConstraints();
            }
            runRuleOn(sim, sim.join("mage", Vec3.of(50, 60)), eve.id(), player -> player.setMaxSpeed(1));
            long startMs = sim.nowMs();

            while (eve.refusals().isEmpty() && sim.nowMs() - startMs < 10_000) {
                eve.send(Motion.walking(
                        eve.worldTimeMs(), Vec3.of(50 + 6 * (sim.nowMs() - startMs) / 1000.0, 50), Vec3.of(6, 0)));
                sim.run(Duration.ofMillis(100));
            }

            assertThat(eve.refusals()).containsExactly(Refusal.REFUSAL_TOO_FAST);
            assertThat(sim.nowMs() - startMs).isBetween(earliestMs, latestMs);
        });
    }

    /** Runners come from both sides, spaced so closely that the door closes on some of them. */
    @Test
    void doorOnABorderLetsMovesInFlightThroughAndStopsLaterOnes() {
        game.setup().run(3, sim -> {
            SimPlayer doorOperator = sim.join("porter", Vec3.of(100, 30));
            List<SimPlayer> east = IntStream.range(0, 8)
                    .mapToObj(i -> runner(sim, "east" + i, 122 - i, 42 + i))
                    .toList();
            List<SimPlayer> west = IntStream.range(0, 8)
                    .mapToObj(i -> runner(sim, "west" + i, 134 + i, 51 + i))
                    .toList();
            sim.run(Duration.ofSeconds(1));
            east.forEach(runner -> runner.walk(Vec3.of(145, runner.position().y())));
            west.forEach(runner -> runner.walk(Vec3.of(111, runner.position().y())));
            sim.run(Duration.ofMillis(1_100 + sim.random().nextInt(200)));

            game.act(sim, doorOperator, (zone, player) -> zone.block(DOOR));
            sim.run(Duration.ofSeconds(6));
            sim.settle();

            assertThat(east.get(2).position().x()).isEqualTo(145);
            assertThat(west.get(2).position().x()).isEqualTo(111);
            assertThat(east.get(7).position().x()).isBetween(126.5, 127.0);
            assertThat(west.get(7).position().x()).isBetween(129.0, 129.5);

            sim.setFaults(NetworkFaults.HARSH);
            game.act(sim, doorOperator, (zone, player) -> zone.open(DOOR));
            sim.run(Duration.ofSeconds(3));
            east.get(7).walk(Vec3.of(145, 49));
            sim.runUntil(() -> east.get(7).position().x() == 145);
            sim.settle();
            assertThat(Stream.concat(east.stream(), west.stream())
                            .flatMap(runner -> runner.recorder().corrections().stream()))
                    .isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource({"126.8, 1", "129.2, -1"})
    void closedDoorStopsACheatInEitherZone(double x, int towards) {
        game.setup().run(1, sim -> {
            RawClient eve = sim.joinRaw("eve", Vec3.of(x, 50));
            eve.ignoreConstraints();
            game.act(sim, sim.join("porter", Vec3.of(100, 30)), (zone, player) -> zone.block(DOOR));
            sim.run(Duration.ofMillis(4_200));

            eve.send(Motion.standing(eve.worldTimeMs(), Vec3.of(x + towards, 50)));
            sim.run(Duration.ofSeconds(1));

            assertThat(eve.refusals()).containsExactly(Refusal.REFUSAL_THROUGH_WALL);
        });
    }

    @Test
    void pathsAndSightFollowADoor() {
        game.setup(kinds -> kinds.beasts().onArrive((zone, npc) -> game.log.add("there")))
                .run(1, sim -> {
                    SimPlayer doorOperator = sim.join("porter", Vec3.of(120, 50));
                    long boar = game.spawn(
                            sim, doorOperator, beast("boar"), Vec3.of(115, 50), npc -> npc.walkTo(Vec3.of(140, 50)));

                    game.act(sim, doorOperator, (zone, player) -> zone.block(DOOR));
                    while (game.log.isEmpty()) {
                        sim.run(Duration.ofMillis(50));
                        assertThat(DOOR.contains(positionOf(sim, boar))).isFalse();
                    }

                    assertThat(positionOf(sim, boar)).isEqualTo(Vec3.of(140, 50));
                    assertThat(game.<Boolean>query(
                                    sim,
                                    doorOperator,
                                    (zone, player) -> zone.hasLineOfSight(player.position(), Vec3.of(140, 50))))
                            .isFalse();
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void teleportsPushesAndSpeedChangesNeverCauseACorrection(boolean verified) {
        game.setup().run(3, sim -> {
            SimPlayer ann = runner(sim, "ann", 126, 126);
            SimPlayer mage = sim.join("mage", Vec3.of(135, 135));
            ann.roam(10);
            sim.setFaults(NetworkFaults.HARSH);

            for (int i = 0; i < 40; i++) {
                Vec3 offset =
                        Vec3.of(sim.random().nextDouble(-8, 8), sim.random().nextDouble(-8, 8));
                Duration length = Duration.ofMillis(sim.random().nextInt(100, 800));
                List<Consumer<Player>> changes = List.of(
                        player -> player.push(offset, length),
                        player -> player.teleport(Vec3.of(128, 128).plus(offset.times(3))),
                        player -> player.setMaxSpeed(Math.abs(offset.x() * 2)));
                runRuleOn(sim, mage, ann.id(), changes.get(sim.random().nextInt(changes.size())));
                if (verified) {
                    ann.walkVerified(ann.position().minus(offset));
                }
                sim.run(Duration.ofMillis(sim.random().nextInt(900)));
            }
            runRuleOn(sim, mage, ann.id(), player -> player.teleport(Vec3.of(140, 140)));
            sim.settle();

            assertThat(ann.recorder().corrections()).isEmpty();
            assertThat(ann.recorder().displacements()).isGreaterThan(10);
        });
    }

    @Test
    void pushTakesAPlayerItsWholeWayOnEveryScreen() {
        game.setup().run(1, sim -> {
            SimPlayer ann = runner(sim, "ann", 126, 50);
            SimPlayer mage = sim.join("mage", Vec3.of(120, 50));

            runRuleOn(sim, mage, ann.id(), player -> player.push(Vec3.of(10, 0), Duration.ofMillis(500)));
            sim.settle();

            assertThat(List.of(ann.position(), mage.sees(ann.id()).orElseThrow()))
                    .containsOnly(Vec3.of(136, 50));
        });
    }

    @Test
    void cheatCannotCutAPushShort() {
        game.setup().run(1, sim -> {
            RawClient eve = sim.joinRaw("eve", Vec3.of(50, 50));
            runRuleOn(
                    sim,
                    sim.join("mage", Vec3.of(50, 60)),
                    eve.id(),
                    player -> player.push(Vec3.of(10, 0), Duration.ofSeconds(1)));
            sim.runUntil(() -> !eve.refusals().isEmpty());

            eve.send(Motion.standing(eve.worldTimeMs(), positionOf(sim, eve.id())));
            sim.run(Duration.ofSeconds(2));

            assertThat(positionOf(sim, eve.id())).isEqualTo(Vec3.of(60, 50));
        });
    }

    @Test
    void gamesOwnCheckRefusesAMove() {
        game.setup(kinds ->
                        kinds.rules().onMove((zone, player, move) -> move.to().x() < 60))
                .run(1, sim -> {
                    SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
                    SimPlayer bob = sim.join("bob", Vec3.of(50, 50));

                    ann.walk(Vec3.of(58, 50), Vec3.of(62, 55), Vec3.of(70, 50));
                    bob.walkVerified(Vec3.of(70, 50));
                    sim.run(Duration.ofSeconds(5));
                    sim.settle();

                    assertThat(ann.recorder().corrections()).containsExactly(Refusal.REFUSAL_BY_RULE);
                    assertThat(ann.position().x()).isBetween(57.0, 60.0);
                    assertThat(bob.position()).isEqualTo(Vec3.of(50, 50));
                });
    }

    private static SimPlayer runner(Simulation sim, String name, double x, double y) {
        SimPlayer runner = sim.join(name, Vec3.of(x, y));
        runner.link().delay(150, 30);
        return runner;
    }

    private void runRuleOn(Simulation sim, SimPlayer by, long target, Consumer<Player> change) {
        game.act(
                sim,
                by,
                (zone, player) ->
                        zone.send(target, game.messageRunning(Player.class, (later, self) -> change.accept(self))));
    }
}
