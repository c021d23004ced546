package dev.plesio.server.gateway;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Writes to one WebSocket, in order. It frames and encrypts a packet in buffers that the thread's sockets share, and
 * gives it straight to the operating system. Only what that does not take is queued in Netty. With thousands of sockets
 * each object of a pipeline is a cache miss, and writing through the pipelines takes a tenth of a node's time.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel, and that is handled.
final class SocketWriter {
    // The first byte of a frame that is not fragmented.
    static final byte BINARY = (byte) 0x82;
    static final byte CLOSE = (byte) 0x88;
    static final byte PONG = (byte) 0x8A;

    /** The most that one TLS record holds. A larger frame is written in pieces. */
    static final int PIECE_BYTES = 16 << 10;

    private static final byte TWO_LENGTH_BYTES = 126;
    private static final byte EIGHT_LENGTH_BYTES = 127;

    /**
     * How long a socket stays open after a write has failed. A client that logs out and closes at once resets the
     * connection, and its logout may still be unread. Without it, the avatar would linger.
     */
    private static final int LAST_READ_MS = 200;

    private record Buffers(ByteBuffer plain, ByteBuffer encrypted) {}

    private static final FastThreadLocal<Buffers> BUFFERS = new FastThreadLocal<>() {
        @Override
        protected Buffers initialValue() {
            return new Buffers(ByteBuffer.allocateDirect(PIECE_BYTES), ByteBuffer.allocateDirect(2 * PIECE_BYTES));
        }
    };

    private final Buffers buffers = BUFFERS.get();
    private final Channel channel;

    /** What is written here passes no handler, and so is not encrypted again. */
    private final ChannelHandlerContext firstHandler;

    /** Also holds what TLS sends of its own, such as a key update. */
    private final ChannelOutboundBuffer queue;

    private final @Nullable SSLEngine tls;
    private @Nullable Socket socket;
    private int queuedWrites;

    /** Create and use it on the socket's thread, once the upgrade has been answered. */
    SocketWriter(Channel channel) {
        this.channel = channel;
        this.firstHandler = channel.pipeline().firstContext();
        this.queue = channel.unsafe().outboundBuffer();
        SslHandler handler = channel.pipeline().get(SslHandler.class);
        this.tls = handler == null ? null : handler.engine();
        this.socket = channel instanceof UnixChannel unix && unix.fd() instanceof Socket direct ? direct : null;
        channel.config().setAutoClose(false);
    }

    /** Sends one frame. The bytes are copied before this returns. */
    void send(byte kind, byte[] bytes, int offset, int length) {
        ByteBuffer piece = buffers.plain.clear().put(kind);
        if (length < TWO_LENGTH_BYTES) {
            piece.put((byte) length);
        } else if (length <= Character.MAX_VALUE) {
            piece.put(TWO_LENGTH_BYTES).putChar((char) length);
        } else {
            piece.put(EIGHT_LENGTH_BYTES).putLong(length);
        }
        int sent = 0;
        do {
            int count = Math.min(length - sent, piece.remaining());
            piece.put(bytes, offset + sent, count).flip();
            if (tls == null) {
                write(piece);
            } else {
                encryptAndWrite(tls, piece);
            }
            piece.clear();
            sent += count;
        } while (sent < length);
    }

    /** Whether the client has taken nearly all that was sent. */
    boolean isWritable() {
        return queuedWrites == 0 || channel.isWritable();
    }

    private void encryptAndWrite(SSLEngine engine, ByteBuffer piece) {
        ByteBuffer records = buffers.encrypted;
        try {
            while (piece.hasRemaining()) {
                if (engine.wrap(piece, records.clear()).bytesProduced() == 0) {
                    throw new SSLException("the TLS session has ended");
                }
                write(records.flip());
            }
        } catch (SSLException ended) {
            closeAfterLastRead();
        }
    }

    private void write(ByteBuffer bytes) {
        if (socket != null
                && queuedWrites == 0
                && socket.isOpen()
                && (tls == null || queue.totalPendingWriteBytes() == 0)) {
            try {
                bytes.position(socket.send(bytes, 0, bytes.limit()));
            } catch (IOException lost) {
                // The queued write fails in the same way, and closes the socket as usual.
                socket = null;
            }
        }
        if (bytes.hasRemaining()) {
            queuedWrites++;
            firstHandler
                    .writeAndFlush(channel.alloc().ioBuffer(bytes.remaining()).writeBytes(bytes))
                    .addListener(written -> {
                        queuedWrites--;
                        if (!written.isSuccess()) {
                            closeAfterLastRead();
                        }
                    });
        }
    }

    private void closeAfterLastRead() {
        if (channel.isOpen()) {
            channel.eventLoop().schedule(() -> channel.close(), LAST_READ_MS, TimeUnit.MILLISECONDS);
        }
    }
}
