package dev.plesio.testkit.sim.rules;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.plesio.client.Action;
import dev.plesio.game.Game;
import dev.plesio.game.Player;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.game.Zone;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.session.login.Guests;
import dev.plesio.testkit.messaging.EditLists;
import dev.plesio.testkit.messaging.LocalChat;
import dev.plesio.testkit.messaging.PrivateReply;
import dev.plesio.testkit.messaging.PrivateRequest;
import dev.plesio.testkit.messaging.Toss;
import dev.plesio.testkit.messaging.Visitor;
import dev.plesio.testkit.messaging.Wave;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.RecordingPlayer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RulesTest {
    private static final PrivateReply ANSWER =
            PrivateReply.newBuilder().setNumber(42).build();

    @Test
    void ruleRewritesRefusesAndReplies() {
        Rules.ActionRule<LocalChat> censor = (zone, player, localChat) -> switch (localChat.getNumber()) {
            case 1 -> Verdict.acceptAs(localChat.toBuilder().setText("hush").build());
            case 2 -> Verdict.refuse("rude".repeat(100)).withReply(ANSWER);
            default -> Verdict.accept().withReply(ANSWER);
        };
        MessagingGame.with(rules -> rules.onAction(LocalChat.class, censor)).run(5, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer witness = RecordingPlayer.join(sim, "witness", 22, 20);
            sim.settle();

            List<Action> sent = RecordingPlayer.upTo(3).stream()
                    .map(number -> sender.messages().send(RecordingPlayer.localChat(number, 2)))
                    .toList();
            sim.settle();

            assertThat(witness.received)
                    .extracting(one -> one.number() + one.text())
                    .containsExactly("1hush", "3mm");
            assertThat(sent.get(0).reply(PrivateReply.class)).isEmpty();
            assertThat(sent.get(1).refusal()).contains(Refusal.REFUSAL_BY_RULE);
            assertThat(sent.get(1).reason()).isEqualTo("rude".repeat(64));
            assertThat(sent.get(1).reply(PrivateReply.class)).contains(ANSWER);
            assertThat(sent.get(2).status()).isEqualTo(Action.Status.ACCEPTED);
            assertThat(sent.get(2).reply(PrivateReply.class)).contains(ANSWER);
        });
    }

    @Test
    void ruleSendsInEveryScopeAndItsChangesApplyEvenIfItRefuses() {
        MessagingGame.with(rules -> rules.onAction(PrivateRequest.class, (zone, player, ask) -> {
                    doEverything(zone, player);
                    return Verdict.refuse("no");
                }))
                .run(5, sim -> {
                    RecordingPlayer actor = RecordingPlayer.join(sim, "actor", 20, 20);
                    RecordingPlayer witness = RecordingPlayer.join(sim, "witness", 22, 20);
                    witness.joinChannel("guild");
                    sim.settle();

                    actor.act(RecordingPlayer.ask(1));
                    sim.settle();

                    assertThat(witness.received)
                            .extracting(RecordingPlayer.Received::number)
                            .containsExactlyInAnyOrder(1, 2, 3, 4);
                    assertThat(witness.numbers(LocalChat.class, actor)).containsExactly(1);
                    assertThat(actor.state().getPublicText()).isEqualTo("changed");
                    assertThat(actor.channels()).containsExactly("guild");
                    assertThat(actor.contact(witness)).isPresent();
                });
    }

    static Stream<Named<Rules.ActionRule<Toss>>> failures() {
        return Stream.of(
                failure("an exception", (zone, player) -> {
                    throw new IllegalStateException("a bug");
                }),
                failure("an error", (zone, player) -> {
                    throw new Error("not written yet");
                }),
                failure("another scope", (zone, player) -> zone.announce(ANSWER)),
                failure("a type for clients only", (zone, player) -> zone.deliver(5, EditLists.getDefaultInstance())),
                failure("a type without a route", (zone, player) -> zone.deliver(5, Visitor.getDefaultInstance())),
                failure("too large a message", (zone, player) -> zone.deliver(5, RecordingPlayer.remoteChat(1, 8_192))),
                failure(
                        "too much sent",
                        (zone, player) -> RecordingPlayer.upTo(8)
                                .forEach(i -> zone.deliver(5, RecordingPlayer.remoteChat(i, 8_100)))),
                failure(
                        "too much shown",
                        (zone, player) ->
                                RecordingPlayer.upTo(4).forEach(i -> player.show(RecordingPlayer.localChat(i, 8_100)))),
                failure(
                        "too large a state",
                        (zone, player) -> player.setState(Visitor.newBuilder()
                                .setOwnerText("d".repeat(4_096))
                                .build())),
                failure(
                        "too many followed",
                        (zone, player) -> RecordingPlayer.upTo(256).forEach(player::follow)),
                failure(
                        "too many channels",
                        (zone, player) -> RecordingPlayer.upTo(32).forEach(i -> player.join("c" + i))),
                failure("a channel without a name", (zone, player) -> player.join("")),
                named("no verdict", (zone, player, toss) -> null),
                named("a rewrite as another type", (zone, player, toss) -> Verdict.acceptAs(RecordingPlayer.wave(1))),
                named(
                        "a reply that is not private",
                        (zone, player, toss) -> Verdict.accept().withReply(RecordingPlayer.wave(1))));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void ruleThatFailsRefusesOneActionAndKeepsNothing(Rules.ActionRule<Toss> failure) {
        Game game = rules -> {
            rules.players(Visitor.class);
            rules.openToClients(Wave.class);
            rules.onJoin((zone, player) -> player.join(player.name().equals("witness") ? "guild" : "home"));
            rules.onAction(Toss.class, (zone, player, toss) -> {
                doEverything(zone, player);
                return failure.judge(zone, player, toss);
            });
        };
        Setup.DEFAULT.playing(game).run(1, sim -> {
            RecordingPlayer actor = RecordingPlayer.join(sim, "actor", 20, 20);
            RecordingPlayer witness = RecordingPlayer.join(sim, "witness", 22, 20);
            sim.run(ofSeconds(1));

            Action toss = actor.act(Toss.getDefaultInstance());
            actor.messages().send(RecordingPlayer.wave(9));
            actor.player.walk(Vec3.of(30, 20));
            sim.run(ofSeconds(2));
            sim.settle();

            assertThat(toss.refusal()).contains(Refusal.REFUSAL_RULE_FAILED);
            assertThat(toss.reason()).isEmpty();
            assertThat(sim.count(Refusal.REFUSAL_RULE_FAILED)).isEqualTo(1);
            assertThat(witness.received)
                    .extracting(RecordingPlayer.Received::number)
                    .containsExactly(9);
            assertThat(actor.state()).isEqualTo(Visitor.getDefaultInstance());
            assertThat(actor.channels()).containsExactly("home");
            assertThat(actor.contact(witness)).isEmpty();
        });
    }

    @Test
    void joinRuleRunsOnceForEachLoginAndWhatItSendsArrives() {
        MessagingGame.with(rules -> rules.onJoin((zone, player) -> zone.deliver(player.id(), ANSWER)))
                .run(20, sim -> {
                    sim.setFaults(NetworkFaults.HARSH);
                    RecordingPlayer client = RecordingPlayer.join(sim, "guest", 126, 20);
                    client.player.walk(Vec3.of(140, 20));
                    sim.runUntil(client.player::hasArrived);
                    sim.settle();

                    assertThat(client.numbers(PrivateReply.class)).containsExactly(42);
                    assertThat(client.state().getCoins()).isEqualTo(MessagingGame.FIRST_COINS);
                });
    }

    private static Named<Rules.ActionRule<Toss>> failure(String what, Rules.EntityRule<Player> rule) {
        return named(what, (zone, player, toss) -> {
            rule.run(zone, player);
            return Verdict.accept();
        });
    }

    private static void doEverything(Zone zone, Player player) {
        long witness = Guests.idOf("witness");
        player.setState(Visitor.newBuilder().setPublicText("changed").build());
        player.follow(witness);
        player.join("guild");
        player.show(RecordingPlayer.localChat(1, 0));
        zone.deliver(witness, RecordingPlayer.remoteChat(2, 0));
        zone.publish("guild", RecordingPlayer.globalChat(3, 0));
        zone.announce(RecordingPlayer.globalChat(4, 0));
    }
}
