package dev.plesio.testkit.sim.sessions;

import static dev.plesio.testkit.sim.fixtures.ScriptedGame.hit;
import static dev.plesio.testkit.sim.fixtures.ScriptedGame.privateText;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.plesio.client.Action;
import dev.plesio.client.Login;
import dev.plesio.game.Parting;
import dev.plesio.game.Player;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Connections that break, avatars that linger, and clients that come back. */
class ResumeTest {
    private static final Vec3 HOME = Vec3.of(60, 60);
    private static final Duration FIGHT = ofSeconds(45);

    private final ScriptedGame game = new ScriptedGame();

    /** A wounded player counts as being in a fight, and lingers whether it logged out or lost its connection. */
    private final Setup setup = game.setup(kinds -> {
        kinds.rules().onJoin((zone, player) -> note(player, "join"));
        kinds.rules().onResume((zone, player) -> note(player, "resume"));
        kinds.rules().onLeave((zone, player) -> note(player, "leave"));
        kinds.rules().onDisconnect((zone, player, parting) -> {
            note(player, parting.name());
            return player.state(Ranger.class).getWounds() > 0 ? FIGHT : ofSeconds(parting == Parting.LOST ? 10 : 0);
        });
    });

    @Test
    void resumeReplacesAConnectionNotYetKnownToBeBrokenAndItsLateCloseChangesNothing() {
        setup.run(20, sim -> {
            SimPlayer ann = join(sim);
            SimPlayer bob = sim.join("bob", HOME);
            sim.setFaults(NetworkFaults.HARSH);

            Runnable oldSocketCloses = ann.link().cutUnnoticed(Duration.ZERO);
            awaitResume(sim, ann);
            oldSocketCloses.run();
            sim.run(ofSeconds(40));
            ann.walk(Vec3.of(70, 60));
            sim.runUntil(ann::hasArrived);
            sim.settle();

            assertThat(ann.isPlaying()).isTrue();
            assertThat(game.log).containsExactly("join", "resume");
            assertThat(bob.recorder().appearancesOf(ann.id())).isEqualTo(1);
            assertThat(ann.recorder().corrections()).isEmpty();
        });
    }

    @Test
    void noCommandVerdictOrMessageIsLostOrDoubledThroughManyBreaks() {
        game.setup().run(15, sim -> {
            SimPlayer ann = join(sim);
            SimPlayer bob = sim.join("bob", Vec3.of(400, 400));
            List<String> received = new ArrayList<>();
            ann.client().messages().on(PrivateText.class, (privateText, how) -> received.add(privateText.getText()));
            ann.patrol(Vec3.of(140, 60), Vec3.of(116, 60));
            sim.setFaults(NetworkFaults.HARSH);

            List<Action> actions = new ArrayList<>();
            for (int i = 0; i < 120; i++) {
                int number = i;
                actions.add(game.startAction(ann, (zone, player) -> {
                    game.hits.add(number);
                    player.setState(Ranger.newBuilder().setLoot(number).build());
                    return Verdict.accept();
                }));
                game.startAction(bob, (zone, player) -> {
                    zone.deliver(ann.id(), privateText("" + number));
                    return Verdict.accept();
                });
                sim.run(ofMillis(sim.random().nextInt(20, 300)));
                if (i % 15 == 7) {
                    ann.link().cut(ofMillis(sim.random().nextInt(1_000)));
                }
            }
            sim.run(ofSeconds(10));
            sim.settle();

            List<Integer> all = IntStream.range(0, 120).boxed().toList();
            assertThat(sim.count(Counters.Event.RESUMES)).isGreaterThan(2);
            assertThat(game.hits).isEqualTo(all);
            assertThat(actions).allMatch(action -> action.status() == Action.Status.ACCEPTED);
            assertThat(received).isEqualTo(all.stream().map(String::valueOf).toList());
            assertThat(ann.client().avatar().orElseThrow().state().as(Ranger.class))
                    .map(Ranger::getLoot)
                    .contains(119);
        });
    }

