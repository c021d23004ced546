package dev.plesio.bots.link;

import dev.plesio.client.Transport;

/** Counts the bytes that come down a WebSocket, the header of each frame included. */
public final class Meter implements Transport {
    private final Transport inner;
    private long receivedBytes;

    public Meter(Transport inner) {
        this.inner = inner;
    }

    public long receivedBytes() {
        return receivedBytes;
    }

    @Override
    public void open(Events events) {
        inner.open(new Events() {
            @Override
            public void opened() {
                events.opened();
            }

            @Override
            public void received(byte[] frame) {
                receivedBytes += headerBytes(frame.length) + frame.length;
                events.received(frame);
            }

            @Override
            public void closed(String cause) {
                events.closed(cause);
            }
        });
    }

    @Override
    public void send(byte[] frame) {
        inner.send(frame);
    }

    @Override
    public void close() {
        inner.close();
    }

    /** RFC 6455, section 5.2. A server's frames carry no mask. */
    private static int headerBytes(int payloadBytes) {
        if (payloadBytes < 126) {
            return 2;
        }
        return payloadBytes < 65_536 ? 4 : 10;
    }
}
