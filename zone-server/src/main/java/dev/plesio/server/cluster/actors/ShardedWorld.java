package dev.plesio.server.cluster.actors;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.Workers;
import dev.plesio.server.cluster.codec.KryoSerializer;
import dev.plesio.server.cluster.codec.SnapshotCodec;
import dev.plesio.server.cluster.membership.MemberStates;
import dev.plesio.server.cluster.placement.RebalanceThrottle;
import dev.plesio.server.cluster.placement.ShardAllocation;
import dev.plesio.server.cluster.placement.ShardLocations;
import dev.plesio.server.cluster.placement.Shards;
import dev.plesio.server.cluster.transport.NodeActorRefs;
import dev.plesio.server.cluster.transport.NodeBatcher;
import dev.plesio.server.cluster.transport.NodeInbox;
import dev.plesio.server.core.ActorFactory;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToGroup;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.rules.runtime.Supervisor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migration;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.GatewayLoops;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.apache.pekko.cluster.typed.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Runs the zone, player, channel and group actors in Pekko Cluster Sharding, and is the message bus that reaches them
 * and each node's gateway loops.
 */
public final class ShardedWorld implements MessageBus {
    /** A sharded actor's id cannot be empty, and a channel's name can. */
    private static final String CHANNEL_PREFIX = "#";

    /** A player actor's timers are for retries, leases and saves. Rounded up to this, many share one alarm. */
    private static final long PLAYER_ALARM_STEP_MS = 50;

    /**
     * After a node's removal, Cluster Sharding holds messages for its shards. The second time is for any that it lost.
     */
    private static final List<Duration> RECHECKS = List.of(Duration.ofMillis(200), Duration.ofMillis(1_500));

    /**
     * One kind of actor. A zone may start just before another kind's region has; what it sends there is then lost, as
     * any message may be.
     */
    private final class Region<M> implements ActorAdapter.Kind<M> {
        private final String type;
        private final Class<M> messages;
        private final ShardingMessageExtractor<ShardingEnvelope<M>, M> shards;
        private final Function<String, Migration<M, ?>> factory;
        private final Map<String, ActorRef<Object>> alive = new ConcurrentHashMap<>();
        private volatile @Nullable ActorRef<ShardingEnvelope<M>> actor;

        Region(
                String type,
                Class<M> messages,
                ShardingMessageExtractor<ShardingEnvelope<M>, M> shards,
                Function<String, Migration<M, ?>> factory) {
            this.type = type;
            this.messages = messages;
            this.shards = shards;
            this.factory = factory;
        }

        void start(Function<String, List<String>> neighbours, RebalanceThrottle.Lane lane) {
            Entity<M, ShardingEnvelope<M>> entity = Entity.of(
                    EntityTypeKey.create(messages, type),
                    context -> ActorAdapter.create(this, context.getEntityId(), context.getShard()));
            actor = ClusterSharding.get(system)
                    .init(entity.withMessageExtractor(shards)
                            .withStopMessage(messages.cast(new ToAnyActor.PrepareMigration()))
                            .withEntityProps(
                                    messages == ToGroup.class
                                            ? SheddingMailbox.PROPS.withDispatcherFromConfig(
                                                    StallMonitor.GROUP_DISPATCHER)
                                            : SheddingMailbox.PROPS)
                            .withAllocationStrategy(new ShardAllocation(neighbours, lane, throttle, others, clock)));
        }

        @Override
        public Class<M> messages() {
            return messages;
        }

        @Override
        public long nowMs() {
            return clock.getAsLong();
        }

        @Override
        public Alarms alarms() {
            return alarms;
        }

        @Override
        public long alarmMs(long wakeMs) {
            return messages == ToPlayer.class ? wakeMs + Math.floorMod(-wakeMs, PLAYER_ALARM_STEP_MS) : wakeMs;
        }

        @Override
        public Migration<M, ?> register(String id, ActorRef<Object> ref, Object shardActor, LongSupplier dueMs) {
            // First, since the actor may ask the store as it starts.
            alive.put(id, ref);
            if (messages == ToZone.class) {
                stallMonitor.watch(ref, dueMs);
            }
            long sinceMs = locations.host(shardOf(id), shardActor, nowMs());
            Migration<M, ?> made = factory.apply(id);
            made.begin(nowMs() < sinceMs + Migration.LIFETIME_MS, nowMs());
            return made;
        }

        @Override
        public void unregister(String id, ActorRef<Object> ref) {
            stallMonitor.forget(ref);
            if (alive.remove(id, ref)) {
                locations.release(shardOf(id));
            }
        }

        @Override
        public void wake(Migration<M, ?> due, long nowMs) {
            long startNs = System.nanoTime();
            due.wake(nowMs);
            if (messages == ToZone.class) {
                counters.timing(Counters.Timing.TICK).record((System.nanoTime() - startNs) / 1e6);
            }
        }

        @Override
        public boolean canMigrate() {
            return !others.staying().isEmpty();
        }