    @Test
    void playerWhoClosesTheTabInAFightLingersAsTheGameSaysAndCanBeHit() {
        setup.run(5, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            SimPlayer bob = sim.join("bob", HOME);
            game.act(sim, bob, (zone, player) -> zone.send(ann.id(), hit(1)));
            sim.run(ofSeconds(1));

            ann.link().cut(Duration.ZERO);
            sim.run(FIGHT.minusSeconds(2));
            game.act(sim, bob, (zone, player) -> zone.send(ann.id(), hit(2)));
            sim.run(ofSeconds(1));
            assertThat(bob.sees(ann.id())).isPresent();
            sim.run(ofSeconds(2));

            assertThat(bob.sees(ann.id())).isEmpty();
            assertThat(game.hits).containsExactly(1, 2);
            assertThat(game.log).containsExactly("join", "LOST", "leave");
        });
    }

    @Test
    void loggingOutAndInAgainIsNoWayOutOfAFight() {
        setup.run(5, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            game.act(sim, ann, (zone, player) -> zone.send(player, hit(1)));
            sim.run(ofSeconds(1));

            ann.leave();
            sim.run(ofSeconds(5));
            SimPlayer back = sim.join("ann", Login.guest("ann"));
            sim.run(FIGHT);
            sim.settle();

            assertThat(back.client().avatar().orElseThrow().state().as(Ranger.class))
                    .map(Ranger::getWounds)
                    .contains(1);
            assertThat(game.log).containsExactly("join", "LOGOUT", "resume");
        });
    }

    @Test
    void clientThatIsAwayForLongerThanItsAvatarLingersIsToldThatItsLoginIsOver() {
        for (int awayS : new int[] {12, 40}) {
            setup.run(2, sim -> {
                SimPlayer ann = join(sim);
                ann.link().cut(ofSeconds(awayS));
                sim.runUntil(() -> ann.client().disconnectCause().isPresent());

                assertThat(ann.client().disconnectCause().orElseThrow().farewell())
                        .contains(Farewell.FAREWELL_EXPIRED);
                assertThat(game.log).containsExactly("join", "LOST", "leave");
                sim.runUntil(sim::isEmpty);
            });
        }
    }

    @Test
    void resumeDoesNotReplaceALaterLogin() {
        setup.run(10, sim -> {
            SimPlayer old = join(sim);
            old.link().cut(ofSeconds(3));
            SimPlayer later = sim.join("ann", Login.guest("ann"));
            sim.runUntil(() -> old.client().disconnectCause().isPresent());
            sim.settle();

            assertThat(old.client().disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_REPLACED);
            assertThat(later.isPlaying()).isTrue();
        });
    }

    @Test
    void clientOutlivesARestartOfTheWholeClusterAndStartsFromItsSave() {
        setup.run(5, sim -> {
            SimPlayer ann = join(sim);
            ann.walk(Vec3.of(80, 70));
            sim.runUntil(ann::hasArrived);
            sim.run(ofSeconds(1));

            sim.restart(ofSeconds(10));
            awaitResume(sim, ann);
            sim.settle();

            assertThat(ann.position().distanceTo(Vec3.of(80, 70))).isLessThan(0.3);
            assertThat(game.log).containsExactly("join", "LOST", "join");
        });
    }

    /** With the database away, the resume arrives before the store has answered the kick. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void clientThatIsKickedWhileOnlyTheStoreRemembersItsLoginCannotResume(boolean databaseIsAway) {
        setup.run(3, sim -> {
            SimPlayer ann = join(sim);
            long id = ann.id();
            ann.link().cut(ofSeconds(8));
            sim.restart(ofSeconds(1));
            sim.bus().toPlayer(id, new ToAnyActor.Start());
            sim.runUntil(() -> sim.cluster.players.find(id).isPresent());

            sim.setStoreUnavailable(databaseIsAway);
            sim.cluster.players.step(id, PlayerActor::endStoredLogin);
            sim.run(ofSeconds(14));
            sim.setStoreUnavailable(false);
            sim.runUntil(() -> ann.client().disconnectCause().isPresent());

            assertThat(ann.client().disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_EXPIRED);
            assertThat(sim.join("ann", HOME).isPlaying()).isTrue();
        });
    }

    @Test
    void resumeNeedsNoStoreWhileTheAvatarIsInTheWorld() {
        setup.run(2, sim -> {
            SimPlayer ann = join(sim);
            sim.setStoreUnavailable(true);
            ann.link().cut(ofSeconds(1));
            awaitResume(sim, ann);
            sim.settle();

            assertThat(game.log).containsExactly("join", "LOST", "resume");
        });
    }

    @ParameterizedTest
    @CsvSource({"false, 3, 4", "true, 7, 10"})
    void keepAliveIsRepeatedSoonerOnlyIfLostThoughOtherStatusesArrive(boolean lost, int least, int most) {
        setup.run(3, sim -> {
            SimPlayer ann = join(sim);
            ann.patrol(HOME, HOME.plus(Vec3.of(2, 0)));
            AtomicInteger keepAlives = new AtomicInteger();
            sim.lose(message -> message instanceof ToPlayer.Attach && keepAlives.incrementAndGet() > 0 && lost);
            sim.run(ofSeconds(11));

            assertThat(keepAlives.get()).isBetween(least, most);
        });
    }

    @Test
    void ticketThatHasBeenChangedIsRefused() {
        setup.run(1, sim -> {
            SimPlayer ann = join(sim);
            ann.link().alterUp(bytes -> {
                ClientFrame.Builder frame =
                        Prototypes.parse(ClientFrame.class, ByteString.copyFrom(bytes)).orElseThrow().toBuilder();
                if (frame.getHello().hasResume()) {
                    byte[] ticket = frame.getHello().getResume().getTicket().toByteArray();
                    ticket[8] ^= 1;
                    frame.getHelloBuilder().getResumeBuilder().setTicket(ByteString.copyFrom(ticket));
                }
                return frame.build().toByteArray();
            });
            ann.link().cut(Duration.ZERO);
            sim.runUntil(() -> ann.client().disconnectCause().isPresent());

            assertThat(ann.client().disconnectCause().orElseThrow().farewell())
                    .contains(Farewell.FAREWELL_LOGIN_REFUSED);
        });
    }

    private void note(Player player, String event) {
        if (player.name().equals("ann")) {
            game.log.add(event);
        }
    }

    private static SimPlayer join(Simulation sim) {
        SimPlayer ann = sim.join("ann", HOME);
        ann.link().setReconnectAllowed(true);
        sim.run(ofSeconds(1));
        return ann;
    }

    private static void awaitResume(Simulation sim, SimPlayer player) {
        sim.runUntil(() -> player.client().isInterrupted());
        sim.runUntil(() -> !player.client().isInterrupted());
        assertThat(player.client().disconnectCause()).isEmpty();
    }
}
