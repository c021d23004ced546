package dev.plesio.testkit.sim.cluster;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import dev.plesio.client.Action;
import dev.plesio.game.Group;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.EntityLookup;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.LootScenario;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import dev.plesio.testkit.sim.fixtures.TradingScenario;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes stop, start, crash and are partitioned while players keep playing. */
class ClusterScenariosTest {
    private final TradingScenario trading = new TradingScenario();
    private final LootScenario loot = new LootScenario();
    private final ScriptedGame game = new ScriptedGame();

    @Test
    void anyRunOfFaultsEndsWithEveryoneBackAndInventoriesExact() {
        trading.setup.run(10, this::playThroughFaults);
    }

    @ParameterizedTest
    @ValueSource(longs = {66, 262, 276, 454, 479, 541, 5205, 5526, 5674, 5782, 5823, 6116, 6532, 7602})
    void seedThatHasFoundAFaultPasses(long seed) {
        trading.setup.run(seed, 1, new FaultLog(), this::playThroughFaults);
    }

    private void playThroughFaults(Simulation sim) {
        trading.start(sim);
        sim.setFaults(sim.random().nextBoolean() ? NetworkFaults.HARSH : NetworkFaults.NONE);
        for (int round = 0; round < 3; round++) {
            sim.run(ofMillis(sim.random().nextInt(100, 3_000)));
            moveSomeActors(sim, trading.traders, TradingScenario.PARTY_ADDRESS);
            injectFault(sim, sim.random().nextInt(3));
        }
        trading.stop();
        sim.setFaults(NetworkFaults.NONE);
        trading.traders.forEach(SimPlayer::stop);
        // Long enough for a question whose answer was lost to time out.
        sim.run(ofSeconds(30));
        sim.settle();

        assertThat(trading.traders)
                .allSatisfy(
                        trader -> assertThat(trader.client().disconnectCause()).isEmpty());
        trading.checkBooks(sim);
    }

    /** Faults come at least a second apart, so that the last one's checkpoints have found their new holders. */
    @Test
    void anyRunOfFaultsAndMovesKeepsEveryNpcDoorAndGroupOnce() {
        loot.setup.run(10, sim -> {
            loot.start(sim);
            sim.setFaults(sim.random().nextBoolean() ? NetworkFaults.HARSH : NetworkFaults.NONE);

            for (int round = 0; round < 3; round++) {
                sim.run(ofMillis(sim.random().nextInt(1_500, 3_000)));
                moveSomeActors(sim, loot.looters, LootScenario.PARTY_ADDRESS);
                injectFault(sim, sim.random().nextInt(3));
            }
            loot.stop();
            sim.settle();

            loot.check(sim);
        });
    }

    @Test
    void shardsMoveOneByOneAndNobodyNotices() {
        trading.setup.run(5, sim -> {
            trading.start(sim);
            sim.run(ofSeconds(3));
            List<Long> before = idsIn(sim);

            for (int round = 0; round < 20; round++) {
                sim.setStoreUnavailable(round % 5 == 1);
                moveSomeActors(sim, trading.traders, TradingScenario.PARTY_ADDRESS);
                sim.run(ofMillis(sim.random().nextInt(500)));
            }
            trading.stop();
            sim.settle();

            assertThat(sim.count(Counters.Event.WHOLE_MOVES)).isGreaterThan(5);
            assertNothingWasLost(sim, before);
            assertThat(trading.traders)
                    .allMatch(trader -> trader.recorder().corrections().isEmpty());
        });
    }

    @Test
    void nodesRestartOneByOneAndNothingIsLostOrDoubled() {
        trading.setup.run(10, sim -> {
            trading.start(sim);
            sim.run(ofSeconds(3));
            List<Long> before = idsIn(sim);
            for (int node = 0; node < 3; node++) {
                sim.stopNode(node);
                sim.run(ofMillis(sim.random().nextInt(2_000)));
                sim.startNode(node);
                sim.run(ofMillis(sim.random().nextInt(500, 2_000)));
            }
            trading.stop();
            sim.settle();

            assertThat(sim.count(Counters.Event.WHOLE_MOVES)).isGreaterThan(20);
            assertNothingWasLost(sim, before);
            assertThat(trading.traders)
                    .allMatch(trader -> trader.isPlaying()
                            && trader.recorder().corrections().isEmpty());
        });
    }

