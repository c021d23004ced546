package dev.plesio.testkit.sim.persistence;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.stateOf;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Int64Value;
import dev.plesio.client.Login;
import dev.plesio.game.Group;
import dev.plesio.game.Place;
import dev.plesio.game.Rules;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.scripted.Alarm;
import dev.plesio.testkit.scripted.Boss;
import dev.plesio.testkit.scripted.Grab;
import dev.plesio.testkit.scripted.Guild;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.cluster.RuleFailureRecorder;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What survives a logout, a zone's sleep and a restart. */
class SavesTest {
    private static final Vec3 HOME = Vec3.of(60, 60);
    private static final Vec3 FAR = Vec3.of(450, 450);
    private static final Place LAIR = new Place("lair", "", Vec3.of(70, 60), 0, 0, Map.of());
    private static final Place GATE = new Place("gate", "", Vec3.of(50.5, 50.5), 1, 1, Map.of());
    private static final Group.Key GUILD = Group.named(Guild.class, "O'Brien's 🐉");

    private final ScriptedGame game = new ScriptedGame();

    private Setup persistent(Consumer<Rules> more) {
        return game.setup(kinds -> {
                    Rules rules = kinds.rules();
                    List.of(Boss.class, Guild.class, Alarm.class).forEach(rules::lasting);
                    rules.lastingDoors("gate");
                    rules.onZoneStart(zone -> zone.places("gate").forEach(zone::block));
                    rules.onFirstStart(
                            "boss",
                            zone -> zone.places("lair")
                                    .forEach(lair -> zone.spawn(Boss.getDefaultInstance(), lair.centre())));
                    rules.npcs(Boss.class)
                            .on(Hit.class, (zone, boss, hit) -> {
                                boss.setState(Boss.newBuilder()
                                        .setDead(true)
                                        .setRage(9)
                                        .build());
                                boss.after(ofSeconds(hit.getNumber()), alarm("respawn"));
                            })
                            .on(Grab.class, (zone, boss, grab) -> boss.remove())
                            .on(Alarm.class, (zone, boss, alarm) -> boss.setState(Boss.getDefaultInstance()));
                    rules.groups(Guild.class)
                            .on(
                                    PrivateText.class,
                                    (guild, privateText) -> guild.setState(Guild.newBuilder()
                                            .setMotto(privateText.getText())
                                            .build()))
                            .on(Int64Value.class, (guild, id) -> guild.add(id.getValue()))
                            .on(Hit.class, (guild, hit) -> guild.after(ofSeconds(hit.getNumber()), alarm("dues")))
                            .on(Alarm.class, (guild, alarm) -> game.log.add(alarm.getText()));
                    kinds.rangers().on(Alarm.class, (zone, player, alarm) -> game.log.add(alarm.getText()));
                    more.accept(rules);
                })
                .on(Terrain.flat(512, 100), LAIR, GATE)
                .map("cave", Terrain.flat(64, 100));
    }

    private Setup persistent() {
        return persistent(rules -> {});
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void characterComesBackWhereItWasWithItsSavedFieldsAndPersistentTimers(boolean logsOut) {
        persistent().run(5, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.setFaults(NetworkFaults.HARSH);
            game.act(sim, ann, (zone, player) -> {
                player.setState(Ranger.newBuilder().setLevel(7).setWounds(3).build());
                player.teleport(zone.world("cave"), Vec3.of(10, 10));
                player.after(ofMinutes(1), alarm("fell due"));
                player.after(ofMinutes(15), alarm("later"));
                player.after(ofMinutes(1), hit(1));
            });
            sim.runUntil(() -> ann.client().worldKey().map().equals("cave"));
            ann.walk(Vec3.of(20, 15));
            sim.runUntil(() -> ann.hasArrived()
                    && ann.client().avatar().orElseThrow().unverified().isEmpty());
            sim.run(ofSeconds(1));
            if (logsOut) {
                ann.leave();
                sim.runUntil(sim::isEmpty);
            }

            sim.restart(ofMinutes(10));
            SimPlayer back = sim.join("ann", Login.guest("ann"));
            sim.settle();

            assertThat(back.client().worldKey().map()).isEqualTo("cave");
            assertThat(back.position().distanceTo(Vec3.of(20, 15))).isLessThan(0.3);
            assertThat(stateOf(sim, back.id(), Ranger.class))
                    .isEqualTo(Ranger.newBuilder().setLevel(7).build());
            assertThat(game.log).containsExactly("fell due");
            sim.run(ofMinutes(5));
            assertThat(game.log).containsExactly("fell due", "later");
            assertThat(game.hits).isEmpty();
        });
    }

    @Test
    void characterWhosePlaceHasBecomeAWallStartsAtASpawnPoint() {
        game.setup().run(1, sim -> {
            sim.join("ann", Vec3.of(1.5, 0.5));
            sim.restart(Duration.ZERO, game.setup().on(Terrain.drawn(".#")));

            assertThat(sim.join("ann", Login.guest("ann")).position().x()).isLessThan(1);
        });
    }

