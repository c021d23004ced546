package dev.plesio.bots.bench.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/**
 * The smallest WebSocket client that works with a server on this machine. A library's pipeline spends about as much CPU
 * reading a frame as the server spends writing it, and the generator has no more cores than the server.
 */
final class MinimalWebSocket {
    private static final int BINARY = 0x82;
    private static final int MASKED = 0x80;
    private static final int TWO_LENGTH_BYTES = 126;
    private static final int EIGHT_LENGTH_BYTES = 127;
    private static final int BLANK_LINE = 0x0d0a0d0a;

    /** Receives a socket's frames. */
    interface Reader {
        default void opened() {}

        /** The bytes are valid only during this call. */
        void read(ByteBuffer frame) throws IOException;
    }

    private final MinimalWebSockets sockets;
    private final SocketChannel channel;

    /** The channel itself, or TLS on it. */
    private final ByteChannel stream;

    private final URI url;
    private final Reader reader;
    private final Runnable onClose;

    private byte[] unread = {};
    private boolean upgraded;

    MinimalWebSocket(
            MinimalWebSockets sockets,
            SocketChannel channel,
            ByteChannel stream,
            URI url,
            Reader reader,
            Runnable onClose) {
        this.sockets = sockets;
        this.channel = channel;
        this.stream = stream;
        this.url = url;
        this.reader = reader;
        this.onClose = onClose;
    }

    /** Sends a frame of under 126 bytes, with a mask of zeros. */
    void send(byte[] payload) {
        if (payload.length >= TWO_LENGTH_BYTES) {
            throw new IllegalArgumentException("a bot's frame has " + payload.length + " bytes");
        }
        write(sockets.output()
                .put((byte) BINARY)
                .put((byte) (MASKED | payload.length))
                .putInt(0)
                .put(payload));
    }

    void serve(SelectionKey key) {
        try {
            if (upgraded || !key.isConnectable()) {
                read();
            } else if (channel.finishConnect()) {
                askToUpgrade(key);
            }
        } catch (IOException lost) {
            close();
        }
    }

    void askToUpgrade(SelectionKey key) {
        key.interestOps(SelectionKey.OP_READ);
        String request = "GET " + url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery())
                + " HTTP/1.1\r\nHost: " + url.getRawAuthority()
                + "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13"
                + "\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
        write(sockets.output().put(request.getBytes(US_ASCII)));
    }

    void close() {
        if (channel.isOpen()) {
            sockets.discard(channel);
            onClose.run();
        }
    }

    /** If the socket's send buffer is full, the server has in effect dropped the player, so the socket is closed. */
    private void write(ByteBuffer bytes) {
        try {
            stream.write(bytes.flip());
            if (bytes.hasRemaining()) {
                close();
            }
        } catch (IOException lost) {
            close();
        }
    }

    private void read() throws IOException {
        ByteBuffer input = sockets.input().put(unread);
        int count = stream.read(input);
        if (count < 0 || input.position() == input.capacity()) {
            throw new IOException("the socket has closed, or a frame is too large");
        }
        sockets.bytes += count;
        input.flip();
        if (!upgraded && skipHeaders(input)) {
            upgraded = true;
            reader.opened();
        }
        boolean more = upgraded;
        while (more) {
            more = channel.isOpen() && readFrame(input);
        }
        if (input.hasRemaining() || unread.length > 0) {
            unread = new byte[input.remaining()];
            input.get(unread);
        }
    }

    private static boolean skipHeaders(ByteBuffer input) throws IOException {
        for (int at = 0; at + Integer.BYTES <= input.limit(); at++) {
            if (input.getInt(at) == BLANK_LINE) {
                if (!US_ASCII.decode(input.slice(0, at)).toString().startsWith("HTTP/1.1 101")) {
                    throw new IOException("the server did not upgrade");
                }
                input.position(at + Integer.BYTES);
                return true;
            }
        }
        return false;
    }

    /** False if the next frame is not whole yet. */
    private boolean readFrame(ByteBuffer input) throws IOException {
        int at = input.position();
        int code = input.remaining() < 2 ? 0 : input.get(at + 1) & 0x7f;
        int header = code == EIGHT_LENGTH_BYTES ? 10 : code == TWO_LENGTH_BYTES ? 4 : 2;
        if (input.remaining() < header) {
            return false;
        }
        long length = header == 10 ? input.getLong(at + 2) : header == 4 ? input.getChar(at + 2) : code;
        if (input.remaining() - header < length) {
            return false;
        }
        if (Byte.toUnsignedInt(input.get(at)) != BINARY) {
            throw new IOException("the server is closing the socket");
        }
        int limit = input.limit();
        int end = at + header + (int) length;
        sockets.frames++;
        reader.read(input.limit(end).position(at + header));
        input.limit(limit).position(end);
        return true;
    }
}