    @Test
    void migrationCarriesTimersDoorsAndGroupsThatAreNeverSaved() {
        Group.Key party = Group.named(Party.class, "owls");
        Place door = new Place("door", "", Vec3.of(70.5, 60.5), 1, 1, Map.of());
        game.setup().run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
            ann.link().setReconnectAllowed(true);
            long wolf = game.spawn(
                    sim,
                    ann,
                    ScriptedGame.beast("wolf"),
                    Vec3.of(62, 60),
                    npc -> npc.after(ofSeconds(15), ScriptedGame.hit(7)));
            game.act(sim, ann, (zone, player) -> {
                zone.block(door);
                zone.send(party, game.messageRunning(Group.class, (context, group) -> group.add(ann.id())));
            });
            for (int node = 0; node < 3; node++) {
                sim.stopNode(node);
                sim.startNode(node);
                sim.run(ofSeconds(1));
            }
            assertThat(game.hits).isEmpty();
            sim.run(ofSeconds(15));

            assertThat(ScriptedGame.stateOf(sim, wolf, Beast.class).getWounds()).isEqualTo(1);
            assertThat(game.<Boolean>query(sim, ann, (zone, player) -> zone.isOpen(door.centre())))
                    .isFalse();
            assertThat(new EntityLookup(sim).group("scripted.v1.Party", "owls").members())
                    .containsExactly(ann.id());
        });
    }

    @Test
    void nodeStopsWhileTheStoreIsDownAndNothingIsLostOrDoubled() {
        trading.setup.run(5, sim -> {
            trading.start(sim);
            sim.run(ofSeconds(2));
            List<Long> before = idsIn(sim);

            sim.setStoreUnavailable(true);
            sim.run(ofSeconds(2));
            sim.stopNode(sim.random().nextInt(3));
            sim.run(ofSeconds(2));
            sim.setStoreUnavailable(false);
            trading.stop();
            sim.settle();

            assertThat(sim.count(Counters.Event.WHOLE_MOVES)).isGreaterThan(3);
            assertNothingWasLost(sim, before);
        });
    }

    /**
     * The neighbour's repeated hand-off reaches the restarted zone, whose report reaches the restarted Player actor
     * before the connection does.
     */
    @Test
    void connectionsNewerStateReplacesAnOldHandOffThatARestartedZoneHasTaken() {
        Setup.DEFAULT.run(2, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(126, 60));
            sim.lose(message -> message instanceof ToZone.Admitted);
            ann.walk(Vec3.of(140, 60));
            sim.runUntil(ann::hasArrived);
            sim.run(ofMillis(500));

            sim.lose(message -> message instanceof ToZone.Admitted || message instanceof ToPlayer.Attach);
            sim.crashZone(new ZoneKey(1, 0));
            sim.crashPlayer(ann.id());
            sim.run(ofSeconds(3));
            sim.lose(message -> false);
            ann.walk(Vec3.of(145, 60));
            sim.run(ofSeconds(8));

            assertThat(ScriptedGame.positionOf(sim, ann.id()).distanceTo(Vec3.of(145, 60)))
                    .isLessThan(0.1);
        });
    }

    /** Whichever node dies, it hosts at most two of the avatar's zone, its Player actor and its connection. */
    @ParameterizedTest
    @ValueSource(strings = {"ann", "bob", "cat", "dan"})
    void avatarKeepsUnsavedStateWhileItsZonePlayerOrConnectionSurvives(String name) {
        for (int node = 0; node < 3; node++) {
            int victim = node;
            game.setup().run(2, sim -> {
                SimPlayer player = sim.join(name, Vec3.of(200, 60));
                player.link().setReconnectAllowed(true);
                game.act(sim, player, (zone, self) -> zone.send(self.id(), ScriptedGame.hit(1)));
                player.walk(Vec3.of(205, 60));
                sim.run(ofSeconds(2));
                sim.killNode(victim);
                sim.settle();

                assertThat(ScriptedGame.stateOf(sim, player.id(), Ranger.class).getWounds())
                        .isEqualTo(1);
                assertThat(player.position().distanceTo(Vec3.of(205, 60))).isLessThan(0.1);
            });
        }
    }

    /**
     * A restarted Player actor accepts a resume, and only then hears of a command that its predecessor had forwarded.
     */
    @Test
    void commandOfAnEarlierConnectionThatTakesEffectLateEndsNoSession() {
        Setup.DEFAULT.run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
            ann.link().setReconnectAllowed(true);
            sim.run(ofSeconds(1));
            EntityState entity = ScriptedGame.avatarOf(sim, ann.id());
            Command late = new Command(
                    entity.lastCommand() + 1,
                    0,
                    sim.nowMs(),
                    new Command.Move(Motion.standing(sim.nowMs(), ann.position()), 0, 0));

            sim.bus().toZone(entity.zone(), new ToZone.Commands(ann.id(), entity.epoch(), List.of(late), 0));
            sim.run(ofSeconds(1));
            ann.walk(Vec3.of(65, 60));
            sim.run(ofSeconds(3));

            assertThat(ann.client().disconnectCause()).isEmpty();
            assertThat(ScriptedGame.positionOf(sim, ann.id()).distanceTo(Vec3.of(65, 60)))
                    .isLessThan(0.1);
        });
    }

    @Test
    void nodeThatDiesAroundARewardLetsNobodyClaimItTwice() {
        game.setup().run(60, sim -> {
            SimPlayer ann = sim.join(
                    "p" + sim.random().nextInt(9),
                    Vec3.of(60 + 128 * sim.random().nextInt(3), 60));
            ann.link().setReconnectAllowed(true);
            BiFunction<Zone, Player, Verdict> claim =
                    (zone, player) -> player.state(Ranger.class).getQuestsCount() > 0
                            ? Verdict.refuse("done")
                            : Verdict.accept()
                                    .ifCommitted(Transaction.because("quest")
                                            .mint(player, "gold", 50)
                                            .saving(Ranger.newBuilder()
                                                    .addQuests("wolves")
                                                    .build()));
            game.startAction(ann, claim);
            sim.run(ofMillis(sim.random().nextInt(10, 60)));
            sim.killNode(sim.random().nextInt(3));
            sim.settle();
            ScriptedGame.await(sim, game.startAction(ann, claim));

            assertThat(ScriptedGame.await(sim, game.startAction(ann, claim)).status())
                    .isEqualTo(Action.Status.REFUSED);
            assertThat(new EntityLookup(sim).holdings(Owner.character(ann.id())).count("gold"))
                    .isEqualTo(50);
        });
    }

    @Test
    void replicasConvergeOnAZoneLargerThanOneMessageThoughBurstsAreLost() {
        game.setup().with("view.budget=1000000").run(2, sim -> {
            new TestRules(sim)
                    .runAt(
                            Vec3.of(200, 60),
                            zone -> IntStream.range(0, 3_000)
                                    .forEach(i -> zone.spawn(
                                            ScriptedGame.beast("w".repeat(100)),
                                            Vec3.of(135 + i % 100, 10 + i / 100 * 3))));
            long[] snapshotBytes = {0};
            sim.tap((message, bytes) -> snapshotBytes[0] +=
                    message instanceof ToReplica part && part.update().isSnapshot() ? bytes : 0);
            SimPlayer ann = sim.join("ann", Vec3.of(125, 60));
            sim.run(ofSeconds(1));
            assertThat(snapshotBytes[0]).isGreaterThan(256 << 10);

            // The burst's first delta is always lost, since chance alone may spare them all.
            AtomicBoolean begun = new AtomicBoolean();
            sim.lose(message -> message instanceof ToReplica part
                    && ((part.update().changes().size() > 100 && !begun.getAndSet(true))
                            || sim.random().nextBoolean()));
            new TestRules(sim)
                    .runAt(
                            Vec3.of(200, 60),
                            zone -> IntStream.range(0, 3_000)
                                    .forEach(i -> zone.spawn(
                                            ScriptedGame.beast("w".repeat(100)),
                                            Vec3.of(135.5 + i % 100, 11 + i / 100 * 3))));
            sim.run(ofSeconds(1));
            sim.settle();

            assertThat(sim.count(Counters.Event.MISSED_DELTAS)).isPositive();
            assertThat(ann.client().replicas()).hasSizeGreaterThan(1_000);
        });
    }

    @Test
    void movementGoesOnWithoutTheStoreAndSavesCatchUp() {
        game.setup().run(2, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
            sim.setStoreUnavailable(true);
            ann.walk(Vec3.of(300, 60));
            sim.run(Duration.ofMinutes(1));
            sim.audit();
            long savesBefore = sim.count(Counters.Event.SAVES);
            sim.setStoreUnavailable(false);
            sim.run(ofSeconds(7));

            assertThat(sim.count(Counters.Event.SAVES)).isGreaterThan(savesBefore);
            Result.Opened stored = (Result.Opened)
                    sim.database().execute(new Request.Open(Owner.character(ann.id()), Long.MAX_VALUE, 0));
            assertThat(Prototypes.parse(Saves.Character.class, ByteString.copyFrom(stored.data()))
                            .orElseThrow()
                            .getPose()
                            .getX())
                    .isCloseTo(300, within(0.1));
            assertThat(ann.recorder().corrections()).isEmpty();
        });
    }

    private void assertNothingWasLost(Simulation sim, List<Long> idsBefore) {
        assertThat(sim.count(Counters.Event.BROKEN_MOVES) + sim.count(Counters.Event.RESTORES))
                .isZero();
        assertThat(idsIn(sim)).containsAll(idsBefore);
        assertThat(trading.game.hits).containsExactlyInAnyOrderElementsOf(trading.numbers());
        assertThat(trading.groupMessages).containsExactlyInAnyOrderElementsOf(trading.numbers());
        assertThat(trading.statuses()).containsOnly(Action.Status.ACCEPTED, Action.Status.REFUSED);
        trading.checkBooks(sim);
    }

    /** Starts to move single shards, as placement by load does. Some of the moves are still under way on return. */
    private static void moveSomeActors(Simulation sim, List<SimPlayer> players, ActorAddress.OfGroup group) {
        RandomGenerator random = sim.random();
        SimCluster cluster = sim.cluster;
        for (int moves = random.nextInt(6); moves > 0; moves--) {
            SimNode to = cluster.node(random.nextInt(3));
            switch (random.nextInt(5)) {
                case 0 ->
                    cluster.move(
                            cluster.players,
                            players.get(random.nextInt(players.size())).id(),
                            to);
                case 1 -> cluster.move(cluster.groups, group, to);
                default -> cluster.move(cluster.zones, new ZoneKey(random.nextInt(3), random.nextInt(3)), to);
            }
            sim.run(ofMillis(random.nextInt(random.nextBoolean() ? 4 : 100)));
        }
    }

    private static void injectFault(Simulation sim, int node) {
        switch (sim.random().nextInt(4)) {
            case 0 -> sim.killNode(node);
            case 1 -> sim.partitionNode(node);
            case 2 -> sim.stopNode(node);
            default -> {
                sim.setStoreUnavailable(true);
                sim.run(ofMillis(sim.random().nextInt(3_000)));
                sim.stopNode(node);
                sim.setStoreUnavailable(false);
            }
        }
        sim.run(ofMillis(sim.random().nextInt(3_000)));
        sim.startNode(node);
    }

    private static List<Long> idsIn(Simulation sim) {
        return new EntityLookup(sim).all().stream().map(EntityLookup.Entry::id).toList();
    }
}
