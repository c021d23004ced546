package dev.plesio.client;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.Parser;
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
 * One transport's time with the server. It stamps each frame on arrival and answers pings at once, so that a slow game
 * loop does not spoil the clock, and keeps the frames until the game's thread takes them.
 */
final class Connection implements Transport.Events {
    /** Of memory. Above the largest terrain, and some minutes of a view at its default budget. */
    static final int MAX_WAITING_BYTES = 65 << 20;

    private static final Parser<ServerFrame> FRAMES = DiscardUnknownFieldsParser.wrap(ServerFrame.parser());

    record Received(ServerFrame frame, SteadyClock.Reading at, long bytes) {}

    /** @param isFault whether this end gave up over something that another connection would not mend */
    record Closure(String cause, boolean isFault) {}

    final ChallengeCaches caches = new ChallengeCaches();
    final Transport transport;

    private final SteadyClock clock;
    private final ClientFrame hello;
    private final Queue<Received> frames = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicReference<@Nullable Closure> closure = new AtomicReference<>();
    private volatile boolean greeted;
    private volatile boolean muted;
    private volatile long answeredMs;

    // What the frames that the game's thread has taken add up to.
    private long heardMs;
    private long sendTimeMs;
    private long timeModifiedMs;
    private long pingMs;
    private boolean spoken;
    private boolean welcomed;

    Connection(Transport transport, SteadyClock clock, ClientFrame hello) {
        this.transport = transport;
        this.clock = clock;
        this.hello = hello;
        this.heardMs = clock.read().steadyMs();
        this.answeredMs = heardMs;
    }

    void open() {
        transport.open(this);
    }

    @Override
    public void opened() {
        send(hello);
        greeted = true;
    }

    @Override
    public void received(byte[] bytes) {
        if (muted || closure() != null) {
            return;
        }
        SteadyClock.Reading now = clock.read();
        try {
            long footprint = FrameSizeEstimate.of(bytes);
            if (waitingBytes.addAndGet(footprint) > MAX_WAITING_BYTES) {
                abandon((footprint > MAX_WAITING_BYTES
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
            frames.add(new Received(frame, now, footprint));
        } catch (IOException e) {
            abandon("the server sent something that is not a frame: " + e.getMessage());
        }
    }

    private void answer(Wire.Ping ping, SteadyClock.Reading now) {
        Wire.Pong.Builder pong =
                Wire.Pong.newBuilder().setNumber(ping.getNumber()).setClientTimeMs(now.steadyMs());
        caches.answer(ping, pong);
        answeredMs = now.steadyMs();
        send(ClientFrame.newBuilder().setPong(pong).build());
    }

    @Override
    public void closed(String cause) {
        closure.compareAndSet(null, new Closure(cause, false));
    }

    void send(ClientFrame frame) {
        transport.send(frame.toByteArray());
    }

    void logOut() {
        if (greeted && closure() == null) {
            send(ClientFrame.newBuilder().setLogout(true).build());
        }
    }

    /** Closes the transport from this end. */
    void abandon(String cause) {
        closure.compareAndSet(null, new Closure(cause, true));
        transport.close();
    }

    /** From now on, what comes is neither kept nor answered. */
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
        heardMs = next.at.steadyMs();
        sendTimeMs += next.frame.getTimeStepMs();
        timeModifiedMs = next.frame.hasTimeModifiedMs() ? next.frame.getTimeModifiedMs() : timeModifiedMs;
        pingMs = next.frame.hasPing() ? next.frame.getPing().getRoundTripMs() : pingMs;
        welcomed |= next.frame.hasWelcome();
        spoken = true;
        return next;
    }

    /** Sets the game's clock by the frames that were taken. The measuring ends with the welcome. */
    void set(FrameClock time) {
        time.setTimeModified(timeModifiedMs);
        time.setPing(pingMs);
    }

    boolean hasSpoken() {
        return spoken;
    }

    boolean isWelcomed() {
        return welcomed;
    }

    /** When the last ping was answered, on the client's clock. That may be after the game's frame began. */
    long answeredMs() {
        return answeredMs;
    }

    /** When the last frame that was taken arrived, on the client's clock. */
    long heardMs() {
        return heardMs;
    }

    /** When it was sent, on the same clock. */
    long sendTimeMs() {
        return sendTimeMs;
    }

    @Nullable
    Closure closure() {
        return closure.get();
    }
}
