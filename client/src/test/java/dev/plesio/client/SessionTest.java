package dev.plesio.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Capabilities;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
    private static final WorldInfo WORLD = Rig.world(Terrain.flat(10, 100), Rig.RULES);

    @Test
    void clientSaysHelloThenAsksToEnterOnceItKnowsTheWorld() {
        Rig rig = new Rig(
                Login.guest("ada").spawnAt(world -> world.terrain().high().times(0.5)));
        assertThat(rig.sent).isEmpty();

        rig.link.opened();
        assertThat(rig.sent)
                .extracting(ClientFrame::getHello)
                .containsExactly(Wire.Hello.newBuilder()
                        .setVersion(1)
                        .addAllCapabilities(Capabilities.ALL)
                        .setGuestName("ada")
                        .build());

        rig.deliver(Rig.welcome(WORLD));
        assertThat(MotionCodec.read(rig.sent.get(1).getEnter().getPosition())).isEqualTo(Vec3.of(5, 5));
        assertThat(rig.client.avatar()).isEmpty();

        rig.deliver(entered());
        assertThat(rig.heard).containsExactly("entered 42");
        assertThat(rig.avatar().position()).isEqualTo(Vec3.of(1, 2));
    }

    @Test
    void eachLoginAsksForAFreshTokenAndGivesTheVersionAndPayload() {
        Iterator<String> tokens = List.of("first", "second").iterator();
        Wire.Vector choice = Wire.Vector.newBuilder().setX(3).build();
        Login login = Login.token(tokens::next).clientVersion("1.2").payload(choice);

        for (String token : List.of("first", "second")) {
            Rig rig = new Rig(login);
            rig.link.opened();

            assertThat(rig.sent.get(0).getHello())
                    .isEqualTo(Wire.Hello.newBuilder()
                            .setVersion(1)
                            .addAllCapabilities(Capabilities.ALL)
                            .setToken(token)
                            .setClientVersion("1.2")
                            .setPayload(choice.toByteString())
                            .build());
        }
    }

    @Test
    void oversizedVersionOrPayloadThrows() {
        Login login = Login.guest("ada");

        assertThatThrownBy(() -> login.clientVersion("9".repeat(65))).hasMessageContaining("64 characters");
        assertThatThrownBy(() -> login.payload(
                        Wire.Channels.newBuilder().addNames("x".repeat(4_096)).build()))
                .hasMessageContaining("4096 bytes");
    }

    @Test
    void closingLogsOutBeforeTheTransportCloses() {
        Rig rig = Rig.entered();

        rig.client.close();

        assertThat(rig.sent).extracting(ClientFrame::getLogout).containsExactly(true);
        assertEnded(rig, "closed by the client");
    }

    @Test
    void pingIsAnsweredWithoutWaitingForTheGamesNextFrame() {
        Rig rig = Rig.entered();
        rig.pass(700);

        rig.receive(ServerFrame.newBuilder()
                .setPing(Wire.Ping.newBuilder().setNumber(9).setRoundTripMs(35)));

        assertThat(rig.sent)
                .extracting(ClientFrame::getPong)
                .containsExactly(
                        Wire.Pong.newBuilder().setNumber(9).setClientTimeMs(700).build());
        rig.frame(16);
        assertThat(rig.client.pingMs()).isEqualTo(35);
    }

    @Test
    void worldTimeWaitsWhenTheEstimateMovesBack() {
        Rig rig = Rig.entered();
        rig.frame(1_000);

        rig.deliver(ServerFrame.newBuilder().setTimeModifiedMs(-Rig.T0 + 300));
        rig.frame(200);
        assertThat(rig.client.worldTimeMs()).isEqualTo(Rig.T0 + 1_000);

        rig.frame(200);
        assertThat(rig.client.worldTimeMs()).isEqualTo(Rig.T0 + 1_100);
    }

    @ParameterizedTest
    @ValueSource(ints = {1_500, 4_500})
    void clientWhoseClockJumpedAheadPlaysOnOnceTheServerHasMeasuredTheJump(int jumpMs) {
        Rig rig = Rig.entered();
        VerifyingServer server = new VerifyingServer(rig);
        rig.clockNs += TimeUnit.MILLISECONDS.toNanos(jumpMs);
        rig.frame(20);
        rig.frame(400);
        server.answer();

        rig.deliver(ServerFrame.newBuilder().setTimeModifiedMs(-Rig.T0 + jumpMs));
        assertThat(rig.client.worldTimeMs()).isEqualTo(rig.nowMs);

        for (int frame = 0; frame < 50; frame++) {
            rig.walk(Vec3.of(5, 0), 20);
            server.answer();
        }
        assertThat(server.refusals).isEmpty();
        assertThat(server.position().x()).isCloseTo(Rig.START.x() + 5, within(0.25));
    }

    @Test
    void clockJumpThatLooksLikeALostConnectionIsUndoneByTheResume() {
        Wire.Entered.Builder entered = Wire.Entered.newBuilder().setTicket(ByteString.copyFromUtf8("ticket"));
        WorldInfo world = Rig.world(Terrain.flat(1_000, 100), Rig.RULES);
        Rig rig = Rig.entered(Login.guest("ada"), Rig.welcome(world), entered);
        rig.redials = true;
        rig.clockNs += TimeUnit.SECONDS.toNanos(30);
        rig.awaitRedial();

        rig.deliver(Rig.welcome(world).setTimeModifiedMs(-Rig.T0 + 30_000));

        assertThat(rig.client.worldTimeMs()).isEqualTo(rig.nowMs);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void clockThatJumpsAnHourIsNotFollowed(int hours) {
        Rig rig = Rig.entered();

        rig.clockNs += TimeUnit.HOURS.toNanos(hours);
        rig.frame(0);
        rig.frame(20);

        assertThat(rig.client.worldTimeMs()).isEqualTo(Rig.T0 + 20);
        assertThat(rig.client.disconnectCause()).isEmpty();
    }

    @Test
    void goodbyeIsTheCauseThoughTheSocketHasClosedSince() {
        Rig rig = Rig.entered();
        rig.receive(ServerFrame.newBuilder()
                .setGoodbye(Wire.Goodbye.newBuilder()
                        .setReason(Farewell.FAREWELL_REPLACED)
                        .setDetail("elsewhere")));
        rig.link.closed("reset");

        rig.frame(20);
        rig.frame(20);

        assertThat(rig.client.disconnectCause().orElseThrow()).hasToString("FAREWELL_REPLACED: elsewhere");
        assertThat(rig.heard).containsExactly("disconnected");
    }

    @Test
    void avatarHoldsStillOnceTheLinkIsLost() {
        Rig rig = Rig.entered();
        rig.walk(Vec3.of(5, 0), 1_000);

        rig.link.closed("reset");
        rig.walk(Vec3.of(5, 0), 1_000);

        assertEnded(rig, "reset");
        Rig.assertNear(rig.avatar().position(), Vec3.of(505, 500));
        assertThat(rig.avatar().velocity()).isEqualTo(Vec3.ZERO);
    }

    @Test
    void thirtySecondsOfSilenceEndTheConnection() {
        Rig rig = Rig.entered();
        rig.frame(10_000);
        rig.deliver(ServerFrame.newBuilder());
        rig.frame(30_000);
        assertThat(rig.client.disconnectCause()).isEmpty();

        rig.frame(1);

        assertEnded(rig, "silent");
    }

    @Test
    void gameThatClosesOnEnteringHearsNothingMore() {
        Rig rig = new Rig(Login.guest("ada"));
        rig.deliver(Rig.welcome(WORLD));
        rig.onHeard = event -> rig.client.close();

        rig.deliver(entered().addArrivals(Wire.Arrival.newBuilder().setId(5)).addAllMotions(List.of(0, 0, 0)));

        assertThat(rig.heard).containsExactly("entered 42", "disconnected");
        assertThat(rig.client.replicas()).isEmpty();
    }

    @Test
    void bytesThatAreNoFrameEndTheConnection() {
        Rig rig = Rig.entered();

        rig.link.received(new byte[] {-1, -1, -1});
        rig.frame(20);

        assertEnded(rig, "not a frame");
    }

    @Test
    void evenEmptyFramesCountAgainstWhatMayWaitUntilTheGameTakesThem() {
        Rig rig = Rig.entered();
        for (int round = 0; round < 2; round++) {
            IntStream.range(0, 200_000).forEach(i -> rig.link.received(new byte[0]));
            rig.frame(10);
        }
        assertThat(rig.client.disconnectCause()).isEmpty();

        IntStream.range(0, 400_000).forEach(i -> rig.link.received(new byte[0]));
        rig.frame(10);

        assertEnded(rig, "the frames that wait for update() would take over 65 MiB");
    }

    @Test
    void theLargestAndMostJaggedTerrainIsTaken() {
        long[] everyOtherTile = new long[Terrain.MAX_TILES / Long.SIZE];
        Arrays.fill(everyOtherTile, 0xAAAA_AAAA_AAAA_AAAAL);
        Terrain jagged = new Terrain(0, 0, 4096, 4096, 100, BitSet.valueOf(everyOtherTile));

        Rig rig = Rig.entered(Rig.world(jagged, Rig.RULES), Rig.START);

        assertThat(rig.client.world().orElseThrow().terrain().isBlocked(4095, 4095))
                .isTrue();
    }

    @Test
    void motionRecordThatIsCutShortEndsTheConnection() {
        Rig rig = Rig.entered();

        rig.deliver(ServerFrame.newBuilder().addAllMotions(List.of(1, 0, 3, 100)));

        assertEnded(rig, "cut short");
    }

    @Test
    void impossibleWorldEndsTheConnection() {
        Rig rig = new Rig(Login.guest("ada"));

        rig.deliver(ServerFrame.newBuilder().setWelcome(Wire.Welcome.getDefaultInstance()));

        assertEnded(rig, "impossible world");
    }

    @Test
    void gamesOwnExceptionIsNotBlamedOnTheServer() {
        Rig rig = Rig.entered();
        rig.onHeard = event -> {
            throw new IllegalArgumentException("no such sprite");
        };
        rig.receive(ServerFrame.newBuilder()
                .addArrivals(Wire.Arrival.newBuilder().setId(5))
                .addAllMotions(List.of(0, 0, 0)));

        assertThatThrownBy(rig.client::update).hasMessage("no such sprite");
        assertThat(rig.client.disconnectCause()).isEmpty();
    }

    @Property(tries = 1_000, seed = "7")
    void damagedFrameNeverThrows(@ForAll long seed) {
        Random random = new Random(seed);
        Rig rig = new Rig(Login.guest("ada"));
        byte[] bytes = Rig.welcome(Rig.world(Terrain.drawn("....", ".#..", "...."), Rig.RULES))
                .mergeFrom(entered().build())
                .addArrivals(Wire.Arrival.newBuilder().setId(5))
                .addAllMotions(List.of(0, 0, 511, 50, 50, 100, 100, 1, 1, 20, 30, 40))
                .build()
                .toByteArray();
        random.ints(2, 0, bytes.length).forEach(at -> bytes[at] = (byte) random.nextInt());

        assertThatCode(() -> {
                    rig.link.received(bytes);
                    rig.frame(20);
                    rig.frame(5_000);
                    rig.frame(20);
                    rig.client.replicas().forEach(Replica::position);
                })
                .doesNotThrowAnyException();
    }

    private static ServerFrame.Builder entered() {
        return ServerFrame.newBuilder()
                .setEntered(Wire.Entered.newBuilder()
                        .setId(42)
                        .setMotion(MotionCodec.write(Motion.standing(Rig.T0, Vec3.of(1, 2)))));
    }

    private static void assertEnded(Rig rig, String cause) {
        assertThat(rig.client.disconnectCause().orElseThrow().detail()).contains(cause);
        assertThat(rig.client.disconnectCause().orElseThrow().farewell()).isEmpty();
        assertThat(rig.heard).containsExactly("disconnected");
        assertThat(rig.closed).isTrue();
    }
}
