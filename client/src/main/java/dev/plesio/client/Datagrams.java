package dev.plesio.client;

import java.util.function.Consumer;

/** Carries packets straight to and from other clients. They may be lost, repeated, reordered or forged. */
public interface Datagrams {
    /** Starts to listen, and from then on hands over packets on any thread. Called once. */
    void open(Consumer<byte[]> recipient);

    /** The port that it listens on, or zero if it does not. */
    int port();

    /** Never blocks, and never fails: what cannot be sent is lost. The address has four or sixteen bytes. */
    void send(byte[] address, int port, byte[] packet);

    void close();
}
