package dev.plesio.testkit.sim.messaging;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.BORDER_X;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.avatarOf;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.await;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.beast;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.npcs;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Action;
import dev.plesio.game.Place;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Grab;
import dev.plesio.testkit.scripted.Hit;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Messages to entities, questions, deferred verdicts and blocking calls. */
class EntityMessagesTest {
    private final ScriptedGame game = new ScriptedGame();

    @Test
    void fightAcrossABorderWithLostMessagesAppliesEveryHitOnce() {
        game.setup(kinds -> kinds.beasts()
                        .onArrive(
                                (zone, npc) -> npc.walkTo(Vec3.of(npc.position().x() > 128 ? 120 : 136, 60))))
                .run(5, sim -> {
                    List<SimPlayer> fighters =
                            List.of(sim.join("ann", Vec3.of(120, 50)), sim.join("bob", Vec3.of(136, 52)));
                    long beast = game.spawn(
                            sim, fighters.get(0), beast("boar"), Vec3.of(120, 60), npc -> npc.walkTo(Vec3.of(136, 60)));
                    fighters.get(0).patrol(Vec3.of(136, 50), Vec3.of(120, 50));
                    fighters.get(1).patrol(Vec3.of(120, 52), Vec3.of(136, 52));
                    long[] targets = {fighters.get(0).id(), fighters.get(1).id(), beast};
                    int[] aimedAt = new int[targets.length];
                    sim.setFaults(NetworkFaults.HARSH);

                    for (int i = 0; i < 300; i++) {
                        int number = i;
                        int target = sim.random().nextInt(targets.length);
                        aimedAt[target]++;
                        game.startAction(fighters.get(i % 2), (zone, player) -> {
                            zone.send(targets[target], hit(number));
                            return Verdict.accept();
                        });
                        sim.run(Duration.ofMillis(sim.random().nextInt(150)));
                    }
                    sim.settle();

                    assertThat(game.hits)
                            .containsExactlyInAnyOrderElementsOf(
                                    IntStream.range(0, 300).boxed().toList());
                    assertThat(stateOf(sim, targets[0], Ranger.class).getWounds())
                            .isEqualTo(aimedAt[0]);
                    assertThat(stateOf(sim, targets[1], Ranger.class).getWounds())
                            .isEqualTo(aimedAt[1]);
                    assertThat(stateOf(sim, beast, Beast.class).getWounds()).isEqualTo(aimedAt[2]);
                    assertThat(sim.count(Counters.Event.HANDOFFS)).isGreaterThan(15);
                    assertThat(sim.count(Counters.Event.RETRIES)).isGreaterThan(30);
                });
    }

