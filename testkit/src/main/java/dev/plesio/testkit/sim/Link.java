package dev.plesio.testkit.sim;

import dev.plesio.client.Transport;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.connection.Connection;
import dev.plesio.server.connection.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One client's connection. Like TCP it delays frames, and neither loses nor reorders them. */
public final class Link {
    /** What the buffers on the way take before the server's socket stops being writable. */
    private static final int BUFFER_BYTES = 64 << 10;

    private final Timeline timeline;
    private final SimNode node;
    private final RandomGenerator random;
    private final Lane up = new Lane();
    private final Lane down = new Lane();
    private int jitterMs = 5;
    private int unreadBytes;
    private long receivedBytes;

    Link(Timeline timeline, SimNode node, RandomGenerator random) {
        this.timeline = timeline;
        this.node = node;
        this.random = random;
    }

    /** Delays each frame, each way, by the latency plus or minus the jitter. */
    public void delay(int latencyMs, int newJitterMs) {
        delay(latencyMs, latencyMs, newJitterMs);
    }

    /** The same, for a link that is slower one way. */
    public void delay(int upMs, int downMs, int newJitterMs) {
        up.latencyMs = upMs;
        down.latencyMs = downMs;
        jitterMs = newJitterMs;
    }

    /** From now on, what the client sends passes through this on its way. */
    public void alterUp(UnaryOperator<byte[]> change) {
        up.change = change;
    }

    /** From now on, what the client is sent passes through this on its way. */
    public void alterDown(UnaryOperator<byte[]> change) {
        down.change = change;
    }

    /** Nothing that is sent from now on arrives, either way, until this time is over. */
    public void stall(Duration length) {
        up.holdFor(length);
        down.holdFor(length);
    }

    /** The client goes on sending, but takes nothing off its socket for this long. */
    public void stopReading(Duration length) {
        down.holdFor(length);
    }

    /** What the server has written and the client has not read. */
    public int unreadBytes() {
        return unreadBytes;
    }

    public long receivedBytes() {
        return receivedBytes;
    }

    Transport transport() {
        return new ClientEnd();
    }

    private final class Lane {
        private int latencyMs = 10;
        private UnaryOperator<byte[]> change = UnaryOperator.identity();
        private long freeMs;

        void holdFor(Duration length) {
            freeMs = Math.max(freeMs, timeline.nowMs() + length.toMillis());
        }

        void carry(Runnable arrival) {
            freeMs = Math.max(freeMs, timeline.nowMs() + latencyMs + random.nextInt(-jitterMs, jitterMs + 1));
            timeline.at(freeMs, arrival);
        }
    }

    private final class ClientEnd implements Transport {
        private @Nullable Connection connection;
        private boolean closed;

        @Override
        public void open(Events events) {
            connection = node.open(new ServerEnd(events), random);
            down.carry(events::opened);
        }

        @Override
        public void send(byte[] frame) {
            if (!closed) {
                up.carry(() -> Objects.requireNonNull(connection)
                        .received(ByteBuffer.wrap(up.change.apply(frame)), node.nowMs()));
            }
        }

        @Override
        public void close() {
            closed = true;
            up.carry(() -> Objects.requireNonNull(connection).closed(node.nowMs()));
        }
    }

    private final class ServerEnd implements Socket {
        private final Transport.Events client;

        ServerEnd(Transport.Events client) {
            this.client = client;
        }

        @Override
        public void send(byte[] frame) {
            unreadBytes += frame.length;
            down.carry(() -> {
                unreadBytes -= frame.length;
                receivedBytes += frame.length;
                client.received(down.change.apply(frame));
            });
        }

        @Override
        public boolean isWritable() {
            return unreadBytes < BUFFER_BYTES;
        }

        @Override
        public byte[] remoteAddress() {
            return new byte[] {127, 0, 0, 1};
        }

        @Override
        public void close(Farewell reason) {
            down.carry(() -> client.closed("the server closed the connection"));
        }
    }
}
