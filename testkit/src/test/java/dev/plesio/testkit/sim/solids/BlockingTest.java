package dev.plesio.testkit.sim.solids;

import static dev.plesio.testkit.sim.fixtures.BuildingGame.arrive;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.await;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.positionOf;
import static dev.plesio.testkit.sim.solids.Masonry.FENCE;
import static dev.plesio.testkit.sim.solids.Masonry.TURNED;
import static dev.plesio.testkit.sim.solids.Masonry.WALL;
import static dev.plesio.testkit.sim.solids.Masonry.isOpenFor;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.masonry.Fence;
import dev.plesio.testkit.masonry.Gate;
import dev.plesio.testkit.masonry.Wall;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Solid entities stop players, NPCs and rays, but no honest client is corrected for one. */
class BlockingTest {
    private final Masonry masonry = new Masonry();
    private final ScriptedGame game = masonry.game;

    /** The fence is in the cheat's zone, or in the next. */
    @ParameterizedTest
    @ValueSource(doubles = {60, 128.5})
    void cheatNeitherJumpsNorDriftsThroughAFence(double x) {
        masonry.setup().run(2, sim -> {
            SimPlayer watcher = arrive(sim, "watcher", Vec3.of(x + 9, 70));
            masonry.across(sim, watcher, FENCE, Vec3.of(x, 60));
            RawClient cheat = sim.joinRaw("cheat", Vec3.of(x - 0.5, 60));
            sim.run(ofSeconds(5));

            cheat.send(Motion.standing(cheat.worldTimeMs(), Vec3.of(x + 0.5, 60)));
            sim.run(ofSeconds(1));
            cheat.send(Motion.walking(cheat.worldTimeMs(), Vec3.of(x - 0.5, 60), Vec3.of(6, 0)));
            sim.run(ofSeconds(2));

            assertThat(cheat.refusals()).containsExactly(Refusal.REFUSAL_THROUGH_WALL);
            assertThat(positionOf(sim, cheat.id()).x()).isBetween(x - 0.15, x - 0.1);
            assertThat(watcher.sees(cheat.id())).contains(positionOf(sim, cheat.id()));
        });
    }

    @Test
    void wallThatWasSavedHoldsACheatFromTheMomentOfItsLogin() {
        masonry.setup().run(2, sim -> {
            masonry.across(sim, arrive(sim, "ann", Vec3.of(50, 60)), Gate.getDefaultInstance(), Vec3.of(60, 60));
            sim.run(ofSeconds(1));
            sim.restart(ofSeconds(1));

            RawClient cheat = sim.joinRaw("cheat", Vec3.of(59.5, 60));
            cheat.send(Motion.standing(cheat.worldTimeMs(), Vec3.of(60.5, 60)));
            sim.run(ofSeconds(1));

            assertThat(cheat.refusals()).containsExactly(Refusal.REFUSAL_THROUGH_WALL);
        });
    }

