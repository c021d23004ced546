package dev.plesio.testkit;

import static dev.plesio.testkit.Farm.bell;
import static dev.plesio.testkit.Farm.giveTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Action;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.farm.Barn;
import dev.plesio.testkit.farm.Bell;
import dev.plesio.testkit.farm.Farmer;
import dev.plesio.testkit.farm.Give;
import dev.plesio.testkit.farm.Goat;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TestWorldTest {
    private static final TestSetup FARM = TestWorld.of(new Farm());
    private static final Goat GOAT = Goat.getDefaultInstance();
    private static final Vec3 WEST = Vec3.of(127, 60);
    private static final Vec3 EAST = Vec3.of(129, 60);

    @Test
    void giftCrossesTheBorder() {
        FARM.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);

            assertThat(ann.act(giveTo(bob)).status()).isEqualTo(Action.Status.ACCEPTED);
            world.run(Duration.ofSeconds(1));

            assertThat(bob.state(Farmer.class).getApples()).isEqualTo(1);
            assertThat(bob.received(Give.class)).containsExactly(giveTo(bob));
            assertThat(bob.act(giveTo(bob)).reason()).isEqualTo("nobody there");
        });
    }

    @Test
    void readsTheWholeStateWhileAClientSeesItsPart() {
        FARM.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            TestPlayer bob = world.join("bob", EAST);
            Farmer state = Farmer.newBuilder().setApples(3).setSecret("pears").build();

            ann.arrange((zone, me) -> me.setState(state));

            assertThat(world.find(ann.id()).orElseThrow().state(Farmer.class)).isEqualTo(state);
            assertThat(bob.sees(ann).orElseThrow().state().as(Farmer.class))
                    .contains(state.toBuilder().clearSecret().build());
            assertThatThrownBy(() -> ann.state(Goat.class))
                    .hasMessage("ann is not a farm.v1.Goat, but has the kind farm.v1.Farmer");

            ann.leave();
            assertThat(bob.sees(ann)).isEmpty();
            assertThatThrownBy(ann::position).hasMessage("ann is no longer in the world");
            assertThatThrownBy(() -> ann.act(giveTo(bob))).hasMessageContaining("ann is disconnected");
        });
    }

    @Test
    void npcCanBeReadAtEveryStepOfALossyHandOffAndStaysGone() {
        FARM.seeds(20).run(world -> {
            TestNpc goat = world.spawn(GOAT, WEST);
            world.setLossy(true);

            goat.arrange((zone, it) -> it.walkTo(Vec3.of(140, 60)));
            world.runUntil(() -> world.npcs(Goat.class).get(0).position().x() > 132.5
                    && goat.position().x() > 132.5);
            goat.arrange((zone, it) -> it.remove());

            long endMs = world.nowMs() + 2_000;
            world.runUntil(() -> goat.exists() || world.nowMs() > endMs);
            assertThat(world.npcs(Goat.class)).isEmpty();
        });
    }

    @Test
    void lossyNetworkDelaysSomeVerdicts() {
        FARM.run(world -> {
            TestPlayer ann = world.join("ann", EAST);
            assertThat(slowestOfFiveMs(world, ann)).isLessThan(100);
            world.setLossy(true);
            assertThat(slowestOfFiveMs(world, ann)).isGreaterThan(100);
            world.setLossy(false);
            ann.setPing(Duration.ofMillis(400));
            assertThat(slowestOfFiveMs(world, ann)).isBetween(400L, 500L);
        });
    }

    @Test
    void arrangingInAZoneReachesClientsAndGroupsAndTriggersNoLeaveRule() {
        List<String> left = new ArrayList<>();
        TestWorld.of(farmWith(rules -> rules.onLeave((zone, player) -> left.add(player.name()))))
                .seeds(2)
                .run(world -> {
                    TestPlayer ann = world.join("ann", WEST);
                    ann.client().messages().on(Bell.class, (bell, how) -> {});
                    assertThat(world.group(Barn.class, "red").members()).isEmpty();

                    world.arrange(Vec3.of(120, 60), zone -> {
                        zone.announce(bell(zone.near(WEST, 20).size()));
                        zone.send(
                                Group.named(Barn.class, "red"),
                                Barn.newBuilder()
                                        .setApples(7)
                                        .setFarmer(ann.id())
                                        .build());
                    });
                    world.arrange(
                            Vec3.of(120, 60),
                            zone -> zone.announce(bell(10 + zone.near(WEST, 20).size())));

                    assertThat(ann.received(Bell.class)).containsExactly(bell(1), bell(11));
                    assertThat(ann.client().replicas()).isEmpty();
                    assertThat(world.group(Barn.class, "red").state().getApples())
                            .isEqualTo(7);
                    assertThat(world.group(Barn.class, "red").members()).containsExactly(ann.id());
                    ann.leave();
                });
        assertThat(left).containsExactly("ann", "ann");
    }

    @Test
    void walkGoesRoundWallsAndEndsAtAPortal() {
        Place gate = new Place("gate", "", Vec3.of(6.5, 0.5), 1, 1, Map.of());
        Game portals = rules -> rules.players(Farmer.class)
                .maxSpeed(2)
                .onEnter("gate", (zone, me, place) -> me.teleport(zone.world("cellar"), Vec3.of(3, 3)));
        TestWorld.of(portals)
                .on(Terrain.drawn("..#.........#.", "..#.........#.", "............#."), gate)
                .map("cellar", Terrain.flat(16, 100))
                .run(world -> {
                    TestPlayer ann = world.join("ann", Vec3.of(0.5, 0.5));
                    assertThatThrownBy(() -> ann.walkTo(Vec3.of(13.5, 0.5))).hasMessageContaining("finds no way");
                    assertThatThrownBy(() -> world.join("bob", Vec3.of(2.5, 0.5)))
                            .hasMessageContaining("has a wall");

                    ann.walkTo(Vec3.of(4.5, 0.5));
                    assertThat(ann.position().distanceTo(Vec3.of(4.5, 0.5))).isLessThan(0.02);

                    ann.walkTo(Vec3.of(11.5, 0.5));
                    assertThat(ann.world()).isEqualTo(new WorldKey("cellar", ""));
                    assertThat(ann.position()).isEqualTo(Vec3.of(3, 3));
                });
    }

    @Test
    void walkMayTakeLongerThanTheWaitTimeout() {
        FARM.onFlatGround().run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(1, 1));
            ann.walkTo(Vec3.of(500, 500));
            assertThat(ann.position().distanceTo(Vec3.of(500, 500))).isLessThan(0.02);
        });
    }

    @Test
    void scriptRoamsChasesAndIsStopped() {
        FARM.run(world -> {
            TestPlayer ann = world.join("ann", WEST);
            world.join("bob", EAST);
            ann.play(bot -> bot.nearest(Goat.class).ifPresentOrElse(goat -> bot.chase(goat, 2), bot::roam));
            world.runUntil(() -> ann.position().distanceTo(WEST) > 10);

            TestNpc goat = world.spawn(GOAT, ann.position().plus(Vec3.of(20, 0)));
            world.run(Duration.ofSeconds(10));
            Vec3 beside = ann.position();
            assertThat(beside.distanceTo(goat.position())).isBetween(1.5, 2.25);

            ann.stop();
            ann.act(giveTo(goat));
            world.run(Duration.ofSeconds(5));
            assertThat(goat.exists()).isFalse();
            assertThat(ann.position()).isEqualTo(beside);
        });
    }

    @Test
    void ruleThatThrowsFailsTheTestByNameUnlessItIsExpected() {
        RuntimeException cracked = new IllegalStateException("cracked");
        TestSetup broken = TestWorld.of(farmWith(rules -> rules.onAction(Bell.class, (zone, player, bell) -> {
            throw cracked;
        })));

        assertThatThrownBy(() -> broken.seed(17).run(world -> world.join("ann").act(bell(1))))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("-Dplesio.seed=17", "the rule for farm.v1.Bell threw", "cracked")
                .hasRootCause(cracked);

        List<String> failed = new ArrayList<>();
        TestSetup lenient = broken.onRuleFailure((rule, problem) -> failed.add(rule));
        lenient.run(
                world -> assertThat(world.join("ann").act(bell(1)).refusal()).contains(Refusal.REFUSAL_RULE_FAILED));
        assertThat(failed).containsExactly("farm.v1.Bell");
        assertThatThrownBy(() -> lenient.run(world -> world.spawn(Farmer.getDefaultInstance(), WEST)))
                .hasMessageContainingAll("the test's own rule threw", "is not a kind of NPC");
    }

    @Test
    void hooksRunAroundEachSeedAlsoWhenItFails() {
        List<String> events = new ArrayList<>();
        Game hooked = rules -> {
            rules.onNodeStart(() -> events.add("start"));
            rules.onNodeStop(() -> events.add("stop"));
        };

        assertThatThrownBy(() -> TestWorld.of(hooked).seeds(3).run(world -> {
                    events.add("story");
                    assertThat(events).hasSizeLessThan(3);
                }))
                .hasMessageContaining("-Dplesio.seed=2");

        assertThat(events).containsExactly("start", "story", "stop", "start", "story", "stop");
    }

    @Test
    void settingsApplyAndMistakesAreNamed() {
        FARM.set("view.radius=5m")
                .run(world -> assertThat(world.join("ann", WEST).sees(world.spawn(GOAT, Vec3.of(100, 60))))
                        .isEmpty());

        assertThatThrownBy(() -> FARM.set("view.radios=5m").run(world -> {})).hasMessageContaining("view.radios");
        assertThatThrownBy(() ->
                        TestWorld.of(farmWith(rules -> rules.npcs(Goat.class))).run(world -> {}))
                .hasMessageContaining("farm.v1.Goat is declared as a kind twice");
    }

    @Test
    void signaturesNameNothingInternal() {
        assertThat(Stream.of(
                                TestWorld.class,
                                TestSetup.class,
                                TestSetup.Story.class,
                                TestEntity.class,
                                TestPlayer.class,
                                TestNpc.class,
                                TestGroup.class)
                        .flatMap(type -> Stream.of(type.getMethods()))
                        .map(Method::toGenericString))
                .noneMatch(signature -> signature.matches(".*dev\\.plesio\\.(server|testkit\\.sim)\\..*"));
    }

    private static long slowestOfFiveMs(TestWorld world, TestPlayer player) {
        long slowestMs = 0;
        for (int i = 0; i < 5; i++) {
            world.run(Duration.ofSeconds(1));
            long startMs = world.nowMs();
            player.act(bell(i));
            slowestMs = Math.max(slowestMs, world.nowMs() - startMs);
        }
        return slowestMs;
    }

    private static Game farmWith(Game more) {
        return rules -> {
            new Farm().define(rules);
            more.define(rules);
        };
    }
}
