package dev.plesio.bots;

import dev.plesio.bots.link.TrackedSocket;
import dev.plesio.bots.measure.Tally;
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

/** Puts bots on real sockets, and runs a crew on each of the few threads that serve those. */
@SuppressWarnings("FutureReturnValueIgnored") // Timers are never cancelled: they end with their threads.
final class Fleet implements AutoCloseable {
    private static final int MAX_THREADS = 8;

    private final Swarm swarm;
    private final Network network;
    private final WebSocket[] sockets;

    /** One for each of the plan's servers, in a mesh. */
    private final List<InetAddress> peerAddresses;

    private final IdentityHashMap<ScheduledExecutorService, Crew> crews = new IdentityHashMap<>();

    /** Completes if a thread's frames stop over a fault in the bots themselves. */
    final CompletableFuture<RuntimeException> fault = new CompletableFuture<>();

    Fleet(Swarm swarm) {
        this.swarm = swarm;
        // Half the cores, as the server is often on the same machine.
        int threads = Math.max(1, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() / 2));
        this.network = new Network(threads, swarm.plan.trust());
        Plan plan = swarm.plan;
        this.peerAddresses = plan.sync() == SyncMode.MESH
                ? plan.urls().stream().map(Links::peerAddressFor).toList()
                : List.of();
        this.sockets = new WebSocket[plan.count()];
        for (int bot = 0; bot < sockets.length; bot++) {
            List<URI> urls = new ArrayList<>(plan.urls());
            Collections.rotate(urls, -bot);
            sockets[bot] = network.webSocket(urls);
            crews.computeIfAbsent(sockets[bot].thread(), thread -> new Crew(swarm));
        }
        crews.forEach((thread, crew) -> thread.execute(() -> runFrames(thread, crew)));
    }

    void launch(int bot) {
        ScheduledExecutorService thread = sockets[bot].thread();
        Crew crew = Objects.requireNonNull(crews.get(thread));
        // A socket is used once, and its successor is served by the same thread.
        Transport first = swarm.impact == null
                ? sockets[bot]
                : new TrackedSocket(sockets[bot], swarm.plan.urls(), swarm.impact.of(bot));
        Iterator<Transport> transports =
                Stream.iterate(first, last -> last.redial().orElseThrow()).iterator();
        thread.execute(() -> crew.launch(bot, () -> linksOf(bot, transports.next())));
    }

    /** The figures so far. Waits for every thread. */
    Tally figures() {
        return collect(crew -> {});
    }

    /** The figures at the end of the run. */
    Tally finalFigures() {
        return collect(Crew::finish);
    }

    @Override
    public void close() {
        collect(Crew::logOut);
        // A delayed link still holds the logouts.
        long delayNs = swarm.plan.latency().plus(swarm.plan.jitter()).toNanos();
        crews.keySet().stream()
                .map(thread -> CompletableFuture.runAsync(
                        () -> {}, task -> thread.schedule(task, delayNs, TimeUnit.NANOSECONDS)))
                .toList()
                .forEach(CompletableFuture::join);
        network.close();
    }

    private Tally collect(Consumer<Crew> first) {
        Tally sum = new Tally();
        for (Map.Entry<ScheduledExecutorService, Crew> entry : crews.entrySet()) {
            Crew crew = entry.getValue();
            sum.addAll(CompletableFuture.supplyAsync(
                            () -> {
                                first.accept(crew);
                                return crew.figures();
                            },
                            entry.getKey())
                    .join());
        }
        return sum;
    }

    private void runFrames(ScheduledExecutorService thread, Crew crew) {
        try {
            long waitNs = crew.runDue() - swarm.clockNs.getAsLong();
            // Even a frame that is already due goes through the timer, so that the sockets get their turn first.
            thread.schedule(() -> runFrames(thread, crew), Math.max(1, waitNs), TimeUnit.NANOSECONDS);
        } catch (RuntimeException e) {
            fault.complete(e);
        }
    }

    private Links linksOf(int bot, Transport socket) {
        return Links.of(
                swarm,
                bot,
                socket,
                () -> network.udp(peerAddresses.get(bot % peerAddresses.size())),
                (delayNs, task) -> sockets[bot].thread().schedule(task, delayNs, TimeUnit.NANOSECONDS));
    }
}
