package dev.plesio.testkit.sim.persistence;

import static dev.plesio.testkit.sim.fixtures.BuildingGame.LASTING;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.arrive;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.gate;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.npc;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.walkToX;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.positionOf;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.stateOf;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.sql.StoreException;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Boss;
import dev.plesio.testkit.scripted.RunRule;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.cluster.RuleFailureRecorder;
import dev.plesio.testkit.sim.fixtures.BuildingGame;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What lasts is saved by where it stands. */
class SavedByPositionTest {
    private static final Vec3 HOME = Vec3.of(60, 60);
    private static final Vec3 FAR = Vec3.of(450, 60);

    private final ScriptedGame game = new ScriptedGame();
    private final Setup building = BuildingGame.setup(game, kinds -> {});

    @Test
    void npcThatHasTravelledSleepsAndWakesWithTheZoneThatItIsIn() {
        building.run(3, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.setFaults(NetworkFaults.HARSH);
            long boat = game.spawn(sim, ann, LASTING, HOME, npc -> npc.teleport(FAR));
            game.act(sim, ann, (zone, player) -> player.teleport(FAR));
            sim.run(ofMinutes(1));
            assertThat(positionOf(sim, boat)).isEqualTo(FAR);

            game.act(sim, ann, (zone, player) -> player.teleport(HOME));
            sim.runUntil(() -> npcs(sim).isEmpty());
            game.act(sim, ann, (zone, player) -> player.teleport(FAR));
            assertThat(positionOf(sim, boat)).isEqualTo(FAR);

            sim.restart(Duration.ZERO);
            arrive(sim, "bob", HOME);
            assertThat(npcs(sim)).isEmpty();
            SimPlayer back = arrive(sim, "ann", FAR);
            game.act(sim, back, (zone, player) -> zone.send(boat, hit(1)));
            sim.runUntil(() -> stateOf(sim, boat, Boss.class).getDead());
        });
    }

    @Test
    void wallThatWasBuiltAcrossABorderComesBackWithItsDoor() {
        Vec3 spot = Vec3.of(200.5, 60.5);
        building.run(2, sim -> {
            game.act(sim, sim.join("ann", HOME), (zone, player) -> {
                zone.spawn(LASTING, spot);
                zone.block(gate(spot));
            });
            sim.run(ofSeconds(1));

            sim.restart(Duration.ZERO);
            SimPlayer bob = arrive(sim, "bob", Vec3.of(205, 60));

            assertThat(bob.sees(npcs(sim).get(0).id())).contains(spot);
            assertThat(bob.client().world().orElseThrow().terrain().isOpen(spot))
                    .isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {64, 100, 256})
    void everythingStaysWhenTheZoneSizeChanges(int size) {
        List<Vec3> lairs = List.of(Vec3.of(100, 100), Vec3.of(140, 140), Vec3.of(420, 420), Vec3.of(230, 230));
        Place[] places = lairs.stream()
                .map(at -> new Place("lair", "", at, 0, 0, Map.of()))
                .toArray(Place[]::new);
        Setup setup = BuildingGame.setup(
                        game,
                        kinds -> kinds.rules()
                                .onFirstStart(
                                        "lairs",
                                        zone -> zone.places("lair")
                                                .forEach(lair -> zone.spawn(LASTING, lair.centre()))))
                .on(Terrain.flat(512, 100), places);
        Vec3 door = Vec3.of(70.5, 70.5);
        setup.run(1, sim -> {
            game.act(sim, arrive(sim, "ann", HOME), (zone, player) -> zone.block(gate(door)));
            arrive(sim, "bob", lairs.get(2));
            List<Long> ids = npcs(sim).stream().map(EntityState::id).toList();

            sim.restart(Duration.ZERO, setup.with("world.zone-size=" + size, "view.radius=30"));
            lairs.forEach(lair -> arrive(sim, "at" + (int) lair.x(), lair));
            SimPlayer ann = arrive(sim, "ann", HOME);

            assertThat(npcs(sim)).map(npc -> npc.motion().position()).containsExactlyInAnyOrderElementsOf(lairs);
            assertThat(npcs(sim)).map(EntityState::id).containsAll(ids);
            assertThat(ann.client().world().orElseThrow().terrain().isOpen(door))
                    .isFalse();
            game.act(sim, ann, (zone, player) -> ids.forEach(id -> zone.send(id, hit(1))));
            sim.runUntil(() ->
                    ids.stream().allMatch(id -> stateOf(sim, id, Boss.class).getDead()));
        });
    }

    @Test
    void oneChangedNpcAmongManyWritesOnlyItself() {
        building.run(1, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, player) -> {
                for (int i = 0; i < 200; i++) {
                    zone.spawn(LASTING, Vec3.of(10 + i % 20, 10 + i / 20));
                }
            });
            sim.run(ofSeconds(6));
            sql(sim, """
                    CREATE TABLE writes (owner TEXT);
                    CREATE TRIGGER counting AFTER UPDATE ON npcs BEGIN INSERT INTO writes VALUES (new.owner); END""");
            long changed = npcs(sim).get(77).id();

            game.act(sim, ann, (zone, player) -> {
                zone.send(changed, hit(1));
                zone.block(gate(Vec3.of(70.5, 70.5)));
            });
            sim.run(ofSeconds(15));
            ann.leave();
            sim.runUntil(sim::isEmpty);
            arrive(sim, "ann", HOME);
            sim.run(ofSeconds(6));

            assertThat(npcs(sim)).hasSize(200);
            assertThat(sql(sim, "")).containsExactly(npc(changed).key());
        });
    }

    @Test
    void npcStepsOutOfANewWallOrDoorButNotOutOfOneThatItWasPutIn() {
        Vec3 inNewWall = Vec3.of(1.5, 0.5);
        Vec3 inOldWall = Vec3.of(3.5, 0.5);
        Vec3 inNewDoor = Vec3.of(6.5, 0.5);
        Vec3 inOwnDoor = Vec3.of(8.5, 0.5);
        Setup changed = BuildingGame.setup(
                        game, kinds -> kinds.rules().onZoneStart(zone -> zone.block(Place.around(inNewDoor, 1, 1))))
                .on(Terrain.drawn(".###.#...."));
        building.on(Terrain.drawn("...#......")).run(2, sim -> {
            game.act(sim, sim.join("ann", Vec3.of(0.5, 0.5)), (zone, player) -> {
                List.of(inNewWall, inOldWall, inNewDoor, inOwnDoor).forEach(at -> zone.spawn(LASTING, at));
                zone.block(gate(inOwnDoor));
            });
            sim.run(ofSeconds(1));

            sim.restart(Duration.ZERO, changed);
            arrive(sim, "ann", Vec3.of(0.5, 0.5));

            assertThat(npcs(sim)).map(npc -> npc.motion().position().x()).containsExactlyInAnyOrder(0.5, 3.5, 7.5, 8.5);
        });
    }

    @Test
    void pinnedZoneStartsByItselfAfterARestartOrACrashUntilItIsUnpinned() {
        ZoneKey far = new ZoneKey(3, 0);
        game.setup(kinds -> kinds.rules()
                        .onZoneStart(
                                zone -> zone.places("den").forEach(den -> zone.spawn(beast("wolf"), den.centre()))))
                .on(Terrain.flat(512, 100), new Place("den", "", FAR, 0, 0, Map.of()))
                .run(2, sim -> {
                    game.act(sim, sim.join("ann", FAR), (zone, player) -> zone.setPinned(true));

                    sim.restart(ofMinutes(1));
                    sim.run(ofMinutes(1));
                    assertThat(npcs(sim)).hasSize(1);
                    sim.killNode(sim.cluster.addressOf(far));
                    sim.run(ofMinutes(1));
                    assertThat(npcs(sim)).hasSize(1);

                    game.act(sim, sim.join("ann", FAR), (zone, player) -> zone.setPinned(false));
                    sim.restart(Duration.ZERO);
                    sim.run(ofSeconds(5));
                    assertThat(sim.isEmpty()).isTrue();
                });
    }

    @ParameterizedTest
    @ValueSource(doubles = {120, 140})
    void rulesOfOneTickSpawnOneBossOnEitherSideOfABorder(double x) {
        Vec3 lair = Vec3.of(x, 60);
        RunRule summon = game.messageRunning(Npc.class, (context, messenger) -> {
            Zone zone = (Zone) context;
            if (zone.near(Boss.class, lair, 5).isEmpty()) {
                zone.spawn(LASTING, lair);
            }
            messenger.remove();
        });
        building.run(2, sim -> {
            game.act(sim, sim.join("ann", Vec3.of(400, 400)), (zone, player) -> {
                for (int i = 0; i < 3; i++) {
                    zone.spawn(beast("messenger"), Vec3.of(122, 60)).after(ofSeconds(1), summon);
                }
            });
            sim.run(ofSeconds(2));

            assertThat(npcs(sim)).hasSize(1);
        });
    }

    @Test
    void startRuleFindsTheLastingNpcsOfItsZone() {
        BuildingGame.setup(
                        game,
                        kinds -> kinds.rules()
                                .onZoneStart(zone -> zone.places("lair").stream()
                                        .filter(lair -> zone.near(Boss.class, lair.centre(), 5)
                                                .isEmpty())
                                        .forEach(lair -> zone.spawn(LASTING, lair.centre()))))
                .on(Terrain.flat(512, 100), new Place("lair", "", HOME, 0, 0, Map.of()))
                .run(2, sim -> {
                    arrive(sim, "ann", HOME);
                    sim.restart(Duration.ZERO);
                    arrive(sim, "ann", HOME);

                    assertThat(npcs(sim)).hasSize(1);
                });
    }

    @Test
    void failedFirstStartIsRunAgainWhileItsZoneIsAwake() {
        RuleFailureRecorder failures = new RuleFailureRecorder();
        BuildingGame.setup(
                        game,
                        kinds -> kinds.rules().onFirstStart("boss", zone -> {
                            zone.spawn(LASTING, Vec3.of(1, 1));
                            if (failures.seen.size() < 2) {
                                throw new IllegalStateException("not yet");
                            }
                        }))
                .on(Terrain.flat(16, 100))
                .run(1, 1, failures, sim -> {
                    sim.join("ann", Vec3.of(5, 5));
                    sim.run(ofSeconds(20));

                    assertThat(failures.seen).hasSize(2);
                    assertThat(npcs(sim)).hasSize(1);
                });
    }

    @Test
    void lastingHasNoEffectOnceDefineHasReturned() {
        List<Rules> kept = new ArrayList<>();
        BuildingGame.setup(game, kinds -> kept.add(kinds.rules())).run(1, sim -> {
            kept.forEach(rules -> rules.lasting(Beast.class));
            game.spawn(sim, sim.join("ann", HOME), beast("wolf"), HOME, npc -> {});

            sim.restart(Duration.ZERO);
            arrive(sim, "ann", HOME);

            assertThat(npcs(sim)).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void walkingNpcIsThereOnceAfterAnyNodeIsKilled(int node) {
        building.run(2, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(125, 60));
            long walker = game.spawn(sim, ann, LASTING, Vec3.of(120, 60), npc -> {});
            game.act(sim, ann, (zone, player) -> zone.send(walker, walkToX(150)));
            sim.run(ofSeconds(12));

            sim.killNode(node);
            sim.run(ofSeconds(8));

            assertThat(npcs(sim)).map(EntityState::id).containsExactly(walker);
            assertThat(positionOf(sim, walker)).isEqualTo(Vec3.of(150, 60));
        });
    }

    @Test
    void npcJustBeyondTheBorderOfItsZoneReturnsWhenThatZoneFails() {
        building.run(2, sim -> {
            long id = game.spawn(sim, sim.join("ann", Vec3.of(120, 60)), LASTING, Vec3.of(132, 60), npc -> {});
            sim.run(ofSeconds(2));

            sim.crashZone(new ZoneKey(0, 0));
            sim.run(ofSeconds(5));

            assertThat(npcs(sim)).map(EntityState::id).containsExactly(id);
        });
    }

    /** Runs a script, and returns the rows that have been written since the first. */
    private static List<String> sql(Simulation sim, String script) {
        try {
            return sim.database().write(session -> {
                if (!script.isEmpty()) {
                    session.runScript(script);
                }
                return session.texts("SELECT owner FROM writes");
            });
        } catch (StoreException e) {
            throw new AssertionError(e);
        }
    }
}
