package dev.plesio.server.cluster;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.connection.Loops;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Channel;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Group;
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
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.apache.pekko.cluster.typed.Cluster;

/** The Zone, Player, Channel and Group entities of Pekko Cluster Sharding, and the post that reaches them and the nodes' loops. */
final class ShardedWorld implements Post {
    static final EntityTypeKey<ToZone> ZONES = EntityTypeKey.create(ToZone.class, "zone");
    static final EntityTypeKey<ToPlayer> PLAYERS = EntityTypeKey.create(ToPlayer.class, "player");

    static final EntityTypeKey<ToChannel> CHANNELS = EntityTypeKey.create(ToChannel.class, "channel");

    static final EntityTypeKey<ToGroup> GROUPS = EntityTypeKey.create(ToGroup.class, "group");

    /** An entity's id cannot be empty, and a channel's name can. */
    private static final String CHANNEL_PREFIX = "#";

    private final long self;
    private final Loops loops;
    private final Peers<Switchboard.Message> switchboards;
    private final CompletableFuture<ActorRef<ShardingEnvelope<ToZone>>> zones = new CompletableFuture<>();
    private final CompletableFuture<ActorRef<ShardingEnvelope<ToPlayer>>> players = new CompletableFuture<>();

    private final CompletableFuture<ActorRef<ShardingEnvelope<ToChannel>>> channels = new CompletableFuture<>();

    private final CompletableFuture<ActorRef<ShardingEnvelope<ToGroup>>> groups = new CompletableFuture<>();
    private final Workers workers = new Workers();

    private ShardedWorld(ActorSystem<?> system, Loops loops) {
        system.classicSystem().registerOnTermination(workers::stop);
        this.self = Cluster.get(system).selfMember().uniqueAddress().longUid();
        this.loops = loops;
        this.switchboards = new Peers<>(system, Switchboard.NAME);
    }

    /** Offers this node as a home for zones and players. */
    static ShardedWorld start(
            ActorSystem<?> system,
            WorldRules rules,
            Loops loops,
            Counters counters,
            Shell.Kind<ToZone> zoneKind,
            Shell.Kind<ToPlayer> playerKind,
            Shell.Kind<ToChannel> channelKind,
            Shell.Kind<ToGroup> groupKind) {
        ShardedWorld post = new ShardedWorld(system, loops);
        system.systemActorOf(Switchboard.create(loops), Switchboard.NAME, Props.empty());
        Entity<ToZone, ShardingEnvelope<ToZone>> zone = Entity.of(ZONES, entity -> {
            ZoneKey key = ZoneKey.parse(entity.getEntityId());
            return Shell.create(
                    zoneKind,
                    nowMs -> new Zone(key, rules, post, counters, nowMs),
                    entity.getShard(),
                    message -> post.toZone(key, message));
        });
        Entity<ToPlayer, ShardingEnvelope<ToPlayer>> player = Entity.of(PLAYERS, entity -> {
            long id = Long.parseLong(entity.getEntityId());
            return Shell.create(
                    playerKind,
                    nowMs -> new Player(id, rules, post, counters, nowMs),
                    entity.getShard(),
                    message -> post.toPlayer(id, message));
        });
        Entity<ToChannel, ShardingEnvelope<ToChannel>> channel = Entity.of(CHANNELS, entity -> {
            String name = entity.getEntityId().substring(CHANNEL_PREFIX.length());
            return Shell.create(
                    channelKind,
                    nowMs -> new Channel(name, post, counters, nowMs),
                    entity.getShard(),
                    message -> post.toChannel(name, message));
        });
        Entity<ToGroup, ShardingEnvelope<ToGroup>> group = Entity.of(GROUPS, entity -> {
            Mailbox.OfGroup key = Mailbox.OfGroup.parse(entity.getEntityId());
            return Shell.create(
                    groupKind,
                    nowMs -> new Group(key, rules, post, counters, nowMs),
                    entity.getShard(),
                    message -> post.toGroup(key, message));
        });
        ClusterSharding sharding = ClusterSharding.get(system);
        post.zones.complete(sharding.init(zone.withMessageExtractor(Shards.forZones(rules.info()))
                .withAllocationStrategy(new Placement(Shards::besideBlock))));
        post.players.complete(sharding.init(player.withMessageExtractor(Shards.forPlayers())
                .withAllocationStrategy(new Placement(shard -> List.of()))));
        post.channels.complete(sharding.init(channel.withMessageExtractor(Shards.forNames())
                .withAllocationStrategy(new Placement(shard -> List.of()))));
        post.groups.complete(sharding.init(group.withMessageExtractor(Shards.forNames())
                .withAllocationStrategy(new Placement(shard -> List.of()))));
        return post;
    }

    // A zone may be placed here in the moment between the start of two regions. What it sends then is lost, as
    // any message may be.

    @Override
    public void toZone(ZoneKey zone, ToZone message) {
        if (zones.isDone()) {
            zones.join().tell(new ShardingEnvelope<>(zone.toString(), message));
        }
    }

    @Override
    public void toPlayer(long id, ToPlayer message) {
        if (players.isDone()) {
            players.join().tell(new ShardingEnvelope<>(Long.toString(id), message));
        }
    }

    @Override
    public void toChannel(String name, ToChannel message) {
        if (channels.isDone()) {
            channels.join().tell(new ShardingEnvelope<>(CHANNEL_PREFIX + name, message));
        }
    }

    @Override
    public void toGroup(Mailbox.OfGroup group, ToGroup message) {
        if (groups.isDone()) {
            groups.join().tell(new ShardingEnvelope<>(group.toString(), message));
        }
    }

    @Override
    public boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task) {
        return workers.start(() -> task.get().ifPresent(result -> to(resultTo, result)));
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        if (session.node() == self) {
            loops.deliver(session, message);
        } else {
            switchboards.tell(session.node(), new Switchboard.ForConnection(session, message));
        }
    }

    @Override
    public void toLoops(long node, long loopBits, ToLoop message) {
        if (node == self) {
            loops.deliver(loopBits, message);
        } else {
            switchboards.tell(node, new Switchboard.ForLoops(loopBits, message));
        }
    }
}
