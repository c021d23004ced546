package dev.plesio.testkit.sim.sessions;

import static dev.plesio.server.core.session.login.AdmissionControl.Rejection.LOGINS_REFUSED_OVERLOADED;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OverloadTest {
    private static final Vec3 HOME = Vec3.of(60, 60);

    @Test
    void overloadedNodeKeepsItsPlayersAcceptsResumesAndNewClientsRespectItsRetryTime() {
        Setup.DEFAULT.nodes(1).run(5, sim -> {
            SimPlayer ann = sim.join("ann", HOME);
            ann.link().setReconnectAllowed(true);
            ann.patrol(Vec3.of(70, 60), HOME);
            sim.cluster.node(0).admissionControl.setOverloaded(true);

            SimPlayer bob = sim.connect("bob", HOME);
            bob.link().setReconnectAllowed(true);
            ann.link().cut(Duration.ZERO);
            sim.run(ofSeconds(8));
            assertThat(bob.isPlaying()).isFalse();
            assertThat(ann.client().isInterrupted()).isFalse();
            assertThat(sim.count(LOGINS_REFUSED_OVERLOADED)).isBetween(2L, 3L);

            sim.cluster.node(0).admissionControl.setOverloaded(false);
            sim.runUntil(bob::isPlaying);
            sim.settle();
            assertThat(ann.recorder().corrections()).isEmpty();
        });
    }

    @Test
    void loginWaitsWhileTheNodeIsBehindAndIsRefusedIfThatLasts() {
        Setup.DEFAULT.nodes(1).run(5, sim -> {
            AdmissionControl control = sim.cluster.node(0).admissionControl;
            control.nextTurnMs(sim.nowMs() + 3_000, Long.MAX_VALUE);
            SimPlayer ann = sim.connect("ann", HOME);
            ann.link().setReconnectAllowed(true);
            sim.run(ofSeconds(2));
            assertThat(ann.isPlaying()).isFalse();

            control.setOverloaded(true);
            sim.run(ofSeconds(7));
            assertThat(ann.isPlaying()).isFalse();
            assertThat(sim.count(LOGINS_REFUSED_OVERLOADED)).isZero();

            sim.run(ofSeconds(3));
            assertThat(sim.count(LOGINS_REFUSED_OVERLOADED)).isOne();

            control.setOverloaded(false);
            sim.runUntil(ann::isPlaying);
        });
    }
}
