package dev.plesio.testkit.sim.movement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Message;
import dev.plesio.client.Replica;
import dev.plesio.game.Game;
import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.stable.Coin;
import dev.plesio.testkit.stable.Dragon;
import dev.plesio.testkit.stable.Horse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Kinds that are seen from further away than {@code view.radius}, which is 50 m, or only from closer by. */
class ViewRadiusTest {
    private static final Dragon DRAGON = Dragon.getDefaultInstance();
    private static final Horse HORSE = Horse.getDefaultInstance();
    private static final Vec3 CAMP = Vec3.of(40, 60);
    private static final Vec3 LAIR = Vec3.of(330, 60);

    private static final Game GAME = rules -> {
        rules.npcs(Dragon.class).viewRadius(300).maxSpeed(20);
        rules.npcs(Coin.class).viewRadius(20);
        rules.npcs(Horse.class);
    };

    private final Setup setup = Setup.DEFAULT.playing(GAME);

    @Test
    void eachKindEntersAtItsOwnRadiusAndLeavesAMarginFurtherOut() {
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);
            long dragon = spawn(sim, DRAGON, LAIR);
            long coin = spawn(sim, Coin.getDefaultInstance(), Vec3.of(15, 60));
            long horse = spawn(sim, HORSE, Vec3.of(85, 60));
            assertThat(seen(ann)).containsExactlyInAnyOrder(dragon, horse);

