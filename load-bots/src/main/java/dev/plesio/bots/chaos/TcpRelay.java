package dev.plesio.bots.chaos;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Forwards TCP connections to one address, and can hold those from chosen addresses. A held connection is as silent as
 * a cut cable: nothing passes in either direction, not even its close. Thread-safe.
 */
final class TcpRelay implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int CONNECT_TIMEOUT_MS = 10_000;

    private final ServerSocket listener;
    private final InetSocketAddress target;
    private final Set<Link> links = new HashSet<>();
    private Predicate<InetAddress> held = caller -> false;

    /** Listens on any free port of loopback. */
    TcpRelay(InetSocketAddress target) throws IOException {
        this.listener = new ServerSocket(0, 0, Loopback.address(1));
        this.target = target;
        spawn(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Holds the connections from these addresses, new ones too. */
    synchronized void hold(Predicate<InetAddress> callers) {
        held = callers;
        notifyAll();
    }

    /** Lets through what was held. */
    void release() {
        hold(caller -> false);
    }

    /** Closes every connection, discards what was held, and lets new connections through. */
    synchronized void reset() {
        List.copyOf(links).forEach(Link::end);
        release();
    }

    @Override
    public synchronized void close() {
        shut(listener);
        reset();
    }

    private void accept() {
        try {
            while (true) {
                Link link = new Link(listener.accept());
                synchronized (this) {
                    links.add(link);
                    if (listener.isClosed()) {
                        link.end();
                    }
                }
                spawn(link::run);
            }
        } catch (IOException closed) {
            close();
        }
    }

    private static void spawn(Runnable work) {
        Thread thread = new Thread(work, "plesio-relay");
        thread.setDaemon(true);
        thread.start();
    }

    private static void shut(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // It is of no more use either way.
        }
    }

    private final class Link {
        private final Socket caller;
        private final Socket callee = new Socket(Proxy.NO_PROXY);
        private int directionsOpen = 2;

        Link(Socket caller) {
            this.caller = caller;
        }

        void run() {
            try {
                awaitPassage();
                callee.connect(target, CONNECT_TIMEOUT_MS);
                caller.setTcpNoDelay(true);
                callee.setTcpNoDelay(true);
            } catch (IOException unreachable) {
                end();
                return;
            }
            spawn(() -> pump(callee, caller));
            pump(caller, callee);
        }

        void end() {
            synchronized (TcpRelay.this) {
                links.remove(this);
                shut(caller);
                shut(callee);
            }
        }

        private void pump(Socket from, Socket to) {
            byte[] buffer = new byte[BUFFER_BYTES];
            try {
                InputStream input = from.getInputStream();
                for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
                    awaitPassage();
                    to.getOutputStream().write(buffer, 0, count);
                }
                awaitPassage();
                to.shutdownOutput();
                endOneDirection();
            } catch (IOException broken) {
                awaitPassage();
                end();
            }
        }

        private void endOneDirection() {
            synchronized (TcpRelay.this) {
                if (--directionsOpen == 0) {
                    end();
                }
            }
        }

        private void awaitPassage() {
            synchronized (TcpRelay.this) {
                try {
                    while (held.test(caller.getInetAddress()) && !caller.isClosed()) {
                        TcpRelay.this.wait();
                    }
                } catch (InterruptedException e) {
                    end();
                }
            }
        }
    }
}
