package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import dev.plesio.client.Action;
import dev.plesio.client.Delivery;
import dev.plesio.client.Playback;
import dev.plesio.client.Sync;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.messaging.PrivateReply;
import dev.plesio.testkit.messaging.RemoteChat;
import dev.plesio.testkit.messaging.Toss;
import dev.plesio.testkit.messaging.Visitor;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Important actions: waiting for the verdict or predicting it, rollback, and synchronised playback. */
class ActionsTest {
    private static final Vec3 START = Vec3.of(120, 60);

    @Test
    void onAFastLinkAnActionWaitsForItsVerdict() {
        MessagingGame.SETUP.run(3, sim -> {
            SimPlayer player = joinOver(sim, "player", 5, 5);

            Action toss = toss(player, 30);
            assertThat(player.recorder().begun()).isEmpty();
            assertThat(coinsOf(player)).isEqualTo(100);

            sim.run(ofMillis(90));
            assertThat(player.recorder().begun()).containsExactly(toss);
            assertThat(toss.isPredicted()).isFalse();
            assertThat(coinsOf(player)).isEqualTo(70);
        });
    }

    @Test
    void refusalRestoresTheStateAndReplaysTheLaterActions() {
        MessagingGame.SETUP.run(3, sim -> {
            SimPlayer player = joinOver(sim, "player", 150, 150);

            Action greedy = toss(player, 101);
            assertThat(player.recorder().begun()).containsExactly(greedy);
            assertThat(coinsOf(player)).isZero();
            sim.run(ofMillis(200));
            Action modest = toss(player, 10);

            sim.runUntil(() -> greedy.status() == Action.Status.REFUSED);
            assertThat(greedy.reason()).isEqualTo(MessagingGame.TOO_FEW_COINS);
            assertThat(greedy.playback()).isEmpty();
            assertThat(modest.status()).isEqualTo(Action.Status.PENDING);
            assertThat(coinsOf(player)).isEqualTo(90);

            sim.runUntil(() -> modest.status() == Action.Status.ACCEPTED);
            assertThat(coinsOf(player)).isEqualTo(90);
        });
    }

    @Test
    void afterRollbacksAcrossBordersTheClientsStateEqualsTheServers() {
        MessagingGame.SETUP.run(30, sim -> {
            SimPlayer player = joinOver(sim, "player", 150, 150);
            player.patrol(Vec3.of(136, 60), START);
            sim.setFaults(NetworkFaults.HARSH);
            List<Action> tosses = new ArrayList<>();

            for (int i = 0; i < 60; i++) {
                tosses.add(toss(
                        player,
                        sim.random().nextInt(4) == 0 ? 200 : sim.random().nextInt(3)));
                sim.run(ofMillis(sim.random().nextInt(300)));
            }
            sim.settle();

            byte[] truth = sim.owned(player.id())
                    .orElseThrow()
                    .gameplay()
                    .encodedState()
                    .whole();
            assertThat(player.client().avatar().orElseThrow().state().as(Visitor.class))
                    .isEqualTo(Prototypes.parse(Visitor.class, ByteString.copyFrom(truth)));
            assertThat(tosses)
                    .allMatch(Action::isPredicted)
                    .map(Action::status)
                    .containsOnly(Action.Status.ACCEPTED, Action.Status.REFUSED);
            assertThat(coinsOf(player))
                    .isEqualTo(100
                            - tosses.stream()
                                    .filter(toss -> toss.refusal().isEmpty())
                                    .mapToInt(toss -> ((Toss) toss.message()).getCoins())
                                    .sum());
        });
    }

    @Test
    void predictionSwitchesOnAndOffWithHysteresisAroundThePingThreshold() {
        MessagingGame.SETUP.run(2, sim -> {
            SimPlayer player = joinOver(sim, "player", 30, 30);
            List<Boolean> predicting = new ArrayList<>();

            for (int pingMs : List.of(88, 100, 72, 60)) {
                player.link().delay(pingMs / 2, 0);
                sim.run(ofSeconds(30));
                predicting.add(player.client().messages().isPredicting());
            }

            assertThat(predicting).containsExactly(false, true, true, false);
        });
    }

