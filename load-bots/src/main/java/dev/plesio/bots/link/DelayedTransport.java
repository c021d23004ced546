package dev.plesio.bots.link;

import dev.plesio.client.Transport;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/**
 * Simulates latency: delays everything on a transport, in each direction, by the latency plus or minus the jitter. As
 * on TCP the order is kept, so a late packet delays those behind it.
 */
public final class DelayedTransport implements Transport {
    /** Runs a task later, on the socket's thread. */
    public interface Timer {
        void after(long delayNs, Runnable task);
    }

    private final Transport inner;
    private final long latencyNs;
    private final long jitterNs;
    private final RandomGenerator random;
    private final LongSupplier clockNs;
    private final Timer timer;
    private final Lane up = new Lane();
    private final Lane down = new Lane();

    public DelayedTransport(
            Transport inner,
            Duration latency,
            Duration jitter,
            RandomGenerator random,
            LongSupplier clockNs,
            Timer timer) {
        this.inner = inner;
        this.latencyNs = latency.toNanos();
        this.jitterNs = jitter.toNanos();
        this.random = random;
        this.clockNs = clockNs;
        this.timer = timer;
    }

    @Override
    public void open(Events events) {
        inner.open(new Events() {
            @Override
            public void opened() {
                down.add(events::opened);
            }

            @Override
            public void received(byte[] frame) {
                down.add(() -> events.received(frame));
            }

            @Override
            public void closed(String cause) {
                down.add(() -> events.closed(cause));
            }
        });
    }

    @Override
    public void send(byte[] frame) {
        up.add(() -> inner.send(frame));
    }

    @Override
    public void close() {
        up.add(inner::close);
    }

    @Override
    public Optional<Transport> redial() {
        return inner.redial().map(this::delayed);
    }

    @Override
    public Optional<Transport> relocate(List<URI> suggested) {
        return inner.relocate(suggested).map(this::delayed);
    }

    @Override
    public int addresses() {
        return inner.addresses();
    }

    static long drawNs(long latencyNs, long jitterNs, RandomGenerator random) {
        return Math.max(0, latencyNs + random.nextLong(-jitterNs, jitterNs + 1));
    }

    private Transport delayed(Transport next) {
        return new DelayedTransport(
                next, Duration.ofNanos(latencyNs), Duration.ofNanos(jitterNs), random, clockNs, timer);
    }

    private final class Lane {
        private final ArrayDeque<Runnable> waiting = new ArrayDeque<>();
        private long lastReleaseNs = Long.MIN_VALUE;

        void add(Runnable delivery) {
            long nowNs = clockNs.getAsLong();
            long delayNs = drawNs(latencyNs, jitterNs, random);
            lastReleaseNs = Math.max(lastReleaseNs, nowNs + delayNs);
            waiting.add(delivery);
            // Each timer releases the oldest packet, so order is kept even if two timers for one instant fire out of
            // order.
            timer.after(lastReleaseNs - nowNs, () -> waiting.remove().run());
        }
    }
}
