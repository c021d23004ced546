package dev.plesio.server.cluster.actors;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.Timers;
import dev.plesio.server.cluster.codec.SnapshotCodec;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.placement.ActorType;
import dev.plesio.server.cluster.placement.ShardLocations;
import dev.plesio.server.cluster.placement.ShardPlacement;
import dev.plesio.server.cluster.placement.Shards;
import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.NodeMessage;
import dev.plesio.server.cluster.transport.NodeMessage.Announcement;
import dev.plesio.server.cluster.transport.NodeMessage.Arrival;
import dev.plesio.server.cluster.transport.NodeMessage.ForActor;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.recovery.CheckpointExchange;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.ShardRegion;
import org.apache.pekko.pattern.Patterns;
import org.jspecify.annotations.Nullable;

/**
 * Runs the zone, player, channel and group actors in Pekko Cluster Sharding, and routes messages to them. Thread-safe.
 */
public final class ShardedActors {
    private static final Duration ASK_TIMEOUT = Duration.ofSeconds(1);

    private final ActorSystem system;
    private final Members members;
    private final NodeLinks links;
    private final Timers timers;
    private final LongSupplier clock;
    private final CheckpointExchange checkpoints;
    private final ShardLocations locations = new ShardLocations(this::announceArrival);
    private final Map<ActorType, ActorRef> regions = new ConcurrentHashMap<>();
    private final Map<ActorAddress, ActorAdapter> running = new ConcurrentHashMap<>();
    private final ShardPlacement placement;
    private String playUrl = "";
    private boolean leaving;

