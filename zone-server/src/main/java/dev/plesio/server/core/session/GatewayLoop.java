package dev.plesio.server.core.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.core.interest.WorldReplica;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.player.Session;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.core.session.outbound.ChannelSubscriber;
import dev.plesio.server.core.session.outbound.FlushPolicy;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections of one event loop, and the mirrors that they share. Everything here belongs to that one thread. */
public final class GatewayLoop {
    /** How often {@link #tick} wants to be called. */
    public static final int PULSE_MS = 10;

    /** A pulse breaks off after this long, so that sockets are read and deltas are taken in between. */
    private static final int SLICE_MS = 4;

    private final WorldConfig rules;
    private final long node;
    private final int index;
    private final MessageBus bus;
    private final Authenticator authenticator;
    private final AdmissionControl admissionControl;
    private final Counters counters;
    private final Map<WorldKey, WorldReplica> replicas = new LinkedHashMap<>();
    private final Map<String, UnknownFieldSet> grounds = new HashMap<>();
    private final ChannelSubscriber channelSubscriber;
    private final RandomGenerator random;
    private final boolean hasGlobalRoutes;
    private final byte[] welcome;
    private final FrameWriter frameWriter = new FrameWriter();
    private final Long2ObjectMap<Connection> byNumber = new Long2ObjectLinkedOpenHashMap<>();
    private final DeadlineQueue<Connection> deadlines = new DeadlineQueue<>();
    private final FlushPolicy flushPolicy;
    private final NodeList nodes = new NodeList();

    /** Those that have had their turn in this pulse, and when each wants the next. None gets two in one pulse. */
    private final List<Connection> served = new ArrayList<>();

    private final LongArrayList nextTurnsMs = new LongArrayList();

    private long lastRound;
    private long opened;
    private @Nullable Relocation relocation;

    /** Keys and nonces are drawn from {@code random}, so outside a simulation it must be a secure one. */
    public GatewayLoop(
            WorldConfig rules,
            long node,
            int index,
            MessageBus bus,
            Authenticator authenticator,
            AdmissionControl admissionControl,
            Counters counters,
            RandomGenerator random) {
        this.authenticator = authenticator;
        this.admissionControl = admissionControl;
        this.random = random;
        this.hasGlobalRoutes = rules.game().registry().routes().stream()
                .anyMatch(route -> route.getScope() == Wire.Scope.SCOPE_GLOBAL);
        this.channelSubscriber = new ChannelSubscriber(node, index, bus);
        this.rules = rules;
        this.flushPolicy = new FlushPolicy(rules.tickMs(), rules.latencyTargetMs());
        this.node = node;
        this.index = index;
        this.bus = bus;
        this.counters = counters;
        this.welcome =
                ServerFrame.newBuilder().setWelcome(rules.welcome()).build().toByteArray();
    }

    public Connection open(Socket socket, long nowMs) {
        Connection connection = new Connection(this, ++opened, socket, nowMs);
        byNumber.put(opened, connection);
        return connection;
    }

    public void receive(ToLoop message, long nowMs) {
        if (message instanceof ToReplica news) {
            WorldReplica replica = replicas.get(news.zone().world());
            if (replica != null) {
                replica.receive(news, nowMs);
            }
        } else if (message instanceof ToLoop.ChannelMessages channelMessages) {
            channelSubscriber.receive(channelMessages, nowMs);
        }
    }

    public void receive(Session session, ToConnection message, long nowMs) {
        Connection connection = byNumber.get(session.connection());
        if (connection != null) {
            connection.receive(message, nowMs);
        } else if (message instanceof ToConnection.Status status) {
            bus.toPlayer(status.entity().id(), new ToPlayer.Logout(session, Parting.LOST));
        }
    }

    /**
     * Does what is due, the most pressing first. Writing to thousands takes a while, so the clock is read again after
     * each connection: a ping with an old stamp would make the client's clock look wrong.
     *
     * @return whether it has broken off, and wants to be called again at once
     */
    public boolean tick(LongSupplier worldClock) {
        long startMs = worldClock.getAsLong();
        deadlines.advance(startMs);
        if (startMs / PULSE_MS != lastRound) {
            lastRound = startMs / PULSE_MS;
            keepHouse(startMs);
        }
        long horizonMs = flushPolicy.horizonMs(startMs);
        try {
            for (long nowMs = worldClock.getAsLong();
                    nowMs - startMs < SLICE_MS || served.isEmpty();
                    nowMs = worldClock.getAsLong()) {
                Connection connection = deadlines.next(horizonMs);
                if (connection == null) {
                    return false;
                }
                serve(connection, nowMs);
            }
            return true;
        } finally {
            for (int i = 0; i < served.size(); i++) {
                served.get(i).entry().release(nextTurnsMs.getLong(i));
            }
            served.clear();
            nextTurnsMs.clear();
        }
    }

