package dev.plesio.testkit;

import static dev.plesio.testkit.WorldStateTest.CHRONICLE;
import static dev.plesio.testkit.WorldStateTest.DAWN;
import static dev.plesio.testkit.WorldStateTest.DAY;
import static dev.plesio.testkit.WorldStateTest.REALM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.testkit.realm.Dawn;
import dev.plesio.testkit.realm.Weather;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimGameClient;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A schedule fires once, and no rule sees a world-wide state that never was, while nodes come and go. */
class ScheduleFaultsTest {
    private static final ActorAddress.OfGroup OWNER = new ActorAddress.OfGroup("realm.v1.Weather", Group.WORLD);

    /** The faults strike a little later each day, from just before the run until after its save. */
    @Test
    void eachTimeHasOneRunThoughItsNodeIsKilledOrStopsJustThen() {
        Setup setup = Setup.DEFAULT.playing(REALM);
        setup.run(2, sim -> {
            TestWorld world = new TestWorld(sim, setup);
            TestPlayer ann = world.join("ann", Vec3.of(60, 60));
            runToMidday(sim);
            int days = world.worldState(Weather.class).getDay();

            for (int offsetMs = -6; offsetMs <= 18; offsetMs += 2) {
                sim.run(Duration.ofMillis(DAWN.nextAfter(sim.nowMs()) + offsetMs - sim.nowMs()));
                long dawnMs = DAWN.nextAfter(sim.nowMs() - 1_000);
                int home = Math.floorMod(OWNER.toString().hashCode(), 3);
                Runnable fault = offsetMs % 6 == 2 ? () -> sim.stopNode(home) : () -> sim.killNode(home);
                SimGameClient.surviving(sim, List.of(ann.gameClient()), fault);
                sim.run(Duration.ofSeconds(1));
                sim.startNode(home);
                sim.run(Duration.ofMillis(dawnMs + DAY.toMillis() - 1_000 - sim.nowMs()));

                assertThat(world.worldState(Weather.class).getDay()).isEqualTo(++days);
                assertThat(world.read(CHRONICLE.row("days").find())
                                .found()
                                .orElseThrow()
                                .score())
                        .isEqualTo(days);
                assertThat(ann.client().worldState(Weather.class).orElseThrow().getDay())
                        .isEqualTo(days);
            }

            assertThat(ann.received(Dawn.class)).isNotEmpty().doesNotHaveDuplicates();
            assertThat(world.worldState(Weather.class).getFoundings()).isEqualTo(1);
        });
    }

    @Test
    void worldDoesNotStartAgainWhenItsOwnerMoves() {
        Setup setup = Setup.DEFAULT.playing(REALM);
        setup.run(1, sim -> {
            sim.run(Duration.ofSeconds(1));
            for (int address = 0; address < 3; address++) {
                sim.stopNode(address);
                sim.startNode(address);
                sim.run(Duration.ofSeconds(2));
            }

            assertThat(new TestWorld(sim, setup).worldState(Weather.class).getStarts())
                    .isEqualTo(1);
        });
    }

    @Test
    void zonesWaitUntilTheirNodeHasTheState() {
        List<String> skies = new ArrayList<>();
        Game game = rules -> {
            REALM.define(rules);
            rules.onZoneStart(zone -> skies.add(zone.worldState(Weather.class).getSky()));
        };
        Setup.DEFAULT.playing(game).run(1, sim -> {
            sim.lose(ToLoop.WorldState.class::isInstance);
            SimPlayer ann = sim.connect("ann", Vec3.of(60, 60));
            sim.run(Duration.ofSeconds(3));
            assertThat(ann.isPlaying()).isFalse();

            sim.lose(message -> false);
            sim.runUntil(ann::isPlaying);

            assertThat(skies).containsOnly("clear");
        });
    }

    private static void runToMidday(Simulation sim) {
        sim.run(Duration.ofMillis(DAWN.nextAfter(sim.nowMs()) - sim.nowMs()).plus(DAY.dividedBy(2)));
    }
}
