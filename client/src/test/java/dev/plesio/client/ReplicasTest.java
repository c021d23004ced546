package dev.plesio.client;

import static dev.plesio.client.Rig.assertNear;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ReplicasTest {
    private static final long WOLF = 11;
    private static final long BEAR = 12;
    private static final Vec3 DEN = Vec3.of(510, 500);
    private static final Vec3 EAST = Vec3.of(4, 0);

    private final Rig rig = Rig.entered();

    @Test
    void newcomerAppearsWhereItHasGotToAndWalksOn() {
        rig.deliver(record(500, DEN, EAST).addArrivals(arrival(WOLF)));
        assertThat(rig.heard).containsExactly("appeared 11");
        assertNear(wolf().position(), Vec3.of(512, 500));

        rig.frame(1_000);

        assertNear(wolf().position(), Vec3.of(516, 500));
    }

    @Test
    void handleMayPassToAnotherEntityWithinOneFrame() {
        wolfStandsInItsDen();

        rig.deliver(record(0, Rig.START, Vec3.ZERO).addLeaves(3).addArrivals(arrival(BEAR)));
        rig.deliver(record(0, Rig.START, EAST));

        assertThat(rig.heard).containsExactly("appeared 11", "vanished 11", "appeared 12", "moved 12");
        assertThat(rig.client.replicas()).extracting(Replica::id).containsExactly(BEAR);
        assertThat(rig.client.replica(WOLF)).isEmpty();
    }

    @Test
    void gameThatClosesOnAnArrivalHearsOfNoOther() {
        rig.onHeard = event -> rig.client.close();

        rig.deliver(record(0, DEN, EAST)
                .addArrivals(arrival(WOLF))
                .addArrivals(arrival(BEAR).setHandle(0))
                .addAllMotions(List.of(0, 0, 0)));

        assertThat(rig.heard).containsExactly("appeared 11", "vanished 11", "disconnected");
        assertThat(rig.client.replicas()).isEmpty();
    }

    @Test
    void motionOfAnUnknownHandleIsIgnored() {
        rig.deliver(record(0, DEN, EAST).addLeaves(9));

        assertThat(rig.heard).isEmpty();
        assertThat(rig.client.replicas()).isEmpty();
    }

    @Test
    void recentMotionIsAppliedDirectly() {
        wolfStandsInItsDen();

        rig.deliver(record(49, DEN, EAST));

        assertNear(wolf().position(), Vec3.of(510.196, 500));
        assertNear(wolf().velocity(), EAST);
    }

    @Test
    void lateMotionConvergesOnTheEntityAfterTheSmoothingTime() {
        rig.client.setSmoother(Smoother.LINEAR);
        wolfStandsInItsDen();

        // The wolf is 1.2 m along by now, and will be 2 m along after the smoothing time.
        rig.deliver(record(300, DEN, EAST));
        assertNear(wolf().position(), DEN);
        assertNear(wolf().velocity(), Vec3.of(10, 0));

        rig.frame(100);
        assertNear(wolf().position(), Vec3.of(511, 500));

        rig.frame(100);
        assertNear(wolf().position(), Vec3.of(512, 500));
        assertNear(wolf().velocity(), EAST);
    }

    @Test
    void motionDuringSmoothingStartsFromTheDrawnPosition() {
        rig.client.setSmoother(Smoother.LINEAR);
        wolfStandsInItsDen();
        rig.deliver(record(300, DEN, EAST));
        rig.frame(100);

        rig.deliver(record(100, Vec3.of(511, 501), Vec3.ZERO));
        rig.frame(100);

        assertNear(wolf().position(), Vec3.of(511, 500.5));
    }

    @Test
    void replicaTurnsToALateHeadingOverTheSmoothingTime() {
        wolfStandsInItsDen();

        rig.deliver(ServerFrame.newBuilder().addAllMotions(List.of(3, 100, 0b10_0000_0011, 51_000, 50_000, 1_000)));
        rig.frame(100);

        assertThat(wolf().orientation().yaw()).isCloseTo(0.5, within(1e-9));
    }

    @Test
    void anotherSmootherTakesOverWithTheNextMotion() {
        rig.client.setSmoother(Smoother.LINEAR);
        wolfStandsInItsDen();
        rig.deliver(record(300, DEN, EAST));

        rig.client.setSmoother(Smoother.SNAP);
        rig.frame(100);
        assertNear(wolf().position(), Vec3.of(511, 500));

        rig.deliver(record(100, Vec3.of(511, 501), Vec3.ZERO));
        assertNear(wolf().position(), Vec3.of(511, 501));
    }

    @Test
    void motionThatWaitedForASlowFrameKeepsItsOwnTime() {
        rig.pass(100);
        long arrivedNs = rig.clockNs;
        rig.receive(record(30, DEN, EAST).addArrivals(arrival(WOLF)));

        rig.frame(400);

        assertThat(wolf().motion()).isEqualTo(Motion.walking(Rig.T0 + 70, DEN, EAST));
        assertThat(wolf().receivedNanos()).isEqualTo(arrivedNs);
    }

    @Test
    void replicasVanishBeforeTheDisconnectIsReported() {
        wolfStandsInItsDen();

        rig.client.close();

        assertThat(rig.heard).containsExactly("appeared 11", "vanished 11", "disconnected");
        assertThat(rig.client.replicas()).isEmpty();
    }

    private void wolfStandsInItsDen() {
        rig.deliver(record(0, DEN, Vec3.ZERO).addArrivals(arrival(WOLF)));
        rig.frame(1_000);
    }

    private Replica wolf() {
        return rig.client.replica(WOLF).orElseThrow();
    }

    private static Wire.Arrival.Builder arrival(long id) {
        return Wire.Arrival.newBuilder().setHandle(3).setId(id);
    }

    /** A frame with a motion on the ground for handle 3. */
    private static ServerFrame.Builder record(int ageMs, Vec3 position, Vec3 velocity) {
        ServerFrame.Builder frame = ServerFrame.newBuilder().addAllMotions(List.of(3, ageMs, 0b1111));
        DoubleStream.of(position.x(), position.y(), velocity.x(), velocity.y())
                .forEach(metres -> frame.addMotions(Centimetres.of(metres)));
        return frame;
    }
}
