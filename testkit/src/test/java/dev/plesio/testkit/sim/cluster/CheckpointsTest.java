package dev.plesio.testkit.sim.cluster;

import static dev.plesio.game.Transaction.because;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Group;
import dev.plesio.game.GroupKind;
import dev.plesio.game.Holder;
import dev.plesio.game.Npc;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.recovery.CheckpointPacket;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Boss;
import dev.plesio.testkit.scripted.Guild;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.scripted.RunRule;
import dev.plesio.testkit.sim.EntityLookup;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.TestRules;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a zone or a group has after its node has crashed. The zone at the origin is on node 0, and node 1 holds its checkpoint. */
class CheckpointsTest {
    private static final ZoneKey HOME = new ZoneKey(0, 0);
    private static final Vec3 DEN = Vec3.of(120, 60);
    private static final ActorAddress.OfGroup OWLS = new ActorAddress.OfGroup("scripted.v1.Party", "owls");
    private static final ActorAddress.OfGroup RED = new ActorAddress.OfGroup("scripted.v1.Guild", "red");

    private final ScriptedGame game = new ScriptedGame();

    @Test
    void zoneKeepsItsNpcsTimersAndDoorsAndDoesNotStartAgain() {
        Place door = new Place("door", "", Vec3.of(70.5, 60.5), 1, 1, Map.of());
        Setup setup = game.setup(kinds -> {
            kinds.rules().onZoneStart(zone -> game.log.add("start"));
            kinds.beasts().every(ofMillis(100), (zone, npc) -> {
                Beast beast = npc.state(Beast.class);
                npc.setState(beast.toBuilder().setBeats(beast.getBeats() + 1).build());
            });
        });
        setup.run(5, sim -> {
            long wolf = spawn(sim, npc -> npc.after(ofSeconds(10), ScriptedGame.hit(7)));
            new TestRules(sim).runAt(DEN, zone -> zone.block(door));
            sim.run(ofMillis(3_000 + sim.random().nextInt(1_000)));
            int beats = ScriptedGame.stateOf(sim, wolf, Beast.class).getBeats();

            sim.killNode(0);

            assertThat(ScriptedGame.stateOf(sim, wolf, Beast.class).getBeats()).isBetween(beats - 11, beats + 1);
            sim.run(ofSeconds(5));
            new TestRules(sim).runAt(DEN, zone -> game.log.add("open: " + zone.isOpen(door.centre())));
            assertThat(game.log).containsExactly("start", "open: false");
            assertThat(game.hits).containsExactly(7);
            assertThat(sim.count(Counters.Event.RECOVERIES)).isEqualTo(1);
        });
    }

    @Test
    void npcThatLeftJustBeforeTheCrashStaysWhereItWent() {
        game.setup().run(10, sim -> {
            long wolf = spawn(sim, npc -> npc.walkTo(Vec3.of(150, 60)));
            sim.runUntil(() ->
                    sim.owned(wolf).filter(npc -> !npc.zone().equals(HOME)).isPresent());
            new TestRules(sim).runFor(wolf, (zone, npc) -> npc.setState(ScriptedGame.beast("abroad")));

            sim.killNode(0);

            runChecking(sim, () -> assertThat(ScriptedGame.npcs(sim)).hasSize(1));
            new TestRules(sim).runAt(DEN, zone -> zone.send(wolf, ScriptedGame.hit(1)));
            sim.run(ofSeconds(1));
            assertThat(ScriptedGame.stateOf(sim, wolf, Beast.class))
                    .isEqualTo(ScriptedGame.beast("abroad").toBuilder()
                            .setWounds(1)
                            .build());
        });
    }

    /** The node is cut off from the holder, but can still reach the database. */
    @Test
    void npcPaysOnlyOnceItsRemovalIsInTheCheckpoint() {
        game.setup().run(3, sim -> {
            long coin = spawn(sim, npc -> {});
            Holder purse = Group.named(Party.class, "purse");
            RunRule pay = game.messageRunning(Npc.class, (context, npc) -> {
                npc.remove();
                context.transact(because("loot").mint(purse, "gold", 1));
            });
            sim.run(ofSeconds(2));
            sim.cluster.node(0).cutOff();
            new TestRules(sim).runAt(DEN, zone -> zone.send(coin, pay));

            sim.partitionNode(0);
            sim.run(ofSeconds(1));
            assertThat(sim.owned(coin)).isPresent();
            new TestRules(sim).runAt(DEN, zone -> zone.send(coin, pay));
            Owner owner = new ActorAddress.OfGroup(OWLS.kind(), "purse").owner();
            sim.runUntil(() -> sim.owned(coin).isEmpty()
                    && new EntityLookup(sim).holdings(owner).count("gold") > 0);
            sim.killNode(sim.cluster.addressOf(HOME));
            sim.run(ofSeconds(2));

            assertThat(sim.owned(coin)).isEmpty();
            assertThat(new EntityLookup(sim).holdings(owner).count("gold")).isEqualTo(1);
        });
    }

