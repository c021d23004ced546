package dev.plesio.server.gateway;

import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.session.Connection;
import dev.plesio.server.core.session.GatewayLoop;
import dev.plesio.server.core.session.Socket;
import io.netty.util.concurrent.EventExecutor;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a {@link GatewayLoop} on its Netty thread. Messages from the cluster wait for the next gateway tick. Only a tick
 * sends packets, so waking the thread for each message would cost a system call and gain nothing.
 */
final class LoopThread {
    private static final Logger LOG = LoggerFactory.getLogger(LoopThread.class);

    /** Several seconds of traffic. Beyond it messages are dropped, and recovered like any other lost message. */
    private static final int MAX_WAITING = 1 << 16;

    /** A loop whose packets are later than this is not keeping up. */
    private static final int MAX_LAG_MS = 100;

    /** Messages for actors leave this long before a tick, so that it usually finds their answers and deltas. */
    private static final int SEND_LEAD_MS = 2;

    private final EventExecutor thread;
    private final BatchingBus outbox;
    private final GatewayLoop loop;
    private final LongSupplier clock;
    private final Counters counters;
    private final BlockingQueue<ObjLongConsumer<GatewayLoop>> waiting = new ArrayBlockingQueue<>(MAX_WAITING);
    private final List<ObjLongConsumer<GatewayLoop>> batch = new ArrayList<>();
    private final AtomicLong ticks = new AtomicLong();
    private final PacketBatch packets = new PacketBatch();
    private boolean isTicking;

    // Added to the shared counters once a tick, so that a packet touches no memory that other threads use.
    private long sentFrames;
    private long sentBytes;
    private long receivedBytes;

    /** @param newLoop makes the loop, which is to use the bus that it is given */
    LoopThread(
            EventExecutor thread,
            Function<ActorBus, GatewayLoop> newLoop,
            ActorBus bus,
            Executor actorThreads,
            LongSupplier clock,
            Counters counters) {
        this.thread = thread;
        this.outbox = new BatchingBus(bus, actorThreads, task -> schedule(task, untilTickMs(SEND_LEAD_MS)));
        this.loop = newLoop.apply(outbox);
        this.clock = clock;
        this.counters = counters;
        schedule(this::tick, GatewayLoop.TICK_MS);
    }

    void post(ObjLongConsumer<GatewayLoop> delivery) {
        if (!waiting.offer(delivery)) {
            counters.count(Counters.Event.LOOP_OVERFLOWS);
        }
    }

    /** Runs a task before the next tick. The future never completes if the queue is full. */
    <T> CompletableFuture<T> visit(BiFunction<GatewayLoop, Long, T> task) {
        return new CompletableFuture<T>()
                .completeAsync(() -> task.apply(loop, nowMs()), run -> post((unused, nowMs) -> run.run()));
    }

    /** Writes a packet, at once or later in this tick. The bytes are copied before this returns. */
    void send(SocketWriter writer, byte[] bytes, int offset, int length) {
        sentFrames++;
        sentBytes += length;
        packets.add(writer, bytes, offset, length);
        if (!isTicking) {
            flush();
        }
    }

    /** Writes the packets that are waiting. */
    void flush() {
        packets.flush();
    }

    void countReceived(int bytes) {
        receivedBytes += bytes;
    }

    /** How many ticks have kept up with their work. Thread-safe. */
    long ticks() {
        return ticks.get();
    }

    boolean isCurrent() {
        return thread.inEventLoop();
    }

    Connection open(Socket socket) {
        return loop.open(socket, nowMs());
    }

    long nowMs() {
        return clock.getAsLong();
    }

    CompletableFuture<Void> relocate(List<URI> urls) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        thread.execute(
                () -> loop.relocate(urls.stream().map(URI::toString).toList(), () -> done.complete(null), nowMs()));
        return done;
    }

    void shutDown() {
        thread.submit(() -> {
                    loop.shutDown(nowMs());
                    outbox.sendNow();
                })
                .awaitUninterruptibly();
    }

    private void tick() {
        long startMs = nowMs();
        long startNs = System.nanoTime();
        boolean unfinished = false;
        try {
            waiting.drainTo(batch);
            batch.forEach(delivery -> deliver(delivery, startMs));
            unfinished = serveConnections();
            if (loop.lagMs(startMs) < MAX_LAG_MS) {
                ticks.incrementAndGet();
            }
        } catch (RuntimeException e) {
            LOG.error("A gateway tick failed", e);
        } finally {
            batch.clear();
        }
        recordMetrics(System.nanoTime() - startNs);
        // Netty reads its sockets even before a task with no delay.
        schedule(this::tick, unfinished ? 0 : untilTickMs(0));
    }

    private boolean serveConnections() {
        isTicking = true;
        try {
            return loop.tick(clock);
        } finally {
            isTicking = false;
            flush();
        }
    }

    /** A message that throws must not drop the rest of its batch. */
    private void deliver(ObjLongConsumer<GatewayLoop> delivery, long nowMs) {
        try {
            delivery.accept(loop, nowMs);
        } catch (RuntimeException e) {
            LOG.error("The gateway failed on a message from the cluster", e);
        }
    }

    private void recordMetrics(long tickNs) {
        counters.timing(Counters.Timing.GATEWAY_ROUND).record(tickNs / 1e6);
        counters.add(Counters.Event.SENT_FRAMES, sentFrames);
        counters.add(Counters.Event.SENT_BYTES, sentBytes);
        counters.add(Counters.Event.RECEIVED_BYTES, receivedBytes);
        sentFrames = 0;
        sentBytes = 0;
        receivedBytes = 0;
    }

    /** The time until this long before the next tick. Ticks are aligned with the timer wheel. */
    private int untilTickMs(int leadMs) {
        return GatewayLoop.TICK_MS - Math.floorMod(nowMs() + leadMs, GatewayLoop.TICK_MS);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A tick catches its own failures, and messages may be lost.
    private void schedule(Runnable task, long delayMs) {
        if (!thread.isShuttingDown()) {
            thread.schedule(task, delayMs, TimeUnit.MILLISECONDS);
        }
    }
}
