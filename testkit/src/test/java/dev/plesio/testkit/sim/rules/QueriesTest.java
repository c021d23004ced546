package dev.plesio.testkit.sim.rules;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.positionOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Replica;
import dev.plesio.game.Entity;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spatial queries by rules, in the present and with lag compensation. */
class QueriesTest {
    /** Far less than a runner covers during the link's delay. */
    private static final double HIT_M = 0.05;

    private final ScriptedGame game = new ScriptedGame();

    @Test
    void queriesEqualBruteForceWhereFourZonesMeet() {
        game.setup(kinds -> kinds.rules().queryRange(30)).run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(131, 125));
            sim.setFaults(NetworkFaults.HARSH);
            game.act(
                    sim,
                    ann,
                    (zone, player) -> IntStream.range(0, 150)
                            .forEach(i -> zone.spawn(beast("b"), spot(zone)).walkTo(spot(zone))));
            sim.run(Duration.ofSeconds(22));
            sim.settle();
            Vec3 centre = Vec3.of(120, 135);

            List<Long> found = game.query(
                    sim,
                    ann,
                    (zone, player) -> zone.near(Beast.class, centre, 25).stream()
                            .map(Entity::id)
                            .toList());

            assertThat(found)
                    .hasSizeGreaterThan(5)
                    .isEqualTo(npcs(sim).stream()
                            .map(EntityState::id)
                            .filter(id -> positionOf(sim, id).distanceTo(centre) <= 25
                                    && positionOf(sim, id).distanceTo(ann.position()) <= 30)
                            .sorted(Comparator.comparingDouble(
                                    id -> positionOf(sim, id).distanceTo(centre)))
                            .toList());
        });
    }

    @Test
    void ghostHasTheFieldsThatNoClientSeesAndFollowsTheirChanges() {
        game.setup().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(120, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(140, 50));
            BiFunction<Zone, Player, Optional<String>> readSecret = (zone, player) ->
                    zone.find(bob.id()).map(other -> other.state(Ranger.class).getSecret());

            game.act(
                    sim,
                    bob,
                    (zone, player) ->
                            player.setState(Ranger.newBuilder().setSecret("spy").build()));
            sim.run(Duration.ofMillis(100));
            assertThat(game.query(sim, ann, readSecret)).contains("spy");

            bob.leave();
            sim.run(Duration.ofMillis(200));
            assertThat(game.query(sim, ann, readSecret)).isEmpty();
        });
    }

    @Test
    void lineEndsAtTheFirstWall() {
        game.setup().on(Terrain.drawn("..........#.....")).run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(0.5, 0.5));
            game.act(
                    sim,
                    ann,
                    (zone, player) ->
                            IntStream.of(8, 13, 3).forEach(x -> zone.spawn(beast("at " + x), Vec3.of(x, 0.5))));

            List<Entity> met =
                    game.query(sim, ann, (zone, player) -> zone.along(player.position(), Vec3.of(15, 0.5), 0.2));
            List<Boolean> sights = game.query(
                    sim,
                    ann,
                    (zone, player) -> Stream.of(8, 13)
                            .map(x -> zone.hasLineOfSight(player.position(), Vec3.of(x, 0.5)))
                            .toList());

            assertThat(met).map(entity -> entity.state(Beast.class).getName()).containsExactly("at 3", "at 8");
            assertThat(sights).containsExactly(true, false);
        });
    }

    /** The target dodges in the shooter's zone, along the border, across it, and beyond it. */
    @ParameterizedTest
    @ValueSource(doubles = {110, 130, 145})
    void shotThatHitsOnTheShootersScreenHitsOnTheServer(double targetX) {
        game.setup().run(2, sim -> {
            SimPlayer shooter = sim.join("ann", Vec3.of(120, 40));
            SimPlayer target = sim.join("bob", Vec3.of(targetX, 50));
            shooter.link().delay(150, 20);
            target.link().delay(50, 20);
            target.patrol(
                    Vec3.of(targetX - 7, 50),
                    Vec3.of(targetX + 4, 53),
                    Vec3.of(targetX + 1, 51),
                    Vec3.of(targetX + 3, 47));
            sim.run(Duration.ofSeconds(2));
            List<Double> missesM = new ArrayList<>();
            List<Double> uncompensatedM = new ArrayList<>();

            for (int shot = 0; shot < 100; shot++) {
                sim.run(Duration.ofMillis(sim.random().nextInt(30, 300)));
                Replica drawn = shooter.client().replica(target.id()).orElseThrow();
                Vec3 aim = drawn.position();
                shooter.client()
                        .messages()
                        .sendAimed(
                                game.actionRunning((zone, player) -> {
                                    missesM.add(zone.asSeenBy(player)
                                            .find(target.id())
                                            .orElseThrow()
                                            .position()
                                            .distanceTo(aim));
                                    uncompensatedM.add(zone.find(target.id())
                                            .orElseThrow()
                                            .position()
                                            .distanceTo(aim));
                                    return Verdict.accept();
                                }),
                                drawn);
            }
            sim.run(Duration.ofSeconds(1));

            assertThat(missesM).hasSize(100).allMatch(missM -> missM < HIT_M);
            assertThat(uncompensatedM).filteredOn(missM -> missM > 0.5).hasSizeGreaterThan(50);
        });
    }

    @Test
    void shotThatNamesNoTargetIsJudgedAtTheTimeOfItsScreen() {
        game.setup().run(1, sim -> {
            SimPlayer shooter = sim.join("ann", Vec3.of(120, 60));
            SimPlayer target = sim.join("bob", Vec3.of(140, 40));
            shooter.link().delay(150, 20);
            target.walk(Vec3.of(140, 100));
            sim.run(Duration.ofSeconds(2));
            Vec3 aim = shooter.sees(target.id()).orElseThrow();

            List<Entity> hit = game.query(
                    sim, shooter, (zone, player) -> zone.asSeenBy(player).along(player.position(), aim, HIT_M));

            assertThat(hit).map(Entity::id).containsExactly(target.id());
        });
    }

    @ParameterizedTest
    @CsvSource({"300, 0, true", "700, 0, false", "0, 1, false"})
    void claimHitsOnlyWithinTheLimitAndOnTheTargetsTrack(int agoMs, double asideM, boolean hits) {
        game.setup().run(1, sim -> {
            RawClient shooter = sim.joinRaw("eve", Vec3.of(120, 60));
            SimPlayer target = sim.join("bob", Vec3.of(140, 40));
            target.walk(Vec3.of(140, 100));
            sim.run(Duration.ofSeconds(2));
            long seenMs = sim.nowMs();
            Vec3 aim = positionOf(sim, target.id()).plus(Vec3.of(asideM, 0));
            sim.run(Duration.ofMillis(agoMs));
            List<Boolean> outcome = new ArrayList<>();

            shooter.send(MessagingGame.raw(game.actionRunning((zone, player) -> {
                        outcome.add(!zone.asSeenBy(player).near(aim, 0.2).isEmpty());
                        return Verdict.accept();
                    }))
                    .setSeenMs(seenMs)
                    .addAims(Wire.Aim.newBuilder().setId(target.id()).setPosition(MotionCodec.writePosition(aim))));
            sim.runUntil(() -> !outcome.isEmpty());

            assertThat(outcome).containsExactly(hits);
        });
    }

    private static Vec3 spot(Zone zone) {
        return Vec3.of(zone.random().nextDouble(85, 175), zone.random().nextDouble(85, 175));
    }
}
