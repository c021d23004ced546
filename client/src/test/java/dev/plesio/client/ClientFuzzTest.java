package dev.plesio.client;

import static dev.plesio.client.Rig.RULES;
import static dev.plesio.client.Rig.START;
import static dev.plesio.client.Rig.T0;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithSize;
import com.google.protobuf.ByteString;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever a server or a peer sends, the client plays on or disconnects, and throws nothing at the game. */
class ClientFuzzTest {
    private static final long PEER = 7;
    private static final byte[] KEY = new byte[Hmacs.KEY_BYTES];
    private static final int WAVE_BYTES = 16;

    // Messages of the wire stand in for a game's.
    private static final Wire.Vector WAVE = Wire.Vector.newBuilder().setX(1).build();
    private static final Wire.Patch SHOT = Wire.Patch.getDefaultInstance();
    private static final Wire.State STATE = Wire.State.newBuilder()
            .setHandle(1)
            .setKind(1)
            .setFields(WAVE.toByteString())
            .build();
    private static final Wire.Delivery DELIVERY = Wire.Delivery.newBuilder()
            .setRoute(1)
            .setSender(PEER)
            .setSerial(5)
            .setPayload(WAVE.toByteString())
            .build();
    private static final Wire.Motion WALK =
            MotionCodec.write(Motion.walking(T0, START, Vec3.of(1, 2)).withWalkMs(500));

    private static final ServerFrame WELCOME = welcome();
    private static final ServerFrame ENTERED = ServerFrame.newBuilder()
            .setTimeStepMs(20)
            .setEntered(Wire.Entered.newBuilder()
                    .setId(42)
                    .setMotion(MotionCodec.write(Motion.standing(T0, START)))
                    .setState(STATE)
                    .setCacheKey(ByteString.copyFrom(KEY))
                    .setTicket(ByteString.copyFromUtf8("ticket")))
            .addArrivals(Wire.Arrival.newBuilder().setHandle(1).setId(PEER))
            .addAllMotions(List.of(1, 0, 0b111, 50_100, 50_000, 300))
            .addStates(STATE)
            .addPeers(Wire.Peer.newBuilder()
                    .setHandle(1)
                    .setAddress(ByteString.copyFrom(new byte[] {127, 0, 0, 1}))
                    .setPort(4_001)
                    .setKey(ByteString.copyFrom(KEY)))
            .build();

    static Stream<List<ServerFrame>> plays() {
        Wire.World cave = Wire.World.newBuilder()
                .setMap("cave")
                .setGround(WelcomeCodec.write(Terrain.drawn(".#", "..")))
                .build();
        Wire.Holdings.Builder holdings = Wire.Holdings.newBuilder();
        holdings.addStacksBuilder().setName("gold").setCount(3);
        holdings.addItemsBuilder().setId(1).setType("plesio.v1.Vector");
        ServerFrame.Builder update = ServerFrame.newBuilder().setTimeStepMs(50).setSettled(1);
        update.addAllMotions(List.of(1, 90, 0b1_0110_0100_1111, 50_200, 50_000, 100, 200, 50, 300, 400, 1));
        update.addStates(STATE.toBuilder().setPartial(true).addCleared(2));
        update.getPingBuilder()
                .setNumber(1)
                .setRoundTripMs(90)
                .getChallengeBuilder()
                .setCache(Wire.Cache.CACHE_SENT)
                .setCount(2);
        update.getFootingBuilder()
                .setNumber(1)
                .addPatchesBuilder()
                .setX(501)
                .setY(499)
                .setWidth(1)
                .setHeight(3)
                .setBlocked(true);
        update.addNoticesBuilder().setDelivery(DELIVERY);
        update.addNoticesBuilder().setHoldings(holdings);
        update.addNoticesBuilder().getVerdictBuilder().setCommand(1).setReply(DELIVERY);
        update.addNoticesBuilder().getVerdictBuilder().setCommand(2).setMotion(WALK);
        update.addNoticesBuilder().getPresenceBuilder().setId(9).setOnline(true).setState(STATE);
        update.addNoticesBuilder()
                .getGroupBuilder()
                .setKind("plesio.v1.Vector")
                .setName("red")
                .addMembers(42);
        ServerFrame.Builder push = ServerFrame.newBuilder();
        push.getCorrectionBuilder().setNumber(1).setMotion(WALK);
        ServerFrame.Builder teleport = ServerFrame.newBuilder().addLeaves(1);
        teleport.getCorrectionBuilder()
                .setNumber(2)
                .setWorld(cave)
                .setMotion(MotionCodec.write(Motion.standing(T0, Vec3.ZERO)));
        ServerFrame.Builder goodbye = ServerFrame.newBuilder();
        goodbye.getGoodbyeBuilder().setReason(Wire.Farewell.FAREWELL_SHUTTING_DOWN);
        ServerFrame.Builder resumed = ENTERED.toBuilder();
        resumed.getEnteredBuilder().setResumed(true);
        return Stream.of(
                List.of(WELCOME, ENTERED, update.build(), push.build(), teleport.build()),
                List.of(WELCOME, ENTERED, goodbye.build(), WELCOME, resumed.build(), update.build()));
    }

