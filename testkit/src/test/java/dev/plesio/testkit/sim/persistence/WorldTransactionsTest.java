package dev.plesio.testkit.sim.persistence;

import static dev.plesio.game.Transaction.because;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.LASTING;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.alarm;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.arrive;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.audit;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.gold;
import static dev.plesio.testkit.sim.fixtures.BuildingGame.npc;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.await;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Entity;
import dev.plesio.game.Group;
import dev.plesio.game.Npc;
import dev.plesio.game.Player;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.testkit.scripted.Grab;
import dev.plesio.testkit.scripted.Guild;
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
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions that spawn, remove and set timers, and NPCs that hold valuables. */
class WorldTransactionsTest {
    private static final Vec3 HOME = Vec3.of(124, 60);
    private static final Vec3 ACROSS = Vec3.of(136, 60);

    /** What crashes while a transaction is under way. */
    enum Fault {
        PLAYER,
        ZONE,
        NEIGHBOUR,
        PLAYER_AND_ZONES,
        NODE_OF_ZONE
    }

    private final ScriptedGame game = new ScriptedGame();
    private final Setup building = BuildingGame.setup(game, kinds -> {});

    @Test
    void builderWhoCannotPayGetsNothing() {
        building.run(2, sim -> {
            SimPlayer ann = rich(sim, "ann", HOME);
            sim.setFaults(NetworkFaults.HARSH);

            Action first = await(
                    sim,
                    commit(
                            ann,
                            (zone, me) -> because("wall").burn(me, "gold", 60).spawn(LASTING, ACROSS)));
            Action second = await(
                    sim,
                    commit(
                            ann,
                            (zone, me) -> because("wall").spawn(LASTING, HOME).burn(me, "gold", 60)));
            await(
                    sim,
                    commit(
                            ann,
                            (zone, me) -> because("pet").burn(me, "gold", 10).spawn(beast("pet"), HOME)));
            sim.settle();

            assertThat(first.status()).isEqualTo(Action.Status.ACCEPTED);
            assertThat(second.toString()).contains("not enough gold");
            assertThat(npcs(sim)).map(npc -> npc.motion().position()).containsExactlyInAnyOrder(ACROSS, HOME);
            assertThat(gold(sim, Owner.character(ann.id()))).isEqualTo(30);
        });
    }

