package dev.plesio.client;

import static dev.plesio.client.Rig.START;
import static dev.plesio.client.Rig.T0;
import static dev.plesio.client.Rig.assertNear;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FootingCodec;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The rules change the avatar's speed, or open and close doors, under a client that may be moving. */
class MovementConstraintsChangeTest {
    private static final int INSTANT_WALK_MS = 1;
    private static final Vec3 EAST = Vec3.of(5, 0);
    private static final List<Patch> DOOR = List.of(new Patch(503, 490, 1, 20, true));

    private final Rig rig = Rig.entered();
    private final VerifyingServer server = new VerifyingServer(rig);

    @Test
    void standingAvatarEchoesNewConstraintsAtOnceAndOnlyOnce() {
        server.offer(2, List.of());
        rig.frame(20);

        assertThat(rig.heard).containsExactly("constraints 2.0");
        assertThat(rig.commands())
                .extracting(command -> command.getMove().getFooting())
                .containsExactly(1L);

        rig.frame(20);
        rig.frame(20);

        assertThat(rig.motions()).containsExactly(Motion.standing(T0, START));
    }

    @Test
    void constraintsSentOnEnteringApplyFromTheStart() {
        Rig late = Rig.entered(
                Login.guest("ada"),
                Rig.welcome(rig.client.world().orElseThrow()),
                Wire.Entered.newBuilder()
                        .setMotion(MotionCodec.write(Motion.standing(T0, START)))
                        .setFooting(FootingCodec.write(new MovementConstraints(4, 9, DOOR))));

        late.walk(EAST, 100);

        assertThat(late.avatar().maxSpeed()).isEqualTo(9);
        assertThat(late.client.world().orElseThrow().terrain().patches()).isEqualTo(DOOR);
        assertThat(late.commands())
                .extracting(command -> command.getMove().getFooting())
                .containsExactly(4L);
    }

    @Test
    void straightRunAtARaisedSpeedCostsOneMotion() {
        server.offer(12, List.of());
        rig.frame(0);
        server.answer();

        rig.walk(Vec3.of(12, 0), 2_000);

        assertThat(rig.motions()).hasSize(1);
        server.answer();
        assertNear(server.position(), Vec3.of(524, 500));
    }

    @Test
    void doorThatClosesOnTheAvatarIsOpenUntilItHasLeft() {
        rig.walk(EAST, 700);
        server.offer(0, DOOR);
        rig.frame(0);
        assertThat(terrain().isBlocked(503, 500)).isFalse();

        rig.walk(EAST, 200);
        server.answer();

        assertThat(terrain().isBlocked(503, 500)).isTrue();
        assertThat(server.refusals).isEmpty();
        assertNear(server.position(), Vec3.of(504.5, 500));
    }

    @Test
    void avatarJoinsItsExtrapolatedPositionIfADoorShutThatInDuringAStall() {
        rig.walk(EAST, 200);
        server.answer();
        server.offer(0, List.of(new Patch(503, 0, 1, 1_000, true)));
        rig.frame(10_000);

        rig.avatar().moveTo(Vec3.of(502, 500));
        server.answer();

        assertThat(server.refusals).isEmpty();
        assertThat(rig.avatar().position().x()).isGreaterThan(504);
    }

    @Test
    void walkUnderWayIsAskedForAgainAndOneThatHasEndedIsNot() {
        long first = rig.avatar().walkTo(Vec3.of(505, 500), 10);
        rig.deliver(led(first, Motion.walking(T0, START, EAST).withWalkMs(1_000)));

        server.offer(8, List.of());
        rig.frame(100);
        rig.deliver(led(
                first + 1, Motion.walking(T0 + 100, Vec3.of(500.5, 500), EAST).withWalkMs(900)));
        rig.frame(1_000);
        server.offer(3, List.of());
        rig.frame(20);

        assertThat(rig.commands())
                .extracting(command -> command.getWalk().getSpeedCmPerS())
                .containsExactly(600, 800, 0);
        assertThat(rig.motions()).last().isEqualTo(Motion.standing(T0 + 1_100, Vec3.of(505, 500)));
    }

