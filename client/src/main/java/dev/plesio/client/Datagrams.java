package dev.plesio.client;

import java.util.function.Consumer;

/** A socket for packets that go straight between clients. Packets may be lost, duplicated, reordered or forged. */
public interface Datagrams {
    /** Starts to listen. The recipient may then be called on any thread. Called once. */
    void open(Consumer<byte[]> recipient);

    /** The port that it listens on, or zero if it does not. */
    int port();

    /** Sends a packet. It never blocks or throws: what cannot be sent is lost. The address has 4 or 16 bytes. */
    void send(byte[] address, int port, byte[] packet);

    void close();
}
