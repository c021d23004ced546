package dev.plesio.client;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The client's network side. It stamps each frame on arrival and answers pings at once, so that a slow game loop does
 * not spoil the clock, and keeps the frames until the game's thread takes them.
 */
final class Inbox implements Transport.Events {
    /** Above the largest terrain, and over half an hour of a view at its default budget. */
    static final int MAX_WAITING_BYTES = 32 << 20;

    record Received(ServerFrame frame, SteadyClock.Reading at, int bytes) {}

    private final Transport transport;
    private final SteadyClock clock;
    private final ClientFrame hello;
    private final Caches caches;
    private final Queue<Received> frames = new ConcurrentLinkedQueue<>();
    private final AtomicInteger waitingBytes = new AtomicInteger();
    private final AtomicReference<@Nullable String> closedBecause = new AtomicReference<>();

    Inbox(Transport transport, SteadyClock clock, ClientFrame hello, Caches caches) {
        this.caches = caches;
        this.transport = transport;
        this.clock = clock;
        this.hello = hello;
    }

    @Override
    public void opened() {
        transport.send(hello.toByteArray());
    }

    @Override
    public void received(byte[] bytes) {
        if (closedBecause() != null) {
            return;
        }
        SteadyClock.Reading now = clock.read();
        try {
            ServerFrame frame = ServerFrame.parseFrom(bytes);
            if (frame.hasPing()) {
                answer(frame.getPing(), now);
            }
            if (frame.hasWelcome() || frame.hasEntered() || frame.getNoticesCount() > 0) {
                caches.read(frame);
            }
            frames.add(new Received(frame, now, bytes.length));
            if (waitingBytes.addAndGet(bytes.length) > MAX_WAITING_BYTES) {
                abandon("over " + MAX_WAITING_BYTES + " bytes were waiting for a call to update()");
            }
        } catch (InvalidProtocolBufferException e) {
            abandon("the server sent something that is not a frame: " + e.getMessage());
        }
    }

    private void answer(Wire.Ping ping, SteadyClock.Reading now) {
        Wire.Pong.Builder pong =
                Wire.Pong.newBuilder().setNumber(ping.getNumber()).setClientTimeMs(now.steadyMs());
        caches.answer(ping, pong);
        transport.send(ClientFrame.newBuilder().setPong(pong).build().toByteArray());
    }

    @Override
    public void closed(String cause) {
        closedBecause.compareAndSet(null, cause);
    }

    /** Closes the transport from this end. */
    void abandon(String cause) {
        closed(cause);
        transport.close();
    }

    @Nullable
    Received poll() {
        Received next = frames.poll();
        if (next != null) {
            waitingBytes.addAndGet(-next.bytes);
        }
        return next;
    }

    @Nullable
    String closedBecause() {
        return closedBecause.get();
    }
}
