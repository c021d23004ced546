package dev.plesio.testkit.sim.cluster;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ViewAfterCrashTest {
    private static final Vec3 HOME = Vec3.of(60, 60);

    /** A killed node is replaced in less than the second for which a gateway trusts a subscription. */
    @Test
    void viewFollowsARestartedZoneWithoutWaitingForItsRenewal() {
        Setup.DEFAULT.run(8, sim -> {
            SimPlayer walker = sim.join("walker", HOME);
            SimPlayer watcher = sim.join("watcher", HOME);
            sim.runUntil(() -> watcher.sees(walker.id()).isPresent());
            sim.run(ofMillis(sim.random().nextInt(1_000)));

            sim.crashZone(sim.owned(walker.id()).orElseThrow().zone());
            sim.cluster.players.recheck();
            IntStream.range(0, sim.nodeCount())
                    .forEach(node -> sim.cluster.node(node).recheck());
            walker.walk(Vec3.of(80, 60));
            sim.run(ofMillis(500));

            assertThat(watcher.sees(walker.id()).orElseThrow().x()).isGreaterThan(HOME.x() + 0.5);
        });
    }
}
