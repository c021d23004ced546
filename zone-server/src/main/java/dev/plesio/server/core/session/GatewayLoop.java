package dev.plesio.server.core.session;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.interest.WorldReplica;
import dev.plesio.server.core.interest.solids.SolidReplica;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.core.session.outbound.ChannelSubscriber;
import dev.plesio.server.core.session.outbound.FlushPolicy;
import dev.plesio.server.core.session.outbound.FrameSender;
import dev.plesio.server.core.session.outbound.WorldEncoder;
import dev.plesio.server.core.worldstate.WorldStateNotices;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import dev.plesio.server.core.worldstate.WorldStateSubscriber;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The connections of one event loop, and the world replicas that they share. Only that loop's thread may use it. */
public final class GatewayLoop {
    /** How often {@link #tick} should be called. */
    public static final int TICK_MS = 10;

    /** A tick yields after this long, so that the thread can read sockets and apply deltas in between. */
    private static final int SLICE_MS = 4;

    private final LoopServices services;
    private final long node;
    private final int index;
    private final byte[] welcome;
    private final ChannelSubscriber channelSubscriber;
    private final WorldStateSubscriber worldStateSubscriber;
    private final WorldStateNotices worldStateNotices;
    private final ClientPicker clientPicker = new ClientPicker();
    private final NodeList nodes = new NodeList();
    private final Map<WorldKey, WorldReplica> replicas = new LinkedHashMap<>();
    private final Long2ObjectMap<Connection> byNumber = new Long2ObjectLinkedOpenHashMap<>();
    private final TimerWheel<Connection> deadlines = new TimerWheel<>(TICK_MS);
    private final FlushPolicy flushPolicy;

    private long lastTick;
    private long opened;
    private @Nullable Relocation relocation;

    /** Keys and nonces come from {@code random}, so outside a simulation it must be cryptographically secure. */
    public GatewayLoop(
            WorldConfig config,
            long node,
            int index,
            ActorBus bus,
            WorldStateReplica worldStates,
            Authenticator authenticator,
            AdmissionControl admissionControl,
            Counters counters,
            RandomGenerator random) {
        this.node = node;
        this.index = index;
        this.channelSubscriber =
                new ChannelSubscriber(node, index, bus, config.game().registry().routes());
        this.worldStateSubscriber = new WorldStateSubscriber(config.game(), node, bus, worldStates);
        this.worldStateNotices = new WorldStateNotices(config.game(), worldStates);
        this.flushPolicy = new FlushPolicy(config.latencyTargetMs());
        FrameSender.Shared sending =
                new FrameSender.Shared(new FrameWriter(), new WorldEncoder(config), flushPolicy, counters);
        this.services = new LoopServices(
                config, bus, authenticator, admissionControl, counters, random, channelSubscriber, sending, nodes);
        this.welcome =
                ServerFrame.newBuilder().setWelcome(config.welcome()).build().toByteArray();
    }

    public Connection open(Socket socket, long nowMs) {
        Connection connection = new Connection(this, services, deadlines, ++opened, socket, nowMs);
        byNumber.put(opened, connection);
        return connection;
    }

    public void receive(ToLoop message, long nowMs) {
        if (message instanceof ToReplica update) {
            WorldReplica replica = replicas.get(update.zone().world());
            long changedMs = replica == null ? StateMachine.NEVER : replica.receive(update, nowMs);
            if (flushPolicy.isLate(changedMs, nowMs)) {
                deadlines.scheduleAllBy(flushPolicy.earlyPullMs(changedMs, nowMs));
            }
        } else if (message instanceof ToLoop.FarUpdate update) {
            WorldReplica replica = replicas.get(update.zone().world());
            if (replica != null) {
                // A distant entity is not worth waking every view early.
                replica.receive(update, nowMs);
            }
        } else if (message instanceof ToLoop.SolidUpdate update) {
            WorldReplica replica = replicas.get(update.zone().world());
            if (replica != null) {
                replica.receive(update, nowMs);
            }
        } else if (message instanceof ToLoop.ChannelMessages channelMessages) {
            channelSubscriber.receive(channelMessages, nowMs);
        } else if (message instanceof ToLoop.WorldState worldState) {
            worldStateSubscriber.receive(worldState, nowMs);
        }
    }

    public void receive(Session session, ToConnection message, long nowMs) {
        Connection connection = byNumber.get(session.connection());
        if (connection != null) {
            connection.receive(message, nowMs);
        } else if (message instanceof ToConnection.Status status) {
            services.bus().toPlayer(status.entity().id(), new ToPlayer.Logout(session, Parting.LOST));
        }
    }

