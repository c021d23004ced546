package dev.plesio.server.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.cluster.actors.ClusterBus;
import dev.plesio.server.cluster.actors.LoadReporter;
import dev.plesio.server.cluster.actors.ShardedActors;
import dev.plesio.server.cluster.actors.SheddingMailbox;
import dev.plesio.server.cluster.clock.ClusterClockSync;
import dev.plesio.server.cluster.clock.WorldClock;
import dev.plesio.server.cluster.membership.ClusterFingerprint;
import dev.plesio.server.cluster.membership.ClusterJoin;
import dev.plesio.server.cluster.membership.DowningActor;
import dev.plesio.server.cluster.membership.FencingAgent;
import dev.plesio.server.cluster.membership.JoinException;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.membership.ShutdownPolicy;
import dev.plesio.server.cluster.membership.Takeover;
import dev.plesio.server.cluster.placement.MoveLog;
import dev.plesio.server.cluster.transport.AdminRpc;
import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.NodeMessage.Suspended;
import dev.plesio.server.cluster.transport.SaveRelay;
import dev.plesio.server.cluster.transport.TlsEngines;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.persistence.PinnedZones;
import dev.plesio.server.core.rules.supervision.Supervisor;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.GatewayLoops;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.event.Logging;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** This node as a member of the cluster. A single node is a cluster of one, and runs the same code. */
public final class ClusterNode {
    private static final long POLL_MS = 10;
    private static final long PLACEMENT_PAUSE_MS = 500;
    private static final long DRAIN_MS = 15_000;
    private static final Duration SHARE_SUSPENSIONS_EVERY = Duration.ofSeconds(1);

    /** The first recheck comes as soon as a lost node's shards can start again. The second is for messages lost then. */
    private static final List<Duration> RECHECKS = List.of(Duration.ZERO, Duration.ofMillis(1_300));

    private final Settings settings;
    private final Counters counters;
    private final ExtendedActorSystem system;
    private final Cluster cluster;
    private final CoordinatedShutdown shutdown;
    private final Members members;
    private final Timers timers;
    private final NodeLinks links;
    private final AdminRpc adminRpc;
    private final ShardedActors actors;
    private final LoadReporter loadReporter;
    private final WorldStateReplica worldStates;
    private final WorldClock clock = new WorldClock();
    private final CompletableFuture<Void> halted = new CompletableFuture<>();
    private volatile @Nullable FencingAgent fencingAgent;

    private volatile boolean fenced;

    /** Starts Pekko and listens for other nodes, but joins none yet. */
    public ClusterNode(Settings settings, Counters counters) throws IOException {
        // Pekko reports a taken port with a page of stack traces, so the port is tried first.
        Endpoint listener = settings.clusterListener();
        new ServerSocket(listener.port(), 1, InetAddress.getByName(listener.host())).close();
        Endpoint own = settings.network().cluster();
        Config config = ConfigFactory.parseMap(Map.of(
                        "pekko.remote.artery.canonical.hostname", own.hostInUrl(),
                        "pekko.remote.artery.canonical.port", own.port()))
                .withFallback(settings.pekko())
                .withFallback(ConfigFactory.parseMap(Map.of(
                        "pekko.cluster.failure-detector.acceptable-heartbeat-pause",
                        settings.network().allowedPauseMs() + "ms")))
                .withFallback(ConfigFactory.parseResources(ClusterNode.class, "pekko.conf"));
        this.settings = settings;
        this.counters = counters;
        this.worldStates = new WorldStateReplica(settings.worldConfig().game());
        this.system = (ExtendedActorSystem) ActorSystem.create(
                "plesio",
                TlsEngines.setUp(ConfigFactory.load(config), settings.tls().cluster())
                        .and(new SheddingMailbox.CountersSetup(counters)));
        this.cluster = Cluster.get(system);
        this.shutdown = CoordinatedShutdown.get(system);
        this.members = new Members(cluster);
        this.timers = new Timers(system);
        this.links = new NodeLinks(system, members, timers);
        this.adminRpc = new AdminRpc(members, links, settings.network().allowedPauseMs());
        this.actors = new ShardedActors(system, members, links, timers, clock, counters);
        this.loadReporter = new LoadReporter(actors, members, links, clock);
    }

