package dev.plesio.testkit.sim.movement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import org.junit.jupiter.api.Test;

/** Verified sync (server-authoritative movement): the client names a goal, and the server makes the motion. */
class VerifiedSyncTest {
    private static final Vec3 START = Vec3.of(120, 60);

    @Test
    void moverAndObserverDrawTheSamePositionAtTheSameInstantOnceBothHaveTheMotion() {
        Setup.DEFAULT.run(10, sim -> {
            SimPlayer observer = joinOver(sim, "observer", 140);
            SimPlayer mover = joinOver(sim, "mover", 20);
            sim.run(ofSeconds(2));

            for (int turn = 1; turn <= 10; turn++) {
                mover.walkVerified(
                        Vec3.of(sim.random().nextInt(110, 150), sim.random().nextInt(40, 80)));
                int updates = turn;
                sim.runUntil(() -> observer.recorder().updatesOf(mover.id()).size() >= updates);
                for (int look = 0; look < 20; look++) {
                    mover.client().update();
                    observer.client().update();
                    // Their nodes' clocks may be 10 ms apart, which is 6 cm.
                    assertThat(observer.sees(mover.id()).orElseThrow().distanceTo(mover.position()))
                            .isLessThan(0.08);
                    sim.run(ofMillis(70));
                }
            }

            assertThat(mover.position().distanceTo(START)).isGreaterThan(1);
            assertThat(mover.recorder().moves()).isZero();
        });
    }

    @Test
    void nothingMovesUntilTheServerHasAnswered() {
        Setup.DEFAULT.run(3, sim -> {
            SimPlayer mover = joinOver(sim, "mover", 150);

            mover.walkVerified(Vec3.of(140, 60));
            sim.run(ofMillis(295));
            assertThat(mover.position()).isEqualTo(START);

            sim.run(ofMillis(100));
            assertThat(mover.position().x()).isGreaterThan(START.x() + 0.9);
        });
    }

    @Test
    void longWalkOverAHarshNetworkCrossesBordersAndEndsAtItsGoal() {
        Setup.DEFAULT.run(10, sim -> {
            SimPlayer mover = sim.join("mover", START);
            sim.join("observer", Vec3.of(290, 200));
            sim.setFaults(NetworkFaults.HARSH);

            mover.walkVerified(Vec3.of(300, 200));
            sim.run(ofSeconds(50));
            sim.settle();

            assertThat(mover.position().distanceTo(Vec3.of(300, 200))).isLessThan(0.05);
            assertThat(sim.count(Counters.Event.HANDOFFS)).isEqualTo(3);
        });
    }

    @Test
    void walkEndsAtTheFirstWall() {
        Setup.DEFAULT.on(Terrain.drawn("......#...")).run(1, sim -> {
            SimPlayer mover = sim.join("mover", Vec3.of(0.5, 0.5));

            mover.walkVerified(Vec3.of(9.5, 0.5));
            sim.settle();

            assertThat(mover.position().x()).isBetween(5.9, 6.0);
        });
    }

    @Test
    void floodOfWalksGainsNoMoreThanTheAllowanceByRounding() {
        Setup.DEFAULT.run(2, sim -> {
            SimPlayer cheat = joinOver(sim, "cheat", 5);
            long startMs = sim.nowMs();

            // Positions are rounded down, so going west gains a little with each walk.
            for (int walk = 0; walk < 4_000; walk++) {
                cheat.walkVerified(Vec3.of(1, 60));
                sim.run(ofMillis(3));
            }

            double walkedM = START.x()
                    - sim.owned(cheat.id()).orElseThrow().motion().position().x();
            assertThat(walkedM - 6.0 * (sim.nowMs() - startMs) / 1000).isBetween(0.5, 1.9);
        });
    }

    @Test
    void avatarSwitchesBetweenSyncMethodsWithoutACorrection() {
        Setup.DEFAULT.run(20, sim -> {
            SimPlayer mover = sim.connect("mover", START);
            mover.link().delay(100, 40);
            sim.runUntil(mover::isPlaying);

            for (int change = 0; change < 40; change++) {
                Vec3 goal = Vec3.of(sim.random().nextInt(110, 150), sim.random().nextInt(40, 80));
                if (sim.random().nextBoolean()) {
                    mover.walkVerified(goal);
                } else {
                    mover.walk(goal);
                }
                sim.run(ofMillis(sim.random().nextInt(1_000)));
            }
            sim.settle();

            assertThat(mover.recorder().corrections()).isEmpty();
            assertThat(mover.recorder().moves()).isPositive();
            assertThat(sim.count(Counters.Event.WALKS)).isPositive();
        });
    }

    private static SimPlayer joinOver(Simulation sim, String name, int latencyMs) {
        SimPlayer player = sim.connect(name, START);
        player.link().delay(latencyMs, 0);
        sim.runUntil(player::isPlaying);
        return player;
    }
}
