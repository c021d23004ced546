package dev.plesio.testkit.sim.persistence;

import static dev.plesio.game.Transaction.because;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.stateOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Int64Value;
import dev.plesio.client.Action;
import dev.plesio.client.Login;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Player;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.session.login.Guests;
import dev.plesio.testkit.scripted.Guild;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.EntityLookup;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Transactions stay exact through lost messages, broken links, crashes and an unavailable database. */
class InventoryTest {
    private static final String GOLD = "gold";
    private static final Group.Key GUILD = Group.named(Guild.class, "owls");

    private final ScriptedGame game = new ScriptedGame();
    private final Setup setup = game.setup(kinds -> {
        kinds.rangers()
                .onAnswer(
                        PrivateText.class,
                        (zone, player, answer) -> game.log.add(answer.outcome() + " " + answer.reason() + " "
                                + player.holdings().count(GOLD)));
        kinds.rules().lasting(Guild.class);
        kinds.rules().groups(Guild.class).on(Int64Value.class, (guild, donor) -> {
            guild.add(donor.getValue());
            guild.transact(because("donation")
                    .move(Holder.character(donor.getValue()), guild, GOLD, 10)
                    .saving(Guild.newBuilder().addDonors("d").build()));
        });
    });

    @Test
    void tradeIsAtomicEvenIfOneSideDisconnectsOrSpendsTheSameGold() {
        Set<Boolean> outcomes = new HashSet<>();
        setup.run(40, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(126, 60));
            SimPlayer bob = sim.join("bob", Vec3.of(130, 60));
            commit(sim, ann, because("start").mint(holder(ann), GOLD, 100).mintItem(holder(bob), privateText("sword")));
            long sword = held(sim, bob).items().get(0).id();
            sim.setFaults(NetworkFaults.HARSH);

            bob.link().delay(sim.random().nextInt(5, 60), 0);
            ann.link().delay(sim.random().nextInt(5, 60), 0);
            begin(
                    bob,
                    because("trade")
                            .moveItem(holder(bob), holder(ann), sword)
                            .move(holder(ann), holder(bob), GOLD, 100));
            begin(ann, because("shop").burn(holder(ann), GOLD, 60).mint(holder(ann), "potion", 1));
            sim.run(ofMillis(sim.random().nextInt(15, 150)));
            SimPlayer dropped = sim.random().nextBoolean() ? ann : bob;
            dropped.link().cut(Duration.ZERO);
            sim.run(ofSeconds(25));
            sim.settle();

            boolean traded = held(sim, ann).item(sword).isPresent();
            outcomes.add(traded);
            assertThat(held(sim, bob).item(sword).isPresent()).isNotEqualTo(traded);
            assertThat(held(sim, bob).count(GOLD)).isEqualTo(traded ? 100 : 0);
            assertThat(held(sim, ann).count(GOLD) + 60 * held(sim, ann).count("potion"))
                    .isEqualTo(traded ? 0 : 100);
            SimPlayer stayed = dropped == ann ? bob : ann;
            assertThat(stayed.client().holdings()).isEqualTo(held(sim, stayed));
        });
        assertThat(outcomes).hasSize(2);
    }

    @Test
    void rewardCannotBeClaimedTwiceWhateverCrashes() {
        game.setup().nodes(1).run(40, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
            BiFunction<Zone, Player, Verdict> claim =
                    (zone, player) -> player.state(Ranger.class).getQuestsCount() > 0
                            ? Verdict.refuse("done")
                            : Verdict.accept()
                                    .ifCommitted(because("quest")
                                            .mint(player, GOLD, 50)
                                            .saving(Ranger.newBuilder()
                                                    .addQuests("wolves")
                                                    .build()));

            game.startAction(ann, claim);
            sim.run(ofMillis(sim.random().nextInt(10, 60)));
            int crash = sim.random().nextInt(1, 4);
            if ((crash & 1) != 0) {
                sim.crashZone(new ZoneKey(0, 0));
            }
            if ((crash & 2) != 0) {
                sim.crashPlayer(ann.id());
            }
            ann.walk(Vec3.of(62, 60));
            sim.settle();
            ScriptedGame.await(sim, game.startAction(ann, claim));
            sim.restart(Duration.ZERO);
            SimPlayer back = sim.join("ann", Login.guest("ann"));

            assertThat(ScriptedGame.await(sim, game.startAction(back, claim)).status())
                    .isEqualTo(Action.Status.REFUSED);
            assertThat(back.client().holdings().count(GOLD)).isEqualTo(50);
            assertThat(stateOf(sim, back.id(), Ranger.class).getQuestsList()).containsExactly("wolves");
        });
    }

    @Test
    void randomPaymentsConserveGoldAndEachClientKnowsItsBalance() {
        setup.run(3, sim -> {
            List<SimPlayer> crowd = IntStream.range(0, 12)
                    .mapToObj(i -> sim.join("p" + i, Vec3.of(30 + 40 * i, 60)))
                    .toList();
            crowd.forEach(one -> commit(sim, one, because("start").mint(holder(one), GOLD, 100)));
            crowd.forEach(one -> one.link().setReconnectAllowed(true));
            sim.setFaults(NetworkFaults.HARSH);

            long[] expected = new long[crowd.size()];
            List<Runnable> bookings = new ArrayList<>();
            for (int i = 0; i < 300; i++) {
                int from = sim.random().nextInt(crowd.size());
                int to = sim.random().nextInt(crowd.size());
                int count = sim.random().nextInt(1, 90);
                Action payment = begin(
                        crowd.get(from),
                        because("pay").move(holder(crowd.get(from)), holder(crowd.get(to)), GOLD, count));
                bookings.add(() -> {
                    long paid = ScriptedGame.await(sim, payment).status() == Action.Status.ACCEPTED ? count : 0;
                    expected[from] -= paid;
                    expected[to] += paid;
                });
                sim.run(ofMillis(30));
                if (i % 40 == 0) {
                    crowd.get(to).link().cut(ofMillis(300));
                }
            }
            bookings.forEach(Runnable::run);
            sim.settle();

            assertThat(sim.count(Counters.Event.TRANSACTIONS_REFUSED)).isBetween(10L, 200L);
            for (int i = 0; i < crowd.size(); i++) {
                assertThat(crowd.get(i).client().holdings().count(GOLD))
                        .isEqualTo(100 + expected[i])
                        .isEqualTo(held(sim, crowd.get(i)).count(GOLD));
            }
        });
    }

    @Test
    void answerRuleSeesTheOutcomeAndTheCurrentInventory() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
            sim.setFaults(NetworkFaults.HARSH);
            game.act(
                    sim,
                    ann,
                    (zone, player) -> Stream.of(
                                    because("gift").once("daily").mint(player, GOLD, 5),
                                    because("gift").once("daily").mint(player, GOLD, 5),
                                    because("shop").mint(player, "potion", 1).burn(player, GOLD, 6),
                                    because("drop").burnItem(player, 99),
                                    because("luck").mint(player, GOLD, Long.MAX_VALUE))
                            .forEach(transaction -> zone.transact(transaction, privateText(""))));
            sim.settle();

            assertThat(game.log)
                    .containsExactly(
                            "DONE  5",
                            "REPEATED already done 5",
                            "REFUSED not enough gold 5",
                            "REFUSED no such item 5",
                            "REFUSED no room for gold 5");
            assertThat(ann.client().holdings().stacks()).isEqualTo(Map.of(GOLD, 5L));
        });
    }

    @Test
    void offlineCharacterAndGroupHoldWhatTheyWereGivenThroughARestart() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
            sim.setFaults(NetworkFaults.HARSH);
            commit(
                    sim,
                    ann,
                    because("start").mint(holder(ann), GOLD, 25).mint(Holder.character(Guests.idOf("bob")), GOLD, 3));
            game.act(
                    sim,
                    ann,
                    (zone, player) -> IntStream.range(0, 3).forEach(i -> zone.send(GUILD, Int64Value.of(player.id()))));
            sim.settle();
            assertThat(guildGold(ann)).isEqualTo(20);

            sim.restart(Duration.ZERO);
            SimPlayer back = sim.join("ann", Login.guest("ann"));
            SimPlayer bob = sim.join("bob", Login.guest("bob"));
            sim.settle();

            assertThat(List.of(
                            back.client().holdings().count(GOLD),
                            guildGold(back),
                            bob.client().holdings().count(GOLD)))
                    .containsExactly(5L, 20L, 3L);
            assertThat(Prototypes.parse(
                            Guild.class,
                            new EntityLookup(sim)
                                    .group("scripted.v1.Guild", "owls")
                                    .state()))
                    .map(Guild::getDonorsCount)
                    .contains(2);
        });
    }

    @Test
    void transactionsWaitOrFailCleanlyWhileTheDatabaseIsUnavailable() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(60, 60));
            sim.run(ofSeconds(7));
            sim.setStoreUnavailable(true);
            game.act(
                    sim,
                    ann,
                    (zone, player) -> Stream.of(1, 10)
                            .forEach(count ->
                                    zone.transact(because("gift").mint(player, GOLD, count), privateText(""))));
            sim.run(ofMinutes(1));
            sim.setStoreUnavailable(false);
            sim.settle();

            assertThat(game.log).containsExactly("FAILED the store is unavailable 0", "UNKNOWN  0");
            assertThat(ann.client().holdings().count(GOLD)).isEqualTo(1);
        });
    }

    private Action begin(SimPlayer by, Transaction transaction) {
        return game.startAction(by, (zone, player) -> Verdict.accept().ifCommitted(transaction));
    }

    private void commit(Simulation sim, SimPlayer by, Transaction transaction) {
        assertThat(ScriptedGame.await(sim, begin(by, transaction)).status()).isEqualTo(Action.Status.ACCEPTED);
    }

    private static Holder holder(SimPlayer player) {
        return Holder.character(player.id());
    }

    private static Holdings held(Simulation sim, SimPlayer player) {
        return new EntityLookup(sim).holdings(Owner.character(player.id()));
    }

    private static long guildGold(SimPlayer member) {
        return member.client().lists().groups().iterator().next().holdings().count(GOLD);
    }
}