    @Test
    void onlyOneOfTwoPlayersWhoGrabAnItemGetsIt() {
        game.setup(this::grabbing).run(5, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(127, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(129, 50));
            sim.setFaults(NetworkFaults.HARSH);

            for (int round = 0; round < 10; round++) {
                long item =
                        game.spawn(sim, round % 2 == 0 ? ann : bob, beast("pelt"), Vec3.of(BORDER_X, 50), npc -> {});
                List<Action> grabs = List.of(grab(ann, item), grab(bob, item));
                grabs.forEach(grab -> await(sim, grab));

                assertThat(grabs)
                        .map(grab -> grab.reply(PrivateText.class)
                                .map(PrivateText::getText)
                                .orElse(grab.reason()))
                        .containsExactlyInAnyOrder("pelt", "GONE");
            }
            sim.settle();

            assertThat(stateOf(sim, ann.id(), Ranger.class).getLoot()
                            + stateOf(sim, bob.id(), Ranger.class).getLoot())
                    .isEqualTo(10);
            assertThat(npcs(sim)).isEmpty();
        });
    }

    @Test
    void askerIsToldWhenNoRuleCouldAnswer() {
        game.setup(this::grabbing).run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));

            assertThat(await(sim, grab(ann, bob.id())).reason()).isEqualTo("FAILED");
            bob.leave();
            sim.run(Duration.ofSeconds(1));
            assertThat(LongStream.of(bob.id(), 0, -1, Long.MAX_VALUE, 1L << 62)
                            .mapToObj(id -> await(sim, grab(ann, id)).reason()))
                    .containsOnly("GONE");
        });
    }

    @Test
    void verdictThatIsNeverGivenTimesOutAndBlocksNoOtherAction() {
        game.setup(this::grabbing).run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            sim.lose(ToAnyActor.Messages.class::isInstance);

            Action grab = grab(ann, bob.id());
            game.act(sim, ann, (zone, player) -> {});
            assertThat(grab.status()).isEqualTo(Action.Status.PENDING);
            assertThat(await(sim, grab).refusal()).contains(Refusal.REFUSAL_TIMED_OUT);

            sim.run(Duration.ofSeconds(15));
            assertThat(game.log).containsExactly("UNKNOWN too late");
            sim.lose(message -> false);
            sim.run(Duration.ofSeconds(2));
            assertThat(game.log).hasSize(1);
        });
    }

    @Test
    void timerDecidesAnActionAfterItsPlayerHasCrossedABorder() {
        game.setup().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(127, 50));
            ann.walk(Vec3.of(150, 50));
            long startMs = sim.nowMs();

            Action cast = await(sim, game.startAction(ann, (zone, player) -> {
                player.after(
                        Duration.ofSeconds(2),
                        game.messageRunning(
                                Player.class,
                                (later, self) -> self.decide(Verdict.accept().withReply(privateText("cast")))));
                return Verdict.defer(Duration.ofSeconds(5));
            }));

            assertThat(cast.reply(PrivateText.class)).contains(privateText("cast"));
            assertThat(sim.nowMs() - startMs).isBetween(2_000L, 2_200L);
            assertThat(avatarOf(sim, ann.id()).zone()).isEqualTo(new ZoneKey(1, 0));
        });
    }

    @Test
    void resultOrFailureOfABlockingCallArrivesAsAnAnswer() {
        Setup setup = game.setup(kinds -> {
            kinds.rules().onCall(Hit.class, request -> privateText("a " + 12 / request.getNumber() + "th"));
            kinds.rangers()
                    .onAnswer(
                            Hit.class,
                            (zone, player, answer) -> player.decide(
                                    Verdict.refuse(answer.question().getNumber() + ": "
                                            + answer.reply(PrivateText.class)
                                                    .map(PrivateText::getText)
                                                    .orElse(answer.outcome().name()))));
        });
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));

            List<Action> calls = IntStream.of(2, 0, 3)
                    .mapToObj(number -> game.startAction(ann, (zone, player) -> {
                        zone.call(hit(number));
                        return Verdict.defer(Duration.ofSeconds(5));
                    }))
                    .toList();

            assertThat(calls)
                    .map(call -> await(sim, call).reason())
                    .containsExactly("2: a 6th", "0: FAILED", "3: a 4th");
            assertThat(sim.count(RuleSandbox.Fault.RULES_FAILED)).isEqualTo(1);
        });
    }

    @Test
    void ruleThatThrowsSendsSpawnsAndBlocksNothing() {
        game.setup().run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));

            Action action = await(sim, game.startAction(ann, (zone, player) -> {
                zone.send(player, hit(1));
                zone.spawn(beast("boar"), player.position());
                zone.block(Place.around(Vec3.of(55, 50), 2, 2));
                player.after(Duration.ZERO, hit(2));
                player.teleport(Vec3.of(300, 300));
                throw new IllegalStateException("a bug");
            }));
            sim.settle();

            assertThat(action.refusal()).contains(Refusal.REFUSAL_RULE_FAILED);
            assertThat(game.hits).isEmpty();
            assertThat(npcs(sim)).isEmpty();
            assertThat(ann.position()).isEqualTo(Vec3.of(50, 50));
            assertThat(ann.client().world().orElseThrow().terrain().patches()).isEmpty();
        });
    }

    @Test
    void handleThatIsKeptPastItsRuleRefusesChanges() {
        game.setup().run(1, sim -> {
            Player kept = game.query(sim, sim.join("ann", Vec3.of(50, 50)), (zone, player) -> player);

            assertThatThrownBy(() -> kept.setState(Ranger.getDefaultInstance()))
                    .hasMessageContaining("a rule that has returned");
        });
    }

    @Test
    void npcThatMessagesItselfForEverDoesNotBlockItsZone() {
        Setup setup = game.setup(
                kinds -> kinds.beasts().on(PrivateText.class, (zone, npc, privateText) -> zone.send(npc, privateText)));
        setup.run(1, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(50, 50));
            long echo = game.spawn(sim, ann, beast("echo"), Vec3.of(50, 50), npc -> {});

            game.act(sim, ann, (zone, player) -> zone.send(echo, privateText("again")));

            assertThat(game.<Boolean>query(
                            sim, ann, (zone, player) -> zone.find(echo).isPresent()))
                    .isTrue();
        });
    }

    private Action grab(SimPlayer grabber, long item) {
        return game.startAction(grabber, (zone, player) -> {
            zone.ask(item, Grab.getDefaultInstance());
            return Verdict.defer(Duration.ofSeconds(20));
        });
    }

    private void grabbing(ScriptedGame.Kinds kinds) {
        kinds.rangers().onAnswer(Grab.class, (zone, player, answer) -> {
            Optional<PrivateText> loot = answer.reply(PrivateText.class);
            Ranger ranger = player.state(Ranger.class);
            player.setState(ranger.toBuilder()
                    .setLoot(ranger.getLoot() + (loot.isPresent() ? 1 : 0))
                    .build());
            if (!player.decide(loot.map(Verdict.accept()::withReply)
                    .orElse(Verdict.refuse(answer.outcome().name())))) {
                game.log.add(answer.outcome() + " too late");
            }
        });
    }
}
