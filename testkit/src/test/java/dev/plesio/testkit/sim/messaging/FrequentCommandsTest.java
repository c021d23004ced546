package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.RecordingPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The messages that a client acting ten times a second causes, and the delay that a lost one adds. */
class FrequentCommandsTest {
    private static final Vec3 HOME = Vec3.of(100, 100);

    private final ScriptedGame game = new ScriptedGame();

    @Test
    void acknowledgementsArePiggybackedOnTheNextCommandExceptForTheLast() {
        game.setup().run(5, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            ask(sim, ann, 3);
            List<Object> acknowledgements = new ArrayList<>();
            sim.lose(message -> {
                if (message instanceof ToPlayer.ConnectionAck || message instanceof ToZone.AvatarMessagesAck) {
                    acknowledgements.add(message);
                }
                return false;
            });

            List<Action> actions = ask(sim, ann, 30);
            assertThat(acknowledgements).isEmpty();
            sim.run(ofSeconds(3));

            assertThat(actions).allMatch(action -> action.status() == Action.Status.ACCEPTED);
            assertThat(acknowledgements).hasSize(2);
        });
    }

    @Test
    void nextCommandRecoversALostOneOnEitherHopWithoutARetry() {
        for (Class<?> hop : List.of(ToPlayer.Commands.class, ToZone.Commands.class)) {
            game.setup().run(5, sim -> {
                SimPlayer ann = sim.join("ann", HOME);
                sim.settle();
                long retries = sim.count(Counters.Event.RETRIES);
                AtomicBoolean lost = new AtomicBoolean();
                sim.lose(message -> hop.isInstance(message) && !lost.getAndSet(true));

                List<Action> actions = ask(sim, ann, 4);

                assertThat(lost).isTrue();
                assertThat(actions.subList(0, 2)).allMatch(action -> action.status() == Action.Status.ACCEPTED);
                assertThat(sim.count(Counters.Event.RETRIES)).isEqualTo(retries);
            });
        }
    }

    @Test
    void commandsAreBatchedWhileAcknowledgementsAreLate() {
        MessagingGame.SETUP.run(2, sim -> {
            RecordingPlayer ann = RecordingPlayer.join(sim, "ann", 20, 20);
            sim.run(ofSeconds(1));
            List<Integer> sizes = new ArrayList<>();
            AtomicBoolean slow = new AtomicBoolean(true);
            sim.lose(message -> {
                if (message instanceof ToPlayer.Commands batch) {
                    sizes.add(batch.commands().size());
                }
                return slow.get() && message instanceof ToConnection.Status;
            });

            List<Action> asks = new ArrayList<>();
            for (int number : RecordingPlayer.upTo(8)) {
                asks.add(ann.messages().send(RecordingPlayer.ask(number)));
                sim.run(ofMillis(50));
            }
            assertThat(sizes).containsExactly(1, 2, 3);
            slow.set(false);
            sim.run(ofSeconds(1));

            assertThat(asks).allMatch(ask -> ask.status() == Action.Status.ACCEPTED);
        });
    }

    private List<Action> ask(Simulation sim, SimPlayer player, int times) {
        List<Action> actions = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            actions.add(game.startAction(player, (zone, self) -> Verdict.accept()));
            sim.run(ofMillis(100));
        }
        return actions;
    }
}
