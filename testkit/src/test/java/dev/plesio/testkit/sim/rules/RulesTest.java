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
import dev.plesio.testkit.fair.Answer;
import dev.plesio.testkit.fair.Ask;
import dev.plesio.testkit.fair.Enlist;
import dev.plesio.testkit.fair.Murmur;
import dev.plesio.testkit.fair.Toss;
import dev.plesio.testkit.fair.Visitor;
import dev.plesio.testkit.fair.Wave;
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
    private static final Answer ANSWER = Answer.newBuilder().setNumber(42).build();

    @Test
    void ruleRewritesRefusesAndReplies() {
        Rules.ActionRule<Murmur> censor = (zone, player, murmur) -> switch (murmur.getNumber()) {
            case 1 -> Verdict.acceptAs(murmur.toBuilder().setText("hush").build());
            case 2 -> Verdict.refuse("rude".repeat(100)).withReply(ANSWER);
            default -> Verdict.accept().withReply(ANSWER);
        };
        MessagingGame.with(rules -> rules.onAction(Murmur.class, censor)).run(5, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer witness = RecordingPlayer.join(sim, "witness", 22, 20);
            sim.settle();

            List<Action> sent = RecordingPlayer.upTo(3).stream()
                    .map(number -> sender.messages().send(RecordingPlayer.murmur(number, 2)))
                    .toList();
            sim.settle();

            assertThat(witness.heard)
                    .extracting(one -> one.number() + one.text())
                    .containsExactly("1hush", "3mm");
            assertThat(sent.get(0).reply(Answer.class)).isEmpty();
            assertThat(sent.get(1).refusal()).contains(Refusal.REFUSAL_BY_RULE);
            assertThat(sent.get(1).reason()).isEqualTo("rude".repeat(64));
            assertThat(sent.get(1).reply(Answer.class)).contains(ANSWER);
            assertThat(sent.get(2).status()).isEqualTo(Action.Status.ACCEPTED);
            assertThat(sent.get(2).reply(Answer.class)).contains(ANSWER);
        });
    }

    @Test
    void ruleSendsInEveryScopeAndItsChangesApplyEvenIfItRefuses() {
        MessagingGame.with(rules -> rules.onAction(Ask.class, (zone, player, ask) -> {
                    doEverything(zone, player);
                    return Verdict.refuse("no");
                }))
                .run(5, sim -> {
                    RecordingPlayer actor = RecordingPlayer.join(sim, "actor", 20, 20);
                    RecordingPlayer witness = RecordingPlayer.join(sim, "witness", 22, 20);
                    witness.enter("guild");
                    sim.settle();

                    actor.act(RecordingPlayer.ask(1));
                    sim.settle();

                    assertThat(witness.heard)
                            .extracting(RecordingPlayer.Heard::number)
                            .containsExactlyInAnyOrder(1, 2, 3, 4);
                    assertThat(witness.numbers(Murmur.class, actor)).containsExactly(1);
                    assertThat(actor.state().getMotto()).isEqualTo("changed");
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
                failure("a type for clients only", (zone, player) -> zone.deliver(5, Enlist.getDefaultInstance())),
                failure("a type without a route", (zone, player) -> zone.deliver(5, Visitor.getDefaultInstance())),
                failure("too large a message", (zone, player) -> zone.deliver(5, RecordingPlayer.note(1, 8_192))),
                failure(
                        "too much sent",
                        (zone, player) ->
                                RecordingPlayer.upTo(8).forEach(i -> zone.deliver(5, RecordingPlayer.note(i, 8_100)))),
                failure(
                        "too much shown",
                        (zone, player) ->
                                RecordingPlayer.upTo(4).forEach(i -> player.show(RecordingPlayer.murmur(i, 8_100)))),
                failure(
                        "too large a state",
                        (zone, player) -> player.setState(
                                Visitor.newBuilder().setDiary("d".repeat(4_096)).build())),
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
            assertThat(witness.heard).extracting(RecordingPlayer.Heard::number).containsExactly(9);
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
                    RecordingPlayer recordingPlayer = RecordingPlayer.join(sim, "guest", 126, 20);
                    recordingPlayer.player.walk(Vec3.of(140, 20));
                    sim.runUntil(recordingPlayer.player::hasArrived);
                    sim.settle();

                    assertThat(recordingPlayer.numbers(Answer.class)).containsExactly(42);
                    assertThat(recordingPlayer.state().getCoins()).isEqualTo(MessagingGame.FIRST_COINS);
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
        player.setState(Visitor.newBuilder().setMotto("changed").build());
        player.follow(witness);
        player.join("guild");
        player.show(RecordingPlayer.murmur(1, 0));
        zone.deliver(witness, RecordingPlayer.note(2, 0));
        zone.publish("guild", RecordingPlayer.poster(3, 0));
        zone.announce(RecordingPlayer.poster(4, 0));
    }
}
