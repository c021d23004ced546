package dev.plesio.testkit.sim.invariants;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Place;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.testkit.scripted.Boss;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When an entity may have two copies, and for how long. The simulation checks this after every step. */
class DuplicateCheckTest {
    private static final int ZONE_M = 32;
    private static final int SIDE = 3;
    private static final int BOSSES = 6;

    private static final ZoneKey LAIR = new ZoneKey(0, 0);
    private static final ZoneKey ELSEWHERE = new ZoneKey(2, 2);

    private final ScriptedGame game = new ScriptedGame();

    @Test
    void copiesOfNpcsThatKeepCrossingBordersAreGoneByTheNextReport() {
        withBosses(0.08).run(6, sim -> {
            List<SimPlayer> players = IntStream.range(0, 3)
                    .mapToObj(i -> sim.join("p" + i, Vec3.of(10, 10)))
                    .toList();
            players.forEach(player -> player.link().setReconnectAllowed(true));
            players.get(0).roam(40);
            players.get(1).roam(40);
            sim.setFaults(sim.random().nextBoolean() ? NetworkFaults.HARSH : NetworkFaults.NONE);
            for (int round = 0; round < 6; round++) {
                sim.run(ofMillis(sim.random().nextInt(6_000)));
                crashSomething(sim, players);
            }
            sim.setFaults(NetworkFaults.NONE);
            sim.run(ofSeconds(12));

            assertThat(sim.owned()).extracting(EntityState::id).doesNotHaveDuplicates();
        });
    }

    @Test
    void persistentNpcRestoredFromItsSaveHasADuplicateUntilThatReports() {
        withBosses(0).run(1, sim -> {
            long boss = bossOnTheMove(sim);

            sim.crashZone(LAIR);
            sim.runUntil(() -> copiesOf(sim, boss) == 2);
            sim.run(ofSeconds(10));

            assertThat(copiesOf(sim, boss)).isEqualTo(1);
        });
    }

    @Test
    void trackerThatAdoptsANewerCopyRemovesTheOtherAtOnce() {
        withBosses(0).run(1, sim -> {
            long boss = bossOnTheMove(sim);
            sim.crashZone(LAIR);
            sim.runUntil(() -> copiesOf(sim, boss) == 2);
            sim.run(ofMillis(100));

            sim.cluster.zones.step(
                    new ZoneKey(1, 0),
                    (zone, nowMs) -> zone.perform("hop", boss, (in, stray) -> stray.teleport(Vec3.of(80, 80)), nowMs));
            sim.run(ofMillis(200));

            assertThat(sim.owned())
                    .filteredOn(entity -> entity.id() == boss)
                    .extracting(EntityState::zone)
                    .containsExactly(ELSEWHERE);
        });
    }

    /** Zones tick together, so two copies that cross borders on one tick get the same epoch. */
    @Test
    void removalOfACopyWithTheSameEpochLeavesTheOtherInSight() {
        withBosses(0).run(1, sim -> {
            long boss = bossOnTheMove(sim);
            SimPlayer bob = sim.join("bob", Vec3.of(38, 26));
            sim.run(ofSeconds(1));
            sim.crashZone(LAIR);
            sim.runUntil(() -> copiesOf(sim, boss) == 2);
            new TestRules(sim).runFor(boss, (zone, npc) -> npc.teleport(Vec3.of(38, 38)));
            sim.run(ofMillis(500));

            plantCopy(sim, boss, sim.owned(boss).orElseThrow().epoch(), Vec3.of(26, 38));
            sim.run(ofSeconds(2));

            assertThat(bob.sees(boss)).contains(Vec3.of(38, 38));
        });
    }

    @Test
    void copyOfAnEntityThatAFaultHasNotTouchedIsCaught() {
        assertCaught(sim -> {
            long boss = bossOnTheMove(sim);
            sim.crashZone(new ZoneKey(0, 1));
            sim.killNode(2);

            plantCopy(sim, boss);
            sim.run(ofMillis(5));
        });
    }