    /** Joins the cluster, sets the world clock, and starts to host shards. Blocks until all of that is done. */
    public MessageBus join(GatewayLoops loops, BatchingStore store, @Nullable URI playUrl)
            throws StoreException, InterruptedException {

        try {
            return joinOrFail(loops, store, playUrl);
        } catch (RuntimeException e) {
            // If Pekko stops during a join, the next step fails with an error that hides the real cause.
            Optional<CoordinatedShutdown.Reason> reason = shutdown.getShutdownReason();
            if (fenced || reason.equals(Optional.of(CoordinatedShutdown.clusterDowningReason()))) {
                throw ClusterJoin.evicted(members.self());
            }
            if (reason.equals(Optional.of(CoordinatedShutdown.incompatibleConfigurationDetectedReason()))) {
                throw new JoinException("cannot join: the cluster runs another release of Plesio, or has other"
                        + " settings under pekko. Stop all nodes, then start them alike");
            }
            throw e;
        }
    }

    private MessageBus joinOrFail(GatewayLoops loops, BatchingStore store, @Nullable URI playUrl)
            throws StoreException, InterruptedException {
        WorldConfig config = settings.worldConfig();
        long uid = members.selfUid();
        FencingTable fencingTable =
                FencingTable.register(settings.store(), uid, endpoint().toString());
        FencingAgent agent = new FencingAgent(fencingTable, uid, () -> {
            fenced = true;
            halt();
        });
        fencingAgent = agent;
        store.writeAs(uid);

        ClusterJoin join = new ClusterJoin(settings.network(), cluster, members, fencingTable, clock::localMs);
        join.begin(ClusterFingerprint.of(config, store.secret()), links);
        join.await(new ClusterClockSync(clock, members, links, timers)::isSynced);
        join.finish();
        // Not earlier: a node has no say in which nodes are removed until it is known to be compatible.
        system.systemActorOf(DowningActor.props(members, agent, this::halt), "downing");

        Workers workers = new Workers("plesio-work");
        system.registerOnTermination((Runnable) workers::stop);
        MessageBus bus = new ClusterBus(uid, actors, links, loops, store, workers, worldStates);
        counters.logTo(config.game().log());
        shareSuspensions(config.game().log().supervisor());
        new SaveRelay(members, links, timers).start(store.finalSaves());
        actors.start(new ActorFactory(config, bus, actors.checkpoints(), counters, clock), playUrl);
        loadReporter.start(timers, loops);
        members.onRemoved(removed -> {
            if (removed.previousStatus().equals(MemberStatus.down()) && !cluster.isTerminated()) {
                forget(Members.uid(removed.member()), agent);
            }
        });
        PinnedZones pinnedZones = new PinnedZones(config, store, bus);
        system.systemActorOf(Takeover.props(members, timers, () -> recheck(loops, pinnedZones)), "takeover");
        join.await(actors::isKnownToCoordinators);
        timers.every(Duration.ofMillis(PinnedZones.EVERY_MS), pinnedZones::start);
        return bus;
    }

    private void shareSuspensions(Supervisor supervisor) {
        links.on(Suspended.class, suspended -> suspended.rules().forEach(supervisor::adopt));
        timers.every(SHARE_SUSPENSIONS_EVERY, () -> {
            Suspended suspended = new Suspended(supervisor.suspensions());
            if (!suspended.rules().isEmpty()) {
                members.others().forEach(node -> links.sendBatched(node, suspended));
            }
        });
    }

    /** For a node that was removed without having left in order. */
    private void forget(long node, FencingAgent agent) {
        // Pekko also downs a node by itself, when another starts at its address. That node must be fenced too.
        agent.fence(node);
        actors.forget(node);
    }

    /** Has every actor and connection here find out what was lost with a node, sooner than its own retries would. */
    @SuppressWarnings("FutureReturnValueIgnored") // Never cancelled.
    private void recheck(GatewayLoops loops, PinnedZones pinnedZones) {
        RECHECKS.forEach(delay -> timers.after(delay, () -> {
            actors.recheck();
            loops.recheck();
            pinnedZones.start();
        }));
    }

