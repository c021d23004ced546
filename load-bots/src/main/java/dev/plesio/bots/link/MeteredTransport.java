package dev.plesio.bots.link;

import dev.plesio.client.Transport;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the bytes received on a WebSocket, including the header of each WebSocket frame. */
public final class MeteredTransport implements Transport {
    private final Transport inner;
    private final AtomicLong receivedBytes;

    public MeteredTransport(Transport inner) {
        this(inner, new AtomicLong());
    }

    private MeteredTransport(Transport inner, AtomicLong receivedBytes) {
        this.inner = inner;
        this.receivedBytes = receivedBytes;
    }

    /** The total for this transport and those that have replaced it. */
    public long receivedBytes() {
        return receivedBytes.get();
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
                receivedBytes.addAndGet(headerBytes(frame.length) + frame.length);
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

    @Override
    public Optional<Transport> redial() {
        return inner.redial().map(next -> new MeteredTransport(next, receivedBytes));
    }

    @Override
    public Optional<Transport> relocate(List<URI> suggested) {
        return inner.relocate(suggested).map(next -> new MeteredTransport(next, receivedBytes));
    }

    @Override
    public int addresses() {
        return inner.addresses();
    }

    /** RFC 6455, section 5.2. A server's frames carry no mask. */
    private static int headerBytes(int payloadBytes) {
        if (payloadBytes < 126) {
            return 2;
        }
        return payloadBytes < 65_536 ? 4 : 10;
    }
}
