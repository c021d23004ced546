package dev.plesio.testkit.sim.movement;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.RoamingScenario;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hand-offs and views at zone borders, which are at multiples of 128 m. */
class BorderScenariosTest {
    @Test
    void zigzagAlongABorderCausesNoHandOff() {
        Setup.DEFAULT.run(3, sim -> {
            SimPlayer walker = sim.join("walker", Vec3.of(125, 60));
            SimPlayer observer = sim.join("watcher", Vec3.of(140, 65));

            walker.patrol(Vec3.of(131, 63), Vec3.of(125, 66), Vec3.of(131, 69), Vec3.of(125, 60));
            sim.run(ofMinutes(1));
            sim.settle();

            assertThat(sim.count(Counters.Event.HANDOFFS)).isZero();
            assertThat(observer.recorder().appearancesOf(walker.id())).isEqualTo(1);
        });
    }

    @Test
    void walkerCirclingACornerOfFourZonesStaysVisible() {
        Setup.DEFAULT.run(20, sim -> {
            SimPlayer walker = sim.join("walker", Vec3.of(118, 118));
            List<SimPlayer> observers = IntStream.range(0, 3)
                    .mapToObj(node -> sim.join("watcher" + node, Vec3.of(120 + 8 * node, 130)))
                    .toList();
            sim.setFaults(NetworkFaults.HARSH);

            for (int lap = 0; lap < 5; lap++) {
                walker.walk(Vec3.of(138, 118), Vec3.of(138, 138), Vec3.of(118, 138), Vec3.of(118, 118));
                sim.runUntil(walker::hasArrived);
            }
            sim.settle();

            assertThat(sim.count(Counters.Event.HANDOFFS)).isBetween(20L, 22L);
            assertThat(observers)
                    .allSatisfy(observer -> assertThat(observer.recorder().appearancesOf(walker.id()))
                            .isEqualTo(1));
            assertThat(walker.recorder().corrections()).isEmpty();
        });
    }

    @Test
    void commandsSentDuringAHandOffTakeEffectOnceAndInOrder() {
        Setup.DEFAULT.run(30, sim -> {
            SimPlayer walker = sim.join("walker", Vec3.of(126, 60));
            sim.setFaults(NetworkFaults.HARSH);
            sim.lose(message -> message instanceof ToZone.Admit admit
                    && admit.entity().zone().column() == 1);

            walker.walk(IntStream.range(0, 30)
                    .mapToObj(i -> Vec3.of(127 + i, 60 + i % 2))
                    .toArray(Vec3[]::new));
            sim.runUntil(() -> sim.count(Counters.Event.HANDOFFS) == 1);
            long movesBefore = walker.recorder().moves();
            sim.run(ofSeconds(2));
            assertThat(sim.owned(walker.id())).as("between zones").isEmpty();
            assertThat(walker.recorder().moves()).isGreaterThan(movesBefore + 5);
            sim.lose(message -> false);
            sim.runUntil(walker::hasArrived);
            sim.settle();

            // A move that arrived out of order would be refused, because its time goes backwards.
            assertThat(walker.recorder().corrections()).isEmpty();
            assertThat(sim.count(Counters.Event.MOVES))
                    .isEqualTo(walker.recorder().moves());
        });
    }

    @Test
    void disconnectDuringAHandOffLeavesNoCopy() {
        List<Predicate<Object>> losses = List.of(
                message -> false,
                ToZone.Admit.class::isInstance,
                ToZone.Admitted.class::isInstance,
                ToPlayer.HandedOver.class::isInstance,
                message -> message instanceof ToPlayer.HandedOver || message instanceof ToPlayer.Here);
        Setup.DEFAULT.run(50, sim -> {
            SimPlayer walker = sim.join("walker", Vec3.of(126, 60));
            SimPlayer observer = sim.join("watcher", Vec3.of(130, 70));
            walker.walk(Vec3.of(160, 60));
            sim.runUntil(() -> walker.position().x() > 131);
            sim.setFaults(NetworkFaults.HARSH);
            sim.lose(losses.get(sim.random().nextInt(losses.size())));

            sim.runUntil(() -> sim.count(Counters.Event.HANDOFFS) == 1);
            walker.leave();
            sim.run(ofSeconds(1));
            sim.settle();

            assertThat(sim.owned(walker.id())).isEmpty();
            assertThat(observer.recorder().appearancesOf(walker.id())).isEqualTo(1);
            assertThat(observer.sees(walker.id())).isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource({"47, 54, 1", "54, 62, 0"})
    void hoveringAtTheEdgeOfTheViewDoesNotFlicker(double nearM, double farM, int appearances) {
        Setup.DEFAULT.run(3, sim -> {
            SimPlayer west = sim.join("west", Vec3.of(100, 60));
            SimPlayer east = sim.join("east", Vec3.of(100 + farM, 60));

            west.patrol(Vec3.of(101, 60), Vec3.of(99, 60));
            east.patrol(Vec3.of(100 + nearM, 60), Vec3.of(100 + farM, 60));
            sim.run(ofMinutes(1));

            assertThat(west.recorder().appearancesOf(east.id())).isEqualTo(appearances);
            assertThat(east.recorder().appearancesOf(west.id())).isEqualTo(appearances);
            assertThat(west.sees(east.id()).isPresent()).isEqualTo(appearances == 1);
        });
    }

    @Test
    void afterAnHourOfJoinsLeavesAndMovesEveryViewEqualsBruteForce() {
        RoamingScenario.SETUP.run(1, sim -> {
            RoamingScenario crowd = new RoamingScenario(sim, 16);

            for (int round = 0; round < 12; round++) {
                crowd.run(ofMinutes(5));
                sim.settle();
            }

            assertThat(crowd.corrections()).isEmpty();
            assertThat(sim.count(Counters.Event.LOGINS)).isGreaterThan(1_000);
            assertThat(sim.count(Counters.Event.HANDOFFS)).isGreaterThan(2_000);
            assertThat(sim.count(Counters.Event.MISSED_DELTAS)).isGreaterThan(1_000);
        });
    }

    @Test
    void zoneThatLosesItsStateGetsItsPlayersBack() {
        Setup.DEFAULT.run(10, sim -> {
            SimPlayer walker = sim.join("walker", Vec3.of(100, 60));
            SimPlayer observer = sim.join("watcher", Vec3.of(135, 60));
            walker.patrol(Vec3.of(105, 60), Vec3.of(100, 60));
            sim.run(ofSeconds(2));

            sim.crashZone(new ZoneKey(0, 0));
            sim.run(ofSeconds(3));
            sim.settle();

            assertThat(sim.count(Counters.Event.RESTORES)).isEqualTo(1);
            assertThat(walker.recorder().corrections()).isEmpty();
            assertThat(observer.sees(walker.id())).isPresent();
        });
    }
}