    @Test
    void copyThatOutlastsTheNextReportIsCaught() {
        assertCaught(sim -> {
            long boss = bossOnTheMove(sim);
            sim.crashZone(LAIR);
            sim.run(ofSeconds(11));

            plantCopy(sim, boss);
            sim.run(ofMillis(5));
        });
    }

    @Test
    void copyThatOutlastsAFailoverIsCaught() {
        assertCaught(sim -> {
            long boss = bossOnTheMove(sim);
            sim.killNode(0);
            sim.run(ofSeconds(3));

            plantCopy(sim, boss);
            sim.run(ofMillis(5));
        });
    }

    /**
     * A game with persistent NPCs that the first zone tracks. Five times a second, each teleports to a random position
     * with this probability.
     */
    private Setup withBosses(double chance) {
        return game.setup(kinds -> {
                    kinds.rules().lasting(Boss.class);
                    kinds.rules()
                            .onFirstStart(
                                    "bosses",
                                    zone -> zone.places("lair")
                                            .forEach(lair -> IntStream.range(0, BOSSES)
                                                    .forEach(i ->
                                                            zone.spawn(Boss.getDefaultInstance(), lair.centre()))));
                    kinds.rules().npcs(Boss.class).every(ofMillis(200), (zone, boss) -> {
                        if (zone.random().nextDouble() < chance) {
                            boss.teleport(anywhere(zone.random()));
                        }
                    });
                })
                .with("world.zone-size=" + ZONE_M, "view.radius=20", "view.margin=4")
                .on(
                        Terrain.drawn(Collections.nCopies(SIDE * ZONE_M, ".".repeat(SIDE * ZONE_M))
                                .toArray(String[]::new)),
                        new Place("lair", "", Vec3.of(12, 12), 1, 1, Map.of()));
    }

    /** Returns a boss that has left its home zone since the last save. */
    private static long bossOnTheMove(Simulation sim) {
        sim.join("ann", Vec3.of(10, 10)).link().setReconnectAllowed(true);
        sim.run(ofSeconds(7));
        long boss = ScriptedGame.npcs(sim).get(0).id();
        new TestRules(sim).runFor(boss, (zone, npc) -> npc.teleport(Vec3.of(48, 16)));
        sim.run(ofMillis(100));
        return boss;
    }

    private static void crashSomething(Simulation sim, List<SimPlayer> players) {
        int any = sim.random().nextInt(SIDE);
        switch (sim.random().nextInt(4)) {
            case 0 -> sim.crashZone(LAIR);
            case 1 -> sim.crashZone(new ZoneKey(any, sim.random().nextInt(SIDE)));
            case 2 -> sim.crashPlayer(players.get(any).id());
            default -> {
                sim.killNode(any);
                sim.startNode(any);
            }
        }
    }

    private static void plantCopy(Simulation sim, long id) {
        plantCopy(sim, id, 1, Vec3.of(80, 80));
    }

    private static void plantCopy(Simulation sim, long id, long epoch, Vec3 position) {
        EntityState real = sim.owned(id).orElseThrow();
        ZoneKey zone = sim.world().grid().zoneAt(position);
        VerifierState standing = VerifierState.fresh(
                Motion.standing(sim.nowMs(), position), sim.world().rules());
        sim.bus()
                .toZone(
                        zone,
                        new ToZone.Admit(
                                new EntityState(
                                        id, epoch, zone, standing, real.constraintHistory(), 0, null, real.gameplay()),
                                null));
    }

    private void assertCaught(Consumer<Simulation> test) {
        assertThatThrownBy(() -> withBosses(0).run(1, test))
                .hasMessageContainingAll("has two owners", "zone " + ELSEWHERE + " at epoch 1");
    }

    private static long copiesOf(Simulation sim, long id) {
        return sim.owned().stream().filter(entity -> entity.id() == id).count();
    }

    private static Vec3 anywhere(RandomGenerator random) {
        return Vec3.of(random.nextDouble(1, SIDE * ZONE_M - 1), random.nextDouble(1, SIDE * ZONE_M - 1));
    }
}
