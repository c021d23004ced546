package dev.plesio.testkit.sim.persistence;

import static dev.plesio.game.Transaction.because;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Context;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Stateful;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.testkit.scripted.Alarm;
import dev.plesio.testkit.scripted.Boss;
import dev.plesio.testkit.scripted.Grab;
import dev.plesio.testkit.scripted.Guild;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.Party;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.scripted.RunRule;
import dev.plesio.testkit.sim.EntityLookup;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * A crash makes a rule run a second time. Its transaction commits only once, even though the game gave it no
 * idempotency key.
 */
class IdempotencyKeysTest {
    private static final Vec3 HOME = Vec3.of(ScriptedGame.BORDER_X - 10, 60);
    private static final Group.Key RED = Group.named(Guild.class, "red");
    private static final ActorAddress.OfGroup RED_ADDRESS = new ActorAddress.OfGroup("scripted.v1.Guild", "red");
    private static final Holder BANK = Group.named(Party.class, "bank");
    private static final Alarm ALARM = Alarm.getDefaultInstance();

    private final ScriptedGame game = new ScriptedGame();
    private final RunRule pay = game.messageRunning(Stateful.class, (context, self) -> pay(context));
    private final Setup setup = game.setup(kinds -> {
        Rules rules = kinds.rules();
        List.of(Alarm.class, Boss.class, Guild.class).forEach(rules::lasting);
        kinds.rangers().on(Alarm.class, (zone, me, alarm) -> pay(zone));
        kinds.rangers().onAnswer(Grab.class, (zone, me, answer) -> pay(zone));
        rules.npcs(Boss.class).on(Alarm.class, (zone, me, alarm) -> pay(zone));
        rules.groups(Guild.class)
                .on(Alarm.class, (guild, alarm) -> pay(guild))
                .on(Grab.class, (guild, grab) -> guild.after(ofSeconds(6), ALARM))
                .on(Hit.class, (guild, hit) -> {
                    game.log.add("paid");
                    guild.transact(because("gift")
                            .mint(BANK, "gold", 1)
                            .adding(Guild.newBuilder().addDonors("ann").build(), Guild.DONORS_FIELD_NUMBER));
                });
    });

