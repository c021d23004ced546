package dev.plesio.client.internal.net;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.Parser;
import dev.plesio.client.Transport;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.clock.SteadyClock;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One connection to the server, from its first byte to its close. The network thread timestamps each packet and answers
 * pings at once, so a slow game loop does not spoil clock synchronisation. Packets then wait in a queue until the
 * game's thread polls them.
 */
public final class Connection implements Transport.Events {
    /** The memory that queued packets may take: more than the largest terrain, and some minutes of updates. */
    private static final int MAX_WAITING_BYTES = 65 << 20;

    private static final Parser<ServerFrame> FRAMES = DiscardUnknownFieldsParser.wrap(ServerFrame.parser());

    /** A parsed packet, when it arrived, and an estimate of the memory that it takes. */
    public record Received(ServerFrame frame, SteadyClock.Reading at, long bytes) {}

    /**
     * Why the connection closed.
     *
     * @param isFault whether the client closed it, for a reason that reconnecting would not fix
     */
    record Closure(String cause, boolean isFault) {}

    final ChallengeCaches caches = new ChallengeCaches();
    final Transport transport;

    private final SteadyClock clock;
    private final ClientFrame hello;
    private final Queue<Received> frames = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicReference<@Nullable Closure> closure = new AtomicReference<>();
    private volatile boolean helloSent;
    private volatile boolean muted;
    private volatile long lastPongMs;

    // The state after the packets polled so far. Only the game's thread uses it.
    private long lastReceivedMs;
    private long sendTimeMs;
    private long timeModifiedMs;
    private long pingMs;
    private boolean receivedAny;
    private boolean welcomed;

    Connection(Transport transport, SteadyClock clock, ClientFrame hello) {
        this.transport = transport;
        this.clock = clock;
        this.hello = hello;
        this.lastReceivedMs = clock.read().steadyMs();
        this.lastPongMs = lastReceivedMs;
    }

    void open() {
        transport.open(this);
    }

    @Override
    public void opened() {
        send(hello);
        helloSent = true;
    }

    @Override
    public void received(byte[] bytes) {
        if (muted || closure() != null) {
            return;
        }
        SteadyClock.Reading now = clock.read();
        try {
            long estimatedBytes = FrameSizeEstimate.of(bytes);
            if (waitingBytes.addAndGet(estimatedBytes) > MAX_WAITING_BYTES) {
                abandon((estimatedBytes > MAX_WAITING_BYTES
                                ? "a frame from the server"
                                : "the frames that wait for update()")
                        + " would take over " + (MAX_WAITING_BYTES >> 20) + " MiB of memory");
                return;
            }
            ServerFrame frame = FRAMES.parseFrom(bytes);
            if (frame.hasPing()) {
                answer(frame.getPing(), now);
            }
            if (frame.hasWelcome() || frame.hasEntered() || frame.getNoticesCount() > 0) {
                caches.read(frame);
            }
            frames.add(new Received(frame, now, estimatedBytes));
        } catch (IOException e) {
            abandon("the server sent something that is not a frame: " + e.getMessage());
        }
    }

    private void answer(Wire.Ping ping, SteadyClock.Reading now) {
        Wire.Pong.Builder pong =
                Wire.Pong.newBuilder().setNumber(ping.getNumber()).setClientTimeMs(now.steadyMs());
        caches.answer(ping, pong);
        lastPongMs = now.steadyMs();
        send(ClientFrame.newBuilder().setPong(pong).build());
    }

    @Override
    public void closed(String cause) {
        closure.compareAndSet(null, new Closure(cause, false));
    }

    public void send(ClientFrame frame) {
        transport.send(frame.toByteArray());
    }

    void logOut() {
        if (helloSent && closure() == null) {
            send(ClientFrame.newBuilder().setLogout(true).build());
        }
    }

    /** Closes the transport from this end. */
    void abandon(String cause) {
        closure.compareAndSet(null, new Closure(cause, true));
        transport.close();
    }

    /** Drops every later packet, pings included. */
    void mute() {
        muted = true;
    }

    @Nullable
    Received poll() {
        Received next = frames.poll();
        if (next == null) {
            return null;
        }
        waitingBytes.addAndGet(-next.bytes);
        lastReceivedMs = next.at.steadyMs();
        sendTimeMs += next.frame.getTimeStepMs();
        timeModifiedMs = next.frame.hasTimeModifiedMs() ? next.frame.getTimeModifiedMs() : timeModifiedMs;
        pingMs = next.frame.hasPing() ? next.frame.getPing().getRoundTripMs() : pingMs;
        welcomed |= next.frame.hasWelcome();
        receivedAny = true;
        return next;
    }

    /**
     * Copies the newest clock offset and ping to the game's clock, and returns how far world time has stepped back. The
     * server has measured both by the welcome.
     */
    public long updateClock(FrameClock time) {
        return time.setOffset(timeModifiedMs, pingMs);
    }

    boolean hasReceived() {
        return receivedAny;
    }

    boolean isWelcomed() {
        return welcomed;
    }

    /** When the last ping was answered, on the client's clock. This may be later than the start of the game's frame. */
    long lastPongMs() {
        return lastPongMs;
    }

    /** When the last polled packet arrived, on the client's clock. */
    long lastReceivedMs() {
        return lastReceivedMs;
    }

    /** When the server sent that packet, on the client's clock. */
    public long sendTimeMs() {
        return sendTimeMs;
    }

    @Nullable
    Closure closure() {
        return closure.get();
    }
}