        void tell(String id, M message) {
            OptionalLong home =
                    alive.containsKey(id) ? OptionalLong.empty() : locations.nodeOf(shardOf(id), clock.getAsLong());
            if (home.isPresent()) {
                send(home.getAsLong(), new NodeInbox.ForActor(type, id, message));
            } else {
                tellHere(id, message);
            }
        }

        /**
         * An actor that runs on this node is told directly. The path through its region and its shard would wake two
         * more actors.
         */
        void tellHere(String id, Object message) {
            ActorRef<Object> ref = alive.get(id);
            if (ref != null) {
                ref.tell(message);
            } else {
                tellSuccessor(id, message);
            }
        }

        /** For a reply that is of use only to the very actor that asked for it. */
        void tellIfAlive(String id, M message) {
            ActorRef<Object> ref = alive.get(id);
            if (ref != null) {
                ref.tell(new ActorAdapter.Local(message));
            }
        }

        @Override
        public void tellSuccessor(String id, Object message) {
            ActorRef<ShardingEnvelope<M>> region = actor;
            if (region != null) {
                region.tell(new ShardingEnvelope<>(id, messages.cast(message)));
            }
        }

        private String shardOf(String id) {
            return type + " " + shards.shardId(id);
        }
    }

    private final ActorSystem<?> system;
    private final long self;
    private final LongSupplier clock;
    private final GatewayLoops loops;
    private final Store store;
    private final NodeActorRefs<NodeInbox.Message> inboxes;
    private final Map<Long, NodeBatcher> batchers = new ConcurrentHashMap<>();
    private final ShardLocations locations = new ShardLocations(this::announceArrival);
    /** Pekko's scheduler wakes at each of its ticks and is only as exact as those. This wakes only when a task is due. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Workers.daemonThreads("plesio-timer"), new ThreadPoolExecutor.DiscardPolicy());

    private final Alarms alarms = new Alarms(this::after);
    private final StallMonitor stallMonitor = new StallMonitor();
    private final Supervisor supervisor;
    private final RebalanceThrottle throttle = new RebalanceThrottle();
    private final Workers workers = new Workers("plesio-work");
    private final Region<ToZone> zones;
    private final Region<ToPlayer> players;
    private final Region<ToChannel> channels;
    private final Region<ToGroup> groups;
    private final Map<String, Region<?>> byType;
    private final MemberStates others;
    private final Counters counters;
    private final @Nullable URI playUrl;

    public ShardedWorld(
            ActorSystem<?> system,
            WorldConfig config,
            LongSupplier clock,
            GatewayLoops loops,
            Store store,
            MemberStates others,
            @Nullable URI playUrl,
            Counters counters) {
        timer.setRemoveOnCancelPolicy(true);
        this.store = store;
        this.system = system;
        this.self = Cluster.get(system).selfMember().uniqueAddress().longUid();
        this.clock = clock;
        this.loops = loops;
        this.others = others;
        this.playUrl = playUrl;
        this.counters = counters;
        this.supervisor = config.game().log().supervisor();
        counters.logTo(config.game().log());
        this.inboxes = new NodeActorRefs<>(system, NodeInbox.NAME);
        ActorFactory factory = new ActorFactory(config, this, new SnapshotCodec(), counters, clock);
        this.zones = new Region<>(
                "zone", ToZone.class, Shards.forZones(config.info()), id -> factory.zone(ZoneKey.parse(id)));
        this.players =
                new Region<>("player", ToPlayer.class, Shards.forPlayers(), id -> factory.player(Long.parseLong(id)));
        this.channels = new Region<>(
                "channel",
                ToChannel.class,
                Shards.forNames(),
                id -> factory.channel(id.substring(CHANNEL_PREFIX.length())));
        this.groups = new Region<>(
                "group", ToGroup.class, Shards.forNames(), id -> factory.group(ActorAddress.OfGroup.parse(id)));
        this.byType = Map.of(zones.type, zones, players.type, players, channels.type, channels, groups.type, groups);
    }

    /** Offers this node as a host for shards. */
    public void start() {
        system.systemActorOf(
                NodeInbox.create(loops, this::deliver, this::learn, this::learn, supervisor::adopt),
                NodeInbox.NAME,
                SheddingMailbox.PROPS);
        players.start(shard -> List.of(), RebalanceThrottle.Lane.PLAYERS);
        channels.start(shard -> List.of(), RebalanceThrottle.Lane.CHANNELS);
        groups.start(shard -> List.of(), RebalanceThrottle.Lane.GROUPS);
        zones.start(Shards::neighbours, RebalanceThrottle.Lane.ZONES);
        system.scheduler()
                .scheduleWithFixedDelay(
                        Duration.ZERO, ShardLocations.ANNOUNCE_EVERY, this::announce, system.executionContext());
        stallMonitor.start(system, clock, counters);
        system.classicSystem().registerOnTermination(() -> {
            workers.stop();
            timer.shutdownNow();
        });
    }