    @Test
    void bossKeepsItsRespawnTimeWhileEveryoneIsAwayAndThroughARestart() {
        persistent().run(5, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.setFaults(NetworkFaults.HARSH);
            long boss = theBoss(sim);
            game.act(sim, ann, (zone, player) -> zone.send(boss, hit(300)));
            long respawnMs = sim.nowMs() + 300_000;

            game.act(sim, ann, (zone, player) -> player.teleport(FAR));
            sim.runUntil(() -> npcs(sim).isEmpty());
            game.act(sim, ann, (zone, player) -> player.teleport(HOME));
            assertThat(theBoss(sim)).isEqualTo(boss);
            assertThat(stateOf(sim, boss, Boss.class))
                    .isEqualTo(Boss.newBuilder().setDead(true).build());

            sim.restart(ofMinutes(3));
            sim.join("ann", HOME);
            assertThat(theBoss(sim)).isEqualTo(boss);
            sim.runUntil(() -> !stateOf(sim, boss, Boss.class).getDead());
            assertThat(sim.nowMs()).isCloseTo(respawnMs, Offset.offset(2_000L));
        });
    }

    @Test
    void persistentNpcThatARuleHasRemovedStaysAway() {
        persistent().run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            long boss = theBoss(sim);
            game.act(sim, ann, (zone, player) -> zone.send(boss, Grab.getDefaultInstance()));

            sim.restart(Duration.ZERO);
            sim.join("ann", HOME);
            sim.settle();

            assertThat(npcs(sim)).isEmpty();
        });
    }

    @Test
    void persistentDoorStaysOpenThoughEachStartClosesIt() {
        persistent().run(3, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.run(ofSeconds(1));
            assertThat(isGateOpen(sim, ann)).isFalse();
            game.act(sim, ann, (zone, player) -> zone.open(GATE));

            sim.restart(Duration.ZERO);
            SimPlayer back = sim.join("ann", HOME);
            sim.settle();

            assertThat(isGateOpen(sim, back)).isTrue();
        });
    }

    @Test
    void groupIsLoadedWhenAMemberLogsInAndFiresOverdueTimers() {
        persistent().run(3, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.setFaults(NetworkFaults.HARSH);
            game.act(
                    sim,
                    ann,
                    (zone, player) -> List.of(Int64Value.of(player.id()), privateText("onward"), hit(60))
                            .forEach(message -> zone.send(GUILD, message)));
            sim.settle();

            sim.restart(ofMinutes(2));
            SimPlayer back = sim.join("ann", HOME);
            sim.settle();

            assertThat(game.log).containsExactly("dues");
            assertThat(back.client().lists().groups()).singleElement().satisfies(guild -> {
                assertThat(guild.name()).isEqualTo(GUILD.name());
                assertThat(guild.state().as(Guild.class)).map(Guild::getMotto).contains("onward");
            });
            back.leave();
            sim.run(ofMinutes(10));
            sim.runUntil(sim::isEmpty);
        });
    }

    @Test
    void saveIsMigratedOnceAndOneThatCannotBeLoadedIsLeftAsItIs() {
        RuleFailureRecorder failures = new RuleFailureRecorder();
        Setup broken = persistent(rules -> {
            rules.version(2, 2);
            rules.onMigrate(
                    Ranger.class,
                    (saved, version) ->
                            saved.toBuilder().addQuests(saved.getQuests(5)).build());
        });
        Setup fixed = persistent(rules -> {
            rules.version(2, 2);
            rules.onMigrate(
                    Ranger.class,
                    (saved, version) -> saved.toBuilder()
                            .setLevel(10 * saved.getLevel() + version)
                            .build());
        });
        persistent().run(1, 1, failures, sim -> {
            game.act(
                    sim,
                    sim.join("ann", HOME),
                    (zone, player) ->
                            player.setState(Ranger.newBuilder().setLevel(7).build()));

            for (Setup version : List.of(broken, fixed, fixed, persistent(), fixed)) {
                sim.restart(Duration.ZERO, version);
                SimPlayer back = sim.connect("ann", HOME);
                sim.settle();
                game.hits.add(
                        back.isPlaying() ? stateOf(sim, back.id(), Ranger.class).getLevel() : -1);
            }

            assertThat(game.hits).containsExactly(-1, 71, 71, -1, 71);
            assertThat(failures.seen).hasSize(2).last().asString().contains("version 2 of the game has saved this");
        });
    }

    @Test
    void playContinuesWhileTheDatabaseIsUnavailableAndSavesCatchUp() {
        game.setup().run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.setStoreUnavailable(true);
            ann.walk(Vec3.of(200, 60));
            sim.run(ofMinutes(1));
            ann.leave();
            sim.run(ofMinutes(1));
            sim.setStoreUnavailable(false);
            sim.runUntil(sim::isEmpty);

            assertThat(sim.join("ann", Login.guest("ann")).position().distanceTo(Vec3.of(200, 60)))
                    .isLessThan(0.3);
        });
    }

    private boolean isGateOpen(Simulation sim, SimPlayer by) {
        return game.query(sim, by, (zone, player) -> zone.isOpen(GATE.centre()));
    }

    private static long theBoss(Simulation sim) {
        sim.runUntil(() -> !npcs(sim).isEmpty());
        sim.run(ofSeconds(2));
        assertThat(npcs(sim)).hasSize(1);
        return npcs(sim).get(0).id();
    }

    private static Alarm alarm(String text) {
        return Alarm.newBuilder().setText(text).build();
    }
}
