package dev.plesio.client;

import static dev.plesio.client.Rig.START;
import static dev.plesio.client.Rig.T0;
import static dev.plesio.client.Rig.assertNear;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import org.junit.jupiter.api.Test;

/** The rules teleport or push the avatar. */
class DisplacementTest {
    private static final int INSTANT_WALK_MS = 1;
    private static final Vec3 NORTH = Vec3.of(0, 5);
    private static final Vec3 FAR = Vec3.of(100, 100);
    private static final Motion PUSH =
            Motion.walking(T0, START, Vec3.of(20, 0)).withMaxSpeed(20).withWalkMs(500);

    private final Rig rig = Rig.entered();
    private final VerifyingServer server = new VerifyingServer(rig);

    @Test
    void pushedAvatarFollowsThePushAndThenTheGame() {
        server.displace(PUSH);

        rig.walk(NORTH, 480);
        assertThat(rig.avatar().isPushed()).isTrue();
        assertNear(rig.avatar().position(), Vec3.of(509.6, 500));
        assertThat(rig.sent).isEmpty();

        rig.walk(NORTH, 200);
        server.answer();

        assertThat(rig.heard).containsExactly("displaced");
        assertThat(server.refusals).isEmpty();
        assertNear(server.position(), Vec3.of(510, 501));
    }

    @Test
    void avatarMayEnterDuringAPush() {
        Rig late = Rig.entered(
                Login.guest("ada"),
                Rig.welcome(rig.client.world().orElseThrow()),
                Wire.Entered.newBuilder().setMotion(MotionCodec.write(PUSH)));

        late.walk(NORTH, 100);

        assertNear(late.avatar().position(), Vec3.of(502, 500));
    }

    @Test
    void slowFrameGetsOnlyItsTimeSinceTheTeleport() {
        rig.pass(1_450);
        server.displace(Motion.standing(rig.nowMs, FAR).withWalkMs(INSTANT_WALK_MS));
        rig.frame(251);

        rig.avatar().moveTo(FAR.plus(Vec3.of(12, 0)));
        server.answer();

        assertThat(server.refusals).isEmpty();
        assertNear(rig.avatar().position(), Vec3.of(101.5, 100));
    }

    @Test
    void answerToAWalkFromBeforeATeleportDoesNotMoveTheAvatar() {
        long walk = rig.avatar().walkTo(Vec3.of(500, 505), 5);
        server.displace(Motion.standing(T0, FAR).withWalkMs(INSTANT_WALK_MS));
        rig.receive(MovementConstraintsChangeTest.led(
                walk, Motion.walking(T0, START, NORTH).withWalkMs(1_000)));
        rig.frame(100);

        rig.avatar().walkTo(START, 5);

        assertThat(rig.avatar().position()).isEqualTo(FAR);
        assertThat(rig.heard).containsExactly("displaced", "walk REFUSAL_OVERTAKEN");
        assertThat(rig.commands())
                .extracting(command -> command.getWalk().getEcho())
                .containsExactly(Rig.FIRST_ECHO, Rig.FIRST_ECHO + 1);
    }

    @Test
    void refusalMayBringAnotherWorld() {
        Terrain cave = Terrain.drawn("..#");

        rig.deliver(into(WelcomeCodec.write(cave)));

        assertThat(rig.heard).containsExactly("in cave/7", "corrected REFUSAL_JUMP");
        assertThat(rig.client.worldKey()).isEqualTo(new WorldKey("cave", "7"));
        assertThat(rig.client.world().orElseThrow().terrain().blockedBits()).isEqualTo(cave.blockedBits());
    }

    @Test
    void impossibleWorldEndsTheSession() {
        rig.deliver(into(Wire.Ground.getDefaultInstance()));

        assertThat(rig.heard).containsExactly("disconnected");
        assertThat(rig.client.disconnectCause().orElseThrow().detail()).contains("impossible world");
    }

    private static ServerFrame.Builder into(Wire.Ground ground) {
        return ServerFrame.newBuilder()
                .setCorrection(Wire.Correction.newBuilder()
                        .setNumber(9)
                        .setReason(Refusal.REFUSAL_JUMP)
                        .setMotion(MotionCodec.write(Motion.standing(T0, Vec3.ZERO)))
                        .setWorld(Wire.World.newBuilder()
                                .setMap("cave")
                                .setInstance("7")
                                .setGround(ground)));
    }
}
