package dev.plesio.testkit.sim.sessions;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Player {@code i} connects to node {@code i % 3}, and the zone in column {@code c} of the first row is on node {@code c}. */
class ClientBalancingTest {
    private static final int PLAYERS = 30;

    @Test
    void clientsFollowTheirAvatarsOnceAndWithoutACorrection() {
        Setup.DEFAULT.run(2, sim -> {
            List<SimPlayer> players = enter(sim, i -> (i + 1) % 3);
            sim.balanceClients(true);

            sim.run(ofSeconds(25));
            assertThat(sim.count(Counters.Event.RELOCATIONS)).isZero();
            sim.run(ofSeconds(80));

            assertThat(sim.count(Counters.Event.RELOCATIONS)).isEqualTo(PLAYERS);
            assertThat(sim.count(Counters.Event.RESUMES)).isEqualTo(PLAYERS);
            assertUndisturbed(sim, players);
        });
    }

    @Test
    void crowdInOneZoneDoesNotTakeAllClientsToItsNode() {
        Setup.DEFAULT.run(1, sim -> {
            List<SimPlayer> players = enter(sim, i -> 0);
            sim.balanceClients(true);

            sim.run(ofSeconds(45));

            assertThat(playersOn(sim, 0)).isBetween(14, 16);
            assertUndisturbed(sim, players);
        });
    }

    @Test
    void clientThatCannotReconnectIsAskedOnlyOnce() {
        Setup.DEFAULT.run(1, sim -> {
            List<SimPlayer> players = enter(sim, i -> (i + 1) % 3);
            players.forEach(player -> player.link().setReconnectAllowed(false));
            sim.balanceClients(true);

            sim.run(ofSeconds(60));

            assertThat(sim.count(Counters.Event.RELOCATIONS)).isEqualTo(PLAYERS);
            assertUndisturbed(sim, players);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void newNodeTakesClients(boolean publicUrls) {
        Setup.DEFAULT.run(1, sim -> {
            List<SimPlayer> players = enter(sim, i -> i % 3);
            sim.balanceClients(publicUrls);
            sim.runUntil(sim.cluster.node(2).relocateClients()::isDone);
            sim.stopNode(2);

            sim.startNode(2);
            sim.run(ofSeconds(30));

            assertThat(playersOn(sim, 2)).isBetween(7, 14);
            assertUndisturbed(sim, players);
        });
    }

    private static List<SimPlayer> enter(Simulation sim, IntUnaryOperator column) {
        return IntStream.range(0, PLAYERS)
                .mapToObj(i -> {
                    Vec3 home = Vec3.of(128 * column.applyAsInt(i) + 40, 20 + 3 * i);
                    SimPlayer player = sim.join("player" + i, home);
                    player.link().setReconnectAllowed(true);
                    player.patrol(home.plus(Vec3.of(40, 0)), home);
                    return player;
                })
                .toList();
    }

    private static int playersOn(Simulation sim, int node) {
        return sim.cluster.node(node).admissionControl.players();
    }

    private static void assertUndisturbed(Simulation sim, List<SimPlayer> players) {
        sim.settle();
        assertThat(players).allMatch(SimPlayer::isPlaying);
        assertThat(players).allMatch(player -> player.recorder().corrections().isEmpty());
    }
}