    /** The names under which Cluster Sharding knows the kinds of actor. */
    public Set<String> types() {
        return byType.keySet();
    }

    /** The zones that run on this node, by their ids. */
    Map<String, ActorRef<Object>> zonesHere() {
        return zones.alive;
    }

    Map<String, ActorRef<Object>> playersHere() {
        return players.alive;
    }

    public int zoneCount() {
        return zones.alive.size();
    }

    public int playerCount() {
        return players.alive.size();
    }

    /** Has the shard coordinators migrate this node's shards to the others. */
    public void withdraw() {
        others.markLeaving();
        announce();
    }

    public boolean isEmpty() {
        return byType.values().stream().allMatch(region -> region.alive.isEmpty());
    }

    /** Has every actor and connection here find out what was lost with a node, sooner than its own retries would. */
    @SuppressWarnings("FutureReturnValueIgnored") // Never cancelled.
    public void recoverFrom(long node) {
        locations.learn(node, List.of(), clock.getAsLong());
        RECHECKS.forEach(delay -> after(delay, () -> {
            byType.values().forEach(region -> region.alive.values().forEach(ActorAdapter::recheck));
            loops.recheck();
        }));
    }

    @Override
    public void toZone(ZoneKey zone, ToZone message) {
        zones.tell(zone.toString(), message);
    }

    @Override
    public void toPlayer(long id, ToPlayer message) {
        players.tell(Long.toString(id), message);
    }

    @Override
    public void toChannel(String name, ToChannel message) {
        channels.tell(CHANNEL_PREFIX + name, message);
    }

    @Override
    public void toGroup(ActorAddress.OfGroup group, ToGroup message) {
        groups.tell(group.toString(), message);
    }

    @Override
    public boolean work(ActorAddress resultTo, Supplier<Optional<ToAnyActor>> task) {
        return workers.start(() -> task.get().ifPresent(result -> to(resultTo, result)));
    }

    @Override
    public void toStore(ActorAddress resultTo, long number, Request request) {
        store.submit(request, result -> {
            ToAnyActor stored = new ToAnyActor.StoreReply(number, result);
            if (resultTo instanceof ActorAddress.OfPlayer player) {
                players.tellIfAlive(Long.toString(player.id()), stored);
            } else if (resultTo instanceof ActorAddress.OfZone zone) {
                zones.tellIfAlive(zone.zone().toString(), stored);
            } else if (resultTo instanceof ActorAddress.OfChannel channel) {
                channels.tellIfAlive(CHANNEL_PREFIX + channel.name(), stored);
            } else {
                groups.tellIfAlive(resultTo.toString(), stored);
            }
        });
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        if (session.node() == self) {
            loops.deliver(session, message);
        } else {
            send(session.node(), new NodeInbox.ForConnection(session, message));
        }
    }

    @Override
    public void toLoops(long node, long loopBits, ToLoop message) {
        if (node == self) {
            loops.deliver(loopBits, message);
        } else {
            send(node, new NodeInbox.ForLoops(loopBits, message));
        }
    }

    private void deliver(NodeInbox.ForActor item) {
        Objects.requireNonNull(byType.get(item.type())).tellHere(item.id(), item.message());
    }

    private void learn(NodeInbox.Announcement announcement) {
        locations.learn(announcement.node(), announcement.shards(), clock.getAsLong());
        others.learn(announcement);
    }

    private void learn(NodeInbox.Arrival arrival) {
        locations.learn(arrival.node(), arrival.shard(), clock.getAsLong());
    }

    /** Until the others know, each message for the shard takes a detour, and a trip through Artery of its own. */
    private void announceArrival(String shard) {
        inboxes.members().stream()
                .filter(node -> node != self)
                .forEach(node -> send(node, new NodeInbox.Arrival(self, shard)));
    }

    private void announce() {
        Set<Long> members = inboxes.members();
        batchers.keySet().retainAll(members);
        NodeInbox.Announcement announcement =
                new NodeInbox.Announcement(self, locations.own(), Objects.toString(playUrl, ""), others.isLeaving());
        members.stream().filter(node -> node != self).forEach(node -> inboxes.tell(node, announcement));
        NodeInbox.Suspended suspended = new NodeInbox.Suspended(supervisor.suspensions());
        if (!suspended.rules().isEmpty()) {
            members.stream().filter(node -> node != self).forEach(node -> send(node, suspended));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Never cancelled.
    private void send(long node, NodeInbox.Item item) {
        batchers.computeIfAbsent(node, to -> new NodeBatcher(batch -> inboxes.tell(to, batch), this::after))
                .add(KryoSerializer.codec().encode(item));
    }

    /** Runs an action on the dispatcher. Once Pekko has ended nothing could be sent any more, and it never runs. */
    private Future<?> after(Duration delay, Runnable action) {
        return timer.schedule(() -> system.executionContext().execute(action), delay.toMillis(), TimeUnit.MILLISECONDS);
    }
}
