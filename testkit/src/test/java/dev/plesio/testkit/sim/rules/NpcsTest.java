package dev.plesio.testkit.sim.rules;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.avatarOf;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.positionOf;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.stateOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.testkit.scripted.Arrow;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How NPCs walk, fly, touch, cross borders, and sleep with their zones. */
class NpcsTest {
    private static final Place DEN = new Place("", "den", Vec3.of(100, 50), 0, 0, Map.of("wolves", "3"));

    private final ScriptedGame game = new ScriptedGame();

    @Test
    void npcThatChasesAPlayerAcrossNodesKeepsItsTargetStateAndTimers() {
        Setup setup = game.setup(kinds -> kinds.beasts().maxSpeed(5).every(Duration.ofMillis(200), (zone, wolf) -> {
            Beast beast = wolf.state(Beast.class);
            wolf.setState(beast.toBuilder().setBeats(beast.getBeats() + 1).build());
            zone.find(beast.getTarget()).ifPresent(prey -> wolf.walkTo(prey.position()));
        }));
        setup.run(5, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(115, 50));
            Beast hunter =
                    Beast.newBuilder().setTarget(ann.id()).setSecret("hungry").build();
            long wolf = game.spawn(sim, ann, hunter, Vec3.of(105, 50), npc -> {
                npc.after(Duration.ofSeconds(12), hit(12));
                npc.after(Duration.ofSeconds(1), hit(1));
            });
            long spawnedMs = sim.nowMs();
            sim.setFaults(NetworkFaults.HARSH);

            ann.walk(Vec3.of(160, 55));
            sim.runUntil(() -> game.hits.size() == 2);
            assertThat(sim.nowMs() - spawnedMs).isBetween(11_800L, 12_100L);
            sim.settle();

            Beast after = stateOf(sim, wolf, Beast.class);
            assertThat(avatarOf(sim, wolf).zone()).isEqualTo(new ZoneKey(1, 0));
            assertThat(positionOf(sim, wolf).distanceTo(ann.position())).isLessThan(0.5);
            assertThat(after.getSecret()).isEqualTo("hungry");
            assertThat(game.hits).containsExactly(1, 12);
            // A period that lies entirely within a delayed hand-off is skipped.
            long periods = (sim.nowMs() - spawnedMs) / 200;
            assertThat((long) after.getBeats()).isBetween(periods - 4, periods + 2);
            assertThat(ann.recorder().appearancesOf(wolf)).isEqualTo(1);
        });
    }

    @Test
    void npcWalksRoundWallsAndIsDrawnWhereItIs() {
        Terrain ground = Terrain.drawn(IntStream.range(0, 40)
                .mapToObj(y -> ".".repeat(20) + (y < 30 ? "#" : ".") + ".".repeat(19))
                .toArray(String[]::new));
        game.setup(kinds -> kinds.beasts().maxSpeed(4).onArrive((zone, npc) -> game.log.add("at " + npc.position())))
                .on(ground)
                .run(1, sim -> {
                    SimPlayer ann = sim.join("ann", Vec3.of(5, 5));
                    long boar = game.spawn(sim, ann, beast("boar"), Vec3.of(10, 5), npc -> npc.walkTo(Vec3.of(30, 5)));
                    long startMs = sim.nowMs();

                    while (game.log.isEmpty()) {
                        sim.run(Duration.ofMillis(30));
                        Vec3 truth = positionOf(sim, boar);
                        assertThat(ground.isOpen(truth)).isTrue();
                        assertThat(ann.sees(boar).orElse(truth).distanceTo(truth))
                                .isLessThan(1);
                    }

                    assertThat(game.log).containsExactly("at " + Vec3.of(30, 5));
                    assertThat((sim.nowMs() - startMs) / 1000.0 * 4).isBetween(2 * Math.hypot(10, 25), 58.0);
                    assertThat(ann.recorder().updatesOf(boar)).hasSizeBetween(2, 8);
                    assertThat(game.<Boolean>query(
                                    sim,
                                    ann,
                                    (zone, player) -> zone.spawn(beast("mole"), player.position())
                                            .walkTo(Vec3.of(20.5, 5))))
                            .isFalse();
                });
    }

    @Test
    void npcThatIsSteeredOnEveryTickSendsFewMotions() {
        game.setup(kinds -> kinds.beasts()
                        .every(
                                Duration.ofMillis(50),
                                (zone, npc) -> npc.walkTo(
                                        Vec3.of(90, 50 + zone.random().nextDouble(0.1)))))
                .run(1, sim -> {
                    SimPlayer ann = sim.join("ann", Vec3.of(70, 55));
                    long boar = game.spawn(sim, ann, beast("boar"), Vec3.of(50, 50), npc -> {});

                    sim.run(Duration.ofSeconds(6));

                    assertThat(positionOf(sim, boar).x()).isBetween(85.0, 87.0);
                    assertThat(ann.recorder().updatesOf(boar)).hasSizeLessThan(4);
                });
    }

    @Test
    void fastProjectileTouchesEachOnItsWayOnceAcrossBorders() {
        Setup setup = game.setup(kinds -> kinds.arrows()
                .maxSpeed(100)
                .onTouch(
                        0.5,
                        (zone, arrow, other) ->
                                game.log.add(other.state(Beast.class).getName()))
                .onArrive((zone, arrow) -> arrow.remove()));
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(110, 40));
            List<String> names =
                    IntStream.range(120, 145).mapToObj(Integer::toString).toList();
            game.act(sim, ann, (zone, player) -> {
                names.forEach(x -> zone.spawn(beast(x), Vec3.of(Integer.parseInt(x), 50.3)));
                zone.spawn(beast("aside"), Vec3.of(130, 50.7));
            });
            sim.run(Duration.ofSeconds(1));

            long arrow = game.spawn(
                    sim, ann, Arrow.getDefaultInstance(), Vec3.of(110, 50), npc -> npc.flyTo(Vec3.of(300, 50)));
            sim.settle();

            assertThat(game.log).isEqualTo(names);
            assertThat(ann.recorder().appearancesOf(arrow)).isEqualTo(1);
            assertThat(sim.owned(arrow)).isEmpty();
        });
    }

    @Test
    void projectileWithAShortFlightIsSeenEveryTime() {
        game.setup(kinds -> kinds.arrows().maxSpeed(20).onArrive((zone, arrow) -> arrow.remove()))
                .run(1, sim -> {
                    SimPlayer ann = sim.join("ann", Vec3.of(50, 50));

                    for (int shot = 0; shot < 20; shot++) {
                        long arrow = game.spawn(
                                sim,
                                ann,
                                Arrow.getDefaultInstance(),
                                Vec3.of(50, 50),
                                npc -> npc.flyTo(Vec3.of(53, 50)));
                        sim.run(Duration.ofMillis(300 + sim.random().nextInt(200)));

                        assertThat(ann.recorder().appearancesOf(arrow)).isEqualTo(1);
                    }
                });
    }

    @Test
    void projectileStopsAtTheFirstWall() {
        game.setup(kinds -> kinds.arrows().maxSpeed(30).onArrive((zone, arrow) -> game.log.add("down")))
                .on(Terrain.drawn("..........#....."))
                .run(1, sim -> {
                    SimPlayer ann = sim.join("ann", Vec3.of(0.5, 0.5));
                    long arrow = game.spawn(
                            sim, ann, Arrow.getDefaultInstance(), Vec3.of(1, 0.5), npc -> npc.flyTo(Vec3.of(15, 0.5)));
                    sim.settle();

                    assertThat(positionOf(sim, arrow).x()).isBetween(9.9, 10.0);
                    assertThat(game.log).containsExactly("down");
                });
    }

    @Test
    void zoneSleepsWithItsNpcsOnceNoPlayerIsNearAnyOfThem() {
        withWolfDen().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(100, 55));
            long stray = npcs(sim).get(0).id();
            game.act(sim, ann, (zone, player) -> {
                zone.send(stray, game.messageRunning(Npc.class, (later, npc) -> npc.teleport(Vec3.of(450, 450))));
                player.teleport(Vec3.of(455, 455));
            });

            sim.run(Duration.ofSeconds(70));
            assertThat(npcs(sim)).hasSize(3);
            ann.leave();
            sim.run(Duration.ofSeconds(60));
            assertThat(npcs(sim)).isEmpty();
            sim.runUntil(sim::isEmpty);

            sim.join("bob", Vec3.of(100, 55));
            assertThat(npcs(sim)).hasSize(3).noneMatch(npc -> npc.id() == stray);
        });
    }

    @Test
    void pinnedZoneStaysAwake() {
        withWolfDen().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(100, 55));
            game.act(sim, ann, (zone, player) -> zone.setPinned(true));
            ann.leave();

            sim.run(Duration.ofSeconds(70));

            assertThat(npcs(sim)).hasSize(3);
        });
    }

    @Test
    void restartedZoneDoesNotDuplicateTheNpcsThatWanderedOff() {
        withWolfDen().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(140, 55));
            sim.runUntil(() -> npcs(sim).size() == 3);
            sendAllOverTheBorder(sim, ann);

            sim.crashZone(new ZoneKey(0, 0));
            sim.run(Duration.ofSeconds(12));

            assertThat(npcs(sim)).hasSize(3).allMatch(npc -> npc.zone().equals(new ZoneKey(0, 0)));
        });
    }

    @Test
    void trackerPutsItsNpcsBackIntoAZoneThatHasLostThem() {
        withWolfDen().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(100, 55));
            List<Long> ids = sendAllOverTheBorder(sim, ann);

            sim.crashZone(new ZoneKey(1, 0));
            sim.run(Duration.ofSeconds(30));

            assertThat(npcs(sim)).map(EntityState::id).containsExactlyInAnyOrderElementsOf(ids);
            sim.settle();
        });
    }

    @Test
    void trackerThatHasMigratedStillRestoresItsNpcsAndRemovesThemAtItsSleep() {
        withWolfDen().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(100, 55));
            ann.link().setReconnectAllowed(true);
            List<Long> ids = sendAllOverTheBorder(sim, ann);
            for (int node = 0; node < 3; node++) {
                sim.stopNode(node);
                sim.startNode(node);
                sim.run(Duration.ofSeconds(1));
            }

            sim.crashZone(new ZoneKey(1, 0));
            sim.run(Duration.ofSeconds(30));
            assertThat(npcs(sim)).map(EntityState::id).containsExactlyInAnyOrderElementsOf(ids);

            ann.leave();
            sim.run(Duration.ofSeconds(60));
            assertThat(npcs(sim)).isEmpty();
        });
    }

    private List<Long> sendAllOverTheBorder(Simulation sim, SimPlayer by) {
        List<Long> ids = npcs(sim).stream().map(EntityState::id).toList();
        game.act(
                sim,
                by,
                (zone, player) -> ids.forEach(id ->
                        zone.send(id, game.messageRunning(Npc.class, (later, npc) -> npc.teleport(Vec3.of(145, 50))))));
        sim.run(Duration.ofSeconds(1));
        assertThat(npcs(sim)).hasSize(3).allMatch(npc -> npc.zone().equals(new ZoneKey(1, 0)));
        return ids;
    }

    private Setup withWolfDen() {
        return game.setup(kinds -> kinds.rules().onZoneStart(zone -> {
                    for (Place den : zone.places("Den")) {
                        IntStream.range(0, (int) den.number("wolves", 1))
                                .forEach(i -> zone.spawn(beast("wolf"), den.centre()));
                    }
                }))
                .on(Terrain.flat(512, 100), DEN);
    }
}
