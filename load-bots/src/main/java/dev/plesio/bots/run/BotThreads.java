package dev.plesio.bots.run;

import dev.plesio.bots.Plan;
import dev.plesio.bots.SyncMode;
import dev.plesio.bots.bot.BotTransports;
import dev.plesio.bots.link.TrackedSocket;
import dev.plesio.bots.measure.Stats;
import dev.plesio.client.Transport;
import dev.plesio.client.net.Network;
import dev.plesio.client.net.WebSocket;
import java.net.InetAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Puts the bots on real sockets, and runs a {@link BotScheduler} on each network thread. */
@SuppressWarnings("FutureReturnValueIgnored") // Timers are never cancelled: they end with their threads.
public final class BotThreads implements AutoCloseable {
    private static final int MAX_THREADS = 8;

    private final RunContext context;
    private final Network network;
    private final WebSocket[] sockets;

    /** With peer-to-peer sync, the address to listen on for each of the plan's servers. */
    private final List<InetAddress> peerAddresses;

    private final IdentityHashMap<ScheduledExecutorService, BotScheduler> schedulers = new IdentityHashMap<>();

    /** Completes if a bug in the bots themselves stops a thread's frames. */
    public final CompletableFuture<RuntimeException> fault = new CompletableFuture<>();

    public BotThreads(RunContext context) {
        this.context = context;
        // Half the cores, as the server is often on the same machine.
        int threads = Math.max(1, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() / 2));
        this.network = new Network(threads, context.plan.trust());
        Plan plan = context.plan;
        this.peerAddresses = plan.sync() == SyncMode.MESH
                ? plan.urls().stream().map(BotTransports::peerAddressFor).toList()
                : List.of();
        this.sockets = new WebSocket[plan.count()];
        for (int bot = 0; bot < sockets.length; bot++) {
            List<URI> urls = new ArrayList<>(plan.urls());
            Collections.rotate(urls, -bot);
            sockets[bot] = network.webSocket(urls);
            schedulers.computeIfAbsent(sockets[bot].thread(), thread -> new BotScheduler(context));
        }
        schedulers.forEach((thread, scheduler) -> thread.execute(() -> runFrames(thread, scheduler)));
    }

    public void launch(int bot) {
        ScheduledExecutorService thread = sockets[bot].thread();
        BotScheduler scheduler = Objects.requireNonNull(schedulers.get(thread));
        // A socket is used once, and its successor is served by the same thread.
        Transport first = context.impact == null
                ? sockets[bot]
                : new TrackedSocket(sockets[bot], context.plan.urls(), context.impact.of(bot));
        Iterator<Transport> transports =
                Stream.iterate(first, last -> last.redial().orElseThrow()).iterator();
        thread.execute(() -> scheduler.launch(bot, () -> transportsOf(bot, transports.next())));
    }

    /** The figures so far. Waits for every thread. */
    public Stats figures() {
        return collect(scheduler -> {});
    }

    /** The figures at the end of the run. */
    public Stats finalFigures() {
        return collect(BotScheduler::finish);
    }

    @Override
    public void close() {
        collect(BotScheduler::logOut);
        // Wait for the logouts that a delayed link still holds.
        long delayNs = context.plan.latency().plus(context.plan.jitter()).toNanos();
        schedulers.keySet().stream()
                .map(thread -> CompletableFuture.runAsync(
                        () -> {}, task -> thread.schedule(task, delayNs, TimeUnit.NANOSECONDS)))
                .toList()
                .forEach(CompletableFuture::join);
        network.close();
    }

    private Stats collect(Consumer<BotScheduler> first) {
        Stats sum = new Stats();
        for (Map.Entry<ScheduledExecutorService, BotScheduler> entry : schedulers.entrySet()) {
            BotScheduler scheduler = entry.getValue();
            sum.addAll(CompletableFuture.supplyAsync(
                            () -> {
                                first.accept(scheduler);
                                return scheduler.figures();
                            },
                            entry.getKey())
                    .join());
        }
        return sum;
    }

    private void runFrames(ScheduledExecutorService thread, BotScheduler scheduler) {
        try {
            long waitNs = scheduler.runDue() - context.clockNs.getAsLong();
            // Even a frame that is already due goes through the timer, so that the sockets get their turn first.
            thread.schedule(() -> runFrames(thread, scheduler), Math.max(1, waitNs), TimeUnit.NANOSECONDS);
        } catch (RuntimeException e) {
            fault.complete(e);
        }
    }

    private BotTransports transportsOf(int bot, Transport socket) {
        return BotTransports.of(
                context,
                bot,
                socket,
                () -> network.udp(peerAddresses.get(bot % peerAddresses.size())),
                (delayNs, task) -> sockets[bot].thread().schedule(task, delayNs, TimeUnit.NANOSECONDS));
    }
}
