package dev.plesio.client;

import java.net.URI;
import java.util.List;
import java.util.Optional;

/** Carries whole frames to and from a server, reliably and in order. Any thread may call it. */
public interface Transport {
    /** Starts to connect, and reports from then on. Called once. */
    void open(Events events);

    /** Sends a frame, or drops it if the transport is closed. Never blocks. */
    void send(byte[] frame);

    void close();

    /**
     * Another transport to the same world, through any of its nodes, to take the place of this one: at the next address,
     * if there are several. It must do nothing until it is opened, which may be while this one is open, or never.
     * Without one, a client ends when its connection does.
     */
    default Optional<Transport> redial() {
        return Optional.empty();
    }

    /**
     * The same, when the server has suggested these addresses: in a request to move, or as its list of the other nodes
     * before this connection failed.
     */
    default Optional<Transport> relocate(List<URI> suggested) {
        return redial();
    }

    /** How many addresses {@link #redial} goes round. A client tries them all before it pauses. */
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