    /** Runs a short task on one of the threads that run the actors. */
    public Executor actorThreads() {
        return system.dispatcher();
    }

    /** World time. It may be read once {@link #join} has returned. */
    public LongSupplier clock() {
        return clock;
    }

    public Endpoint endpoint() {
        return settings.network()
                .cluster()
                .withPort(cluster.selfAddress().getPort().orElseThrow());
    }

    public WorldStateReplica worldStates() {
        return worldStates;
    }

    public Members members() {
        return members;
    }

    public LoadReporter load() {
        return loadReporter;
    }

    /** The moves of zones that this node has decided, while it was the oldest. */
    public MoveLog moves() {
        return actors.placement().moves();
    }

    public AdminRpc adminRpc() {
        return adminRpc;
    }

    public ActorInspector inspector() {
        return new ActorInspector(actors, settings.network().allowedPauseMs());
    }

    /** Completes when Pekko has stopped: after {@link #leave}, or because the cluster downed this node. */
    public CompletableFuture<?> whenEnded() {
        return system.getWhenTerminated().toCompletableFuture();
    }

    /** Runs the task as soon as this node knows that it has been removed. Pekko takes another second to stop. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows it.
    public void onHalt(Runnable task) {
        halted.thenRun(task);
    }

    /** Announces that this node is about to leave, and waits up to {@link #DRAIN_MS} for its shards to migrate. */
    public void drain() throws InterruptedException {
        actors.withdraw();
        long deadlineMs = clock.localMs() + DRAIN_MS;
        while (!actors.isEmpty() && members.othersStay() && !whenEnded().isDone() && clock.localMs() < deadlineMs) {
            Thread.sleep(POLL_MS);
        }
    }

    /** Leaves the cluster in good order, and stops Pekko. Returns whether that was done within the timeout. */
    public boolean leave(Duration timeout) throws InterruptedException {
        CompletableFuture<?> ended = whenEnded();
        if (ended.isDone()) {
            return true;
        }
        if (!LoggerFactory.getLogger(ActorSystem.class).isInfoEnabled()) {
            // Pekko warns of each message that it buffers or drops, which is normal during a shutdown. Before a join
            // its own actors may still be starting, and they log errors when it stops.
            setPekkoLogLevel(fencingAgent == null ? "off" : "error");
        }
        long deadlineMs = clock.localMs() + timeout.toMillis();
        ShutdownPolicy shutdownPolicy = new ShutdownPolicy(clock.localMs());
        shutdown.addTask(
                "settle",
                "pause",
                () -> new CompletableFuture<Done>()
                        .completeOnTimeout(
                                Done.done(), members.othersStay() ? PLACEMENT_PAUSE_MS : 0, TimeUnit.MILLISECONDS));
        system.terminate();
        while (!ended.isDone() && clock.localMs() < deadlineMs) {
            switch (shutdownPolicy.next(clock.localMs(), !Members.stays(members.self()), members.othersStay())) {
                case STOP_REGIONS -> actors.stopRegions();
                case STOP_PEKKO -> system.stop(system.guardian());
                case WAIT -> {}
            }
            Thread.sleep(POLL_MS);
        }
        actors.checkpoints().close();
        return ended.isDone();
    }

    /** Removes this node from the fencing table. Call it after the node has left and has written its last save. */
    public void unregister() {
        Optional.ofNullable(fencingAgent).ifPresent(FencingAgent::close);
    }

    /** Stops a node that has not joined. Blocks until its port is free, even on an interrupted thread. */
    public void abandon() {
        halt();
        whenEnded().join();
    }

    /** Stops Pekko at once. The other nodes take over, so there is nothing to hand off and nobody to tell. */
    private void halt() {
        setPekkoLogLevel("off");
        system.stop(system.guardian());
        halted.complete(null);
    }

    private void setPekkoLogLevel(String level) {
        system.eventStream().setLogLevel(Logging.levelFor(level).get().asInt());
    }
}
