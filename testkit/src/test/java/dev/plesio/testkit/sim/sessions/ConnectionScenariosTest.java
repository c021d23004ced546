package dev.plesio.testkit.sim.sessions;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Replica;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Slow, stalled and saturated links. */
class ConnectionScenariosTest {
    @Test
    void clientThatStopsReadingCostsLittleIsDroppedWithAReasonAndSlowsNobody() {
        Setup.DEFAULT.with("login.linger=0s").run(3, sim -> {
            List<SimPlayer> crowd = dancers(sim, 30);
            SimPlayer deaf = sim.join("deaf", Vec3.of(60, 60));
            sim.run(ofSeconds(5));
            long before = deaf.link().receivedBytes();
            sim.run(ofSeconds(1));
            long bytesPerS = deaf.link().receivedBytes() - before;

            deaf.link().stopReading(ofSeconds(25));
            for (int second = 0; second < 24; second++) {
                sim.run(ofSeconds(1));
                assertThat((long) deaf.link().unreadBytes()).isLessThan(2 * bytesPerS);
                assertThat(worstErrorM(crowd.get(0), crowd)).isLessThan(2.5);
            }
            assertThat(sim.owned(deaf.id())).isEmpty();
            sim.settle();

            assertThat(deaf.client().disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_TIMED_OUT);
        });
    }

    @Test
    void linkThatStallsForThreeSecondsGetsCurrentStateAndNoCorrection() {
        Setup.DEFAULT.run(20, sim -> {
            List<SimPlayer> crowd = dancers(sim, 3);
            SimPlayer stalled = sim.join("stalled", Vec3.of(60, 60));
            stalled.patrol(Vec3.of(66, 60), Vec3.of(66, 66), Vec3.of(60, 60));
            sim.run(ofMillis(sim.random().nextInt(5_000, 6_000)));
            SimPlayer dancer = crowd.get(0);
            long stallMs = sim.nowMs();

            stalled.link().stall(ofSeconds(3));
            sim.run(ofMillis(3_150));

            // The dancer turns every 250 ms. Packets written before the server noticed the stall still arrive.
            assertThat(stalled.recorder().updatesOf(dancer.id()))
                    .map(motion -> motion.timeMs() - stallMs)
                    .noneMatch(ms -> ms > 1_850 && ms < 2_600)
                    .anyMatch(ms -> ms >= 2_600);
            sim.settle();
            assertThat(stalled.recorder().corrections()).isEmpty();
            assertThat(sim.count(Counters.Event.LATE_MOVES)).isPositive();
        });
    }

    @Test
    void crowdBeyondTheBudgetIsServedNearestFirstAndNobodyStarves() {
        Setup.DEFAULT.with("view.budget=1kB").run(2, sim -> {
            List<SimPlayer> crowd = dancers(sim, 45);
            SimPlayer observer = sim.join("watcher", Vec3.of(40, 50));
            long nearest = crowd.get(0).id();
            long furthest = crowd.get(44).id();
            sim.run(ofSeconds(10));
            long bytesBefore = observer.link().receivedBytes();

            sim.run(ofSeconds(30));

            assertThat(observer.link().receivedBytes() - bytesBefore).isBetween(25_000L, 30_500L);
            assertThat(observer.recorder().updatesOf(nearest))
                    .hasSizeGreaterThan(
                            3 * observer.recorder().updatesOf(furthest).size());
            assertThat(observer.client().replicas())
                    .hasSize(45)
                    .allSatisfy(replica -> assertThat(replica.motion().timeMs()).isGreaterThan(sim.nowMs() - 3_000));
            sim.settle();
        });
    }

    @Test
    void everyMoveReachesItsViewerWithinTheLatencyTarget() {
        Setup.DEFAULT.run(5, sim -> {
            SimPlayer mover = sim.join("mover", Vec3.of(60, 60));
            SimPlayer observer = sim.join("watcher", Vec3.of(65, 60));
            Stream.of(mover, observer).forEach(player -> player.link().delay(0, 0));
            sim.run(ofSeconds(3));
            mover.patrol(Vec3.of(63, 60), Vec3.of(60, 60));

            for (int move = 0; move < 50; move++) {
                long moves = mover.recorder().moves();
                sim.runUntil(() -> mover.recorder().moves() > moves);
                long sentNs = observer.clock().nanos();
                Replica replica = observer.client().replica(mover.id()).orElseThrow();
                sim.runUntil(() -> replica.receivedNanos() > sentNs);
                assertThat(Duration.ofNanos(replica.receivedNanos() - sentNs)).isLessThanOrEqualTo(ofMillis(80));
            }
        });
    }

    /** Players in a row who turn round about four times a second. */
    private static List<SimPlayer> dancers(Simulation sim, int count) {
        List<SimPlayer> dancers = IntStream.range(0, count)
                .mapToObj(i -> sim.connect("dancer" + i, Vec3.of(40 + i, 50)))
                .toList();
        sim.runUntil(() -> dancers.stream().allMatch(SimPlayer::isPlaying));
        dancers.forEach(dancer -> dancer.patrol(dancer.position().plus(Vec3.of(0, 1.5)), dancer.position()));
        return dancers;
    }

    private static double worstErrorM(SimPlayer observer, List<SimPlayer> crowd) {
        return crowd.stream()
                .filter(other -> other != observer)
                .mapToDouble(other -> observer.sees(other.id()).orElseThrow().distanceTo(other.position()))
                .max()
                .orElseThrow();
    }
}
