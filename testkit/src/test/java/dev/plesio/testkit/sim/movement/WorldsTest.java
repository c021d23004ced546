package dev.plesio.testkit.sim.movement;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Place;
import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.replication.Update;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Several maps, instances, places, and players that join and leave. */
class WorldsTest {
    private static final Place PORTAL = new Place("portal", "", Vec3.of(128, 50), 0.1, 4, Map.of("to", "cave"));
    private static final Place MARSH = new Place("Black Fen", "marsh", Vec3.of(128, 80), 30, 10, Map.of());
    private static final Place MOUTH = new Place("mouth", "", Vec3.of(10, 10), 0, 0, Map.of());
    private static final Place LAIR = new Place("lair", "", Vec3.of(290, 290), 0, 0, Map.of());

    private final ScriptedGame game = new ScriptedGame();

    @Test
    void enteringAndLeavingAPlaceAreReportedOnceAlsoAcrossABorderAndByTeleport() {
        Setup setup = caves(kinds -> kinds.rangers()
                .onEnter("marsh", (zone, player, place) -> game.log.add("into " + place.name()))
                .onExit(
                        "black fen",
                        (zone, player, place) ->
                                game.log.add("out, in " + zone.world().map())));
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(105, 80));
            sim.setFaults(NetworkFaults.HARSH);

            ann.walk(Vec3.of(155, 80), Vec3.of(135, 80));
            sim.runUntil(ann::hasArrived);
            game.act(sim, ann, (zone, player) -> player.teleport(zone.world("cave"), Vec3.of(128, 80)));
            sim.settle();

            assertThat(game.log).containsExactly("into Black Fen", "out, in main", "into Black Fen", "out, in cave");
        });
    }

    @Test
    void portalLeadsEachPartyIntoItsOwnInstance() {
        caves(this::portal).run(3, sim -> {
            List<SimPlayer> walkers = Stream.of("a1", "a2", "b1")
                    .map(name -> sim.join(name, Vec3.of(120, 50)))
                    .toList();
            SimPlayer onlooker = sim.join("onlooker", Vec3.of(120, 55));
            sim.setFaults(NetworkFaults.HARSH);

            walkers.forEach(walker -> walker.link().delay(100, 30));
            walkers.forEach(walker -> walker.walk(Vec3.of(140, 50)));
            sim.run(Duration.ofSeconds(4));
            sim.settle();

            assertThat(walkers)
                    .map(walker -> walker.client().worldKey().toString())
                    .containsExactly("cave/a", "cave/a", "cave/b");
            assertThat(walkers).map(walker -> walker.client().replicas().size()).containsExactly(1, 1, 0);
            assertThat(walkers).allSatisfy(walker -> {
                assertThat(walker.position()).isEqualTo(MOUTH.centre());
                assertThat(walker.client().world().orElseThrow().terrain().width())
                        .isEqualTo(300);
                assertThat(walker.recorder().corrections()).isEmpty();
            });
            assertThat(onlooker.client().replicas()).isEmpty();
        });
    }

    @Test
    void instanceLastsAsAWholeWhileAnyoneIsInItAndThenVanishes() {
        caves(this::portal).run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(126, 50));
            ann.walk(Vec3.of(140, 50));
            sim.run(Duration.ofSeconds(2));
            List<Long> bosses = npcs(sim).stream().map(EntityState::id).toList();

            sim.run(Duration.ofSeconds(60));
            assertThat(npcs(sim)).map(EntityState::id).hasSize(1).isEqualTo(bosses);

            game.act(sim, ann, (zone, player) -> player.teleport(zone.world(World.MAIN), Vec3.of(20, 20)));
            sim.run(Duration.ofSeconds(40));
            assertThat(npcs(sim)).isEmpty();
            ann.leave();
            sim.runUntil(sim::isEmpty);
        });
    }

    @Test
    void gameChoosesWhereAPlayerEnters() {
        caves(kinds -> kinds.rules().onJoin((zone, player) -> player.teleport(zone.world("cave"), MOUTH.centre())))
                .run(1, sim -> {
                    SimPlayer ann = sim.join("ann", Vec3.of(120, 50));
                    assertThat(ann.client().worldKey().map()).isEqualTo("cave");
                    assertThat(ann.position()).isEqualTo(MOUTH.centre());

                    ann.walk(Vec3.of(20, 10));
                    sim.runUntil(ann::hasArrived);
                    sim.settle();
                    assertThat(ann.recorder().corrections()).isEmpty();
                });
    }

    @Test
    void everyJoinHasOneLeaveAlsoInTheMiddleOfAHandOff() {
        Setup setup = game.setup(kinds -> {
            kinds.rules().onJoin((zone, player) -> game.log.add("join"));
            kinds.rules().onLeave((zone, player) -> game.log.add("leave"));
        });
        setup.run(3, sim -> {
            sim.setFaults(NetworkFaults.HARSH);

            for (int i = 0; i < 10; i++) {
                SimPlayer ann = sim.join("ann", Vec3.of(127, 50));
                ann.walk(Vec3.of(140, 50));
                sim.runUntil(() -> sim.owned(ann.id()).isEmpty());
                ann.leave();
            }
            sim.settle();

            assertThat(String.join(" ", game.log))
                    .isEqualTo("join leave ".repeat(10).strip());
        });
    }

    private void portal(ScriptedGame.Kinds kinds) {
        kinds.rules()
                .onZoneStart(zone -> zone.places("lair").forEach(lair -> zone.spawn(beast("boss"), lair.centre())));
        kinds.rangers().onEnter("portal", (zone, player, portal) -> {
            World cave = zone.world(portal.property("to").orElseThrow())
                    .instance(player.name().substring(0, 1));
            player.teleport(cave, cave.place("mouth").centre());
        });
    }

    private Setup caves(Consumer<ScriptedGame.Kinds> more) {
        return game.setup(more)
                .on(Terrain.flat(512, 100), PORTAL, MARSH)
                .map("cave", Terrain.flat(300, 100), MOUTH, LAIR);
    }

    @Test
    void viewerThatMissesATeleportDoesNotKeepTheEntity() {
        caves(this::portal).run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(100, 50));
            SimPlayer onlooker = sim.join("onlooker", Vec3.of(100, 55));
            sim.runUntil(() -> onlooker.client().replica(ann.id()).isPresent());

            sim.lose(message ->
                    message instanceof ToReplica delta && delta.update().kind() == Update.Kind.DELTA);
            game.act(sim, ann, (zone, player) -> player.teleport(zone.world("cave"), MOUTH.centre()));
            sim.run(Duration.ofMillis(200));
            sim.lose(message -> false);
            sim.run(Duration.ofMillis(1_500));

            assertThat(onlooker.client().replica(ann.id())).isEmpty();
        });
    }
}
