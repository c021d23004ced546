package dev.plesio.bots.bench.load;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;

/** The client's end of TLS on a socket that never blocks. Every socket has a full handshake, as a new player does. */
final class TlsLayer implements ByteChannel {
    /** What the sockets of one thread share. The JDK's ciphers are faster on the heap. */
    record Shared(SSLContext context, ByteBuffer incoming, ByteBuffer outgoing) {
        Shared(SSLContext context) {
            this(context, ByteBuffer.allocate(1 << 18), ByteBuffer.allocate(1 << 15));
        }
    }

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final SocketChannel channel;
    private final Shared shared;
    private final SSLEngine engine;

    /** The start of a record that is not whole yet. */
    private byte[] unread = {};

    /** What was written before the end of the handshake. */
    private ByteBuffer unsent = NOTHING;

    TlsLayer(SocketChannel channel, Shared shared) {
        this.channel = channel;
        this.shared = shared;
        engine = shared.context.createSSLEngine();
        engine.setUseClientMode(true);
    }

    /** Takes all the bytes. Only one write may come before the server's first answer. */
    @Override
    public int write(ByteBuffer plain) throws IOException {
        int count = plain.remaining();
        wrap(plain);
        if (plain.hasRemaining()) {
            unsent = ByteBuffer.allocate(plain.remaining()).put(plain).flip();
        }
        return count;
    }

    /** Returns how many bytes came from the socket, which are more than they decrypt to. */
    @Override
    public int read(ByteBuffer plain) throws IOException {
        ByteBuffer records = shared.incoming.clear().put(unread);
        int count = channel.read(records);
        records.flip();
        Status status = Status.OK;
        while (records.hasRemaining() && status == Status.OK) {
            status = engine.unwrap(records, plain).getStatus();
            continueHandshake();
        }
        if (status == Status.BUFFER_OVERFLOW) {
            throw new IOException("a frame is too large");
        }
        if (records.hasRemaining() || unread.length > 0) {
            unread = new byte[records.remaining()];
            records.get(unread);
        }
        return count;
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void continueHandshake() throws IOException {
        while (true) {
            HandshakeStatus next = engine.getHandshakeStatus();
            if (next == HandshakeStatus.NEED_TASK) {
                engine.getDelegatedTask().run();
            } else if (next == HandshakeStatus.NEED_WRAP
                    || (next == HandshakeStatus.NOT_HANDSHAKING && unsent.hasRemaining())) {
                wrap(unsent);
            } else {
                return;
            }
        }
    }

    private void wrap(ByteBuffer plain) throws IOException {
        ByteBuffer records = shared.outgoing.clear();
        Status status = engine.wrap(plain, records).getStatus();
        channel.write(records.flip());
        if (status != Status.OK || records.hasRemaining()) {
            throw new IOException("the socket has closed, or is full");
        }
    }
}
