package dev.plesio.server.node.gateway;

import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_LOGIN_REFUSED;
import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_MALFORMED;
import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_TIMED_OUT;
import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_TOO_LARGE;
import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_TOO_MANY;
import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_WRONG_VERSION;
import static dev.plesio.server.node.gateway.RawSocket.BINARY;
import static dev.plesio.server.node.gateway.RawSocket.CONTINUATION;
import static dev.plesio.server.node.gateway.RawSocket.LAST;
import static dev.plesio.server.node.gateway.RawSocket.PONG;
import static dev.plesio.server.node.gateway.RawSocket.TEXT;
import static dev.plesio.server.node.gateway.RawSocket.frame;
import static dev.plesio.server.node.gateway.RawSocket.hello;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.plesio.client.Client;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.core.session.Limits;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each offender loses its own connection, while two bystanders on the same thread of the same node play on. */
class MisbehavingClientsTest {
    private static final Vec3 SQUARE = Vec3.of(60, 60);

    private static Node node;
    private static TestClients testClients;
    private static Client walker;
    private static Client subscriber;

    record Offence(String name, boolean afterLogin, Farewell reason, String detail, List<byte[]> frames) {
        @Override
        public String toString() {
            return name;
        }
    }

    @BeforeAll
    static void start() throws Exception {
        node = Nodes.start("gateway.threads=1", "gateway.idle-timeout=10s");
        testClients = new TestClients();
        walker = testClients.enter(node, "walker", SQUARE);
        subscriber = testClients.enter(node, "watcher", SQUARE);
    }

    @AfterAll
    static void stop() {
        testClients.close();
        node.close();
    }

    static Stream<Offence> offences() {
        byte[] half = new byte[Limits.FRAME_BYTES / 2 + 1];
        byte[] enterBytes = ClientFrame.newBuilder()
                .setEnter(Wire.Enter.getDefaultInstance())
                .build()
                .toByteArray();
        byte[] enter = frame(LAST | BINARY, enterBytes);
        byte[] command = frame(
                ClientFrame.newBuilder().addCommands(Wire.Command.newBuilder().setNumber(7)));
        return Stream.of(
                new Offence(
                        "garbage",
                        true,
                        FAREWELL_MALFORMED,
                        "not a ClientFrame",
                        List.of(frame(LAST | BINARY, new byte[] {-1, -1, -1}))),
                new Offence("unmasked frame", true, FAREWELL_MALFORMED, "not a WebSocket frame", List.of(new byte[] {
                    (byte) (LAST | BINARY), 0
                })),
                new Offence(
                        "text", true, FAREWELL_MALFORMED, "not text", List.of(frame(LAST | TEXT, new byte[] {'h', 'i'
                        }))),
                new Offence(
                        "oversized frame",
                        true,
                        FAREWELL_TOO_LARGE,
                        "65536 bytes",
                        List.of(frame(LAST | BINARY, new byte[Limits.FRAME_BYTES + 1]))),
                new Offence(
                        "oversized fragments",
                        true,
                        FAREWELL_TOO_LARGE,
                        "65536 bytes",
                        List.of(frame(BINARY, half), frame(LAST | CONTINUATION, half))),
                new Offence(
                        "second enter in fragments",
                        true,
                        FAREWELL_MALFORMED,
                        "an Enter comes once",
                        List.of(
                                frame(BINARY, Arrays.copyOf(enterBytes, 1)),
                                frame(LAST | PONG, new byte[0]),
                                frame(LAST | CONTINUATION, Arrays.copyOfRange(enterBytes, 1, enterBytes.length)))),
                new Offence("wrong version", false, FAREWELL_WRONG_VERSION, "not 99", List.of(hello(99, "early"))),
                new Offence(
                        "blank name",
                        false,
                        FAREWELL_LOGIN_REFUSED,
                        "name",
                        List.of(hello(WelcomeCodec.PROTOCOL_VERSION, " "))),
                new Offence("no hello", false, FAREWELL_MALFORMED, "must hold a Hello", List.of(enter)),
                new Offence("second enter", true, FAREWELL_MALFORMED, "an Enter comes once", List.of(enter)),
                new Offence("command out of order", true, FAREWELL_MALFORMED, "expected command 1", List.of(command)),
                new Offence(
                        "flood", true, FAREWELL_TOO_MANY, "messages a second", flood(frame(ClientFrame.newBuilder()))),
                new Offence(
                        "flood of fragments",
                        true,
                        FAREWELL_TOO_MANY,
                        "messages a second",
                        List.of(
                                frame(BINARY, new byte[0]),
                                flood(frame(CONTINUATION, new byte[0])).get(0))),
                new Offence(
                        "flood of bytes",
                        true,
                        FAREWELL_TOO_MANY,
                        "bytes a second",
                        Collections.nCopies(2 * Limits.BYTE_BURST / Limits.FRAME_BYTES, ballast())),
                new Offence(
                        "flood before a login",
                        false,
                        FAREWELL_TOO_MANY,
                        "before the Enter",
                        flood(frame(LAST | PONG, new byte[0]))));
    }

