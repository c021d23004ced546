package dev.plesio.bots.link;

import dev.plesio.client.Datagrams;
import java.util.function.Consumer;

/** Simulates a firewall: the socket has a port to announce, but drops every packet in both directions. */
public final class BlockedDatagrams implements Datagrams {
    private final Datagrams inner;

    public BlockedDatagrams(Datagrams inner) {
        this.inner = inner;
    }

    @Override
    public void open(Consumer<byte[]> recipient) {
        inner.open(packet -> {});
    }

    @Override
    public int port() {
        return inner.port();
    }

    @Override
    public void send(byte[] address, int port, byte[] packet) {
        // Lost.
    }

    @Override
    public void close() {
        inner.close();
    }
}