    @Test
    void lastingNpcAndDoorKeepWhatTheStoreLacks() {
        Place gate = new Place("gate", "", Vec3.of(70.5, 60.5), 1, 1, Map.of());
        Boss angry = Boss.newBuilder().setDead(true).setRage(9).build();
        Setup setup = game.setup(kinds -> {
            kinds.rules().npcs(Boss.class);
            kinds.rules().lasting(Boss.class);
            kinds.rules().lastingDoors("gate");
        });
        setup.run(3, sim -> {
            sim.join("ann", Vec3.of(120, 120)).link().setReconnectAllowed(true);
            new TestRules(sim).runAt(DEN, zone -> zone.spawn(Boss.getDefaultInstance(), DEN));
            sim.run(ofMillis(6_000 + sim.random().nextInt(5_000)));
            long boss = ScriptedGame.npcs(sim).get(0).id();
            new TestRules(sim).runFor(boss, (zone, npc) -> {
                npc.setState(angry);
                zone.block(gate);
            });
            sim.run(ofMillis(1_100));

            sim.killNode(0);
            sim.settle();

            assertThat(ScriptedGame.npcs(sim)).hasSize(1);
            assertThat(ScriptedGame.stateOf(sim, boss, Boss.class)).isEqualTo(angry);
            new TestRules(sim).runAt(DEN, zone -> game.log.add("open: " + zone.isOpen(gate.centre())));
            assertThat(game.log).containsExactly("open: false");
        });
    }

    /** The crash comes between the commit and its answer, so the checkpoint still has the NPC. */
    @Test
    void lastingNpcThatATransactionHasRemovedStaysAway() {
        Setup setup = game.setup(kinds -> kinds.rules().lasting(Beast.class));
        setup.run(3, sim -> {
            sim.join("ann", Vec3.of(120, 120)).link().setReconnectAllowed(true);
            long wolf = spawn(sim, npc -> {});
            sim.run(ofSeconds(2));
            Holder owls = Group.named(Party.class, OWLS.name());
            new TestRules(sim)
                    .runFor(
                            wolf,
                            (zone, npc) ->
                                    zone.transact(because("hunt").remove(npc).mint(owls, "pelt", 1)));
            sim.runUntil(() -> new EntityLookup(sim).holdings(OWLS.owner()).count("pelt") == 1);
            assertThat(sim.owned(wolf)).isPresent();

            sim.killNode(0);
            sim.run(ofMillis(500));

            assertThat(ScriptedGame.npcs(sim)).isEmpty();
        });
    }

