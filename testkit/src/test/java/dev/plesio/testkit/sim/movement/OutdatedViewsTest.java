package dev.plesio.testkit.sim.movement;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.ScriptedGame;
import org.junit.jupiter.api.Test;

/** An entity that walked away while updates were lost leaves the view soon after updates arrive again. */
class OutdatedViewsTest {

    private final Setup setup = new ScriptedGame().setup();

    @Test
    void entityThatLeftAnUnreachableZoneIsRemovedWithoutWaitingForItsNextZone() {
        setup.run(2, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(100, 60));
            SimPlayer bob = sim.join("bob", Vec3.of(140, 60));
            sim.runUntil(() -> ann.sees(bob.id()).isPresent());
            sim.lose(message -> message instanceof ToReplica);
            bob.walk(Vec3.of(330, 60));
            sim.run(ofSeconds(45));
            assertThat(ann.sees(bob.id())).isPresent();

            sim.lose(message -> false);
            sim.run(ofSeconds(2));

            assertThat(ann.sees(bob.id())).isEmpty();
        });
    }

    @Test
    void replicaThatIsMissingAfterAResumeIsRemovedWithinASecond() {
        setup.run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(30, 60));
            SimPlayer bob = sim.join("bob", Vec3.of(79, 60));
            SimPlayer cat = sim.join("cat", Vec3.of(35, 60));
            ann.link().setReconnectAllowed(true);
            sim.run(ofSeconds(1));
            ann.link().cut(ofMillis(1_500));
            bob.walk(Vec3.of(110, 60));
            sim.runUntil(() -> ann.client().isInterrupted());
            sim.runUntil(() -> !ann.client().isInterrupted());
            assertThat(ann.sees(bob.id())).isPresent();

            sim.run(ofMillis(800));

            assertThat(ann.sees(bob.id())).isEmpty();
            assertThat(ann.sees(cat.id())).isPresent();
        });
    }
}