    @MethodSource("plays")
    @FuzzTest(maxDuration = "2m")
    void serverFrames(@NotNull @WithSize(max = 12) List<@NotNull ServerFrame> frames) {
        Rig rig = new Rig(Login.guest("ada").withPeers(new Aerial()));
        rig.redials = true;
        rig.client.messages().on(Wire.Vector.class, (wave, how) -> {});
        rig.link.opened();
        for (int turn = 0; turn < frames.size() && rig.client.disconnectCause().isEmpty(); turn++) {
            rig.link.received(frames.get(turn).toByteArray());
            rig.frame(20);
            for (int waits = 0; rig.closed && rig.client.isInterrupted() && waits < 10; waits++) {
                rig.frame(200);
            }
            play(rig, turn);
            rig.frame(200);
            for (Replica replica : rig.client.replicas()) {
                assertThat(replica.position().plus(replica.velocity()).distanceTo(START))
                        .isFinite();
                assertThat(replica.orientation().yaw()).isFinite();
            }
            rig.client
                    .avatar()
                    .ifPresent(me -> assertThat(me.position().distanceTo(START)).isFinite());
        }
        rig.client.close();
        assertThat(rig.client.replicas()).isEmpty();
        assertThat(rig.heard).containsOnlyOnce("disconnected").endsWith("disconnected");
    }

    static Stream<byte[]> packets() {
        return Stream.of(Wire.PeerPacket.newBuilder()
                .setFrom(PEER)
                .setTo(42)
                .setNumber(1)
                .setDelivery(DELIVERY)
                .setAcknowledged(T0 + 20)
                .build()
                .toByteArray());
    }

    /** Each packet arrives without an HMAC, as from a stranger, and then twice with the HMAC of a peer in view. */
    @MethodSource("packets")
    @FuzzTest(maxDuration = "2m")
    void peerPackets(byte @NotNull [] body) {
        Aerial aerial = new Aerial();
        Rig rig = new Rig(Login.guest("ada").withPeers(aerial));
        List<Delivery> shown = new ArrayList<>();
        rig.client.messages().onDelivered(shown::add);
        rig.link.opened();
        rig.link.received(WELCOME.toByteArray());
        rig.link.received(ENTERED.toByteArray());
        rig.frame(20);
        rig.client.messages().send(WAVE);
        byte[] sealed = ByteBuffer.allocate(body.length + Hmacs.KEY_BYTES)
                .put(body)
                .put(Hmacs.ofPacket(KEY, body))
                .array();

        aerial.recipient.accept(body);
        aerial.recipient.accept(ByteBuffer.allocate(sealed.length).put(body).array());
        rig.frame(20);
        assertThat(shown).isEmpty();

        aerial.recipient.accept(sealed);
        aerial.recipient.accept(sealed);
        rig.frame(20);
        rig.frame(2_000);
        assertThat(rig.client.disconnectCause()).isEmpty();
        assertThat(shown).hasSizeLessThan(2).allMatch(how -> how.sender() == PEER);
        // The server ends a connection that reports anything else.
        assertThat(rig.sent.stream().flatMap(frame -> frame.getHeardList().stream()))
                .allMatch(heard -> heard.getRoute() == 1 && heard.getPayload().size() <= WAVE_BYTES);
    }

    /** As a game would, by what the client tells it. */
    private static void play(Rig rig, int turn) {
        Client client = rig.client;
        if (client.avatar().isEmpty() || client.disconnectCause().isPresent()) {
            return;
        }
        try {
            client.messages().send(SHOT);
            client.messages().send(WAVE);
        } catch (IllegalArgumentException notInThisWelcome) {
            assertThat(notInThisWelcome).hasMessageFindingMatch("game takes no|its route allows");
        }
        Avatar me = rig.avatar();
        Vec3 ahead = me.position().plus(Vec3.of(0.5, 0));
        if (turn % 3 == 1 && client.world().orElseThrow().terrain().contains(ahead)) {
            me.walkTo(ahead, 2);
        } else {
            me.moveTo(ahead);
        }
    }

    private static ServerFrame welcome() {
        ServerFrame.Builder frame = Rig.welcome(Rig.world(Terrain.flat(1_000, 100), RULES));
        Wire.Route local = Wire.Route.newBuilder()
                .setScope(Wire.Scope.SCOPE_LOCAL)
                .setFromClient(true)
                .setMaxBytes(WAVE_BYTES)
                .setMaxPerSecond(10)
                .setDurationMs(500)
                .build();
        frame.getWelcomeBuilder()
                .setMesh(true)
                .addRoutes(
                        local.toBuilder().setId(1).setName("plesio.v1.Vector").setDirect(true))
                .addRoutes(local.toBuilder().setId(2).setName("plesio.v1.Patch").setImportant(true))
                .addKinds(Wire.Kind.newBuilder().setName("plesio.v1.Vector").setMovement(WelcomeCodec.write(RULES)));
        return frame.build();
    }

    /** Hands the client what the test gives it, and sends nothing anywhere. */
    private static final class Aerial implements Datagrams {
        Consumer<byte[]> recipient;

        @Override
        public void open(Consumer<byte[]> client) {
            recipient = client;
        }

        @Override
        public int port() {
            return 4_000;
        }

        @Override
        public void send(byte[] address, int port, byte[] packet) {}

        @Override
        public void close() {}
    }
}
