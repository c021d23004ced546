package dev.plesio.testkit.sim.sessions;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.client.Login;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.scripted.PrivateText;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Clients reconnect to another node because theirs is stopping or has gone silent. The first player to join is on node
 * 0.
 */
class RelocationTest {
    private static final Vec3 HOME = Vec3.of(120, 60);

    private final ScriptedGame game = new ScriptedGame();
    private final Setup setup = game.setup(kinds -> kinds.rules().onDisconnect((zone, player, parting) -> {
        game.log.add(parting.name());
        return ofSeconds(20);
    }));

    @Test
    void clientRelocatesWithoutLossCorrectionFlickerOrALongWait() {
        setup.run(20, sim -> {
            SimPlayer ann = walker(sim, "ann");
            SimPlayer bob = walker(sim, "bob");

            long longestMs = askThrough(sim, ann, bob, () -> relocate(sim));

            assertThat(longestMs).isLessThan(300);
            assertThat(sim.count(Counters.Event.RELOCATIONS)).isEqualTo(1);
            assertThat(ann.recorder().appearancesOf(bob.id())).isEqualTo(1);
        });
    }

    @Test
    void replicaInTheMarginGoesAtOnceSinceTheNewViewWillNotHaveIt() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            ann.link().setReconnectAllowed(true);
            SimPlayer bob = sim.join("bob", HOME.plus(Vec3.of(45, 0)));
            bob.walk(HOME.plus(Vec3.of(54, 0)));
            sim.runUntil(bob::hasArrived);
            assertThat(ann.client().replica(bob.id())).isPresent();

            relocate(sim);
            sim.run(ofMillis(700));

