package dev.plesio.server.gateway;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes to one WebSocket, in order. While nothing is queued in Netty and there is no TLS, a packet goes straight to
 * the operating system. With thousands of sockets each object of a pipeline is a cache miss, and the pipelines take a
 * tenth of a node's time.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and that is handled.
final class SocketWriter {
    /** The size of a thread's buffer. Larger packets are rare, and go through the pipeline. */
    static final int BUFFER_BYTES = 16 << 10;

    private static final int MAX_HEADER_BYTES = 4;
    private static final byte WHOLE_BINARY_FRAME = (byte) 0x82;
    private static final int TWO_LENGTH_BYTES = 126;

    /**
     * How long a socket stays open after a write has failed. A client that logs out and closes at once resets the
     * connection, and its logout may still be unread. Without it, the avatar would linger.
     */
    private static final int LAST_READ_MS = 200;

    private final Channel channel;
    private final ByteBuffer buffer;
    private @Nullable Socket socket;
    private int inPipeline;

    /** {@code buffer} must be direct. All sockets of this thread share it. */
    SocketWriter(Channel channel, ByteBuffer buffer) {
        this.channel = channel;
        this.buffer = buffer;
        channel.config().setAutoClose(false);
        if (channel instanceof UnixChannel unix
                && unix.fd() instanceof Socket plain
                && channel.pipeline().get(SslHandler.class) == null) {
            socket = plain;
        }
    }

    void send(byte[] bytes, int offset, int length) {
        if (socket == null || inPipeline > 0 || length > BUFFER_BYTES - MAX_HEADER_BYTES || !socket.isOpen()) {
            write(new BinaryWebSocketFrame(Unpooled.copiedBuffer(bytes, offset, length)));
            return;
        }
        buffer.clear().put(WHOLE_BINARY_FRAME);
        if (length < TWO_LENGTH_BYTES) {
            buffer.put((byte) length);
        } else {
            buffer.put((byte) TWO_LENGTH_BYTES).putChar((char) length);
        }
        buffer.put(bytes, offset, length).flip();
        try {
            buffer.position(socket.send(buffer, 0, buffer.limit()));
        } catch (IOException lost) {
            // The write through the pipeline fails in the same way, and closes the socket as usual.
            socket = null;
        }
        if (buffer.hasRemaining()) {
            write(Unpooled.copiedBuffer(buffer));
        }
    }

    /** Sends through the pipeline. Later packets take the same path until this one has gone out, to keep the order. */
    void write(Object message) {
        inPipeline++;
        channel.writeAndFlush(message).addListener(written -> {
            inPipeline--;
            if (!written.isSuccess() && channel.isOpen()) {
                channel.eventLoop().schedule(() -> channel.close(), LAST_READ_MS, TimeUnit.MILLISECONDS);
            }
        });
    }

    /** Whether the client has taken nearly all that was sent. */
    boolean isWritable() {
        return inPipeline == 0 || channel.isWritable();
    }
}