    @Test
    void replicaKeepsTheSpeedAndThePatchesOfItsMotion() {
        rig.deliver(runner().addArrivals(Wire.Arrival.newBuilder().setId(11)));
        server.offer(0, DOOR);
        rig.frame(1_000);
        assertNear(rig.client.replica(11).orElseThrow().position(), Vec3.of(510, 500));

        rig.deliver(runner());
        rig.frame(1_000);

        assertNear(rig.client.replica(11).orElseThrow().position(), Vec3.of(502.99, 500));
    }

    @Test
    void gapWithinAFastReplicasAllowanceIsSmoothed() {
        rig.deliver(runner().addArrivals(Wire.Arrival.newBuilder().setId(11)));
        rig.frame(350);

        rig.deliver(runner().setMotions(1, 100));

        assertNear(rig.client.replica(11).orElseThrow().position(), Vec3.of(503.5, 500));
    }

    @Property(tries = 300, seed = "5")
    void honestGameIsNeverRefusedWhateverTheRulesChangeAndWhen(@ForAll long seed, @ForAll Model model) {
        Random random = new Random(seed);
        Terrain map = AvatarTest.pillars(random);
        Vec3 home = Centimetres.roundPosition(map.centreOf(new Tile(15, 15)));
        Rig mover = Rig.entered(Rig.world(map, Rig.RULES.withReckoning(model, 0.25, 0)), home);
        VerifyingServer zone = new VerifyingServer(mover);
        int longestMs = 100 << random.nextInt(7);
        double heading = 0;

        for (int frame = 0; frame < 100; frame++) {
            int lengthMs = 1 + random.nextInt(random.nextInt(6) == 0 ? longestMs : 40);
            int earlyMs = random.nextInt(lengthMs);
            mover.pass(earlyMs);
            changeSomething(zone, mover, home, random);
            mover.frame(lengthMs - earlyMs);
            heading += random.nextInt(8) == 0 ? random.nextDouble(-3, 3) : 0;
            Avatar me = mover.avatar();
            me.moveTo(AvatarTest.slide(
                    mover.client.world().orElseThrow().terrain(), me.position(), heading, me.maxSpeed(), lengthMs));
            zone.answer();

            assertThat(zone.refusals).as("refusals by frame %d", frame).isEmpty();
            assertThat(zone.position().distanceTo(me.position()))
                    .as("gap on frame %d", frame)
                    .isLessThan(0.251);
        }
    }

    private static void changeSomething(VerifyingServer zone, Rig mover, Vec3 home, Random random) {
        Terrain terrain = mover.client.world().orElseThrow().terrain();
        Tile near = terrain.tileOf(mover.avatar().position());
        int what = random.nextInt(30);
        if (what < 4) {
            List<Patch> doors = Stream.generate(() -> new Patch(
                            near.x() + random.nextInt(-3, 3),
                            near.y() + random.nextInt(-3, 3),
                            random.nextInt(1, 4),
                            random.nextInt(1, 4),
                            true))
                    .limit(random.nextInt(3))
                    .toList();
            zone.offer(new double[] {0, 1, 3, 15}[random.nextInt(4)], doors);
        } else if (what == 4) {
            zone.displace(Motion.standing(mover.nowMs, home).withWalkMs(INSTANT_WALK_MS));
        } else if (what == 5) {
            Vec3 shove = Vec3.of(random.nextInt(-10, 10), random.nextInt(-10, 10));
            zone.displace(Motion.walking(mover.nowMs, zone.position(), shove)
                    .rounded()
                    .withMaxSpeed(15)
                    .withWalkMs(random.nextInt(1, 300)));
        }
    }

    private Terrain terrain() {
        return rig.client.world().orElseThrow().terrain();
    }

    /** A record of handle 0, which sets off east from the start at its own maximum of 10 m/s. */
    private static ServerFrame.Builder runner() {
        return ServerFrame.newBuilder().addAllMotions(List.of(0, 0, 1 << 17 | 0b111, 50_000, 50_000, 1_000, 1_000));
    }

    static ServerFrame.Builder led(long command, Motion motion) {
        return ServerFrame.newBuilder()
                .addNotices(Wire.Notice.newBuilder()
                        .setVerdict(
                                Wire.Verdict.newBuilder().setCommand(command).setMotion(MotionCodec.write(motion))));
    }
}
