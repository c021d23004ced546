package dev.plesio.server.cluster;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.connection.Loops;
import dev.plesio.server.game.Supervisor;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Store;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Channel;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Group;
import dev.plesio.server.world.Movable;
import dev.plesio.server.world.Mover;
import dev.plesio.server.world.Player;
import dev.plesio.server.world.Post;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToChannel;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToGroup;
import dev.plesio.server.world.ToLoop;
import dev.plesio.server.world.ToPlayer;
import dev.plesio.server.world.ToZone;
import dev.plesio.server.world.WorldRules;
import dev.plesio.server.world.Zone;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

/** The Zone, Player, Channel and Group entities of Pekko Cluster Sharding, and the post that reaches them and the nodes' loops. */
final class ShardedWorld implements Post {
    /** An entity's id cannot be empty, and a channel's name can. */
    private static final String CHANNEL_PREFIX = "#";

    /** After a node's removal, Cluster Sharding holds messages for its shards. The second time is for any that it lost. */
    private static final List<Duration> RECHECKS = List.of(Duration.ofMillis(200), Duration.ofMillis(1_500));

    /** One type of entity. A zone may start in the moment before another type has; what it sends then is lost, as any message may be. */
    private final class Region<M> implements Shell.Kind<M> {
        private final String type;
        private final Class<M> messages;
        private final ShardingMessageExtractor<ShardingEnvelope<M>, M> shards;
        private final Function<String, Mover<M, ?>> machine;
        private final Map<String, ActorRef<Object>> alive = new ConcurrentHashMap<>();
        private volatile @Nullable ActorRef<ShardingEnvelope<M>> actor;

        Region(
                String type,
                Class<M> messages,
                ShardingMessageExtractor<ShardingEnvelope<M>, M> shards,
                Function<String, Mover<M, ?>> machine) {
            this.type = type;
            this.messages = messages;
            this.shards = shards;
            this.machine = machine;
        }