    /** The crashes come from 0 to 6 ms after the rule has run, and after its transaction has committed. */
    @ParameterizedTest
    @EnumSource
    void paymentsSpawnsRemovalsAndTimersAreAllOrNothingThroughACrash(Fault fault) {
        building.run(1, sim -> {
            SimPlayer ann = rich(sim, "ann", HOME);
            Owner purse = Owner.character(ann.id());
            for (int round = 0; round < (fault == Fault.NODE_OF_ZONE ? 3 : 8); round++) {
                long id = game.spawn(sim, ann, LASTING, ACROSS, npc -> {});
                sim.run(ofMillis(300));
                Entity loot = game.query(sim, ann, (zone, me) -> zone.find(id).orElseThrow());
                long before = gold(sim, purse);
                game.log.clear();

                commit(ann, (zone, me) -> {
                    game.hits.add(1);
                    return because("all")
                            .remove(loot)
                            .spawn(LASTING, HOME)
                            .after(ofSeconds(12), alarm("rang"))
                            .mint(me, "gold", 1);
                });
                game.hits.clear();
                sim.runUntil(round % 2 == 0 ? () -> !game.hits.isEmpty() : () -> gold(sim, purse) > before);
                sim.run(ofMillis(round / 2 * 2L));
                crash(sim, ann, fault);
                sim.run(ofSeconds(18));

                boolean paid = gold(sim, purse) > before;
                assertThat(gold(sim, purse)).isBetween(before + round % 2, before + 1);
                assertThat(sim.owned(id).isEmpty()).isEqualTo(paid);
                assertThat(npcs(sim))
                        .filteredOn(npc -> npc.motion().position().equals(HOME))
                        .hasSize((int) gold(sim, purse) - 100);
                assertThat(game.log).hasSize(paid ? 1 : 0);
            }
            assertThat(audit(sim).problems()).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ofTwoPlayersWhoLootOneNpcOneIsRewarded(boolean lasts) {
        building.run(3, sim -> {
            List<SimPlayer> looters = List.of(sim.join("ann", HOME), sim.join("bob", ACROSS));
            long loot = game.spawn(sim, looters.get(0), lasts ? LASTING : beast("coin"), HOME, npc -> {});
            sim.run(ofSeconds(1));
            Entity seen = game.query(
                    sim, looters.get(1), (zone, me) -> zone.find(loot).orElseThrow());
            sim.setFaults(NetworkFaults.HARSH);

            List<Action> actions = looters.stream()
                    .map(looter -> commit(
                            looter, (zone, me) -> because("loot").remove(seen).mint(me, "gold", 7)))
                    .toList();
            sim.settle();

            assertThat(actions)
                    .filteredOn(action -> action.toString().contains("the entity is gone"))
                    .hasSize(1);
            assertThat(looters)
                    .map(looter -> gold(sim, Owner.character(looter.id())))
                    .containsExactlyInAnyOrder(0L, 7L);
            assertThat(npcs(sim)).isEmpty();
        });
    }

    @Test
    void npcIsPaidForAndLootedInAnInstanceOfAnyName() {
        building.run(1, sim -> {
            SimPlayer ann = rich(sim, "ann", HOME);
            game.act(sim, ann, (zone, me) -> me.teleport(zone.world().instance("a/\0\ud800"), HOME));
            sim.run(ofSeconds(2));

            await(
                    sim,
                    commit(ann, (zone, me) -> because("bet").burn(me, "gold", 1).spawn(LASTING, HOME)));
            sim.runUntil(() -> npcs(sim).size() == 1);
            await(
                    sim,
                    commit(
                            ann,
                            (zone, me) -> because("win")
                                    .remove(zone.near(HOME, 1).get(0))
                                    .mint(me, "gold", 5)));
            sim.runUntil(() -> npcs(sim).isEmpty());

            assertThat(gold(sim, Owner.character(ann.id()))).isEqualTo(104);
        });
    }

    @Test
    void paidTimersOfAPlayerAnNpcAndAGroupSurviveARestartAndRingOnce() {
        Group.Key guild = Group.named(Guild.class, "owls");
        building.run(2, sim -> {
            SimPlayer ann = rich(sim, "ann", HOME);
            long furnace = game.spawn(sim, ann, LASTING, ACROSS, npc -> {});
            sim.run(ofSeconds(1));
            game.act(sim, ann, (zone, me) -> zone.send(guild, hit(1)));
            for (int price : new int[] {60, 60}) {
                await(
                        sim,
                        commit(
                                ann,
                                (zone, me) -> because("smelt")
                                        .move(me, zone.find(furnace).orElseThrow(), "gold", price)
                                        .after(zone.find(furnace).orElseThrow(), ofSeconds(30), alarm("furnace"))
                                        .after(ofSeconds(30), alarm("player"))));
            }

            for (int restart = 0; restart < 2; restart++) {
                sim.restart(ofMinutes(1));
                game.act(sim, arrive(sim, "ann", HOME), (zone, me) -> zone.send(guild, alarm("awake")));
                sim.run(ofSeconds(1));
            }

            assertThat(game.log).containsExactlyInAnyOrder("player", "furnace with 60", "guild", "awake", "awake");
        });
    }

    @Test
    void timerBeyondTheLimitIsRefusedAndCostsNothing() {
        building.run(1, sim -> {
            SimPlayer ann = rich(sim, "ann", HOME);
            long furnace = game.spawn(sim, ann, LASTING, HOME, npc -> {});
            List<Action> actions = new ArrayList<>();
            for (int i = 0; i < 33; i++) {
                actions.add(await(
                        sim,
                        commit(
                                ann,
                                (zone, me) -> because("own").burn(me, "gold", 1).after(ofMinutes(9), alarm("")))));
                actions.add(await(
                        sim,
                        commit(
                                ann,
                                (zone, me) -> because("npc")
                                        .burn(me, "gold", 1)
                                        .after(zone.find(furnace).orElseThrow(), ofMinutes(9), alarm("")))));
            }

            assertThat(actions.subList(64, 66))
                    .allMatch(action -> action.toString().contains("no room for the timer"));
            assertThat(gold(sim, Owner.character(ann.id()))).isEqualTo(100 - 64);
        });
    }

    @Test
    void thoseWhoOpenAChestSeeItChangeUntilItIsRemovedAndItsContentsAreBurnt() {
        building.run(3, sim -> {
            SimPlayer ann = rich(sim, "ann", HOME);
            SimPlayer bob = sim.join("bob", ACROSS);
            SimPlayer eve = sim.join("eve", ACROSS);
            long chest = chestWith(sim, ann, 40);
            sim.setFaults(NetworkFaults.HARSH);
            game.act(sim, bob, (zone, me) -> me.openHoldings(zone.find(chest).orElseThrow()));
            sim.runUntil(() -> shown(bob) == 40);

            await(
                    sim,
                    commit(
                            ann,
                            (zone, me) -> because("take").move(zone.find(chest).orElseThrow(), me, "gold", 15)));
            sim.runUntil(() -> shown(bob) == 25);
            sim.setFaults(NetworkFaults.NONE);
            crash(sim, bob, Fault.PLAYER_AND_ZONES);
            sim.run(ofSeconds(12));
            await(
                    sim,
                    commit(
                            ann,
                            (zone, me) ->
                                    because("put").move(me, zone.find(chest).orElseThrow(), "gold", 5)));
            sim.runUntil(() -> shown(bob) == 30);
            assertThat(bob.client().opened().orElseThrow().entity()).isEqualTo(chest);
            assertThat(eve.client().opened()).isEmpty();

            game.act(sim, ann, (zone, me) -> zone.send(chest, Grab.getDefaultInstance()));
            sim.run(ofSeconds(1));
            assertThat(bob.client().opened()).isEmpty();
            assertThat(audit(sim).problems()).isEmpty();
            assertThat(audit(sim).stacks().get("gold").burnt()).isEqualTo(30);
        });
    }

    @Test
    void chestClosesOnRequestAndOutOfView() {
        building.run(1, sim -> {
            SimPlayer ann = rich(sim, "ann", HOME);
            long chest = chestWith(sim, ann, 40);
            List<Consumer<Player>> closers = List.of(Player::closeHoldings, me -> me.teleport(Vec3.of(400, 400)));
            for (Consumer<Player> closer : closers) {
                game.act(
                        sim, ann, (zone, me) -> me.openHoldings(zone.find(chest).orElseThrow()));
                sim.runUntil(() -> shown(ann) == 40);
                game.act(sim, ann, (zone, me) -> closer.accept(me));
                sim.run(ofSeconds(2));
                assertThat(ann.client().opened()).isEmpty();
            }
        });
    }

    @Test
    void chestKeepsItsContentsThroughARestartAndGivesThemToWhoeverBreaksIt() {
        building.run(1, sim -> {
            long chest = chestWith(sim, rich(sim, "ann", HOME), 40);
            sim.restart(Duration.ZERO);
            SimPlayer bob = arrive(sim, "bob", ACROSS);
            Entity seen = game.query(sim, bob, (zone, me) -> zone.find(chest).orElseThrow());

            await(
                    sim,
                    commit(bob, (zone, me) -> because("break").moveAll(seen, me).remove(seen)));
            Action late = await(sim, commit(bob, (zone, me) -> because("put").move(me, seen, "gold", 1)));

            assertThat(late.toString()).contains("the entity is gone");
            assertThat(gold(sim, Owner.character(bob.id()))).isEqualTo(40);
            assertThat(npcs(sim)).isEmpty();
        });
    }

    @Test
    void firstStartFillsTheChestThatItSpawns() {
        BuildingGame.setup(
                        game,
                        kinds -> kinds.rules()
                                .onFirstStart(
                                        "chest",
                                        zone -> zone.transact(because("treasure")
                                                .mint(zone.spawn(LASTING, Vec3.of(1, 1)), "gold", 9))))
                .on(Terrain.flat(16, 100))
                .run(2, sim -> {
                    arrive(sim, "ann", Vec3.of(5, 5));

                    assertThat(gold(sim, npc(npcs(sim).get(0).id()))).isEqualTo(9);
                });
    }

    @Test
    void misuseFailsItsRuleAndNamesTheCause() {
        Map<String, BiFunction<Zone, Player, Transaction>> misuses = Map.of(
                "not a player", (zone, me) -> because("x").remove(me),
                "marked with Rules.lasting", (zone, me) -> because("x").mint(zone.spawn(beast(""), HOME), "gold", 1),
                "mark scripted.v1.Hit", (zone, me) -> because("x").after(ofSeconds(1), hit(1)),
                "add spawn(npc)", (zone, me) -> because("x").mint(zone.spawn(LASTING, HOME), "gold", 1),
                "outside the world", (zone, me) -> because("x").spawn(LASTING, Vec3.of(-1, 0)),
                "Change it before",
                        (zone, me) -> {
                            Npc npc = zone.spawn(LASTING, HOME);
                            zone.transact(because("x").spawn(npc));
                            npc.after(ofSeconds(1), alarm("lost"));
                            return because("y");
                        });
        RuleFailureRecorder failures = new RuleFailureRecorder();
        building.run(1, 1, failures, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            misuses.forEach((cause, misuse) -> {
                failures.seen.clear();
                await(sim, commit(ann, misuse));
                assertThat(failures.seen).singleElement().asString().contains(cause);
            });
            sim.settle();
            assertThat(npcs(sim)).isEmpty();
        });
    }

    private SimPlayer rich(Simulation sim, String name, Vec3 position) {
        SimPlayer player = sim.join(name, position);
        player.link().setReconnectAllowed(true);
        await(sim, commit(player, (zone, me) -> because("gift").mint(me, "gold", 100)));
        return player;
    }

    private long chestWith(Simulation sim, SimPlayer owner, long gold) {
        await(sim, commit(owner, (zone, me) -> {
            Npc chest = zone.spawn(LASTING, ACROSS);
            return because("chest").move(me, chest, "gold", gold).spawn(chest);
        }));
        sim.run(ofSeconds(1));
        return npcs(sim).get(0).id();
    }

    private Action commit(SimPlayer player, BiFunction<Zone, Player, Transaction> transaction) {
        return game.startAction(player, (zone, me) -> Verdict.accept().ifCommitted(transaction.apply(zone, me)));
    }

    private static long shown(SimPlayer player) {
        return player.client()
                .opened()
                .map(opened -> opened.holdings().count("gold"))
                .orElse(-1L);
    }

    private static void crash(Simulation sim, SimPlayer player, Fault fault) {
        if (fault == Fault.PLAYER || fault == Fault.PLAYER_AND_ZONES) {
            sim.crashPlayer(player.id());
        }
        if (fault == Fault.ZONE || fault == Fault.PLAYER_AND_ZONES) {
            sim.crashZone(new ZoneKey(0, 0));
        }
        if (fault == Fault.NEIGHBOUR || fault == Fault.PLAYER_AND_ZONES) {
            sim.crashZone(new ZoneKey(1, 0));
        }
        if (fault == Fault.NODE_OF_ZONE) {
            int node = sim.cluster.addressOf(new ZoneKey(0, 0));
            sim.killNode(node);
            sim.startNode(node);
        }
    }
}
