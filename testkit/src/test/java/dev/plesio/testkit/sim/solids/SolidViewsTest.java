package dev.plesio.testkit.sim.solids;

import static dev.plesio.testkit.sim.fixtures.BuildingGame.arrive;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.await;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.solids.Masonry.FENCE;
import static dev.plesio.testkit.sim.solids.Masonry.WALL;
import static dev.plesio.testkit.sim.solids.Masonry.isOpenFor;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Place;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.masonry.Wall;
import dev.plesio.testkit.scripted.LocalText;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What clients are sent of solid entities, and what those cost while they stand. */
class SolidViewsTest {
    private static final int SIDE = 45;
    private static final Vec3 MIDDLE = Vec3.of(64, 64);

    private final Masonry masonry = new Masonry();
    private final ScriptedGame game = masonry.game;

    /** The first zone has 45 by 45 walls, with lanes of 1 m between them. */
    private final Setup town = masonry.setup(rules -> rules.onFirstStart("town", zone -> {
                for (Place place : zone.places("town")) {
                    for (int row = 0; row < SIDE; row++) {
                        for (int column = 0; column < SIDE; column++) {
                            zone.spawn(WALL, place.centre().plus(Vec3.of(2 * column - 45, 2 * row - 45)));
                        }
                    }
                }
            }))
            .on(Terrain.flat(512, 100), new Place("town", "", MIDDLE, 1, 1, Map.of()));

    @Test
    void standingSolidsCostNoMessageAndAChangeCostsOnlyItself() {
        town.run(1, sim -> {
            SimPlayer ann = arrive(sim, "ann", MIDDLE);
            sim.join("bob", Vec3.of(140, 64));
            sim.run(ofSeconds(10));
            long wall = game.query(
                    sim,
                    ann,
                    (zone, me) -> zone.near(Wall.class, MIDDLE, 2).get(0).id());
            List<Object> sent = new ArrayList<>();
            sim.tap((message, bytes) -> sent.add(message));
            long before = ann.link().receivedBytes();
            long saves = sim.count(Counters.Event.SAVES);

            sim.run(ofSeconds(30));
            assertThat(sent)
                    .filteredOn(ToLoop.SolidUpdate.class::isInstance)
                    .isNotEmpty()
                    .allMatch(message ->
                            ((ToLoop.SolidUpdate) message).update().changes().isEmpty());
            assertThat(sent)
                    .filteredOn(ToZone.Ghosts.class::isInstance)
                    .allMatch(message -> ((ToZone.Ghosts) message)
                            .update().changes().stream().noneMatch(ghost -> NpcIds.isNpc(ghost.id())));
            assertThat(sim.count(Counters.Event.SAVES)).isEqualTo(saves);
            assertThat(ann.link().receivedBytes() - before).isLessThan(2_000);

            before = ann.link().receivedBytes();
            List<String> shown = new ArrayList<>();
            ann.client().messages().on(LocalText.class, (text, delivery) -> shown.add(text.getText()));
            masonry.change(sim, ann, wall, (zone, self) -> {
                self.setState(Wall.newBuilder().setCracks(1).build());
                self.show(LocalText.newBuilder().setText("crack").build());
            });
            assertThat(ann.client()
                            .replica(wall)
                            .orElseThrow()
                            .state()
                            .as(Wall.class)
                            .orElseThrow()
                            .getCracks())
                    .isEqualTo(1);
            assertThat(shown).containsExactly("crack");
            assertThat(ann.link().receivedBytes() - before).isLessThan(300);
            assertThat(npcs(sim)).hasSize(SIDE * SIDE);
        });
    }

    @Test
    void playerWhoLogsInOrTeleportsIntoATownIsHeldUntilItHasTheWallsAroundIt() {
        town.run(1, sim -> {
            SimPlayer ann = sim.connect("ann", Vec3.of(64, 65));
            sim.runUntil(ann::isPlaying);
            dashIntoTheWall(sim, ann);
            game.act(sim, ann, (zone, me) -> me.teleport(Vec3.of(400, 400)));
            sim.run(ofSeconds(8));
            assertThat(ann.client().solids()).isEmpty();

            game.startAction(ann, (zone, me) -> {
                me.teleport(Vec3.of(64, 65));
                return Verdict.accept();
            });
            sim.runUntil(() -> ann.recorder().displacements() == 2);
            dashIntoTheWall(sim, ann);
        });
    }

    @Test
    void viewsStayRightThroughLossesAResumeAMigrationACrashAndARestart() {
        masonry.setup().run(3, sim -> {
            SimPlayer ann = masonry.rich(sim, "ann", Vec3.of(120, 60));
            SimPlayer bob = masonry.rich(sim, "bob", Vec3.of(140, 64));
            long first = game.spawn(sim, ann, WALL, Vec3.of(100, 50), npc -> {});
            long second = masonry.across(sim, ann, FENCE, Vec3.of(104, 50));
            sim.setFaults(NetworkFaults.HARSH);
            for (int i = 0; i < 12; i++) {
                assertThat(await(sim, masonry.buy(ann, WALL, Vec3.of(110 + 3 * i, 50)))
                                .reason())
                        .isEmpty();
            }
            sim.settle();

            bob.link().cut(ofSeconds(2));
            masonry.change(sim, ann, first, (zone, wall) -> wall.remove());
            sim.run(ofSeconds(4));
            sim.settle();
            assertThat(bob.sees(first)).isEmpty();
            assertThat(bob.client().solids()).hasSize(13);

            sim.stopNode(sim.cluster.addressOf(new ZoneKey(1, 0)));
            sim.run(ofSeconds(10));
            sim.crashZone(new ZoneKey(0, 0));
            sim.run(ofSeconds(10));
            sim.settle();
            assertThat(bob.client().solids())
                    .hasSize(12)
                    .allMatch(solid -> bob.recorder().appearancesOf(solid.id()) == 1);
            assertThat(bob.sees(second)).as("the fence, which does not last").isEmpty();

            sim.restart(ofSeconds(1));
            SimPlayer back = arrive(sim, "bob", Vec3.of(140, 64));
            sim.settle();
            assertThat(back.client().solids()).hasSize(12);
            assertThat(isOpenFor(back, Vec3.of(128, 50))).isFalse();
        });
    }

    @Test
    void walkerGainsAndLosesSolidsAsItCrossesATown() {
        town.run(1, sim -> {
            SimPlayer ann = arrive(sim, "ann", Vec3.of(5, 64));
            ann.walk(Vec3.of(200, 64));
            sim.run(ofSeconds(12));
            assertThat(ann.client().solids()).hasSizeGreaterThan(1_500);
            sim.runUntil(ann::hasArrived);
            sim.settle();

            assertThat(ann.position()).isEqualTo(Vec3.of(200, 64));
            assertThat(ann.client().solids()).isEmpty();
        });
    }

    private static void dashIntoTheWall(Simulation sim, SimPlayer player) {
        player.walk(Vec3.of(70, 65));
        sim.run(ofSeconds(2));

        assertThat(player.position().x()).isBetween(64.1, 64.5);
        assertThat(player.recorder().corrections()).isEmpty();
    }
}