    @Test
    void honestPlayersAreNeverCorrectedWhileWallsAppearOnTheirPaths() {
        masonry.setup().run(3, sim -> {
            SimPlayer builder = arrive(sim, "builder", Vec3.of(128, 128));
            List<SimPlayer> walkers = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                SimPlayer walker = sim.join("walker" + i, Vec3.of(120 + 4 * i, 126));
                walker.link().delay(20 + 150 * i, 30);
                walker.roam(8);
                walkers.add(walker);
            }
            for (int i = 0; i < 150; i++) {
                SimPlayer walker = walkers.get(i % walkers.size());
                Vec3 ahead = walker.position()
                        .plus(walker.client()
                                .avatar()
                                .orElseThrow()
                                .velocity()
                                .times(sim.random().nextDouble()));
                Orientation facing = i % 2 == 0 ? TURNED : Orientation.ZERO;
                game.startAction(builder, (zone, me) -> {
                    if (zone.hasRoomFor(Fence.class, ahead, facing)) {
                        Npc fence = zone.spawn(FENCE, ahead);
                        fence.face(facing);
                        fence.after(ofSeconds(9), masonry.running((around, self) -> self.remove()));
                    }
                    return Verdict.accept();
                });
                sim.run(ofMillis(200));
            }
            assertThat(npcs(sim)).hasSizeGreaterThan(10);
            sim.settle();

            assertThat(walkers).allSatisfy(walker -> {
                assertThat(walker.recorder().moves()).isGreaterThan(10);
                assertThat(walker.recorder().corrections()).isEmpty();
            });
        });
    }

    @Test
    void playerWhoseLinkStallsWalksThroughTheWallThatItHasNotHeardOf() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = arrive(sim, "ann", Vec3.of(50, 60));
            SimPlayer bob = sim.join("bob", Vec3.of(50, 70));
            ann.link().stopReading(ofSeconds(2));
            masonry.across(sim, bob, FENCE, Vec3.of(53, 60));
            ann.walk(Vec3.of(56, 60));
            sim.run(ofSeconds(8));

            assertThat(positionOf(sim, ann.id()).x()).isCloseTo(56, within(0.3));
            assertThat(ann.recorder().corrections()).isEmpty();
        });
    }

    @Test
    void whoeverStandsWhereAWallAppearsWalksOutButNotBackIn() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = arrive(sim, "ann", Vec3.of(60, 60));
            long beast = game.spawn(sim, ann, beast("rex"), Vec3.of(60, 60), npc -> {});
            game.spawn(sim, ann, WALL, Vec3.of(60, 60), npc -> {});
            sim.run(ofSeconds(6));

            game.act(
                    sim,
                    ann,
                    (zone, me) -> zone.send(
                            beast, game.messageRunning(Npc.class, (around, npc) -> npc.walkTo(Vec3.of(57, 60)))));
            ann.walk(Vec3.of(63, 60), Vec3.of(57, 60));
            sim.run(ofSeconds(3));

            assertThat(ann.position().x()).isBetween(60.5, 60.9);
            assertThat(ann.recorder().corrections()).isEmpty();
            assertThat(positionOf(sim, beast)).isEqualTo(Vec3.of(57, 60));
        });
    }

    @Test
    void npcFindsANewPathWhenAFenceAppearsAndAPushOrAFlightEndsAtIt() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = arrive(sim, "ann", Vec3.of(127, 60));
            long walker = game.spawn(sim, ann, beast("walker"), Vec3.of(115, 60), npc -> npc.walkTo(Vec3.of(140, 60)));
            long flier = game.spawn(sim, ann, beast("flier"), Vec3.of(115, 61), npc -> npc.flyTo(Vec3.of(140, 61)));
            masonry.across(sim, ann, FENCE, Vec3.of(130, 60));
            sim.run(ofMillis(300));
            game.act(sim, ann, (zone, me) -> me.push(Vec3.of(8, 0), ofSeconds(1)));
            double detourM = 0;
            for (int i = 0; i < 60; i++) {
                sim.run(ofMillis(100));
                detourM = Math.max(detourM, Math.abs(positionOf(sim, walker).y() - 60));
            }

            assertThat(detourM).isGreaterThan(2);
            assertThat(positionOf(sim, walker)).isEqualTo(Vec3.of(140, 60));
            assertThat(List.of(positionOf(sim, flier), positionOf(sim, ann.id()), ann.position()))
                    .allSatisfy(stopped -> assertThat(stopped.x()).isBetween(129.8, 129.9));
        });
    }

    @Test
    void walkOfTheServersEndsAtAFenceThatAppearsOnIt() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = arrive(sim, "ann", Vec3.of(50, 60));
            ann.walkVerified(Vec3.of(75, 60));
            sim.run(ofMillis(300));
            masonry.across(sim, ann, FENCE, Vec3.of(65, 60));
            sim.run(ofSeconds(6));

            assertThat(positionOf(sim, ann.id()).x()).isBetween(64.8, 64.9);
            assertThat(ann.position()).isEqualTo(positionOf(sim, ann.id()));
        });
    }

    @Test
    void rayFindsTheFenceThatStopsItAndNothingBehind() {
        masonry.setup().run(1, sim -> {
            SimPlayer ann = arrive(sim, "ann", Vec3.of(120, 61.5));
            Vec3 behind = Vec3.of(140, 61.5);
            long fence = masonry.across(sim, arrive(sim, "bob", behind), FENCE, Vec3.of(135, 60));
            sim.run(ofSeconds(1));

            game.act(sim, ann, (zone, me) -> {
                assertThat(zone.along(me.position(), behind, 0.1))
                        .map(Entity::id)
                        .containsExactly(fence);
                assertThat(zone.asSeenBy(me).along(me.position(), behind, 0.1))
                        .map(Entity::id)
                        .containsExactly(fence);
                assertThat(zone.asSeenBy(me).near(Fence.class, me.position(), 20))
                        .hasSize(1);
                assertThat(zone.hasLineOfSight(me.position(), behind)).isFalse();
                assertThat(zone.hasLineOfSight(me.position(), Vec3.of(135, 60))).isTrue();
                assertThat(zone.isOpen(Vec3.of(135, 61))).isFalse();
            });
        });
    }

    @Test
    void gateLetsPassWhileItIsOpenAndKeepsItsSpot() {
        Vec3 spot = Vec3.of(60, 60);
        masonry.setup().run(2, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", Vec3.of(57, 60));
            long gate = masonry.across(sim, ann, Gate.getDefaultInstance(), spot);
            sim.run(ofSeconds(5));
            masonry.change(
                    sim,
                    ann,
                    gate,
                    (zone, self) ->
                            self.setState(Gate.newBuilder().setOpen(true).build()));
            ann.walk(Vec3.of(63, 60));
            sim.run(ofSeconds(2));
            assertThat(positionOf(sim, ann.id()).x()).isCloseTo(63, within(0.3));
            assertThat(await(sim, masonry.buy(ann, WALL, spot)).reason()).isEqualTo("the spot is taken");

            // It closes while her client cannot hear of that.
            ann.link().stopReading(ofSeconds(2));
            game.startAction(ann, (zone, me) -> {
                zone.send(gate, masonry.running((around, self) -> self.setState(Gate.getDefaultInstance())));
                return Verdict.accept();
            });
            ann.walk(Vec3.of(57, 60));
            sim.run(ofSeconds(4));

            assertThat(isOpenFor(ann, spot)).isFalse();
            assertThat(ann.position().x()).isEqualTo(57);
            assertThat(ann.recorder().corrections()).isEmpty();
        });
    }

    @Test
    void doorsThatWereOpenedDoNotCountAndTheRuleThatPassesTheLimitFails() {
        TestWorld.of(rules -> rules.players(Wall.class)).onFlatGround().run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(30, 30));
            ann.arrange((zone, me) -> IntStream.range(0, 400)
                    .mapToObj(BlockingTest::door)
                    .forEach(door -> {
                        zone.block(door);
                        zone.open(door);
                    }));
            ann.arrange((zone, me) -> IntStream.range(400, 656).forEach(number -> zone.block(door(number))));

            assertThat(ann.client().world().orElseThrow().terrain().patches())
                    .hasSize(256)
                    .allMatch(Patch::blocked);
            ann.arrange((zone, me) -> {
                assertThatThrownBy(() -> zone.block(door(0))).hasMessageContaining("has 256 doors");
                zone.open(door(400));
                zone.block(door(0));
            });
            assertThat(ann.client().world().orElseThrow().terrain().isOpen(door(0).centre()))
                    .isFalse();
        });
    }

    @Test
    void clientOfAZoneWithFewDoorsIsToldOfTheOpenOnesToo() {
        TestWorld.of(rules -> rules.players(Wall.class)).onFlatGround().run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(30, 30));
            ann.arrange((zone, me) -> zone.block(door(0)));
            ann.arrange((zone, me) -> zone.open(door(0)));

            assertThat(ann.client().world().orElseThrow().terrain().patches())
                    .map(Patch::blocked)
                    .containsExactly(false);
        });
    }

    private static Place door(int number) {
        int row = number / 30;
        return Place.around(Vec3.of(40.5 + number % 30, 20.5 + row), 1, 1);
    }
}
