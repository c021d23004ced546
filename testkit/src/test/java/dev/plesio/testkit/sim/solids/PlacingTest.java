package dev.plesio.testkit.sim.solids;

import static dev.plesio.game.Transaction.because;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.arrive;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.audit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.await;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.solids.Masonry.FENCE;
import static dev.plesio.testkit.sim.solids.Masonry.TURNED;
import static dev.plesio.testkit.sim.solids.Masonry.WALL;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Action;
import dev.plesio.game.Game;
import dev.plesio.game.Npc;
import dev.plesio.game.Verdict;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.masonry.Fence;
import dev.plesio.testkit.masonry.Gate;
import dev.plesio.testkit.masonry.Wall;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No two solid entities overlap, and whoever does not get the spot pays nothing. */
class PlacingTest {
    private static final Vec3 HOME = Vec3.of(60, 60);

    private final Masonry masonry = new Masonry();
    private final ScriptedGame game = masonry.game;

    /** In one zone, across a border between nodes, and across a corner. */
    @ParameterizedTest
    @CsvSource({"60, 60", "128, 60", "128, 128"})
    void ofTwoBuildersOnOneSpotOneIsRefusedAndPaysNothing(double x, double y) {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", Vec3.of(x - 8, y - 8));
            SimPlayer bob = masonry.rich(sim, "bob", Vec3.of(x + 8, y + 8));
            sim.setFaults(NetworkFaults.HARSH);
            for (int round = 0; round < 4; round++) {
                List<Action> actions = List.of(
                        masonry.buy(ann, WALL, Vec3.of(x - 0.3, y - 0.3 + 2 * round)),
                        masonry.buy(bob, WALL, Vec3.of(x + 0.3, y + 0.3 + 2 * round)));
                actions.forEach(action -> await(sim, action));

                assertThat(actions).map(Action::reason).containsExactlyInAnyOrder("", "the spot is taken");
            }
            sim.settle();

            assertThat(npcs(sim)).hasSize(4);
            assertThat(Masonry.spent(sim, ann) + Masonry.spent(sim, bob)).isEqualTo(4 * Masonry.PRICE);
        });
    }

    @Test
    void builderWhoCannotPayKeepsNobodyOut() {
        masonry.setup().run(3, sim -> {
            SimPlayer poor = arrive(sim, "poor", Vec3.of(120, 60));
            SimPlayer rich = masonry.rich(sim, "rich", Vec3.of(136, 60));

            Action first = masonry.buy(poor, WALL, Vec3.of(128, 60));
            Action second = masonry.buy(rich, WALL, Vec3.of(128, 60));

            assertThat(await(sim, first).status()).isEqualTo(Action.Status.REFUSED);
            assertThat(await(sim, second).status()).isEqualTo(Action.Status.ACCEPTED);
        });
    }

    @Test
    void ofTwoUnpaidSpawnsAcrossABorderOneAppearsAndGetsItsMessages() {
        masonry.setup().run(3, sim -> {
            List<SimPlayer> builders =
                    List.of(arrive(sim, "ann", Vec3.of(120, 60)), arrive(sim, "bob", Vec3.of(136, 60)));
            builders.forEach(builder -> builder.link().delay(20, 0));

            builders.forEach(builder -> game.startAction(builder, (zone, me) -> {
                Npc fence = zone.spawn(FENCE, Vec3.of(me.position().x() < 128 ? 127 : 129, 60));
                zone.send(fence.id(), masonry.running((around, self) -> game.log.add("told")));
                return Verdict.accept();
            }));
            sim.settle();

            assertThat(npcs(sim)).hasSize(1);
            assertThat(game.log).containsExactly("told");
            assertThat(sim.count(Counters.Event.SPOTS_REFUSED)).isEqualTo(1);
        });
    }

    @Test
    void ruleSeesTheRoomThatItsOwnSpawnsTakeAndFailsIfItIgnoresThat() {
        List<Throwable> failures = new ArrayList<>();
        TestWorld.of(rules -> rules.npcs(Fence.class).solid(4, 0.2, 1))
                .onFlatGround()
                .onRuleFailure((rule, cause) -> failures.add(cause))
                .run(world -> {
                    world.arrange(HOME, zone -> {
                        zone.spawn(FENCE, HOME).face(TURNED);
                        assertThat(zone.hasRoomFor(Fence.class, Vec3.of(62, 60)))
                                .isFalse();
                        assertThat(zone.hasRoomFor(Fence.class, Vec3.of(62.1, 60)))
                                .isTrue();
                        assertThat(zone.hasRoomFor(Fence.class, Vec3.of(60.2, 60), TURNED))
                                .isTrue();
                        assertThat(zone.hasRoomFor(Fence.class, Vec3.of(-5, 60)))
                                .isFalse();
                    });
                    assertThatThrownBy(() -> world.spawn(FENCE, Vec3.of(61, 61)))
                            .hasStackTraceContaining("is in its way");
                    assertThat(world.npcs(Fence.class)).hasSize(1);
                });
    }

    @Test
    void wallIsReplacedInOneTransactionAndItsSpotIsFreeOnceItIsGone() {
        Vec3 spot = Vec3.of(128.2, 60);
        masonry.setup().run(2, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", Vec3.of(122, 60));
            await(sim, masonry.buy(ann, WALL, spot));
            sim.run(ofSeconds(1));

            Action upgrade = masonry.commit(
                    ann,
                    (zone, me) -> because("upgrade")
                            .remove(zone.near(Wall.class, spot, 1).get(0))
                            .spawn(Gate.getDefaultInstance(), spot));
            assertThat(await(sim, upgrade).status()).isEqualTo(Action.Status.ACCEPTED);
            sim.run(ofSeconds(1));
            masonry.change(sim, ann, npcs(sim).get(0).id(), (zone, gate) -> gate.remove());

            assertThat(await(sim, masonry.buy(ann, WALL, spot)).status()).isEqualTo(Action.Status.ACCEPTED);
            sim.settle();
            assertThat(npcs(sim)).hasSize(1);
        });
    }

    @Test
    void spotInASleepingZoneIsStillTaken() {
        Vec3 far = Vec3.of(450, 450);
        masonry.setup().run(2, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", HOME);
            await(sim, masonry.buy(ann, WALL, far));
            sim.run(ofMinutes(2));
            assertThat(npcs(sim)).isEmpty();

            assertThat(await(sim, masonry.buy(ann, WALL, far)).reason()).isEqualTo("the spot is taken");
        });
    }

    @Test
    void storeThatIsAwayForLongerThanAReservationLastsSellsTheSpotOnce() {
        masonry.setup().run(2, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", HOME);
            SimPlayer bob = masonry.rich(sim, "bob", HOME);
            sim.setStoreUnavailable(true);
            masonry.buy(ann, WALL, Vec3.of(65, 60));
            sim.run(ofSeconds(50));
            masonry.buy(bob, WALL, Vec3.of(65, 60));
            sim.run(ofSeconds(2));
            sim.setStoreUnavailable(false);
            sim.settle();

            assertThat(npcs(sim)).hasSize(1);
            assertThat(List.of(Masonry.spent(sim, ann), Masonry.spent(sim, bob)))
                    .containsExactly(0L, 10L);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"zone", "neighbour", "player", "kill", "stop"})
    void crashWhileTwoBuildLeavesOneWallForEachPayment(String fault) {
        masonry.setup().run(1, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", Vec3.of(120, 60));
            SimPlayer bob = masonry.rich(sim, "bob", Vec3.of(136, 60));
            for (int round = 0; round < 5; round++) {
                masonry.buy(ann, WALL, Vec3.of(127.8, 50 + 2 * round));
                masonry.buy(bob, WALL, Vec3.of(128.2, 50 + 2 * round));
                sim.run(ofMillis(sim.random().nextInt(60)));
                int node = sim.cluster.addressOf(new ZoneKey(round % 2, 0));
                switch (fault) {
                    case "zone" -> sim.crashZone(new ZoneKey(0, 0));
                    case "neighbour" -> sim.crashZone(new ZoneKey(1, 0));
                    case "player" -> sim.crashPlayer(ann.id());
                    case "kill" -> sim.killNode(node);
                    default -> sim.stopNode(node);
                }
                sim.run(ofSeconds(12));
                if (fault.equals("kill") || fault.equals("stop")) {
                    sim.startNode(node);
                    sim.run(ofSeconds(3));
                }
            }
            sim.settle();

            assertThat(npcs(sim))
                    .isNotEmpty()
                    .map(npc -> npc.motion().position().y())
                    .doesNotHaveDuplicates();
            assertThat(Masonry.spent(sim, ann) + Masonry.spent(sim, bob))
                    .isEqualTo((long) npcs(sim).size() * Masonry.PRICE);
            assertThat(audit(sim).problems()).isEmpty();
        });
    }

    @Test
    void solidEntityNeitherMovesNorHidesNorChangesItsBox() {
        Game fences = rules -> {
            rules.npcs(Fence.class).solid(4, 0.2, 1);
            rules.npcs(Wall.class).solid(1, 1, 3);
            rules.lasting(Wall.class);
        };
        TestWorld.of(fences)
                .onFlatGround()
                .run(world -> world.spawn(FENCE, HOME).arrange((zone, fence) -> {
                    assertThatThrownBy(() -> fence.walkTo(Vec3.of(5, 5)))
                            .hasMessageContaining("is solid, and so cannot move");
                    assertThatThrownBy(() -> fence.teleport(Vec3.of(5, 5))).hasMessageContaining("cannot move");
                    assertThatThrownBy(() -> fence.push(Vec3.of(1, 0), ofSeconds(1)))
                            .hasMessageContaining("cannot move");
                    assertThatThrownBy(() -> fence.face(TURNED)).hasMessageContaining("cannot turn");
                    assertThatThrownBy(() -> fence.setVisibility(Visibility.NOBODY))
                            .hasMessageContaining("cannot be hidden");
                    assertThatThrownBy(() -> fence.setState(WALL)).hasMessageContaining("their boxes differ");
                }));
    }

    @Test
    void impossibleBoxIsRefusedWhenTheGameIsDefined() {
        Map<String, Game> games = Map.of(
                "each side must be from 0.01 to 16 m",
                        rules -> rules.npcs(Wall.class).solid(17, 1, 1),
                "NaN", rules -> rules.npcs(Wall.class).solid(1, Double.NaN, 1),
                "only an NPC can be solid", rules -> rules.players(Wall.class).solid(1, 1, 1),
                "no bool field cracks",
                        rules -> rules.npcs(Wall.class).solid(1, 1, 1).openWhen("cracks"),
                "must be solid before", rules -> rules.npcs(Gate.class).openWhen("open"));
        games.forEach((problem, wrong) -> assertThatThrownBy(
                        () -> TestWorld.of(wrong).onFlatGround().run(world -> {}))
                .hasStackTraceContaining(problem));
    }
}
