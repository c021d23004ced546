package dev.plesio.client;

/** Carries whole frames to and from a server, reliably and in order. Any thread may call it. */
public interface Transport {
    /** Starts to connect, and reports from then on. Called once. */
    void open(Events events);

    /** Sends a frame, or drops it if the transport is closed. Never blocks. */
    void send(byte[] frame);

    void close();

    /** What happens on a transport. Calls come from any thread, but one at a time. */
    interface Events {
        void opened();

        void received(byte[] frame);

        /** The last call, also when the transport never opened. */
        void closed(String cause);
    }
}
