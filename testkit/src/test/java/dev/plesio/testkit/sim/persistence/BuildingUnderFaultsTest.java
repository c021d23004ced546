package dev.plesio.testkit.sim.persistence;

import static dev.plesio.game.Transaction.because;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.LASTING;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.arrive;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.audit;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.gold;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.npc;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Npc;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.testkit.masonry.Wall;
import dev.plesio.testkit.scripted.RunAction;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.BuildingGame;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Players at the corner of four zones build and break chests, while nodes and the database come and go. */
class BuildingUnderFaultsTest {
    private static final Vec3 CORNER = Vec3.of(128, 128);

    private final ScriptedGame game = new ScriptedGame();

    /** Each chest is made with one coin, which whoever breaks it burns. So the coins count the chests. */
    private static Verdict buildOrBreak(Zone zone, Message kind) {
        List<Entity> chests = zone.near(kind.getClass(), CORNER, 20);
        if (chests.size() > zone.random().nextInt(12)) {
            return Verdict.accept()
                    .ifCommitted(because("break").burn(chests.get(0), "gold", 1).remove(chests.get(0)));
        }
        Vec3 spot =
                CORNER.plus(Vec3.of(zone.random().nextInt(-9, 10), zone.random().nextInt(-9, 10)));
        if (kind instanceof Wall && !zone.hasRoomFor(Wall.class, spot)) {
            return Verdict.refuse("no room");
        }
        Npc chest = zone.spawn(kind, spot);
        return Verdict.accept().ifCommitted(because("build").spawn(chest).mint(chest, "gold", 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void worldAndViewsHaveExactlyTheChestsThatTheLedgerHasPaidFor(boolean solid) {
        Message kind = solid ? Wall.getDefaultInstance() : LASTING;
        RunAction action = game.actionRunning((zone, me) -> buildOrBreak(zone, kind));
        Setup setup = BuildingGame.setup(game, kinds -> {
            if (solid) {
                kinds.rules().npcs(Wall.class).solid(1, 1, 3);
                kinds.rules().lasting(Wall.class);
            }
        });
        setup.run(3, sim -> {
            List<SimPlayer> builders = Stream.of(Vec3.of(-6, -6), Vec3.of(6, -6), Vec3.of(-6, 6), Vec3.of(6, 6))
                    .map(offset -> sim.join("at " + offset.x() + " " + offset.y(), CORNER.plus(offset)))
                    .toList();
            builders.forEach(builder -> builder.link().setReconnectAllowed(true));
            sim.setFaults(NetworkFaults.HARSH);
            for (int round = 0; round < 6; round++) {
                build(sim, builders, action);
                fail(sim, builders, action);
                sim.run(ofSeconds(3));
            }
            sim.setFaults(NetworkFaults.NONE);
            sim.run(ofSeconds(15));
            List<Long> chests = assertOneChestForEachCoin(sim);
            assertThat(builders).allMatch(SimPlayer::isPlaying);
            sim.audit();

            sim.restart(Duration.ZERO);
            arrive(sim, "visitor", CORNER);

            assertThat(assertOneChestForEachCoin(sim)).containsExactlyInAnyOrderElementsOf(chests);
            sim.audit();
            assertThat(audit(sim).stacks().get("gold").burnt()).isPositive();
        });
    }

    /** Half of the pauses are short, so that a fault often comes in the middle of a transaction. */
    private static void build(Simulation sim, List<SimPlayer> builders, RunAction action) {
        for (int i = 0; i < 6; i++) {
            builders.stream()
                    .filter(SimPlayer::isPlaying)
                    .forEach(builder -> builder.client().messages().send(action));
            sim.run(ofMillis(sim.random().nextInt(20, sim.random().nextBoolean() ? 80 : 300)));
        }
    }

    private static void fail(Simulation sim, List<SimPlayer> builders, RunAction action) {
        RandomGenerator random = sim.random();
        int node = random.nextInt(sim.nodeCount());
        switch (random.nextInt(6)) {
            case 0 -> {
                sim.killNode(node);
                sim.startNode(node);
            }
            case 1 -> {
                sim.stopNode(node);
                sim.startNode(node);
            }
            case 2 -> sim.crashZone(new ZoneKey(random.nextInt(2), random.nextInt(2)));
            case 3 -> builders.forEach(builder -> sim.crashPlayer(builder.id()));
            case 4 -> {
                sim.partitionNode(node);
                sim.startNode(node);
            }
            default -> {
                sim.setStoreUnavailable(true);
                build(sim, builders, action);
                sim.run(ofSeconds(6));
                sim.setStoreUnavailable(false);
            }
        }
    }

    private static List<Long> assertOneChestForEachCoin(Simulation sim) {
        List<Long> chests = npcs(sim).stream().map(EntityState::id).toList();
        assertThat(audit(sim).problems()).isEmpty();
        assertThat(audit(sim).stacks().get("gold").held()).isEqualTo(chests.size());
        assertThat(chests).allMatch(chest -> gold(sim, npc(chest)) == 1);
        return chests;
    }
}
