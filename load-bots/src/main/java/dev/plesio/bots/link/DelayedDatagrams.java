package dev.plesio.bots.link;

import dev.plesio.client.Datagrams;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/**
 * Delays each sent packet by the latency plus or minus the jitter, so that a peer is as far away as the server. As on
 * UDP, packets may be reordered.
 */
public final class DelayedDatagrams implements Datagrams {
    private final Datagrams inner;
    private final long latencyNs;
    private final long jitterNs;
    private final RandomGenerator random;
    private final DelayedTransport.Timer timer;

    public DelayedDatagrams(
            Datagrams inner, Duration latency, Duration jitter, RandomGenerator random, DelayedTransport.Timer timer) {
        this.inner = inner;
        this.latencyNs = latency.toNanos();
        this.jitterNs = jitter.toNanos();
        this.random = random;
        this.timer = timer;
    }

    @Override
    public void open(Consumer<byte[]> recipient) {
        inner.open(recipient);
    }

    @Override
    public int port() {
        return inner.port();
    }

    @Override
    public void send(byte[] address, int port, byte[] packet) {
        timer.after(DelayedTransport.drawNs(latencyNs, jitterNs, random), () -> inner.send(address, port, packet));
    }

    @Override
    public void close() {
        inner.close();
    }
}
