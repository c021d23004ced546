package dev.plesio.testkit.sim.client;

import com.google.protobuf.ByteString;
import dev.plesio.client.Transport;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.session.Connection;
import dev.plesio.server.core.session.Socket;
import dev.plesio.testkit.sim.SimScheduler;
import dev.plesio.testkit.sim.cluster.SimNode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One client's way to the cluster. Like TCP, each connection over it delays frames, and neither loses nor reorders them. */
public final class SimLink {
    /** What the buffers on the way take before the server's socket stops being writable. */
    private static final int BUFFER_BYTES = 64 << 10;

    private final SimScheduler scheduler;
    private final Supplier<SimNode> nodes;
    private final RandomGenerator random;
    private final Lane up = new Lane();
    private final Lane down = new Lane();
    private int jitterMs = 5;
    private int unreadBytes;
    private long receivedBytes;
    private boolean redials;
    private long blockedUntilMs;
    private @Nullable SimSocket simSocket;
    private @Nullable List<Runnable> heldEnter;

    /** Each connection goes to the next of the nodes. */
    public SimLink(SimScheduler scheduler, Supplier<SimNode> nodes, RandomGenerator random) {
        this.scheduler = scheduler;
        this.nodes = nodes;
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

    /** Whether the client may connect again. At first it may not, and so ends with its connection. */
    public void setRedialling(boolean allowed) {
        redials = allowed;
    }

    /** Breaks the connection, and loses what is on its way. No other can be made for this long. */
    public void cut(Duration length) {
        cutUnnoticed(length).run();
    }

    /** The same, but only the client notices, until the result is run. */
    public Runnable cutUnnoticed(Duration length) {
        SimSocket broken = Objects.requireNonNull(simSocket);
        blockedUntilMs = scheduler.nowMs() + length.toMillis();
        up.freeMs = 0;
        down.freeMs = 0;
        broken.intact = false;
        broken.endForClient("the link broke");
        return broken::endForServer;
    }

    /** The connection carries nothing more, and neither end is told. Others can be made. */
    public void silence() {
        Objects.requireNonNull(simSocket).intact = false;
    }

    /** The node that is next sent an Enter freezes for this client, and reads that frame when the result is run. */
    public Runnable holdNextEnter() {
        List<Runnable> held = new ArrayList<>();
        heldEnter = held;
        return () -> held.forEach(Runnable::run);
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
            freeMs = Math.max(freeMs, scheduler.nowMs() + length.toMillis());
        }

        void carry(Runnable arrival) {
            freeMs = Math.max(freeMs, scheduler.nowMs() + latencyMs + random.nextInt(-jitterMs, jitterMs + 1));
            scheduler.at(freeMs, arrival);
        }
    }

    private final class ClientEnd implements Transport {
        private @Nullable SimSocket own;

        @Override
        public void open(Events events) {
            SimNode node = nodes.get();
            if (scheduler.nowMs() < blockedUntilMs || !node.isOpen()) {
                down.carry(() -> events.closed("no node answers"));
            } else {
                own = new SimSocket(node, events);
                simSocket = own;
                down.carry(events::opened);
            }
        }

        @Override
        public void send(byte[] frame) {
            if (own != null && !own.hungUp) {
                own.sendUp(frame);
            }
        }

        @Override
        public void close() {
            if (own != null) {
                own.hungUp = true;
                own.carry(up, own::endForServer);
            }
        }

        @Override
        public Optional<Transport> redial() {
            return redials ? Optional.of(new ClientEnd()) : Optional.empty();
        }
    }

    /** One connection. */
    private final class SimSocket implements Socket {
        private final SimNode node;
        private final Transport.Events client;
        private final Connection connection;
        private boolean intact = true;
        private boolean hungUp;
        private boolean clientKnows;
        private final Runnable breaker = this::die;

        SimSocket(SimNode node, Transport.Events client) {
            this.node = node;
            this.client = client;
            this.connection = node.open(this, random);
            node.sockets().add(breaker);
        }

        @Override
        public void send(byte[] frame) {
            if (intact) {
                unreadBytes += frame.length;
                down.carry(() -> {
                    unreadBytes -= frame.length;
                    if (intact) {
                        receivedBytes += frame.length;
                        client.received(down.change.apply(frame));
                    }
                });
            }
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
            carry(down, () -> endForClient("the server closed the connection"));
        }

        void sendUp(byte[] frame) {
            Runnable arrival = () -> connection.received(ByteBuffer.wrap(up.change.apply(frame)), node.nowMs());
            if (heldEnter != null
                    && Prototypes.parse(ClientFrame.class, ByteString.copyFrom(frame))
                            .filter(ClientFrame::hasEnter)
                            .isPresent()) {
                heldEnter.add(arrival);
                heldEnter = null;
                intact = false;
            }
            carry(up, arrival);
        }

        void carry(Lane lane, Runnable arrival) {
            lane.carry(() -> {
                if (intact) {
                    arrival.run();
                }
            });
        }

        /** The node has died. */
        void die() {
            intact = false;
            node.sockets().remove(breaker);
            down.carry(() -> endForClient("the node has gone"));
        }

        void endForServer() {
            node.sockets().remove(breaker);
            connection.closed(node.nowMs());
        }

        void endForClient(String cause) {
            if (!clientKnows) {
                clientKnows = true;
                client.closed(cause);
            }
        }
    }
}