            assertThat(ann.client().replica(bob.id())).isEmpty();
        });
    }

    @Test
    void nothingIsLostOrDoubledOnAHarshNetworkEither() {
        setup.run(20, sim -> {
            SimPlayer ann = walker(sim, "ann");
            SimPlayer bob = walker(sim, "bob");
            sim.setFaults(NetworkFaults.HARSH);

            askThrough(sim, ann, bob, () -> relocate(sim));
        });
    }

    @Test
    void clientOfASilentNodeIsBackWithinThreeSecondsWithoutACorrection() {
        setup.run(20, sim -> {
            SimPlayer ann = walker(sim, "ann");
            SimPlayer bob = walker(sim, "bob");

            long longestMs = askThrough(sim, ann, bob, ann.link()::silence);

            assertThat(longestMs).isBetween(1_000L, 3_000L);
            assertThat(ann.recorder().appearancesOf(bob.id())).isEqualTo(1);
        });
    }

    @Test
    void stallOfThreeSecondsCausesNoResumeAndNoCorrection() {
        setup.run(10, sim -> {
            SimPlayer ann = walker(sim, "ann");
            sim.run(ofMillis(sim.random().nextInt(3_000, 4_000)));

            ann.link().stall(ofSeconds(3));
            sim.run(ofSeconds(5));
            sim.settle();

            assertThat(sim.count(Counters.Event.RESUMES)).isZero();
            assertThat(ann.recorder().corrections()).isEmpty();
            assertThat(game.log).isEmpty();
        });
    }

    @Test
    void nodeWaitsForItsClientsToGoButNotForOneThatCannot() {
        setup.run(2, sim -> {
            SimPlayer ann = walker(sim, "ann");
            SimPlayer stuck = sim.join("stuck", HOME);
            long startMs = sim.nowMs();

            CompletableFuture<Void> withStuck = sim.cluster.node(1).relocateClients();
            sim.runUntil(sim.cluster.node(0).relocateClients()::isDone);
            assertThat(sim.nowMs() - startMs).isLessThan(1_500);
            sim.runUntil(withStuck::isDone);

            assertThat(sim.nowMs() - startMs).isBetween(4_000L, 4_100L);
            assertThat(List.of(ann, stuck)).allMatch(SimPlayer::isPlaying);
        });
    }

    @Test
    void loginThatIsUnderWayOnAStoppingNodeGoesToAnother() {
        setup.run(5, sim -> {
            SimPlayer ann = sim.connect("ann", HOME);
            ann.link().setReconnectAllowed(true);
            sim.run(ofMillis(30));

            relocate(sim);
            sim.runUntil(ann::isPlaying);

            assertThat(sim.count(Farewell.FAREWELL_SHUTTING_DOWN)).isEqualTo(1);
        });
    }

    @Test
    void loginAndResumeSurvivePlayerActorsThatAreSilentForTenSeconds() {
        setup.run(5, sim -> {
            SimPlayer ann = walker(sim, "ann");
            sim.lose(message -> message instanceof ToPlayer);
            ann.link().cut(ofSeconds(0));
            SimPlayer bob = sim.connect("bob", Login.guest("bob"));
            sim.run(ofSeconds(10));
            assertThat(ann.client().isInterrupted()).isTrue();

            sim.lose(message -> false);
            sim.run(ofSeconds(3));

            assertThat(ann.client().isInterrupted()).isFalse();
            assertThat(List.of(ann, bob)).allMatch(SimPlayer::isPlaying);
        });
    }

    @Test
    void enterThatANodeReadsLateDoesNotReplaceANewerConnection() {
        setup.run(5, sim -> {
            SimPlayer ann = walker(sim, "ann");
            Runnable nodeWakes = ann.link().holdNextEnter();
            ann.link().cut(ofSeconds(0));
            sim.runUntil(() -> sim.count(Counters.Event.RESUMES) == 1);
            sim.run(ofSeconds(1));

            nodeWakes.run();
            sim.settle();

            assertThat(ann.isPlaying()).isTrue();
            assertThat(sim.count(Farewell.FAREWELL_REPLACED)).isEqualTo(1);
        });
    }

    /** Ann sends and receives a message every 100 ms, across a disruption. Returns her longest wait for a verdict. */
    private long askThrough(Simulation sim, SimPlayer ann, SimPlayer bob, Runnable disruption) {
        List<String> received = new ArrayList<>();
        ann.client().messages().on(PrivateText.class, (privateText, how) -> received.add(privateText.getText()));
        List<Action> actions = new ArrayList<>();
        int disruptionAt = sim.random().nextInt(10, 25);
        int longest = 0;
        for (int i = 0; i < 70; i++) {
            int number = i;
            actions.add(game.startAction(ann, (zone, player) -> {
                game.hits.add(number);
                return Verdict.accept();
            }));
            game.startAction(bob, (zone, player) -> {
                zone.deliver(ann.id(), ScriptedGame.privateText("" + number));
                return Verdict.accept();
            });
            if (i == disruptionAt) {
                disruption.run();
            }
            sim.run(ofMillis(100));
            longest = Math.max(longest, (int) actions.stream()
                    .filter(action -> action.status() == Action.Status.PENDING)
                    .count());
        }
        sim.settle();

        List<Integer> all = IntStream.range(0, 70).boxed().toList();
        assertThat(sim.count(Counters.Event.RESUMES)).isEqualTo(1);
        assertThat(game.hits).isEqualTo(all);
        assertThat(actions).allMatch(action -> action.status() == Action.Status.ACCEPTED);
        assertThat(received).isEqualTo(all.stream().map(String::valueOf).toList());
        assertThat(game.log).as("partings").isEmpty();
        assertThat(ann.recorder().corrections()).isEmpty();
        assertThat(ann.recorder().displacements()).isZero();
        assertThat(bob.recorder().appearancesOf(ann.id())).isEqualTo(1);
        return longest * 100L;
    }

    private static void relocate(Simulation sim) {
        assertThat(sim.cluster.node(0).relocateClients()).isNotDone();
    }

    private static SimPlayer walker(Simulation sim, String name) {
        SimPlayer player = sim.join(name, HOME);
        player.link().setReconnectAllowed(true);
        player.patrol(Vec3.of(134, 60), HOME);
        return player;
    }
}
