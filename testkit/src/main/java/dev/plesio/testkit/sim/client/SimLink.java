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
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One client's network link to the cluster. Like TCP, a connection over it delays packets, but never loses or reorders
 * them.
 */
public final class SimLink {
    /** How much the network buffers before the server's socket stops being writable. */
    private static final int BUFFER_BYTES = 64 << 10;

    private final SimScheduler scheduler;
    private final Supplier<SimNode> nodes;
    private final Function<URI, SimNode> nodeAt;
    private final RandomGenerator random;
    private final Direction up = new Direction();
    private final Direction down = new Direction();
    private int jitterMs = 5;
    private int unreadBytes;
    private long receivedBytes;
    private boolean redials;
    private long blockedUntilMs;
    private @Nullable SimSocket simSocket;
    private @Nullable List<Runnable> heldEnter;

    /** Each new connection goes to the next node from {@code nodes}, unless a server has named a URL. */
    public SimLink(
            SimScheduler scheduler, Supplier<SimNode> nodes, Function<URI, SimNode> nodeAt, RandomGenerator random) {
        this.scheduler = scheduler;
        this.nodes = nodes;
        this.nodeAt = nodeAt;
        this.random = random;
    }

    /** Delays each packet in both directions by the latency, plus or minus the jitter. */
    public void delay(int latencyMs, int newJitterMs) {
        delay(latencyMs, latencyMs, newJitterMs);
    }

    /** Sets a different latency for each direction. */
    public void delay(int upMs, int downMs, int newJitterMs) {
        up.latencyMs = upMs;
        down.latencyMs = downMs;
        jitterMs = newJitterMs;
    }

    /** From now on, passes each packet from the client through this function. */
    public void alterUp(UnaryOperator<byte[]> change) {
        up.change = change;
    }

    /** From now on, passes each packet to the client through this function. */
    public void alterDown(UnaryOperator<byte[]> change) {
        down.change = change;
    }

    /** Holds back all packets in both directions for this long. */
    public void stall(Duration length) {
        up.holdFor(length);
        down.holdFor(length);
    }

    /** The client keeps sending, but reads nothing from its socket for this long. */
    public void stopReading(Duration length) {
        down.holdFor(length);
    }

    /** Sets whether the client may reconnect. By default it may not, so losing the connection ends its session. */
    public void setReconnectAllowed(boolean allowed) {
        redials = allowed;
    }

    /** Breaks the connection, and drops the packets in flight. Reconnecting fails for this long. */
    public void cut(Duration length) {
        cutUnnoticed(length).run();
    }

    /** Like {@link #cut}, but the server notices only when the returned task is run. */
    public Runnable cutUnnoticed(Duration length) {
        SimSocket broken = Objects.requireNonNull(simSocket);
        blockedUntilMs = scheduler.nowMs() + length.toMillis();
        up.freeMs = 0;
        down.freeMs = 0;
        broken.intact = false;
        broken.endForClient("the link broke");
        return broken::endForServer;
    }

    /** Makes the connection drop everything without either end being told. New connections still work. */
    public void silence() {
        Objects.requireNonNull(simSocket).intact = false;
    }

    /** Simulates a node that freezes just before the next Enter. It reads that packet when the returned task is run. */
    public Runnable holdNextEnter() {
        List<Runnable> held = new ArrayList<>();
        heldEnter = held;
        return () -> held.forEach(Runnable::run);
    }

    /** How many bytes the server has written that the client has not yet read. */
    public int unreadBytes() {
        return unreadBytes;
    }

    public long receivedBytes() {
        return receivedBytes;
    }

    Transport transport() {
        return new ClientEnd(nodes);
    }

    private final class Direction {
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
        private final Supplier<SimNode> target;
        private @Nullable SimSocket own;

        ClientEnd(Supplier<SimNode> target) {
            this.target = target;
        }

        @Override
        public void open(Events events) {
            SimNode node = target.get();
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
            if (own != null && !own.closedByClient) {
                own.sendUp(frame);
            }
        }

        @Override
        public void close() {
            if (own != null) {
                own.closedByClient = true;
                own.carry(up, own::endForServer);
            }
        }

        @Override
        public Optional<Transport> redial() {
            return redials ? Optional.of(new ClientEnd(nodes)) : Optional.empty();
        }

        @Override
        public Optional<Transport> relocate(List<URI> suggested) {
            return redials && !suggested.isEmpty()
                    ? Optional.of(new ClientEnd(() -> nodeAt.apply(suggested.get(0))))
                    : redial();
        }
    }

    /** One connection. */
    private final class SimSocket implements Socket {
        private final SimNode node;
        private final Transport.Events client;
        private final Connection connection;
        private boolean intact = true;
        private boolean closedByClient;
        private boolean clientKnows;
        private final Runnable breaker = this::die;

        SimSocket(SimNode node, Transport.Events client) {
            this.node = node;
            this.client = client;
            this.connection = node.open(this, random);
            node.sockets().add(breaker);
        }

        @Override
        public void send(byte[] bytes, int offset, int length) {
            if (intact) {
                byte[] frame = Arrays.copyOfRange(bytes, offset, offset + length);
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

        void carry(Direction direction, Runnable arrival) {
            direction.carry(() -> {
                if (intact) {
                    arrival.run();
                }
            });
        }

        /** Breaks the connection because its node has died. */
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