    @ParameterizedTest
    @MethodSource("offences")
    void offenderIsToldWhyAndBystandersPlayOn(Offence offence) throws IOException {
        String counter = offence.reason.name().toLowerCase(Locale.ROOT);
        long before = Nodes.counter(node, counter);
        try (RawSocket offender = connect()) {
            if (offence.afterLogin) {
                offender.enter(offence.name, SQUARE);
            }
            for (byte[] frame : offence.frames) {
                offender.write(frame);
            }

            Wire.Goodbye goodbye = offender.goodbye();

            assertThat(goodbye.getReason()).isEqualTo(offence.reason);
            assertThat(goodbye.getDetail()).contains(offence.detail);
            bystandersPlayOn();
            testClients.playUntil(
                    "only the bystanders are connected", () -> node.status().connections() == 2);
        }
        assertThat(Nodes.counter(node, counter)).isEqualTo(before + 1);
    }

    @Test
    void clientThatStopsReadingIsHeldAndThenDroppedWithAReason() throws IOException {
        long holds = Nodes.counter(node, "view_holds");
        try (RawSocket deaf = connect()) {
            long id = deaf.enter("deaf", SQUARE);
            testClients.playUntil("it is seen", () -> subscriber.replica(id).isPresent());
            testClients.playUntil("its view is held", () -> Nodes.counter(node, "view_holds") > holds);
            bystandersPlayOn();
            testClients.playUntil("it is gone", () -> subscriber.replica(id).isEmpty());

            assertThat(deaf.goodbye().getReason()).isEqualTo(FAREWELL_TIMED_OUT);
            assertThat(deaf.isClosedByServer()).isTrue();
        }
        bystandersPlayOn();
    }

    private static void bystandersPlayOn() {
        boolean home = walker.avatar().orElseThrow().position().distanceTo(SQUARE) < 0.5;
        testClients.walk(walker, home ? SQUARE.plus(Vec3.of(1.5, 0)) : SQUARE, subscriber);
    }

    private static RawSocket connect() throws IOException {
        RawSocket socket = new RawSocket(node.playUrl());
        assertThat(socket.upgrade()).startsWith("HTTP/1.1 101");
        return socket;
    }

    /** Frames that are legal one by one. They go in one write, so the sender's pace does not matter. */
    private static List<byte[]> flood(byte[] empty) {
        byte[] all = new byte[empty.length * Limits.MESSAGE_BURST * 5];
        for (int at = 0; at < all.length; at += empty.length) {
            System.arraycopy(empty, 0, all, at, empty.length);
        }
        return List.of(all);
    }

    /** A large frame of a field that no server knows. */
    private static byte[] ballast() {
        UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder()
                .addLengthDelimited(ByteString.copyFrom(new byte[Limits.FRAME_BYTES - 16]));
        return frame(ClientFrame.newBuilder()
                .setUnknownFields(
                        UnknownFieldSet.newBuilder().addField(99, field.build()).build()));
    }
}
