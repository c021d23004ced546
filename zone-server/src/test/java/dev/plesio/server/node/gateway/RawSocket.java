package dev.plesio.server.node.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** A WebSocket written by hand, which can send what no library would, and reads only when told to. */
public final class RawSocket implements AutoCloseable {
    static final int CONTINUATION = 0;
    static final int TEXT = 1;
    static final int BINARY = 2;
    static final int PONG = 10;
    static final int LAST = 0x80;

    private static final int CLOSE = 8;
    private static final int MASKED = 0x80;

    private final Socket socket;
    private final DataInputStream in;

    public RawSocket(URI url) throws IOException {
        this(new Socket(url.getHost(), url.getPort()));
    }

    public RawSocket(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(90_000);
        in = new DataInputStream(socket.getInputStream());
    }

    /** Asks for a WebSocket, with some further headers, and returns the head of the answer. */
    public String upgrade(String... headers) throws IOException {
        write(request(headers));
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            head.append((char) in.readUnsignedByte());
        }
        return head.toString();
    }

    /** Logs in, and returns the avatar's id. */
    long enter(String name, Vec3 place) throws IOException {
        write(hello(WelcomeCodec.PROTOCOL_VERSION, name));
        while (true) {
            ServerFrame frame = ServerFrame.parseFrom(read(BINARY));
            assertThat(frame.hasGoodbye()).as("%s", frame).isFalse();
            if (frame.hasPing()) {
                Wire.Pong.Builder pong = Wire.Pong.newBuilder()
                        .setNumber(frame.getPing().getNumber())
                        .setClientTimeMs(System.nanoTime() / 1_000_000);
                write(frame(ClientFrame.newBuilder().setPong(pong)));
            }
            if (frame.hasWelcome()) {
                write(frame(ClientFrame.newBuilder()
                        .setEnter(Wire.Enter.newBuilder().setPosition(MotionCodec.writePosition(place)))));
            }
            if (frame.hasEntered()) {
                return frame.getEntered().getId();
            }
        }
    }

    /** Reads up to the goodbye, and checks that the closing frame follows it with the same reason. */
    Wire.Goodbye goodbye() throws IOException {
        ServerFrame frame;
        do {
            frame = ServerFrame.parseFrom(read(BINARY));
        } while (!frame.hasGoodbye());
        assertThat(new String(read(CLOSE), StandardCharsets.ISO_8859_1))
                .endsWith(frame.getGoodbye().getReason().name());
        return frame.getGoodbye();
    }

    public boolean isClosedByServer() throws IOException {
        try {
            return in.read() < 0;
        } catch (SocketException | SSLException resetOrAlert) {
            return true;
        }
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    static byte[] request(String... headers) {
        String usual = """
                GET /play HTTP/1.1
                Host: localhost
                Upgrade: websocket
                Connection: Upgrade
                Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==
                Sec-WebSocket-Version: 13
                """;
        return Stream.concat(usual.lines(), Stream.of(headers))
                .collect(Collectors.joining("\r\n", "", "\r\n\r\n"))
                .getBytes(StandardCharsets.US_ASCII);
    }

    static byte[] hello(int version, String name) {
        return frame(ClientFrame.newBuilder()
                .setHello(Wire.Hello.newBuilder().setVersion(version).setGuestName(name)));
    }

    static byte[] frame(ClientFrame.Builder message) {
        return frame(LAST | BINARY, message.build().toByteArray());
    }

    /** The mask is zero, which leaves the payload as it is. */
    static byte[] frame(int kind, byte[] payload) {
        ByteBuffer frame = ByteBuffer.allocate(payload.length + 14).put((byte) kind);
        if (payload.length < 126) {
            frame.put((byte) (MASKED | payload.length));
        } else if (payload.length < 1 << 16) {
            frame.put((byte) (MASKED | 126)).putShort((short) payload.length);
        } else {
            frame.put((byte) (MASKED | 127)).putLong(payload.length);
        }
        frame.putInt(0).put(payload);
        byte[] bytes = new byte[frame.flip().remaining()];
        frame.get(bytes);
        return bytes;
    }

    private byte[] read(int kind) throws IOException {
        assertThat(in.readUnsignedByte()).as("the kind of frame").isEqualTo(LAST | kind);
        int length = in.readUnsignedByte();
        return in.readNBytes(length < 126 ? length : length == 126 ? in.readUnsignedShort() : (int) in.readLong());
    }
}