    /**
     * Serves the connections that are due, earliest deadline first. Writing to thousands of sockets takes a while, so
     * the clock is read again for each: a ping with a stale timestamp would distort the client's clock offset.
     *
     * @return whether work is left, in which case the caller should call again at once
     */
    public boolean tick(LongSupplier worldClock) {
        long startMs = worldClock.getAsLong();
        deadlines.advance(startMs);
        if (startMs / TICK_MS != lastTick) {
            lastTick = startMs / TICK_MS;
            tickShared(startMs);
        }
        long nowMs = worldClock.getAsLong();
        for (Connection connection = deadlines.next(); connection != null; connection = deadlines.next()) {
            if (connection.isOver(nowMs)) {
                byNumber.remove(connection.number);
            } else {
                connection.serve(nowMs);
            }
            nowMs = worldClock.getAsLong();
            if (nowMs - startMs >= SLICE_MS) {
                return deadlines.hasNext();
            }
        }
        return false;
    }

    /** How far the most overdue connection is past its deadline. */
    public long lagMs(long nowMs) {
        return deadlines.lagMs(nowMs);
    }

    private void tickShared(long nowMs) {
        for (WorldReplica replica : replicas.values()) {
            replica.tick(nowMs);
        }
        replicas.values().removeIf(WorldReplica::isEmpty);
        channelSubscriber.tick(nowMs);
        if (index == WorldStateSubscriber.LOOP) {
            worldStateSubscriber.tick(nowMs);
        }
        worldStateNotices.tick(nowMs, notice -> byNumber.values().forEach(connection -> connection.announce(notice)));
        if (relocation != null) {
            relocation.tick(byNumber.values(), nowMs);
        }
    }

    /**
     * Starts asking each client to reconnect to another node, and refuses new clients. Runs {@code done} when all have
     * left or the wait has timed out. The URLs of a second call are ignored.
     */
    public void relocate(List<String> urls, Runnable done, long nowMs) {
        if (relocation == null) {
            relocation = new Relocation(urls, index, nowMs);
        }
        relocation.whenDone(done);
    }

    /** Asks some clients to reconnect to other nodes. Call it once in each of the balancer's rounds. */
    public void balance(ClientBalancer balancer, long nowMs) {
        if (relocation == null) {
            clientPicker.run(byNumber.values(), balancer, nowMs);
        }
    }

    /** Sets the other nodes' client URLs. If they have changed, each client gets the new list at its next tick. */
    public void setOtherNodes(List<String> urls, long nowMs) {
        nodes.update(urls, nowMs);
    }

    /** Makes each connection resend what its Player actor needs, and renews the views, in case actors were lost with a node. */
    public void recheck(long nowMs) {
        byNumber.values().forEach(connection -> connection.recheck(nowMs));
        replicas.values().forEach(WorldReplica::recheck);
    }

    /** Disconnects every client with a goodbye. */
    public void shutDown(long nowMs) {
        byNumber.values().forEach(connection -> connection.shutDown(nowMs));
    }

    /** Whether it has no connections and no replicas. */
    public boolean isEmpty() {
        return byNumber.isEmpty() && replicas.isEmpty();
    }

    Collection<Connection> connections() {
        return byNumber.values();
    }

    /** What a client that enters the world is told of the world-wide states. */
    Collection<ClientMessage> worldStates() {
        return worldStateNotices.latest();
    }

    boolean isRelocating() {
        return relocation != null;
    }

    /**
     * Returns a callback that schedules a flush. It takes the time since which data has been pending for the client.
     */
    LongConsumer whenPending(TimerWheel<Connection>.Entry entry) {
        return sinceMs -> entry.scheduleBy(flushPolicy.deadlineMs(sinceMs));
    }

    /** Returns the replica of a world. A replica that no view uses by the next tick is dropped. */
    WorldReplica replica(WorldKey world) {
        return replicas.computeIfAbsent(world, this::newReplica);
    }

    private WorldReplica newReplica(WorldKey key) {
        WorldInfo world = services.config().info(key);
        double reachM = services.config().game().kinds().solidReachM();
        SolidReplica solids =
                reachM == 0 ? null : new SolidReplica(world, reachM, node, index, services.bus(), services.counters());
        return new WorldReplica(
                world,
                services.config().game().registry().kinds(),
                solids,
                node,
                index,
                services.bus(),
                services.counters());
    }

    Session session(long connection, long welcomedMs) {
        return new Session(welcomedMs, node, index, connection);
    }

    /** The encoded welcome, which is the same for every client. */
    byte[] welcome() {
        return welcome;
    }
}
