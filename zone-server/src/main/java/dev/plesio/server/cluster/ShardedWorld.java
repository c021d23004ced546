package dev.plesio.server.cluster;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.connection.Loops;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Store;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Channel;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Group;
import dev.plesio.server.world.Machine;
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
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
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

    /** One type of entity. A zone may start in the moment before another type has; what it sends then is lost, as any message may be. */
    private final class Region<M> {
        private final String type;
        private final Class<M> messages;
        private final ShardingMessageExtractor<ShardingEnvelope<M>, M> shards;
        private final Map<String, ActorRef<Object>> alive = new ConcurrentHashMap<>();
        private volatile @Nullable ActorRef<ShardingEnvelope<M>> actor;

        Region(String type, Class<M> messages, ShardingMessageExtractor<ShardingEnvelope<M>, M> shards) {
            this.type = type;
            this.messages = messages;
            this.shards = shards;
        }

        void start(Function<String, List<String>> neighbours, BiFunction<String, Long, Machine<M>> machine) {
            Shell.Kind<M> kind = new Shell.Kind<>(messages, clock, alive);
            Entity<M, ShardingEnvelope<M>> entity = Entity.of(EntityTypeKey.create(messages, type), context -> {
                String id = context.getEntityId();
                homes.host(shardOf(id));
                return Shell.create(
                        kind,
                        id,
                        nowMs -> machine.apply(id, nowMs),
                        context.getShard(),
                        message -> tellSharding(id, message));
            });
            actor = ClusterSharding.get(system)
                    .init(entity.withMessageExtractor(shards).withAllocationStrategy(new Placement(neighbours)));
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
                tellSharding(id, message);
            }
        }

        /** For what is of use only to the very entity that asked for it. */
        void tellIfAlive(String id, M message) {
            ActorRef<Object> entity = alive.get(id);
            if (entity != null) {
                entity.tell(new Shell.Local(message));
            }
        }

        private void tellSharding(String id, Object message) {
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
    private final Homes homes = new Homes();
    private final Workers workers = new Workers("plesio-work");
    private final Region<ToZone> zones;
    private final Region<ToPlayer> players = new Region<>("player", ToPlayer.class, Shards.forPlayers());
    private final Region<ToChannel> channels = new Region<>("channel", ToChannel.class, Shards.forNames());
    private final Region<ToGroup> groups = new Region<>("group", ToGroup.class, Shards.forNames());
    private final Map<String, Region<?>> byType;

    private ShardedWorld(ActorSystem<?> system, WorldInfo world, LongSupplier clock, Loops loops, Store store) {
        this.store = store;
        this.system = system;
        this.self = Cluster.get(system).selfMember().uniqueAddress().longUid();
        this.clock = clock;
        this.loops = loops;
        this.switchboards = new Peers<>(system, Switchboard.NAME);
        this.zones = new Region<>("zone", ToZone.class, Shards.forZones(world));
        this.byType = Map.of(zones.type, zones, players.type, players, channels.type, channels, groups.type, groups);
    }

    /** Offers this node as a home for entities. */
    static ShardedWorld start(
            ActorSystem<?> system, WorldRules rules, LongSupplier clock, Loops loops, Store store, Counters counters) {
        ShardedWorld post = new ShardedWorld(system, rules.info(), clock, loops, store);
        system.systemActorOf(
                Switchboard.create(
                        loops,
                        post::deliver,
                        claims -> post.homes.learn(claims.node(), claims.shards(), clock.getAsLong())),
                Switchboard.NAME,
                Props.empty());
        post.zones.start(Shards::besideBlock, (id, nowMs) -> new Zone(ZoneKey.parse(id), rules, post, counters, nowMs));
        post.players.start(
                shard -> List.of(), (id, nowMs) -> new Player(Long.parseLong(id), rules, post, counters, nowMs));
        post.channels.start(
                shard -> List.of(),
                (id, nowMs) -> new Channel(id.substring(CHANNEL_PREFIX.length()), post, counters, nowMs));
        post.groups.start(
                shard -> List.of(), (id, nowMs) -> new Group(Mailbox.OfGroup.parse(id), rules, post, counters, nowMs));
        system.scheduler()
                .scheduleWithFixedDelay(
                        Homes.ANNOUNCE_EVERY, Homes.ANNOUNCE_EVERY, post::announce, system.executionContext());
        system.classicSystem().registerOnTermination(post.workers::stop);
        return post;
    }

    /** The names under which Cluster Sharding knows the types of entity. */
    Set<String> types() {
        return byType.keySet();
    }

    int zoneCount() {
        return zones.alive.size();
    }

    int playerCount() {
        return players.alive.size();
    }

    /** Has the others send through Cluster Sharding, which holds their messages while this node's shards move. */
    void withdraw() {
        homes.withdraw();
        announce();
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

    private void deliver(Switchboard.ForEntity letter) {
        Objects.requireNonNull(byType.get(letter.type())).tellHere(letter.id(), letter.message());
    }

    private void announce() {
        Set<Long> members = switchboards.members();
        trunks.keySet().retainAll(members);
        Switchboard.Claims claims = new Switchboard.Claims(self, homes.own());
        members.stream().filter(node -> node != self).forEach(node -> switchboards.tell(node, claims));
    }

    private void send(long node, Switchboard.Item item) {
        trunks.computeIfAbsent(node, to -> new Trunk(bundle -> switchboards.tell(to, bundle), this::afterGap))
                .add(KryoSerializer.codec().encode(item));
    }

    private void afterGap(Runnable action) {
        try {
            system.scheduler().scheduleOnce(Duration.ofMillis(Trunk.GAP_MS), action, system.executionContext());
        } catch (IllegalStateException stopped) {
            // Pekko has ended, and nothing could be sent any more.
        }
    }
}