    @Test
    void playersTimerAndTheTimerAndMessageThatItCausesCommitOnce() {
        RunRule chain = game.messageRunning(Player.class, (zone, me) -> {
            pay(zone);
            me.after(ofMillis(100), pay);
            zone.send(Group.named(Party.class, "red"), pay);
        });
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, me) -> me.after(ofSeconds(1), chain));
            sim.lose(message -> message instanceof ToPlayer.Here);
            sim.runUntil(() -> gold(sim) == 3);

            crashZoneOf(sim, ann.id());
            ann.walk(HOME.plus(Vec3.of(0, 1)));

            assertPaidOnceInTwoRuns(sim, 3);
        });
    }

    @Test
    void playersMessageAndAnswerCommitOnce() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.lose(message -> message instanceof ToZone.Forward);
            game.act(sim, ann, (zone, me) -> {
                zone.send(me, pay);
                zone.ask(Group.named(Party.class, "red"), Grab.getDefaultInstance());
            });
            sim.lose(message -> message instanceof ToPlayer.Here);
            sim.runUntil(() -> gold(sim) == 2);

            crashZoneOf(sim, ann.id());

            assertPaidOnceInTwoRuns(sim, 2);
        });
    }

    @Test
    void persistentTimersRestoredFromSavesCommitOnce() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, me) -> {
                me.after(ofSeconds(6), ALARM);
                zone.spawn(Boss.getDefaultInstance(), HOME).after(ofSeconds(6), ALARM);
            });
            sim.runUntil(() -> gold(sim) == 2);

            ann.link().cut(ofMinutes(10));
            crashZoneOf(sim, ann.id());
            sim.crashPlayer(ann.id());
            sim.restart(ofSeconds(1));
            sim.join("ann", HOME);

            assertPaidOnceInTwoRuns(sim, 2);
        });
    }

    @Test
    void npcsMessageCommitsOnce() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            long wolf = game.spawn(
                    sim, ann, ScriptedGame.beast("wolf"), Vec3.of(ScriptedGame.BORDER_X + 10, 60), npc -> {});
            sim.run(ofSeconds(1));
            sim.lose(message -> message instanceof ToZone.NpcReport);
            game.act(sim, ann, (zone, me) -> zone.send(wolf, pay));
            sim.runUntil(() -> gold(sim) == 1);

            crashZoneOf(sim, wolf);

            assertPaidOnceInTwoRuns(sim, 1);
        });
    }

    @Test
    void groupsTimerCommitsOnce() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, me) -> zone.send(RED, Grab.getDefaultInstance()));
            sim.runUntil(() -> gold(sim) == 1);

            sim.cluster.groups.forget(RED_ADDRESS);
            game.act(sim, ann, (zone, me) -> zone.send(RED, pay));

            assertPaidOnceInTwoRuns(sim, 1);
        });
    }

    @Test
    void groupsMessageCommitsOnceWithItsFields() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.lose(
                    message -> message instanceof ToAnyActor.Ack ack && ack.by().equals(RED_ADDRESS));
            game.act(sim, ann, (zone, me) -> zone.send(RED, ScriptedGame.hit(1)));
            sim.runUntil(() -> gold(sim) == 1);

            sim.cluster.groups.forget(RED_ADDRESS);
            sim.lose(message -> false);

            assertPaidOnceInTwoRuns(sim, 1);
            assertThat(new EntityLookup(sim).group(RED_ADDRESS.kind(), "red").state())
                    .isEqualTo(Guild.newBuilder().addDonors("ann").build().toByteString());
        });
    }

    @Test
    void zonesFirstStartCommitsOnce() {
        withWell().run(2, sim -> {
            sim.failStoreRequests(request -> request instanceof Request.Save);
            SimPlayer ann = sim.join("ann", HOME);
            sim.runUntil(() -> gold(sim) == 1);

            crashZoneOf(sim, ann.id());
            sim.failStoreRequests(request -> false);

            assertPaidOnceInTwoRuns(sim, 1);
        });
    }

    @Test
    void zonesFirstStartRunsAgainIfACrashLosesItsTransaction() {
        withWell().run(2, sim -> {
            sim.failStoreRequests(request -> request instanceof Request.Transact);
            SimPlayer ann = sim.join("ann", HOME);
            sim.run(ofSeconds(1));

            crashZoneOf(sim, ann.id());
            sim.run(ofSeconds(1));
            sim.failStoreRequests(request -> false);

            assertPaidOnceInTwoRuns(sim, 1);
        });
    }

    private Setup withWell() {
        Place well = new Place("well", "", HOME, 1, 1, Map.of());
        return game.setup(kinds -> kinds.rules()
                        .onFirstStart("wells", zone -> zone.places("well").forEach(place -> pay(zone))))
                .on(Terrain.flat(256, 100), well);
    }

    @Test
    void fieldsOfManyTransactionsThatRunAgainAreAddedOnce() {
        RunRule note = game.messageRunning(Player.class, (zone, me) -> {
            game.log.add("paid");
            zone.transact(because("note")
                    .mint(BANK, "gold", 1)
                    .adding(Ranger.newBuilder().addQuests("q").build(), Ranger.QUESTS_FIELD_NUMBER));
        });
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(ScriptedGame.BORDER_X + 10, 60));
            SimPlayer bob = sim.join("bob", HOME);
            sim.lose(message ->
                    message instanceof ToPlayer.Here here && here.entity().id() == bob.id());
            game.startAction(bob, (zone, me) -> {
                for (int i = 0; i < 12; i++) {
                    zone.send(ann.id(), note);
                }
                return Verdict.accept();
            });
            sim.run(ofSeconds(7));

            crashZoneOf(sim, bob.id());

            assertPaidOnceInTwoRuns(sim, 12);
            assertThat(ScriptedGame.stateOf(sim, ann.id(), Ranger.class).getQuestsList())
                    .hasSize(12);
        });
    }

    @Test
    void identicalTimersMessagesAndTransactionsEachCommit() {
        RunRule twice = game.messageRunning(Stateful.class, (context, self) -> {
            pay(context);
            pay(context);
        });
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            sim.setFaults(NetworkFaults.HARSH);
            for (int i = 0; i < 2; i++) {
                game.act(sim, ann, (zone, me) -> {
                    for (int j = 0; j < 2; j++) {
                        me.after(ofMillis(100), twice);
                        zone.send(me, twice);
                        zone.send(Group.named(Party.class, "red"), twice);
                        zone.spawn(ScriptedGame.beast("wolf"), HOME).after(ofMillis(100), twice);
                    }
                });
            }
            sim.settle();

            assertThat(gold(sim)).isEqualTo(2 * 2 * 4 * 2);
        });
    }

    private void pay(Context context) {
        game.log.add("paid");
        context.transact(because("pay").mint(BANK, "gold", 1));
    }

    private void assertPaidOnceInTwoRuns(Simulation sim, int payments) {
        sim.runUntil(() -> game.log.size() == 2 * payments);
        sim.run(ofSeconds(2));
        assertThat(gold(sim)).isEqualTo(payments);
    }

    private static void crashZoneOf(Simulation sim, long id) {
        sim.crashZone(ScriptedGame.avatarOf(sim, id).zone());
        sim.lose(message -> false);
    }

    private static long gold(Simulation sim) {
        return new EntityLookup(sim)
                .holdings(new ActorAddress.OfGroup("scripted.v1.Party", "bank").owner())
                .count("gold");
    }
}
