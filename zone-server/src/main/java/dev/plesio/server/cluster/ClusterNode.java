package dev.plesio.server.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.server.cluster.actors.ActorInspector;
import dev.plesio.server.cluster.actors.ShardedWorld;
import dev.plesio.server.cluster.clock.ClusterClockSync;
import dev.plesio.server.cluster.clock.WorldClock;
import dev.plesio.server.cluster.membership.ClusterFingerprint;
import dev.plesio.server.cluster.membership.ClusterJoin;
import dev.plesio.server.cluster.membership.DowningActor;
import dev.plesio.server.cluster.membership.FencingAgent;
import dev.plesio.server.cluster.membership.JoinCheck;
import dev.plesio.server.cluster.membership.JoinException;
import dev.plesio.server.cluster.membership.MemberStates;
import dev.plesio.server.cluster.membership.NodeDownListener;
import dev.plesio.server.cluster.membership.ShutdownPolicy;
import dev.plesio.server.cluster.transport.AdminRpc;
import dev.plesio.server.cluster.transport.Members;
import dev.plesio.server.cluster.transport.SaveRelay;
import dev.plesio.server.cluster.transport.TlsEngines;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.session.GatewayLoops;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.event.Logging;
import org.apache.pekko.pattern.Patterns;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node as a member of the cluster. A single node is a cluster of one, and runs the same code. */
public final class ClusterNode {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);
    private static final String SYSTEM = "plesio";
    private static final Duration ASK_TIMEOUT = Duration.ofSeconds(1);
    private static final long POLL_MS = 10;
    private static final long PLACEMENT_PAUSE_MS = 500;
    private static final long DRAIN_MS = 15_000;

    private final Settings settings;
    private final ActorSystem<Void> system;
    private final Cluster cluster;
    private final CoordinatedShutdown shutdown;
    private final NodeSetup nodeSetup;
    private final MemberStates others;
    private final AdminRpc adminRpc;
    private final WorldClock clock = new WorldClock();
    private volatile @Nullable ShardedWorld world;
    private volatile List<ActorRef> regions = List.of();
    private volatile @Nullable FencingAgent fencingAgent;
    private volatile boolean hasBegunToJoin;
    private volatile boolean fenced;

    /** Starts Pekko and listens for other nodes, but joins none yet. */
    public ClusterNode(Settings settings, Counters counters) {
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
        this.nodeSetup = new NodeSetup(counters);
        this.system = ActorSystem.create(
                Behaviors.empty(),
                SYSTEM,
                TlsEngines.setUp(ConfigFactory.load(config), settings.tls().cluster())
                        .and(nodeSetup));
        this.cluster = Cluster.get(system);
        this.shutdown = CoordinatedShutdown.get(system);
        this.adminRpc = new AdminRpc(system, settings.network().allowedPauseMs());
        this.others = new MemberStates(cluster);
    }

    /** Joins the cluster, sets the world clock, and starts to host shards. Blocks until all of that is done. */
    public MessageBus join(GatewayLoops loops, BatchingStore store, @Nullable URI playUrl)
            throws JoinException, StoreException, InterruptedException {
        hasBegunToJoin = true;
        try {
            return joinOrFail(loops, store, playUrl);
        } catch (JoinException | RuntimeException e) {
            // If Pekko stops during a join, the next step fails with an error that hides the real cause.
            Optional<CoordinatedShutdown.Reason> reason = shutdown.getShutdownReason();
            if (fenced || reason.equals(Optional.of(CoordinatedShutdown.clusterDowningReason()))) {
                throw ClusterJoin.evicted(cluster);
            }
            if (reason.equals(Optional.of(CoordinatedShutdown.incompatibleConfigurationDetectedReason()))) {
                throw new JoinException("cannot join: the cluster runs another release of Plesio, or has other"
                        + " settings under pekko. Stop all nodes, then start them alike");
            }
            throw e;
        }
    }

    private MessageBus joinOrFail(GatewayLoops loops, BatchingStore store, @Nullable URI playUrl)
            throws JoinException, StoreException, InterruptedException {
        long deadlineMs = clock.localMs() + settings.network().joinTimeoutMs();
        FencingAgent fencingAgent = new FencingAgent(
                FencingTable.register(settings.store(), uid(), endpoint().toString()), uid(), () -> {
                    fenced = true;
                    halt();
                });
        this.fencingAgent = fencingAgent;
        store.writeAs(uid());
        adminRpc.start();
        ClusterJoin clusterJoin =
                new ClusterJoin(settings.network(), cluster, fencingAgent.fencingTable, clock::localMs);
        clusterJoin.begin(deadlineMs);
        checkCompatibilityAndSetClock(clusterJoin, store.secret(), deadlineMs);
        clusterJoin.finish();
        // Not earlier: a node has no say in which nodes are removed until it is known to be compatible.
        classic().systemActorOf(DowningActor.props(fencingAgent, this::haltIsolated), DowningActor.NAME);
        ShardedWorld shardedWorld = new ShardedWorld(
                system, settings.worldConfig(), clock, loops, store, others, playUrl, nodeSetup.counters);
        SaveRelay.start(system, store.finalSaves());
        shardedWorld.start();
        // Pekko also downs a node by itself, when another starts at its address. That node must be fenced too.
        system.systemActorOf(
                NodeDownListener.create(lost -> {
                    fencingAgent.fence(lost);
                    shardedWorld.recoverFrom(lost);
                }),
                NodeDownListener.NAME,
                Props.empty());
        world = shardedWorld;
        regions = shardedWorld.types().stream()
                .map(ClusterSharding.get(system)::shardRegion)
                .toList();
        await(() -> regions.stream().allMatch(this::isRegistered), deadlineMs);
        return shardedWorld;
    }

    private void checkCompatibilityAndSetClock(ClusterJoin clusterJoin, byte[] storeSecret, long deadlineMs)
            throws JoinException, InterruptedException {
        ClusterFingerprint fingerprint = ClusterFingerprint.of(settings.worldConfig(), storeSecret);
        awaitAnswer(this::isUp, clusterJoin, deadlineMs);
        CompletableFuture<Optional<String>> mismatch = new JoinCheck(system, fingerprint).start();
        CompletableFuture<Void> synced = new ClusterClockSync(system, clock).start();

        awaitAnswer(mismatch::isDone, clusterJoin, deadlineMs);
        Optional<String> difference = mismatch.join();
        if (difference.isPresent()) {
            throw new JoinException("cannot join: " + difference.get());
        }
        awaitAnswer(synced::isDone, clusterJoin, deadlineMs);
    }

    private void awaitAnswer(BooleanSupplier answered, ClusterJoin clusterJoin, long deadlineMs)
            throws JoinException, InterruptedException {
        await(() -> answered.getAsBoolean() || clusterJoin.hasLostContact(), deadlineMs);
        if (!answered.getAsBoolean()) {
            throw new JoinException("lost contact with every node of the cluster while joining it");
        }
    }

    /** Runs a short task on one of the threads that run the actors. */
    public Executor actorThreads() {
        return system.executionContext();
    }

    /** World time. It may be read once {@link #join} has returned. */
    public LongSupplier clock() {
        return clock;
    }

    /** An id that differs from every other node's, and from those of this node's earlier runs. */
    public long uid() {
        return Members.uid(cluster.selfMember());
    }

    public Endpoint endpoint() {
        return settings.network()
                .cluster()
                .withPort(cluster.selfMember().address().getPort().orElseThrow());
    }

    public boolean isUp() {
        return Members.isUp(cluster.selfMember());
    }

    /** The addresses of the nodes that are up. */
    public List<String> members() {
        return Members.of(cluster.state())
                .filter(Members::isUp)
                .map(Members::hostAndPort)
                .toList();
    }

    public AdminRpc adminRpc() {
        return adminRpc;
    }

    public ActorInspector inspector() {
        return new ActorInspector(
                () -> Optional.ofNullable(world), settings.network().allowedPauseMs());
    }

    public int zoneCount() {
        ShardedWorld joined = world;
        return joined == null ? 0 : joined.zoneCount();
    }

    public int playerCount() {
        ShardedWorld joined = world;
        return joined == null ? 0 : joined.playerCount();
    }

    /** Completes when Pekko has stopped: after {@link #leave}, or because the cluster downed this node. */
    public CompletableFuture<?> whenEnded() {
        return system.getWhenTerminated().toCompletableFuture();
    }

    /** Announces that this node is about to leave, and waits up to {@link #DRAIN_MS} for its shards to migrate. */
    public void drain() throws InterruptedException {
        ShardedWorld joined = world;
        if (joined != null) {
            joined.withdraw();
            long deadlineMs = clock.localMs() + DRAIN_MS;
            while (!joined.isEmpty() && othersStay() && !whenEnded().isDone() && clock.localMs() < deadlineMs) {
                Thread.sleep(POLL_MS);
            }
        }
    }

    /** The URLs at which the remaining nodes accept clients. */
    public List<URI> otherPlayUrls() {
        return others.playUrls();
    }

    /** Leaves the cluster in good order, and stops Pekko. Returns whether that was done within the timeout. */
    public boolean leave(Duration timeout) throws InterruptedException {
        if (whenEnded().isDone()) {
            return true;
        }
        ExtendedActorSystem classic = classic();
        if (!system.log().isInfoEnabled()) {
            // Pekko warns of each message that it buffers or drops, which is normal during a shutdown. Before a join
            // its own actors may still be starting, and they log errors when it stops.
            String level = hasBegunToJoin ? "error" : "off";
            classic.eventStream().setLogLevel(Logging.levelFor(level).get().asInt());
        }
        long deadlineMs = clock.localMs() + timeout.toMillis();
        ShutdownPolicy shutdownPolicy = new ShutdownPolicy(clock.localMs());
        CompletableFuture<?> ended = whenEnded();

        shutdown.addTask(
                "settle",
                "pause",
                () -> new CompletableFuture<Done>()
                        .completeOnTimeout(Done.done(), othersStay() ? PLACEMENT_PAUSE_MS : 0, TimeUnit.MILLISECONDS));
        system.terminate();
        while (!ended.isDone() && clock.localMs() < deadlineMs) {
            switch (shutdownPolicy.next(clock.localMs(), !MemberStates.stays(cluster.selfMember()), othersStay())) {
                case STOP_REGIONS -> regions.forEach(classic::stop);
                case STOP_PEKKO -> classic.stop(classic.guardian());
                case WAIT -> {}
            }
            Thread.sleep(POLL_MS);
        }
        return ended.isDone();
    }

    /** Removes this node from the fencing table. Call it after the node has left and has written its last save. */
    public void unregister() {
        FencingAgent agent = fencingAgent;
        if (agent != null) {
            agent.close();
        }
    }

    private void haltIsolated() {
        LOG.warn("This node stops: it can reach neither most of the cluster nor the store");
        halt();
    }

    /** Stops Pekko at once. The other nodes take over, so there is nothing to hand off and nobody to tell. */
    private void halt() {
        classic().eventStream().setLogLevel(Logging.levelFor("off").get().asInt());
        classic().stop(classic().guardian());
    }

    private ExtendedActorSystem classic() {
        return (ExtendedActorSystem) system.classicSystem();
    }

    public boolean othersStay() {
        return !others.staying().isEmpty();
    }

    private void await(BooleanSupplier done, long deadlineMs) throws JoinException, InterruptedException {
        while (!done.getAsBoolean()) {
            if (whenEnded().isDone()) {
                throw new JoinException("the node stopped before it had joined");
            }
            if (clock.localMs() > deadlineMs) {
                throw new JoinException("could not join " + settings.network().join() + " within cluster.join-timeout."
                        + " Is a node running there, with exactly that cluster.host and cluster.port?"
                        + " If one node has cluster.tls, all must, with certificates from the same cluster.tls.ca");
            }
            Thread.sleep(POLL_MS);
        }
    }

    /** Until the shard coordinator knows of this node, it would place every new shard on the others. */
    private boolean isRegistered(ActorRef region) {
        return Patterns.ask(region, ShardRegion.getCurrentRegionsInstance(), ASK_TIMEOUT)
                .handle((answer, failure) -> answer instanceof ShardRegion.CurrentRegions current
                        && current.getRegions().contains(cluster.selfMember().address()))
                .toCompletableFuture()
                .join();
    }
}
