package dev.plesio.client;

import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * Carries whole packets to and from a server, reliably and in order, as a WebSocket does. Any thread may call it. A
 * transport that wraps another must forward {@link #redial}, {@link #relocate} and {@link #addresses} too.
 */
public interface Transport {
    /** Starts to connect, and reports to {@code events} from then on. Called once. */
    void open(Events events);

    /** Sends a packet, or drops it if the transport is closed. Never blocks. */
    void send(byte[] frame);

    void close();

    /**
     * Returns a transport to replace this one, through any node of the same world: at the next address, if there are
     * several. It must do nothing until it is opened, which may happen while this one is open, or never. If this
     * returns empty, the client cannot resume and ends with its connection.
     */
    default Optional<Transport> redial() {
        return Optional.empty();
    }

    /**
     * Like {@link #redial}, but with addresses that the server suggested: either in a request to relocate, or as its
     * list of the other nodes.
     */
    default Optional<Transport> relocate(List<URI> suggested) {
        return redial();
    }

    /** How many addresses {@link #redial} cycles through. A client tries them all before it pauses. */
    default int addresses() {
        return 1;
    }

    /** What happens on a transport. Calls come from any thread, but one at a time. */
    interface Events {
        void opened();

        void received(byte[] frame);

        /** The last call, also when the transport never opened. */
        void closed(String cause);
    }
}