    /** Node 0 is the predecessor, node 1 its holder, and either that or node 2 the successor. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void anyNodeMayCrashAtAnyMomentOfAMove(int victim) {
        for (int to = 1; to <= 2; to++) {
            for (int delayMs = 0; delayMs <= 6; delayMs++) {
                int successor = to;
                int afterMs = delayMs;
                game.setup().run(1, sim -> {
                    long wolf = spawn(sim, npc -> {});
                    sim.run(ofSeconds(1));

                    sim.cluster.move(sim.cluster.zones, HOME, sim.cluster.node(successor));
                    sim.run(ofMillis(afterMs));
                    sim.killNode(victim);
                    sim.run(ofSeconds(1));

                    assertThat(ScriptedGame.npcs(sim))
                            .extracting(EntityState::id)
                            .containsExactly(wolf);
                });
            }
        }
    }

    @Test
    void zoneSurvivesItsHoldersCrashAndThenItsOwn() {
        game.setup().run(2, sim -> {
            long wolf = spawn(sim, npc -> {});
            sim.run(ofSeconds(1));

            sim.killNode(1);
            sim.run(ofMillis(50));
            sim.killNode(0);
            sim.run(ofMillis(50));

            assertThat(sim.owned(wolf)).isPresent();
        });
    }

    @Test
    void zoneThatHasFallenAsleepDoesNotComeBack() {
        game.setup().run(1, sim -> {
            spawn(sim, npc -> {});
            sim.run(ofSeconds(110));
            assertThat(sim.isEmpty()).isTrue();

            sim.killNode(0);
            sim.run(ofSeconds(1));

            assertThat(sim.isEmpty()).isTrue();
        });
    }

    @Test
    void groupKeepsItsMembersAndItsTimerFiresWithoutAnyMessage() {
        game.setup().run(3, sim -> {
            RunRule timer = game.messageRunning(Group.class, (context, party) -> game.log.add("rang"));
            tellOwls(sim, party -> {
                party.add(7);
                party.setState(Party.newBuilder().setMotto("hoot").build());
                party.after(ofSeconds(8), timer);
            });
            sim.run(ofMillis(1_100));

            sim.killNode(addressOf(OWLS));
            sim.run(ofSeconds(4));

            assertThat(game.log).containsExactly("rang");
            EntityLookup.GroupEntry party = new EntityLookup(sim).group(OWLS.kind(), OWLS.name());
            assertThat(party.members()).containsExactly(7L);
            assertThat(party.state())
                    .isEqualTo(Party.newBuilder().setMotto("hoot").build().toByteString());
        });
    }

    @Test
    void messageWhoseAcknowledgementTheCrashLostDoesNotRunAgain() {
        game.setup().run(2, sim -> {
            sim.cluster.move(sim.cluster.groups, OWLS, sim.cluster.node(1));
            sim.lose(message -> message instanceof ToAnyActor.Ack);
            tellOwls(sim, party -> {
                party.setState(Party.newBuilder().setMotto("hoot").build());
                game.log.add("ran");
            });
            sim.run(ofMillis(1_100));

            sim.killNode(1);
            sim.settle();

            assertThat(game.log).containsExactly("ran");
        });
    }

    /** Hit 0 changes a saved field, which is written only 5 s later. Hit 1 saves another with a transaction. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void persistentGroupTakesTheNewerOfItsCheckpointAndItsSave(boolean storeIsNewer) {
        Guild hopeful = Guild.newBuilder().setMotto("hope").build();
        Setup setup = game.setup(kinds -> {
            GroupKind guilds = kinds.rules().groups(Guild.class);
            kinds.rules().lasting(Guild.class);
            guilds.on(Hit.class, (guild, hit) -> {
                if (hit.getNumber() == 0) {
                    guild.setState(hopeful);
                    guild.after(ofSeconds(10), ScriptedGame.hit(2));
                } else if (hit.getNumber() == 1) {
                    guild.transact(because("gift")
                            .mint(guild, "gold", 1)
                            .saving(Guild.newBuilder().addDonors("ann").build()));
                } else {
                    game.log.add("rang");
                }
            });
        });
        setup.run(3, sim -> {
            sim.cluster.move(sim.cluster.groups, RED, sim.cluster.node(1));
            Group.Key red = Group.named(Guild.class, "red");
            new TestRules(sim).runAt(DEN, zone -> zone.send(red, ScriptedGame.hit(0)));
            sim.run(ofMillis(1_100));
            if (storeIsNewer) {
                new TestRules(sim).runAt(DEN, zone -> zone.send(red, ScriptedGame.hit(1)));
                sim.runUntil(() -> new EntityLookup(sim).holdings(RED.owner()).count("gold") == 1);
            }

            sim.killNode(1);
            sim.run(ofSeconds(7));

            Guild expected = storeIsNewer ? hopeful.toBuilder().addDonors("ann").build() : hopeful;
            assertThat(new EntityLookup(sim).group(RED.kind(), RED.name()).state())
                    .isEqualTo(expected.toByteString());
            assertThat(game.log).containsExactly("rang");
        });
    }

    @Test
    void loginThatWaitsForTheStoreSurvivesAMove() {
        game.setup().run(3, sim -> {
            SimPlayer first = sim.join("ann", DEN);
            sim.lose(message -> message instanceof ToPlayer.Attach);
            SimPlayer second = sim.connect("ann", DEN);
            sim.run(ofSeconds(1));
            sim.setStoreUnavailable(true);
            sim.lose(message -> false);
            sim.run(ofSeconds(2));
            assertThat(second.isPlaying()).isFalse();

            sim.cluster.move(sim.cluster.players, first.id(), sim.cluster.node(first.id() + 1));
            sim.run(ofSeconds(1));
            sim.setStoreUnavailable(false);
            sim.run(ofSeconds(2));

            assertThat(sim.count(Counters.Event.WHOLE_MOVES)).isEqualTo(1);
            assertThat(second.isPlaying()).isTrue();
        });
    }

    @Test
    void actorThatFindsNoSuccessorMakesItsFinalSave() {
        Setup setup = game.setup(kinds -> {
            kinds.rules().lasting(Guild.class);
            kinds.rules()
                    .groups(Guild.class)
                    .on(
                            Hit.class,
                            (guild, hit) -> guild.setState(
                                    Guild.newBuilder().setMotto("hope").build()));
        });
        setup.run(1, sim -> {
            new TestRules(sim).runAt(DEN, zone -> zone.send(Group.named(Guild.class, "red"), ScriptedGame.hit(0)));
            sim.run(ofMillis(500));
            sim.lose(message -> message instanceof CheckpointPacket);

            sim.cluster.move(sim.cluster.groups, RED, sim.cluster.node(addressOf(RED) + 1));
            sim.restart(ofSeconds(1));

            assertThat(new EntityLookup(sim).group(RED.kind(), RED.name()).state())
                    .isEqualTo(Guild.newBuilder().setMotto("hope").build().toByteString());
        });
    }

    @Test
    void onlyWhatChangesIsSentAndALargeZoneComesBackWhole() {
        game.setup().run(1, sim -> {
            List<Long> herd = new ArrayList<>();
            new TestRules(sim).runAt(DEN, zone -> {
                zone.setPinned(true);
                for (int i = 0; i < 2_000; i++) {
                    Vec3 position = Vec3.of(10 + i % 50, 10 + Math.floorDiv(i, 50));
                    herd.add(zone.spawn(ScriptedGame.beast("w".repeat(100)), position)
                            .id());
                }
            });
            SimPlayer ann = sim.join("ann", Vec3.of(120, 120));
            sim.run(ofSeconds(2));
            long whole = sim.count(Counters.Event.CHECKPOINT_BYTES);
            assertThat(whole).isGreaterThan(256 << 10);

            ann.walk(Vec3.of(100, 120));
            sim.run(ofSeconds(11));
            assertThat(sim.count(Counters.Event.CHECKPOINT_BYTES)).isEqualTo(whole);
            new TestRules(sim).runFor(herd.get(0), (zone, npc) -> npc.setState(ScriptedGame.beast("odd")));
            sim.run(ofSeconds(1));
            assertThat(sim.count(Counters.Event.CHECKPOINT_BYTES) - whole).isBetween(1L, 500L);

            sim.killNode(0);
            sim.run(ofMillis(100));
            assertThat(ScriptedGame.npcs(sim)).hasSameSizeAs(herd);
            assertThat(ScriptedGame.stateOf(sim, herd.get(0), Beast.class).getName())
                    .isEqualTo("odd");
        });
    }

    @Test
    void singleNodeSendsNoneUntilASecondJoins() {
        game.setup().nodes(2).run(2, sim -> {
            sim.stopNode(1);
            long wolf = spawn(sim, npc -> {});
            sim.run(ofSeconds(2));
            assertThat(sim.count(Counters.Event.CHECKPOINT_BYTES)).isZero();

            sim.startNode(1);
            sim.run(ofMillis(1_100));
            sim.killNode(0);
            sim.run(ofMillis(100));

            assertThat(sim.owned(wolf)).isPresent();
        });
    }

    private static long spawn(Simulation sim, Consumer<Npc> then) {
        List<Long> ids = new ArrayList<>();
        new TestRules(sim).runAt(DEN, zone -> {
            Npc npc = zone.spawn(ScriptedGame.beast("wolf"), DEN);
            then.accept(npc);
            ids.add(npc.id());
        });
        return ids.get(0);
    }

    private void tellOwls(Simulation sim, Consumer<Group> rule) {
        RunRule message = game.messageRunning(Group.class, (context, party) -> rule.accept(party));
        new TestRules(sim).runAt(DEN, zone -> zone.send(Group.named(Party.class, OWLS.name()), message));
    }

    private static int addressOf(ActorAddress.OfGroup group) {
        return Math.floorMod(group.toString().hashCode(), 3);
    }

    /** Runs for two seconds, with the check after every step. */
    private static void runChecking(Simulation sim, Runnable check) {
        long endMs = sim.nowMs() + 2_000;
        sim.runUntil(() -> {
            check.run();
            return sim.nowMs() >= endMs;
        });
    }
}
