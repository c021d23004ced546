package dev.plesio.client.net;

import dev.plesio.client.Datagrams;
import dev.plesio.protocol.message.Hmacs;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The network threads, and the factory of sockets. One thread is enough for a game, and a few for thousands of bots.
 */
public final class Network implements AutoCloseable {
    private final EventLoopGroup loops;
    private final Trust trust;

    public Network() {
        this(1);
    }

    public Network(int threads) {
        this(threads, Trust.system());
    }

    /** For servers whose certificates come from a private certificate authority. */
    public Network(int threads, Trust trust) {
        this.trust = trust;
        Hmacs.prepare();
        loops = new MultiThreadIoEventLoopGroup(
                threads,
                new DefaultThreadFactory("plesio-client", true),
                Epoll.isAvailable() ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    /**
     * A transport to an address such as {@code ws://127.0.0.1:7777/play}. It connects when a client opens it.
     *
     * @throws IllegalArgumentException if the address is not a {@code ws://} or {@code wss://} URL with a host
     */
    public WebSocket webSocket(URI url) {
        return webSocket(List.of(url));
    }

    /**
     * The same, with several nodes of one world. A client tries them in this order. After losing a connection, it
     * starts with the next address.
     *
     * @throws IllegalArgumentException also if there is no address
     */
    public WebSocket webSocket(List<URI> urls) {
        if (urls.isEmpty()) {
            throw new IllegalArgumentException("there is no address to connect to");
        }
        for (URI url : urls) {
            if (!Addresses.isValid(url)) {
                throw new IllegalArgumentException("expected an address like ws://127.0.0.1:7777/play, but got " + url);
            }
        }
        return new WebSocket(new Addresses(List.copyOf(urls), List.copyOf(urls)), trust, loops.next());
    }

    /** A UDP socket for {@link dev.plesio.client.Login#withPeers}, on any free port of an address of this machine. */
    public Datagrams udp(InetAddress local) {
        return new Udp(local, loops.next());
    }

    /** Closes every socket, and stops the threads. */
    @Override
    public void close() {
        // A stopping event loop closes its sockets before it runs queued writes, such as a logout. So drain it first.
        for (EventExecutor loop : loops) {
            if (!loop.isShuttingDown()) {
                loop.submit(() -> {}).awaitUninterruptibly(2, TimeUnit.SECONDS);
            }
        }
        loops.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
