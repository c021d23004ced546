package dev.plesio.testkit;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Login;
import dev.plesio.game.Game;
import dev.plesio.game.Place;
import dev.plesio.game.World;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.farm.Farmer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Doors block from a player's first frame. A teleport cannot bypass them, and does not count as entering a place. */
class DoorsTest {
    private static final Game GATES = rules -> {
        rules.players(Farmer.class);
        rules.onZoneStart(zone -> zone.places("gate").forEach(zone::block));
    };

    private static final Game PERSISTENT_GATES = rules -> {
        rules.players(Farmer.class);
        rules.lastingDoors("gate");
    };

    private final List<String> log = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(doubles = {100.5, 127.5, 128.5})
    void loginHasTheGateOfASleepingZoneAtItsFirstFrame(double gateX) {
        TestWorld.of(GATES).onFlatGround(gate(gateX)).seeds(3).run(world -> {
            TestPlayer ann = world.enter(Login.guest("ann").spawnAt(Vec3.of(gateX - 1, 60)));

            assertThat(isOpenFor(ann, gateX)).isFalse();
            dashEast(world, ann);
            assertThat(ann.position().x()).isLessThan(gateX);
        });
    }

    @ParameterizedTest
    @ValueSource(doubles = {100.5, 128.5})
    void loginAfterARestartHasTheGateThatWasSaved(double gateX) {
        TestWorld.of(PERSISTENT_GATES).onFlatGround(gate(gateX)).seeds(3).run(world -> {
            world.join("ann", Vec3.of(gateX - 1, 60)).arrange((zone, me) -> zone.block(gate(gateX)));
            world.restart(ofSeconds(1));

            assertThat(isOpenFor(world.enter(Login.guest("ann")), gateX)).isFalse();
        });
    }

    @ParameterizedTest
    @ValueSource(doubles = {5, 300})
    void teleportNextToASleepingZonesGateDoesNotOutrunIt(double fromX) {
        TestWorld.of(GATES).onFlatGround(gate(128.5)).seeds(3).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(fromX, fromX));

            ann.arrange((zone, me) -> me.teleport(Vec3.of(127.5, 60)));
            dashEast(world, ann);

