package dev.plesio.testkit.sim;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.RoamingScenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Tests the simulation itself: a seed replays a run, and the invariant checks fail when the world is broken. */
class SimulationTest {
    @Test
    void roamingCrowdSurvivesAHarshNetworkAndLeavesNothingBehind() {
        RoamingScenario.SETUP.run(25, sim -> {
            RoamingScenario crowd = new RoamingScenario(sim, 10);

            crowd.run(ofSeconds(40));
            sim.settle();
            crowd.logOutAll();
            sim.run(ofMinutes(2));

            assertThat(crowd.corrections()).isEmpty();
            assertThat(sim.isEmpty()).isTrue();
        });
    }

    @Test
    void idlePlayerSurvivesFiveLostKeepAlivesInARow() {
        Setup.DEFAULT.run(1, sim -> {
            SimPlayer idler = sim.join("idler", Vec3.of(60, 60));
            sim.run(ofSeconds(5));
            int[] lost = {0};
            sim.lose(message -> message instanceof ToPlayer.Attach && lost[0]++ < 5);

            sim.run(ofSeconds(25));

            assertThat(lost[0]).isGreaterThan(5);
            assertThat(idler.isPlaying()).isTrue();
        });
    }

    @Test
    void seedDecidesTheWholeRun() {
        List<List<?>> outcomes = new ArrayList<>();
        for (int repeat = 0; repeat < 2; repeat++) {
            RoamingScenario.SETUP.run(2, sim -> {
                RoamingScenario crowd = new RoamingScenario(sim, 8);
                crowd.run(ofSeconds(20));
                outcomes.add(List.of(crowd.positions(), sim.count(Counters.Event.RETRIES), sim.nowMs()));
            });
        }

        int runs = outcomes.size() / 2;
        assertThat(outcomes.subList(0, runs)).doesNotHaveDuplicates().isEqualTo(outcomes.subList(runs, 2 * runs));
    }

    @Test
    void secondOwnerIsCaughtAtOnceAndTheSeedIsNamed() {
        assertFails("has two owners", (sim, walker) -> {
            EntityState real = sim.owned(walker.id()).orElseThrow();
            ZoneKey other = new ZoneKey(3, 3);
            sim.bus()
                    .toZone(
                            other,
                            new ToZone.Admit(
                                    new EntityState(
                                            real.id(),
                                            1,
                                            other,
                                            real.verifierState(),
                                            real.constraintHistory(),
                                            0,
                                            null,
                                            real.gameplay()),
                                    null));
            sim.run(Duration.ofMillis(5));
        });
    }

    @Test
    void playerWithoutAnOwnerIsCaught() {
        assertFails("has no owner", (sim, walker) -> {
            sim.lose(ToZone.Admit.class::isInstance);
            walker.walk(Vec3.of(140, 60));
        });
    }

    @Test
    void copyLeftBehindIsCaught() {
        assertFails("keeps a copy", (sim, walker) -> {
            sim.lose(ToZone.Remove.class::isInstance);
            walker.leave();
        });
    }

    @Test
    void missingReplicaIsCaught() {
        assertFails("has Optional.empty", (sim, walker) -> {
            sim.lose(ToReplica.class::isInstance);
            sim.join("newcomer", Vec3.of(110, 60));
        });
    }

    @Test
    void replicaOfSomeoneGoneIsCaught() {
        assertFails("still sees", (sim, walker) -> {
            sim.lose(ToReplica.class::isInstance);
            walker.leave();
        });
    }

    @Test
    void replicaInTheWrongPlaceIsCaught() {
        assertFails("has Optional[", (sim, walker) -> {
            sim.lose(ToReplica.class::isInstance);
            walker.walk(Vec3.of(121, 60));
        });
    }

    private static void assertFails(String expected, BiConsumer<Simulation, SimPlayer> sabotage) {
        assertThatThrownBy(() -> Setup.DEFAULT.run(1, sim -> {
                    SimPlayer walker = sim.join("walker", Vec3.of(120, 60));
                    sim.join("watcher", Vec3.of(120, 70));
                    sim.settle();

                    sabotage.accept(sim, walker);
                    sim.run(ofSeconds(10));
                    sim.audit();
                }))
                .hasMessageContaining(expected)
                .hasMessageContaining("replay with -Dplesio.seed=");
    }
}
