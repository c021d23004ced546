package dev.plesio.server.gateway;

import dev.plesio.protocol.message.Hmacs;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.ClientBalancer;
import dev.plesio.server.core.session.GatewayLoop;
import dev.plesio.server.core.session.GatewayLoops;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.http.Listeners;
import dev.plesio.server.settings.Capacity;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.tls.Identity;
import dev.plesio.server.tls.Renewable;
import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.URI;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The game port. It accepts clients, and assigns each to one of a few event loops for the life of its socket. */
public final class Gateway implements GatewayLoops, AutoCloseable {
    /** With this much unsent, a socket is not writable, and updates to its view are held back. */
    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(16 << 10, 32 << 10);

    private static final long NODES_EVERY_MS = 500;

    private final NetworkSettings settings;
    private final Counters counters;
    private final EventLoopGroup threads;
    private final Channel listener;
    private final List<LoopThread> loops = new CopyOnWriteArrayList<>();
    private final GamePort port;
    private final AdmissionControl admissionControl;

    private volatile Supplier<List<URI>> otherNodes = List::of;

    /** Binds the port. Clients wait until {@link #open}. */
    public Gateway(NetworkSettings settings, Optional<Renewable<Identity>> tls, Counters counters) throws IOException {
        this.settings = settings;
        this.counters = counters;
        this.port = new GamePort(
                settings,
                tls.map(files -> new TlsPipeline(files, settings.gatewayThreads())),
                new ConnectionLimiter<>(settings.maxConnections()),
                new PlayPage(this::playUrls, settings.publicUrl().isLocal()),
                counters);
        this.admissionControl = new AdmissionControl(
                settings.capacity().maxPlayers(),
                settings.capacity().loginsPerS(),
                settings.capacity().overloadAfterS() > 0);

        this.threads = Listeners.threads(settings.gatewayThreads(), "plesio-gateway");
        try {
            this.listener = Listeners.bind(threads, settings.gateway(), this::accept);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    public void open(
            WorldConfig config,
            long node,
            MessageBus bus,
            Executor actorThreads,
            Authenticator authenticator,
            LongSupplier clock) {
        Hmacs.prepare();
        for (EventExecutor thread : threads) {
            loops.add(new LoopThread(
                    thread,
                    outbox -> new GatewayLoop(
                            config,
                            node,
                            loops.size(),
                            outbox,
                            bus.worldStates(),
                            authenticator,
                            admissionControl,
                            counters,
                            new SecureRandom()),
                    bus,
                    actorThreads,
                    clock,
                    counters));
        }
        schedulePeriodicTasks();
        listener.config().setAutoRead(true);
    }

    /** The URL of the game port as this node listens on it. */
    public URI playUrl() {
        Endpoint endpoint = settings.gateway().withPort(Listeners.portOf(listener));
        return URI.create(settings.scheme() + "://" + endpoint + Upgrade.PATH);
    }

    /** Where other nodes send their clients when they stop. Empty if this node cannot know how clients reach it. */
    public Optional<URI> publicUrl() {
        return settings.publicUrl().urlOf(playUrl());
    }

    /** Sets the source of the other nodes' URLs, which clients and the playable page are told. */
    public void advertise(Supplier<List<URI>> playUrls) {
        otherNodes = playUrls;
    }

    /** Runs a task on each loop's thread, passing it the time. A loop whose queue is full never runs it. */
    public <T> List<CompletableFuture<T>> visit(BiFunction<GatewayLoop, Long, T> task) {
        return loops.stream().map(loop -> loop.visit(task)).toList();
    }

    /** How many clients have entered the world. */
    public int playerCount() {
        return admissionControl.players();
    }

    public int socketCount() {
        return port.limiter().size();
    }

    @Override
    public void deliver(Session session, ToConnection message) {
        loops.get(session.loop()).post((loop, nowMs) -> loop.receive(session, message, nowMs));
    }

    @Override
    public void deliver(long loopBits, ToLoop message) {
        for (long rest = loopBits; rest != 0; rest &= rest - 1) {
            loops.get(Long.numberOfTrailingZeros(rest)).post((loop, nowMs) -> loop.receive(message, nowMs));
        }
    }

    /**
     * Stops accepting, and asks every client to reconnect elsewhere: to these URLs in turn, or to an address that it
     * knows. Each client is served until it has gone. Completes on a gateway thread when all have gone, or 4 s after
     * the last was asked.
     */
    public CompletionStage<Void> relocateClients(List<URI> urls) {
        listener.close().awaitUninterruptibly();
        return CompletableFuture.allOf(
                loops.stream().map(loop -> loop.relocate(urls)).toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public void recheck() {
        loops.forEach(thread -> thread.post(GatewayLoop::recheck));
    }

    @Override
    public ClientBalancer.Gateway describe() {
        Capacity capacity = settings.capacity();
        return new ClientBalancer.Gateway(
                publicUrl().map(URI::toString).orElse(""),
                playerCount(),
                capacity.maxPlayers(),
                capacity.balancesClients() && !loops.isEmpty() && !admissionControl.isOverloaded());
    }

    @Override
    public void balance(ClientBalancer balancer) {
        if (settings.capacity().balancesClients()) {
            loops.forEach(thread -> thread.post((loop, nowMs) -> loop.balance(balancer, nowMs)));
        }
    }

    /** Stops accepting, and disconnects every client. The loops keep running, to complete the logouts. */
    public void dismissClients() {
        listener.close().awaitUninterruptibly();
        loops.forEach(LoopThread::shutDown);
    }

    @Override
    public void close() {
        Listeners.stop(threads);
        port.tls().ifPresent(TlsPipeline::close);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // They end with their threads.
    private void schedulePeriodicTasks() {
        int overloadAfterS = settings.capacity().overloadAfterS();
        if (overloadAfterS > 0) {
            OverloadDetector detector = new OverloadDetector(overloadAfterS, sample());
            threads.scheduleWithFixedDelay(
                    () -> admissionControl.setOverloaded(detector.add(sample())), 1, 1, TimeUnit.SECONDS);
        }
        threads.scheduleWithFixedDelay(this::shareOtherNodes, 0, NODES_EVERY_MS, TimeUnit.MILLISECONDS);
    }

    private void shareOtherNodes() {
        List<String> urls = otherNodes.get().stream().map(URI::toString).toList();
        loops.forEach(thread -> thread.post((loop, nowMs) -> loop.setOtherNodes(urls, nowMs)));
    }

    private OverloadDetector.Sample sample() {
        return new OverloadDetector.Sample(
                System.nanoTime() / 1_000_000,
                loops.stream().mapToLong(LoopThread::ticks).toArray(),
                counters.get(Counters.Event.TICKS),
                counters.get(Counters.Event.LATE_TICKS));
    }

    private List<URI> playUrls() {
        return Stream.concat(publicUrl().stream(), otherNodes.get().stream())
                .distinct()
                .toList();
    }

    private void accept(Channel channel) {
        channel.config().setWriteBufferWaterMark(WATER_MARK);
        LoopThread loopThread =
                loops.stream().filter(LoopThread::isCurrent).findFirst().orElseThrow();
        new Upgrade(port, loopThread, channel).serve(channel);
    }
}