    /** How far past its deadline the next frame is. */
    public long lagMs(long nowMs) {
        return Math.max(0, nowMs - deadlines.firstDeadlineMs());
    }

    private void keepHouse(long nowMs) {
        for (WorldReplica replica : replicas.values()) {
            replica.tick(nowMs);
        }
        replicas.values().removeIf(WorldReplica::isEmpty);
        channelSubscriber.tick(nowMs);
        if (relocation != null) {
            relocation.tick(byNumber.values(), nowMs);
        }
    }

    private void serve(Connection connection, long nowMs) {
        if (connection.isOver(nowMs)) {
            byNumber.remove(connection.number());
            return;
        }
        // Entered first, so that one that throws keeps its place.
        served.add(connection);
        nextTurnsMs.add(nowMs + PULSE_MS);
        nextTurnsMs.set(served.size() - 1, connection.tick(nowMs));
    }

    /**
     * From now on, asks each client to move to another node, and turns new ones away. Runs {@code done} once all have
     * gone, or have had their time. The URLs of a second call are ignored.
     */
    public void relocate(List<String> urls, Runnable done, long nowMs) {
        if (relocation == null) {
            relocation = new Relocation(urls, index, nowMs);
        }
        relocation.whenDone(done);
    }

    /** Sets where the other nodes take clients. If that has changed, each client is told at its next turn. */
    public void setOtherNodes(List<String> urls, long nowMs) {
        nodes.update(urls, nowMs);
    }

    /** Has each connection repeat what its Player would need if that has been lost with a node. */
    public void recheck(long nowMs) {
        byNumber.values().forEach(connection -> connection.recheck(nowMs));
    }

    /** Says goodbye to every client. */
    public void shutDown(long nowMs) {
        byNumber.values().forEach(connection -> connection.shutDown(nowMs));
    }

    /** Whether it holds nothing: no connection, and no mirror. */
    public boolean isEmpty() {
        return byNumber.isEmpty() && replicas.isEmpty();
    }

    Collection<Connection> connections() {
        return byNumber.values();
    }

    NodeList nodes() {
        return nodes;
    }

    boolean isRelocating() {
        return relocation != null;
    }

    Session session(long connection, long nowMs) {
        return new Session(nowMs, node, index, connection);
    }

    DeadlineQueue<Connection> deadlines() {
        return deadlines;
    }

    /** What to tell since when a client is owed something, so that it gets its turn in time. */
    LongConsumer whenPending(DeadlineQueue<Connection>.Entry entry) {
        return sinceMs -> entry.askBy(flushPolicy.deadlineMs(sinceMs));
    }

    public FlushPolicy flushPolicy() {
        return flushPolicy;
    }

    WorldConfig rules() {
        return rules;
    }

    MessageBus bus() {
        return bus;
    }

    Authenticator authenticator() {
        return authenticator;
    }

    AdmissionControl admissionControl() {
        return admissionControl;
    }

    public Counters counters() {
        return counters;
    }

    /** A mirror that no view takes up before the next pulse is dropped. */
    WorldReplica replica(WorldKey world) {
        return replicas.computeIfAbsent(world, key -> new WorldReplica(rules.info(key), node, index, bus, counters));
    }

    /** What a client is told of a world. The ground goes in as an unknown field, whose bytes are only copied. */
    public Wire.World describe(WorldKey world) {
        return Wire.World.newBuilder()
                .setMap(world.map())
                .setInstance(world.instance())
                .setUnknownFields(grounds.computeIfAbsent(world.map(), map -> encodeGround(world)))
                .build();
    }

    /** These channels, and the nameless one that reaches everyone if the game has any use for it. */
    List<String> withEveryone(List<String> channels) {
        return hasGlobalRoutes ? Stream.concat(Stream.of(""), channels.stream()).toList() : channels;
    }

    ChannelSubscriber channelSubscriber() {
        return channelSubscriber;
    }

    RandomGenerator random() {
        return random;
    }

    public FrameWriter frameWriter() {
        return frameWriter;
    }

    /** The encoded welcome, which is the same for every client. */
    byte[] welcome() {
        return welcome;
    }

    private UnknownFieldSet encodeGround(WorldKey world) {
        ByteString ground = WelcomeCodec.write(rules.info(world).terrain()).toByteString();
        return UnknownFieldSet.newBuilder()
                .addField(
                        Wire.World.GROUND_FIELD_NUMBER,
                        UnknownFieldSet.Field.newBuilder()
                                .addLengthDelimited(ground)
                                .build())
                .build();
    }
}
