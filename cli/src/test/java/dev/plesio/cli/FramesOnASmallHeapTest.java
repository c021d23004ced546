package dev.plesio.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Scanner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Frames that expand past a limit, sent to a real process that has 256 MB and ends at once if that runs out. Bytes are
 * written as the characters of Latin-1.
 */
class FramesOnASmallHeapTest {
    private static final int PATIENCE_MS = 120_000;
    private static final int CONTINUATION = 0;
    private static final int BINARY = 2;
    private static final int COMPRESSED = 0x40;
    private static final int LAST = 0x80;

    /** The client's limit on a frame. */
    private static final int LARGEST = 20 << 20;

    @TempDir
    Path folder;

    record Bomb(String name, String refusal, String bytes) {
        @Override
        public String toString() {
            return name;
        }
    }

    @Test
    void nodeRefusesEachFrameWithItsCauseAndServesOn() throws Exception {
        String words = "server --game=none --json --port=0 --admin-port=0 --cluster-port=0";
        try (ChildProcess node = new ChildProcess(folder, words, "-Xmx256m")) {
            node.runUntil("it is ready", () -> node.out().endsWith("\n"));
            URI url = URI.create(node.json().get("play_url").asText());
            String hello = masked(LAST | BINARY, "\n\5\10\1\22\1a");

            assertRefuses(url, header(LAST | BINARY, true, 1L << 40), "at most 65536 bytes");
            assertRefuses(
                    url,
                    masked(BINARY, "x")
                            + masked(CONTINUATION, "x".repeat(60_000)).repeat(2),
                    "at most 65536 bytes");
            assertRefuses(url, masked(BINARY, "") + masked(CONTINUATION, "").repeat(20_000), "over 400 messages");
            assertRefuses(url, masked(LAST | COMPRESSED | BINARY, "x"), "no extension negotiated");
            // A hello that claims 2 GB; groups within groups; 32,000 commands of two bytes each.
            assertRefuses(url, masked(LAST | BINARY, "\n\377\377\377\377\7"), "not a ClientFrame");
            assertRefuses(url, masked(LAST | BINARY, "{".repeat(60_000)), "too many levels of nesting");
            assertRefuses(url, hello + masked(LAST | BINARY, "\"\0".repeat(32_000)), "over 400 messages");

            try (ChildProcess bots =
                    new ChildProcess(folder, "bots --count=1 --duration=1s --ramp=100ms --json --url=" + url)) {
                assertThat(bots.exitStatus()).as(bots.err()).isZero();
            }
            assertThat(node.err()).doesNotContain("\tat ");
        }
    }

    static Stream<Bomb> bombsForAClient() {
        String memory = "MiB of memory";
        return Stream.of(
                new Bomb("a declared terabyte", "frame length", header(LAST | BINARY, false, 1L << 40)),
                new Bomb(
                        "fragments",
                        "content length exceeded",
                        plain(BINARY, "x".repeat(LARGEST)) + plain(CONTINUATION, "x")),
                new Bomb("ten million empty notices", memory, plain(LAST | BINARY, "j\0".repeat(LARGEST / 2))),
                new Bomb(
                        "twenty million numbers",
                        memory,
                        plain(LAST | BINARY, "R\200\332\304\11" + "\0".repeat(20_000_000))));
    }

    @ParameterizedTest
    @MethodSource("bombsForAClient")
    void botDisconnectsWithTheCause(Bomb bomb) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ChildProcess bots = new ChildProcess(
                        folder,
                        "bots --count=1 --duration=1s --url=ws://127.0.0.1:" + server.getLocalPort() + "/play",
                        "-Xmx256m")) {
            server.setSoTimeout(PATIENCE_MS);
            try (Socket socket = server.accept()) {
                acceptUpgrade(socket);
                socket.getOutputStream().write(bomb.bytes.getBytes(ISO_8859_1));

                assertThat(bots.exitStatus()).as(bots.err()).isEqualTo(Main.FAILED);
                assertThat(bots.out() + bots.err()).contains(bomb.refusal);
            }
        }
    }

    private static void assertRefuses(URI url, String bytes, String refusal) throws IOException {
        try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            socket.setSoTimeout(PATIENCE_MS);
            socket.getOutputStream().write("""
                    GET /play HTTP/1.1\r
                    Host: localhost\r
                    Upgrade: websocket\r
                    Connection: Upgrade\r
                    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
                    Sec-WebSocket-Version: 13\r
                    Sec-WebSocket-Extensions: permessage-deflate\r
                    \r
                    """.getBytes(ISO_8859_1));
            Scanner answer = new Scanner(socket.getInputStream(), ISO_8859_1);
            assertThat(answer.findWithinHorizon("(?s).*?\r\n\r\n", 0))
                    .startsWith("HTTP/1.1 101")
                    .doesNotContain("deflate");

            socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));

            assertThat(answer.findWithinHorizon("(?s).*?FAREWELL_", 0)).contains(refusal);
        }
    }

    private static void acceptUpgrade(Socket socket) throws Exception {
        socket.setSoTimeout(PATIENCE_MS);
        Scanner request = new Scanner(socket.getInputStream(), ISO_8859_1);
        assertThat(request.findWithinHorizon("(?i)Sec-WebSocket-Key: (\\S+)\r", 0))
                .isNotNull();
        byte[] proof = MessageDigest.getInstance("SHA-1")
                .digest((request.match().group(1) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").getBytes(ISO_8859_1));
        String answer = "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
                + Base64.getEncoder().encodeToString(proof) + "\r\n\r\n";
        socket.getOutputStream().write(answer.getBytes(ISO_8859_1));
    }

    private static String masked(int kind, String payload) {
        return header(kind, true, payload.length()) + payload;
    }

    private static String plain(int kind, String payload) {
        return header(kind, false, payload.length()) + payload;
    }

    /** The mask is zero, which leaves the payload as it is. */
    private static String header(int kind, boolean masked, long length) {
        ByteBuffer header = ByteBuffer.allocate(14).put((byte) kind);
        int mask = masked ? 0x80 : 0;
        if (length < 126) {
            header.put((byte) (mask | length));
        } else if (length < 1 << 16) {
            header.put((byte) (mask | 126)).putShort((short) length);
        } else {
            header.put((byte) (mask | 127)).putLong(length);
        }
        return ISO_8859_1.decode(header.flip()) + (masked ? "\0\0\0\0" : "");
    }
}