        void start(Function<String, List<String>> neighbours, Pace.Lane lane) {
            Entity<M, ShardingEnvelope<M>> entity = Entity.of(
                    EntityTypeKey.create(messages, type),
                    context -> Shell.create(this, context.getEntityId(), context.getShard()));
            actor = ClusterSharding.get(system)
                    .init(entity.withMessageExtractor(shards)
                            .withStopMessage(messages.cast(new Carriage.Vacate()))
                            .withEntityProps(
                                    messages == ToGroup.class
                                            ? SheddingMailbox.PROPS.withDispatcherFromConfig(Stalls.GROUP_DISPATCHER)
                                            : SheddingMailbox.PROPS)
                            .withAllocationStrategy(new Placement(neighbours, lane, pace, others, clock)));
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
        public Mover<M, ?> admit(String id, ActorRef<Object> shell, Object shardActor, LongSupplier dueMs) {
            // First, since a machine may ask the store as it begins.
            alive.put(id, shell);
            if (messages == ToZone.class) {
                stalls.watch(shell, dueMs);
            }
            long sinceMs = homes.host(shardOf(id), shardActor, nowMs());
            Mover<M, ?> made = machine.apply(id);
            made.begin(nowMs() < sinceMs + Mover.LIFETIME_MS, nowMs());
            return made;
        }

        @Override
        public void dismiss(String id, ActorRef<Object> shell) {
            stalls.forget(shell);
            if (alive.remove(id, shell)) {
                homes.release(shardOf(id));
            }
        }

        @Override
        public void wake(Mover<M, ?> due, long nowMs) {
            long startNs = System.nanoTime();
            due.wake(nowMs);
            if (messages == ToZone.class) {
                counters.timing(Counters.Timing.TICK).record((System.nanoTime() - startNs) / 1e6);
            }
        }

        @Override
        public boolean canMove() {
            return !others.staying().isEmpty();
        }

        void tell(String id, M message) {
            OptionalLong home =
                    alive.containsKey(id) ? OptionalLong.empty() : homes.nodeOf(shardOf(id), clock.getAsLong());
            if (home.isPresent()) {
                send(home.getAsLong(), new Switchboard.ForEntity(type, id, message));
            } else {
                tellHere(id, message);
            }
        }

        /** An entity that runs on this node is told directly. The way through its region and its shard wakes two more actors. */
        void tellHere(String id, Object message) {
            ActorRef<Object> entity = alive.get(id);
            if (entity != null) {
                entity.tell(message);
            } else {
                tellSuccessor(id, message);
            }
        }

        /** For what is of use only to the very entity that asked for it. */
        void tellIfAlive(String id, M message) {
            ActorRef<Object> entity = alive.get(id);
            if (entity != null) {
                entity.tell(new Shell.Local(message));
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
    private final Loops loops;
    private final Store store;
    private final Peers<Switchboard.Message> switchboards;
    private final Map<Long, Trunk> trunks = new ConcurrentHashMap<>();
    private final Homes homes = new Homes(this::announceArrival);
    private final Stalls stalls = new Stalls();
    private final Supervisor supervisor;
    private final Pace pace = new Pace();
    private final Workers workers = new Workers("plesio-work");
    private final Region<ToZone> zones;
    private final Region<ToPlayer> players;
    private final Region<ToChannel> channels;
    private final Region<ToGroup> groups;
    private final Map<String, Region<?>> byType;
    private final Fellows others;
    private final Counters counters;
    private final @Nullable URI playUrl;

    ShardedWorld(
            ActorSystem<?> system,
            WorldRules rules,
            LongSupplier clock,
            Loops loops,
            Store store,
            Fellows others,
            @Nullable URI playUrl,
            Counters counters) {
        this.store = store;
        this.system = system;
        this.self = Cluster.get(system).selfMember().uniqueAddress().longUid();
        this.clock = clock;
        this.loops = loops;
        this.others = others;
        this.playUrl = playUrl;
        this.counters = counters;
        this.supervisor = rules.game().log().supervisor();
        counters.logTo(rules.game().log());
        this.switchboards = new Peers<>(system, Switchboard.NAME);
        this.zones = new Region<>("zone", ToZone.class, Shards.forZones(rules.info()), id -> {
            ZoneKey key = ZoneKey.parse(id);
            return mover(new Mailbox.OfZone(key), new Zone(key, rules, this, counters, clock.getAsLong()));
        });
        this.players = new Region<>("player", ToPlayer.class, Shards.forPlayers(), id -> {
            long character = Long.parseLong(id);
            return mover(
                    new Mailbox.OfPlayer(character), new Player(character, rules, this, counters, clock.getAsLong()));
        });
        this.channels = new Region<>("channel", ToChannel.class, Shards.forNames(), id -> {
            String name = id.substring(CHANNEL_PREFIX.length());
            return mover(new Mailbox.OfChannel(name), new Channel(name, this, counters, clock.getAsLong()));
        });
        this.groups = new Region<>("group", ToGroup.class, Shards.forNames(), id -> {
            Mailbox.OfGroup key = Mailbox.OfGroup.parse(id);
            return mover(key, new Group(key, rules, this, counters, clock.getAsLong()));
        });
        this.byType = Map.of(zones.type, zones, players.type, players, channels.type, channels, groups.type, groups);
    }

    /** Offers this node as a home for entities. */
    void start() {
        system.systemActorOf(
                Switchboard.create(loops, this::deliver, this::learn, this::learn, supervisor::adopt),
                Switchboard.NAME,
                SheddingMailbox.PROPS);
        players.start(shard -> List.of(), Pace.Lane.PLAYERS);
        channels.start(shard -> List.of(), Pace.Lane.CHANNELS);
        groups.start(shard -> List.of(), Pace.Lane.GROUPS);
        zones.start(Shards::besideBlock, Pace.Lane.ZONES);
        system.scheduler()
                .scheduleWithFixedDelay(Duration.ZERO, Homes.ANNOUNCE_EVERY, this::announce, system.executionContext());
        stalls.start(system, clock, counters);
        system.classicSystem().registerOnTermination(workers::stop);
    }

    /** The names under which Cluster Sharding knows the types of entity. */
    Set<String> types() {
        return byType.keySet();
    }

    /** Their actors, by the entities' ids. */
    Map<String, ActorRef<Object>> zonesHere() {
        return zones.alive;
    }

    Map<String, ActorRef<Object>> playersHere() {
        return players.alive;
    }

    int zoneCount() {
        return zones.alive.size();
    }

    int playerCount() {
        return players.alive.size();
    }

    /** Has the coordinators move this node's shards to the others. */
    void withdraw() {
        others.giveNotice();
        announce();
    }

    boolean isEmpty() {
        return byType.values().stream().allMatch(region -> region.alive.isEmpty());
    }

    /** Has everything here find out what has gone with a node, sooner than its own retries would. */
    void recoverFrom(long node) {
        homes.learn(node, List.of(), clock.getAsLong());
        RECHECKS.forEach(delay -> after(delay, () -> {
            byType.values().forEach(region -> region.alive.values().forEach(Shell::recheck));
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
    public void toGroup(Mailbox.OfGroup group, ToGroup message) {
        groups.tell(group.toString(), message);
    }

    @Override
    public boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task) {
        return workers.start(() -> task.get().ifPresent(result -> to(resultTo, result)));
    }

    @Override
    public void toStore(Mailbox resultTo, long number, Request request) {
        store.submit(request, result -> {
            Carriage stored = new Carriage.Stored(number, result);
            if (resultTo instanceof Mailbox.OfPlayer player) {
                players.tellIfAlive(Long.toString(player.id()), stored);
            } else if (resultTo instanceof Mailbox.OfZone zone) {
                zones.tellIfAlive(zone.zone().toString(), stored);
            } else if (resultTo instanceof Mailbox.OfChannel channel) {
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
            send(session.node(), new Switchboard.ForConnection(session, message));
        }
    }

    @Override
    public void toLoops(long node, long loopBits, ToLoop message) {
        if (node == self) {
            loops.deliver(loopBits, message);
        } else {
            send(node, new Switchboard.ForLoops(loopBits, message));
        }
    }

    private void deliver(Switchboard.ForEntity item) {
        Objects.requireNonNull(byType.get(item.type())).tellHere(item.id(), item.message());
    }

    private <M> Mover<M, ?> mover(Mailbox mailbox, Movable<M> machine) {
        return new Mover<>(mailbox, machine, this, KryoSerializer.LUGGAGE, counters);
    }

    private void learn(Switchboard.Claims claims) {
        homes.learn(claims.node(), claims.shards(), clock.getAsLong());
        others.learn(claims);
    }

    private void learn(Switchboard.Arrival arrival) {
        homes.learn(arrival.node(), arrival.shard(), clock.getAsLong());
    }

    /** Until the others know, each message for the shard takes a detour, and a trip through Artery of its own. */
    private void announceArrival(String shard) {
        switchboards.members().stream()
                .filter(node -> node != self)
                .forEach(node -> send(node, new Switchboard.Arrival(self, shard)));
    }

    private void announce() {
        Set<Long> members = switchboards.members();
        trunks.keySet().retainAll(members);
        Switchboard.Claims claims =
                new Switchboard.Claims(self, homes.own(), Objects.toString(playUrl, ""), others.hasGivenNotice());
        members.stream().filter(node -> node != self).forEach(node -> switchboards.tell(node, claims));
        Switchboard.Suspended suspended = new Switchboard.Suspended(supervisor.suspensions());
        if (!suspended.rules().isEmpty()) {
            members.stream().filter(node -> node != self).forEach(node -> send(node, suspended));
        }
    }

    private void send(long node, Switchboard.Item item) {
        trunks.computeIfAbsent(node, to -> new Trunk(bundle -> switchboards.tell(to, bundle), this::after))
                .add(KryoSerializer.codec().encode(item));
    }

    private void after(Duration delay, Runnable action) {
        try {
            system.scheduler().scheduleOnce(delay, action, system.executionContext());
        } catch (IllegalStateException stopped) {
            // Pekko has ended, and nothing could be sent any more.
        }
    }
}
