package dev.plesio.bots;

import dev.plesio.client.Datagrams;
import java.util.function.Consumer;

/** A socket in memory that receives whatever it sends. */
public final class EchoDatagrams implements Datagrams {
    public Consumer<byte[]> recipient = packet -> {};
    public int sent;

    @Override
    public void open(Consumer<byte[]> newRecipient) {
        recipient = newRecipient;
    }

    @Override
    public int port() {
        return 4_000;
    }

    @Override
    public void send(byte[] address, int port, byte[] packet) {
        sent++;
        recipient.accept(packet);
    }

    @Override
    public void close() {
        recipient = packet -> {};
    }
}