            assertThat(ann.position().x()).isLessThan(128.5);
        });
    }

    @Test
    void zoneWhosePersistentDoorsCannotBeLoadedIsAWallUntilTheyAre() {
        TestWorld.of(PERSISTENT_GATES).onFlatGround().run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(20, 60));
            world.setStoreAway(true);

            ann.startWalkingTo(Vec3.of(140, 60));
            world.run(ofSeconds(25));
            assertThat(ann.position().x()).isLessThan(128);

            world.setStoreAway(false);
            world.runUntil(() -> isOpenFor(ann, 140));
            ann.walkTo(Vec3.of(140, 60));
            assertThat(ann.position()).isEqualTo(Vec3.of(140, 60));
        });
    }

    @Test
    void startRuleThatThrowsRunsAgainUntilItHasClosedItsDoors() {
        AtomicBoolean broken = new AtomicBoolean(true);
        Game flaky = rules -> {
            rules.players(Farmer.class);
            rules.onZoneStart(zone -> zone.places("gate").forEach(gate -> log.add("sound")));
            rules.onZoneStart(zone -> zone.places("gate").forEach(gate -> {
                zone.block(gate);
                if (broken.get()) {
                    throw new IllegalStateException("broken");
                }
                log.add("closed");
            }));
        };
        TestWorld.of(flaky)
                .onFlatGround(gate(60.5))
                .onRuleFailure((rule, cause) -> log.add(cause.getMessage()))
                .run(world -> {
                    TestPlayer ann = world.join("ann", Vec3.of(59.5, 60));
                    world.run(ofSeconds(20));
                    assertThat(isOpenFor(ann, 60.5)).isTrue();
                    assertThat(Collections.frequency(log, "broken"))
                            .as("runs after 0, 1, 2, 4, 8 and 16 s")
                            .isEqualTo(6);

                    broken.set(false);
                    world.run(ofMinutes(3));
                    dashEast(world, ann);

                    assertThat(ann.position().x()).isLessThan(60.5);
                    assertThat(log).containsOnlyOnce("sound", "closed");
                });
    }

    @Test
    void startRuleThatThrowsDoesNotRunAgainWhileItsZoneSleeps() {
        TestWorld.of(rules -> rules.onZoneStart(zone -> {
                    throw new IllegalStateException("broken");
                }))
                .onRuleFailure((rule, cause) -> log.add(cause.getMessage()))
                .run(world -> {
                    world.join("ann", Vec3.of(60, 60)).leave();
                    world.run(ofMinutes(1));
                    assertThat(log).isNotEmpty();
                    log.clear();

                    world.run(ofMinutes(3));

                    assertThat(log).isEmpty();
                });
    }

    @ParameterizedTest
    @ValueSource(doubles = {100.5, 400.5})
    void teleportOntoAClosedDoorFailsNearAndFar(double gateX) {
        TestWorld.of(rules -> {
                    rules.onZoneStart(zone -> zone.places("gate").forEach(zone::block));
                    rules.players(Farmer.class).onEnter("pad", (zone, me, pad) -> me.teleport(Vec3.of(gateX, 60)));
                })
                .onFlatGround(gate(gateX), place("pad", 90, 60))
                .onRuleFailure((rule, cause) -> log.add(cause.getMessage()))
                .run(world -> {
                    TestPlayer ann = world.join("ann", Vec3.of(85, 60));

                    ann.walkTo(Vec3.of(90, 60));
                    world.run(ofSeconds(2));

                    assertThat(log).singleElement().asString().contains("cannot teleport", "closed door");
                    assertThat(ann.position().distanceTo(Vec3.of(90, 60))).isLessThan(1.5);
                });
    }

    @Test
    void doorPastTheLimitOfADistantZoneCountsAsAFailedRule() {
        TestWorld.of(rules -> rules.players(Farmer.class)
                        .onEnter("lever", (zone, me, lever) -> zone.block(place("last", 400, 400))))
                .onFlatGround(place("lever", 15, 10))
                .onRuleFailure((rule, cause) -> log.add(rule + ": " + cause.getMessage()))
                .run(world -> {
                    world.join("bob", Vec3.of(410, 400)).arrange((zone, me) -> {
                        for (int i = 0; i < 256; i++) {
                            zone.block(place("door", 420 + i % 16 * 3, 420 + i / 16 * 3));
                        }
                    });

                    world.join("ann", Vec3.of(10, 10)).walkTo(Vec3.of(15, 10));
                    world.run(ofSeconds(1));

                    assertThat(log).singleElement().asString().contains("lever", "has 256 doors");
                });
    }

    @Test
    void portalsThatFaceEachOtherMakeOneTripForEachEntry() {
        Game portals = rules -> rules.players(Farmer.class).onEnter("portal", (zone, me, portal) -> {
            World other = zone.world(zone.world().map().equals("main") ? "cave" : "main");
            log.add(other.map());
            me.teleport(other, other.place("portal").centre());
        });
        TestWorld.of(portals)
                .on(Terrain.flat(32, 100), place("portal", 10, 10))
                .map("cave", Terrain.flat(32, 100), place("portal", 20, 20))
                .run(world -> {
                    TestPlayer ann = world.join("ann", Vec3.of(5, 10));
                    ann.walkTo(Vec3.of(10, 10));
                    world.run(ofMinutes(1));
                    assertThat(log).containsExactly("cave");

                    ann.walkTo(Vec3.of(25, 20));
                    ann.walkTo(Vec3.of(20, 20));
                    world.run(ofSeconds(5));
                    assertThat(log).containsExactly("cave", "main");
                });
    }

    /** Runs east, ignoring the walls that the client knows of. */
    private static void dashEast(TestWorld world, TestPlayer player) {
        for (int frame = 0; frame < 40; frame++) {
            var avatar = player.client().avatar().orElseThrow();
            avatar.moveTo(avatar.position().plus(Vec3.of(0.25, 0)), Vec3.of(5, 0));
            world.run(ofSeconds(1).dividedBy(20));
        }
        world.run(ofSeconds(1));
    }

    private static boolean isOpenFor(TestPlayer player, double x) {
        return player.client().world().orElseThrow().terrain().isOpen(Vec3.of(x, 60));
    }

    private static Place gate(double x) {
        return new Place("gate", "", Vec3.of(x, 60), 1, 20, Map.of());
    }

    private static Place place(String name, double x, double y) {
        return new Place(name, "", Vec3.of(x, y), 2, 2, Map.of());
    }
}
