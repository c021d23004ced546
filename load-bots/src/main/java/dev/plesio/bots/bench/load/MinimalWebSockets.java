package dev.plesio.bots.bench.load;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** The bots' sockets, and the buffers that they share. */
final class MinimalWebSockets implements AutoCloseable {
    /** Players come from many addresses, and a node limits the logins of each. */
    private static final int SOURCE_ADDRESSES = 250;

    /** Reading this many sockets takes about a millisecond. */
    private static final int SOCKETS_PER_BATCH = 200;

    private final Selector selector;
    private final Optional<TlsLayer.Shared> tls;
    private final ByteBuffer input = ByteBuffer.allocateDirect(4 << 20);
    private final ByteBuffer output = ByteBuffer.allocateDirect(1 << 10);

    long bytes;
    long frames;
    private long served;

    MinimalWebSockets(Optional<SSLContext> tlsContext) {
        tls = tlsContext.map(TlsLayer.Shared::new);
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    MinimalWebSocket open(URI url, int player, MinimalWebSocket.Reader reader, Runnable onClose) {
        try {
            byte[] source = {127, 0, 1, (byte) (1 + player % SOURCE_ADDRESSES)};
            SocketChannel channel = SocketChannel.open(StandardProtocolFamily.INET);
            channel.configureBlocking(false);
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            channel.bind(new InetSocketAddress(InetAddress.getByAddress(source), 0));
            ByteChannel stream = tls.isPresent() ? new TlsLayer(channel, tls.get()) : channel;
            MinimalWebSocket socket = new MinimalWebSocket(this, channel, stream, url, reader, onClose);
            SelectionKey key = channel.register(selector, SelectionKey.OP_CONNECT, socket);
            if (channel.connect(new InetSocketAddress(url.getHost(), url.getPort()))) {
                socket.askToUpgrade(key);
            }
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot connect to " + url + ": " + e.getMessage(), e);
        }
    }

    /**
     * Serves the sockets that are ready. It never blocks: on loopback the server would then pay for waking this thread
     * with each write, a cost that no real client causes.
     * @param betweenBatches the work that cannot wait until a burst of packets has been read
     * @return how many were ready
     */
    int poll(Runnable betweenBatches) {
        try {
            return selector.selectNow(key -> {
                ((MinimalWebSocket) key.attachment()).serve(key);
                if (++served % SOCKETS_PER_BATCH == 0) {
                    betweenBatches.run();
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ByteBuffer input() {
        return input.clear();
    }

    ByteBuffer output() {
        return output.clear();
    }

    void discard(SelectableChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        selector.keys().forEach(key -> discard(key.channel()));
        try {
            selector.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