            walk(sim, ann, Vec3.of(25, 60));
            assertThat(seen(ann)).as("305 m, 10 m and 60 m away").containsExactlyInAnyOrder(dragon, coin);
            walk(sim, ann, Vec3.of(20, 60));
            assertThat(seen(ann)).containsExactly(coin);
            walk(sim, ann, Vec3.of(44, 60));
            assertThat(seen(ann)).containsExactlyInAnyOrder(dragon, horse);
            assertThat(ann.client().viewRadiusM("stable.v1.Coin")).isEqualTo(20);
        });
    }

    @Test
    void gatewayIsSentNothingElseFromTheZoneOfADistantBoss() {
        setup.run(1, sim -> {
            Set<Long> replicated = new HashSet<>();
            sim.tap((message, bytes) -> {
                if (message instanceof ToReplica near) {
                    near.update().changes().forEach(entry -> replicated.add(entry.id()));
                } else if (message instanceof ToLoop.FarUpdate far) {
                    far.update().changes().forEach(entry -> replicated.add(entry.id()));
                }
            });
            SimPlayer ann = sim.join("ann", CAMP);
            long horse = spawn(sim, HORSE, LAIR);
            long dragon = spawn(sim, DRAGON, LAIR);
            change(sim, horse, npc -> npc.flyTo(Vec3.of(330, 100)));
            change(
                    sim,
                    dragon,
                    npc -> npc.setState(Dragon.newBuilder().setHealth(7).build()));
            sim.run(Duration.ofSeconds(2));

            assertThat(replicated).contains(dragon).doesNotContain(horse);
            assertThat(ann.client()
                            .replica(dragon)
                            .orElseThrow()
                            .state()
                            .as(Dragon.class)
                            .orElseThrow()
                            .getHealth())
                    .isEqualTo(7);
        });
    }

    @Test
    void gameWithNoLargeRadiusSubscribesToNoDistantZone() {
        Setup.DEFAULT.playing(rules -> rules.npcs(Coin.class).viewRadius(20)).run(1, sim -> {
            List<Object> far = new ArrayList<>();
            sim.tap((message, bytes) -> {
                if (message instanceof ToZone.SubscribeFar || message instanceof ToLoop.FarUpdate) {
                    far.add(message);
                }
            });
            walk(sim, sim.join("ann", CAMP), Vec3.of(100, 60));

            assertThat(far).isEmpty();
        });
    }

    @Test
    void bossNeverFlickersWhileItOrItsViewerCrossesZonesOverABadNetwork() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);
            long dragon = spawn(sim, DRAGON, LAIR);
            sim.setFaults(NetworkFaults.HARSH);

            for (Vec3 goal : List.of(Vec3.of(60, 60), Vec3.of(200, 270), LAIR)) {
                change(sim, dragon, npc -> npc.flyTo(goal));
                sim.run(Duration.ofSeconds(15));
            }
            walk(sim, ann, Vec3.of(220, 60));
            walk(sim, ann, Vec3.of(100, 60));
            sim.settle();

            assertThat(ann.recorder().appearancesOf(dragon)).isEqualTo(1);
        });
    }

    @Test
    void bossStaysInViewWhileNodesStopAndItsViewerResumes() {
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);
            ann.link().setReconnectAllowed(true);
            long dragon = spawn(sim, DRAGON, LAIR);

            for (int node = 0; node < 3; node++) {
                sim.stopNode(node);
                sim.run(Duration.ofSeconds(3));
                sim.startNode(node);
                sim.run(Duration.ofSeconds(3));
            }
            sim.settle();

            assertThat(ann.recorder().appearancesOf(dragon)).isEqualTo(1);
        });
    }

    @Test
    void bossIsSeenMovingAgainAfterEachNodeHasDied() {
        TestWorld.of(GAME).run(world -> {
            TestPlayer ann = world.join("ann", CAMP);
            TestNpc dragon = world.spawn(DRAGON, LAIR);
            world.run(Duration.ofSeconds(3));

            for (int node = 0; node < 3; node++) {
                world.killNode(node);
                world.run(Duration.ofSeconds(3));
            }
            dragon.arrange((zone, self) -> self.flyTo(Vec3.of(310, 60)));
            world.run(Duration.ofSeconds(2));

            assertThat(ann.sees(dragon).orElseThrow().position()).isEqualTo(Vec3.of(310, 60));
        });
    }

    @Test
    void changeOfKindChangesTheRadiusAndARemovalIsSeenFromAfar() {
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", CAMP);
            long shifter = spawn(sim, HORSE, LAIR);
            assertThat(seen(ann)).isEmpty();

            change(sim, shifter, npc -> npc.setState(DRAGON));
            assertThat(seen(ann)).containsExactly(shifter);
            change(sim, shifter, npc -> npc.setState(HORSE));
            assertThat(seen(ann)).isEmpty();
            change(sim, shifter, npc -> npc.setState(DRAGON));
            assertThat(seen(ann)).containsExactly(shifter);
            change(sim, shifter, Npc::remove);
            assertThat(seen(ann)).isEmpty();
        });
    }

    @Test
    void distantZoneStartsOnceAndStaysAwakeOnlyIfItHasSomethingToSee() {
        List<Vec3> starts = new ArrayList<>();
        Vec3 meadow = Vec3.of(330, 200);
        Game game = rules -> {
            GAME.define(rules);
            rules.onZoneStart(zone -> {
                zone.places("lair").forEach(place -> zone.spawn(DRAGON, place.centre()));
                zone.places("meadow")
                        .forEach(place ->
                                starts.add(zone.spawn(HORSE, place.centre()).position()));
            });
        };
        TestWorld.of(game)
                .onFlatGround(place("lair", LAIR), place("meadow", meadow))
                .run(world -> {
                    TestPlayer ann = world.join("ann", CAMP);
                    world.run(Duration.ofMinutes(3));

                    assertThat(ann.sees(world.npcs(Dragon.class).get(0))).isPresent();
                    assertThat(starts).containsExactly(meadow);
                    assertThat(world.npcs(Horse.class)).isEmpty();

                    ann.leave();
                    world.run(Duration.ofMinutes(1));
                    assertThat(world.npcs(Dragon.class)).isEmpty();
                });
    }

    @Test
    void radiusOutOfRangeStopsTheNode() {
        assertThatThrownBy(() -> TestWorld.of(rules -> rules.npcs(Coin.class).viewRadius(Double.NaN))
                        .run(world -> {}))
                .hasMessageContaining("the view radius of stable.v1.Coin is NaN m, but must be at least 1 m");
        assertThatThrownBy(() -> TestWorld.of(rules -> rules.npcs(Coin.class).viewRadius(2_000))
                        .run(world -> {}))
                .hasMessageContaining("is 2000.0 m, but this world.zone-size allows 1024.0 m");
    }

    private static Place place(String name, Vec3 centre) {
        return new Place(name, "", centre, 0, 0, Map.of());
    }

    private static List<Long> seen(SimPlayer player) {
        return player.client().replicas().stream().map(Replica::id).toList();
    }

    private static void walk(Simulation sim, SimPlayer player, Vec3 goal) {
        player.walk(goal);
        sim.runUntil(player::hasArrived);
        sim.run(Duration.ofSeconds(1));
    }

    private static long spawn(Simulation sim, Message state, Vec3 position) {
        long[] id = new long[1];
        new TestRules(sim)
                .runAt(position, zone -> id[0] = zone.spawn(state, position).id());
        sim.run(Duration.ofSeconds(1));
        return id[0];
    }

    private static void change(Simulation sim, long id, Consumer<Npc> change) {
        new TestRules(sim).runFor(id, (zone, npc) -> change.accept((Npc) npc));
        sim.run(Duration.ofSeconds(1));
    }
}