    public ShardedActors(
            ActorSystem system,
            Members members,
            NodeLinks links,
            Timers timers,
            LongSupplier clock,
            Counters counters) {
        this.system = system;
        this.members = members;
        this.links = links;
        this.timers = timers;
        this.clock = clock;
        this.placement = new ShardPlacement(members, clock);
        this.checkpoints = new CheckpointExchange(
                members.selfUid(),
                new ClusterCheckpointLink(this, members, links, timers),
                new SnapshotCodec(),
                counters,
                () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
        // Not only from the start, since other nodes ask every member for checkpoints.
        links.on(NodeMessage.ForCheckpoints.class, item -> checkpoints.receive(item.packet()));
    }

    public CheckpointExchange checkpoints() {
        return checkpoints;
    }

    public ShardPlacement placement() {
        return placement;
    }

    /** Offers this node as a host for shards. */
    public synchronized void start(ActorFactory factory, @Nullable URI publicUrl) {
        playUrl = Objects.toString(publicUrl, "");
        links.on(ForActor.class, this::deliver);
        links.on(Arrival.class, arrival -> locations.learn(arrival.node(), arrival.shard(), clock.getAsLong()));
        links.on(Announcement.class, announcement -> {
            locations.learn(announcement.node(), announcement.shards(), clock.getAsLong());
            members.learn(announcement);
            checkpoints.wake();
        });
        Alarms alarms = new Alarms(timers::after);
        for (ActorType type : ActorType.values()) {
            Props props = Props.create(ActorAdapter.class, () -> new ActorAdapter(this, type, factory, alarms))
                    .withMailbox(SheddingMailbox.ID);
            ActorRef region = ClusterSharding.get(system)
                    .start(
                            type.name(),
                            type == ActorType.GROUP ? props.withDispatcher(StallMonitor.GROUP_DISPATCHER) : props,
                            ClusterShardingSettings.create(system),
                            new Shards(),
                            placement.allocationOf(type),
                            new ToAnyActor.PrepareMigration());
            regions.put(type, region);
        }
        timers.every(ShardLocations.ANNOUNCE_EVERY, this::announce);
        timers.every(ShardLocations.ANNOUNCE_EVERY, checkpoints::wake);
        StallMonitor.start(system, this, clock, factory.counters());
    }

    /** Until the shard coordinators know of this node, they would place every new shard on the others. Blocks. */
    public boolean isKnownToCoordinators() {
        return regions.values().stream()
                .allMatch(region -> Patterns.ask(region, ShardRegion.getCurrentRegionsInstance(), ASK_TIMEOUT)
                        .handle((answer, failure) -> answer instanceof ShardRegion.CurrentRegions current
                                && current.getRegions().contains(members.self().address()))
                        .toCompletableFuture()
                        .join());
    }

    /** Has the shard coordinators migrate this node's shards to the others. */
    public synchronized void withdraw() {
        leaving = true;
        announce();
    }

    /** Stops this node's actors without migrating them. */
    public void stopRegions() {
        regions.values().forEach(system::stop);
    }

    /** Whether no actor runs here, and the successors of those that have left have their states. */
    public boolean isEmpty() {
        return running.isEmpty() && checkpoints.isHandedOver();
    }

    /** The addresses of one type whose actors run on this node. */
    public <A extends ActorAddress> Stream<A> runningHere(Class<A> type) {
        return running.keySet().stream().filter(type::isInstance).map(type::cast);
    }

    Optional<ActorAdapter> find(ActorAddress address) {
        return Optional.ofNullable(running.get(address));
    }

    /** Samples the load of each zone here, and returns those that are known. Only one thread may call it at a time. */
    Map<ZoneKey, Double> sampleZoneLoads(long nowMs) {
        Map<ZoneKey, Double> loads = new HashMap<>();
        running.forEach((address, actor) -> {
            if (address instanceof ActorAddress.OfZone of) {
                actor.loadMeter().sample(nowMs);
                actor.loadMeter().read().ifPresent(load -> loads.put(of.zone(), load));
            }
        });
        return loads;
    }

    /** The node that runs a zone, as far as this one knows. */
    OptionalLong nodeOf(ZoneKey zone) {
        ActorAddress address = new ActorAddress.OfZone(zone);
        return running.containsKey(address)
                ? OptionalLong.of(members.selfUid())
                : locations.nodeOf(Shards.shardOf(address), clock.getAsLong());
    }

    /** Has every actor here find out what was lost with a node. */
    public void recheck() {
        running.values().forEach(ActorAdapter::recheck);
    }

    /** Forgets which shards a lost node had, and starts its actors from the checkpoints that are here. */
    public void forget(long node) {
        locations.learn(node, List.of(), clock.getAsLong());
        checkpoints.wake();
    }

    /**
     * An actor that runs on this node is told directly. The path through its region and its shard would wake two more
     * actors.
     */
    void tell(ActorAddress to, Object message) {
        ActorAdapter here = running.get(to);
        if (here != null) {
            here.tell(message);
            return;
        }
        locations
                .nodeOf(Shards.shardOf(to), clock.getAsLong())
                .ifPresentOrElse(
                        node -> links.sendBatched(node, new ForActor(to, message)), () -> tellRegion(to, message));
    }

    /**
     * Sends through Cluster Sharding, which holds a message while its actor stops or migrates. An actor may start just
     * before another type's region has; what it sends there is then lost, as any message may be.
     */
    void tellRegion(ActorAddress to, Object message) {
        ActorRef region = regions.get(ActorType.of(to));
        if (region != null) {
            region.tell(new ForActor(to, message), ActorRef.noSender());
        }
    }

    /** Returns when the actor's shard came to this node. */
    long register(ActorAddress address, ActorAdapter actor, ActorRef shardActor) {
        running.put(address, actor);
        return locations.host(Shards.shardOf(address), shardActor, clock.getAsLong());
    }

    /** From now on the actor is sent no messages directly. */
    void unregister(ActorAddress address, ActorAdapter actor) {
        if (running.remove(address, actor)) {
            locations.release(Shards.shardOf(address));
        }
    }

    /** Whether there will be a node to migrate to. */
    boolean canMigrate() {
        return members.othersStay();
    }

    private void deliver(ForActor item) {
        find(item.to()).ifPresentOrElse(here -> here.tell(item.message()), () -> tellRegion(item.to(), item.message()));
    }

    /** Until the others know, each message for the shard takes a detour, and a trip through Artery of its own. */
    private void announceArrival(String shard) {
        members.others().forEach(node -> links.sendBatched(node, new Arrival(members.selfUid(), shard)));
    }

    private synchronized void announce() {
        Announcement announcement = new Announcement(members.selfUid(), locations.own(), playUrl, leaving);
        members.learn(announcement);
        members.others().forEach(node -> links.send(node, announcement));
    }
}