    @ParameterizedTest
    @CsvSource({"PREDICTIVE, 5, true", "VERIFIED, 150, false"})
    void loginMayChooseTheSyncMethod(Sync sync, int latencyMs, boolean predicted) {
        MessagingGame.SETUP.run(1, sim -> {
            SimPlayer player = sim.connect("player", START, login -> login.sync(sync));
            player.link().delay(latencyMs, 0);
            sim.runUntil(player::isPlaying);

            assertThat(toss(player, 1).isPredicted()).isEqualTo(predicted);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 150})
    void observerStartsLateAndFinishesWhenTheActorDoes(int actorLatencyMs) {
        MessagingGame.SETUP.run(3, sim -> {
            SimPlayer actor = joinOver(sim, "actor", actorLatencyMs, actorLatencyMs);
            SimPlayer observer = joinOver(sim, "observer", 100, 100);

            Playback seen = observeToss(sim, actor, observer);

            Playback own = actor.recorder().begun().get(0).playback().orElseThrow();
            assertThat(seen.endMs()).isEqualTo(own.endMs());
            assertThat(seen.speed()).isGreaterThan(own.speed()).isGreaterThan(1.1);
            assertThat(seen.progressAt(seen.shownMs())).isZero();
            assertThat(seen.progressAt(own.endMs() - 20)).isBetween(0.9, 0.99);
            assertThat(seen.progressAt(own.endMs())).isOne();
        });
    }

    @Test
    void clientsWhoseClocksAreHoursApartAgreeOnAnInstantToWithinTheirLinksAsymmetry() {
        MessagingGame.SETUP.run(1, sim -> {
            SimPlayer actor = joinOver(sim, "actor", 130, 70);
            sim.run(ofHours(2));
            SimPlayer observer = joinOver(sim, "observer", 20, 60);

            Playback seen = observeToss(sim, actor, observer);

            actor.client().update();
            observer.client().update();
            long sinceForActorMs = actor.client().worldTimeMs()
                    - actor.recorder().begun().get(0).playback().orElseThrow().startMs();
            long sinceForObserverMs = observer.client().worldTimeMs() - seen.startMs();
            // Each client's clock is off by half its link's asymmetry, in opposite directions. Their nodes differ by up
            // to 10 ms.
            assertThat(sinceForActorMs - sinceForObserverMs).isCloseTo(60 / 2 + 40 / 2, within(12L));
        });
    }

    @Test
    void eachKindUsesItsOwnDeadReckoningThreshold() {
        MessagingGame.with(rules -> {
                    rules.players(PrivateReply.class).threshold(0.7);
                    rules.onAction(RemoteChat.class, (zone, player, chat) -> {
                        player.setState(PrivateReply.getDefaultInstance());
                        return Verdict.accept();
                    });
                })
                .run(2, sim -> {
                    SimPlayer fine = sim.join("fine", START);
                    SimPlayer coarse = sim.join("coarse", START);
                    coarse.client().messages().send(RemoteChat.getDefaultInstance());
                    sim.run(ofSeconds(1));

                    Vec3[] circle = IntStream.range(0, 60)
                            .mapToObj(i ->
                                    START.plus(Vec3.of(Math.cos(i * Math.PI / 30) - 1, Math.sin(i * Math.PI / 30))
                                            .times(8)))
                            .toArray(Vec3[]::new);
                    Stream.of(fine, coarse).forEach(player -> player.patrol(circle));
                    sim.run(ofMinutes(1));

                    assertThat(fine.client()
                                    .replica(coarse.id())
                                    .orElseThrow()
                                    .state()
                                    .kind())
                            .isEqualTo("messaging.v1.PrivateReply");
                    assertThat(coarse.recorder().moves())
                            .isBetween(
                                    fine.recorder().moves() / 2, fine.recorder().moves() * 3 / 4);
                    assertThat(coarse.recorder().corrections()).isEmpty();
                });
    }

    private static Playback observeToss(Simulation sim, SimPlayer actor, SimPlayer observer) {
        List<Delivery> seen = new ArrayList<>();
        observer.client().messages().on(Toss.class, (toss, delivery) -> seen.add(delivery));
        sim.run(ofSeconds(1));
        toss(actor, 1);
        sim.run(ofSeconds(1));
        assertThat(seen).map(Delivery::sender).containsExactly(actor.id());
        return seen.get(0).playback();
    }

    private static SimPlayer joinOver(Simulation sim, String name, int upMs, int downMs) {
        SimPlayer player = sim.connect(name, START);
        player.link().delay(upMs, downMs, 0);
        player.client().messages().predict(Toss.class, Visitor.class, MessagingGame::afterToss);
        sim.runUntil(player::isPlaying);
        return player;
    }

    private static Action toss(SimPlayer player, int coins) {
        return player.client().messages().send(Toss.newBuilder().setCoins(coins).build());
    }

    private static int coinsOf(SimPlayer player) {
        return player.client()
                .avatar()
                .orElseThrow()
                .state()
                .as(Visitor.class)
                .orElseThrow()
                .getCoins();
    }
}
