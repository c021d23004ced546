package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.clock.SteadyClock;
import dev.plesio.client.internal.net.Connection;
import dev.plesio.client.internal.net.DisconnectCause;
import dev.plesio.client.internal.net.Reconnector;
import dev.plesio.client.internal.peers.PeerToPeer;
import dev.plesio.client.internal.peers.Peers;
import dev.plesio.client.internal.session.CurrentWorld;
import dev.plesio.client.internal.session.ReplicaTable;
import dev.plesio.client.internal.session.RidePoses;
import dev.plesio.client.internal.session.SolidTable;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.OpenedHoldings;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.SolidCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One player's session with a world. It logs in, and resumes by itself when a connection is lost. It belongs to the
 * game's thread, and changes only inside {@link #update}:
 *
 * <pre>{@code
 * client.update();
 * client.avatar().ifPresent(me -> me.moveTo(me.position().plus(velocity.times(client.frameSeconds()))));
 * client.replicas().forEach(other -> draw(other.id(), other.position()));
 * }</pre>
 */
public final class Client implements AutoCloseable {
    private final Login login;
    private final Listener listener;
    private final SteadyClock clock;
    private final FrameClock time;
    private final Reconnector reconnector;
    private final Replica.Updater replicaUpdater;
    private final ReplicaTable<Replica> replicas;
    private final SolidTable<Replica> solids;
    private final InWorldSession.Parts parts;
    private @Nullable PeerToPeer peerToPeer;
    private MessageRegistry registry = MessageRegistry.EMPTY;
    private int predictAboveMs;

    private @Nullable CurrentWorld currentWorld;
    private @Nullable InWorldSession session;
    private @Nullable Disconnect disconnect;

    private Client(Login login, Listener listener, LongSupplier nanoTime, RandomGenerator random) {
        this.login = login;
        this.listener = listener;
        this.clock = new SteadyClock(nanoTime);
        this.time = new FrameClock(clock.read());
        this.reconnector = new Reconnector(login.reconnectOptions(), new ConnectionEvents(), clock, time, random);
        Peers peers = new Peers();
        RidePoses poses = new RidePoses(id -> replica(id).map(Replica::ownPose).orElse(null));
        this.replicaUpdater = new Replica.Updater(time, listener, poses);
        this.replicas = new ReplicaTable<>(time, peers, replicaUpdater);
        this.solids = new SolidTable<>(replicaUpdater);
        this.parts = new InWorldSession.Parts(
                time, listener, new Messages(login.sync, time, listener), new Lists(listener), poses, replicas);
        this.peerToPeer = login.datagrams == null ? null : new PeerToPeer(login.datagrams, time, peers, replicas);
    }

    /**
     * Starts to connect and log in, and returns at once.
     *
     * <p>The client tries the transport's addresses in order, and gives one up after 5 s of silence (30 s if it is the
     * only one). If it reaches no server, it ends. If the nodes are full, stopping or unavailable, it calls
     * {@link Listener#onLoginDelayed} and tries again for as long as {@link Login#retryFor} says.
     */
    public static Client connect(Transport transport, Login login, Listener listener) {
        return connect(transport, login, listener, System::nanoTime);
    }

    /**
     * The same, with the caller's monotonic clock, in nanoseconds. Any thread may read that clock. Its first reading
     * seeds the jitter of the pauses between connection attempts.
     */
    public static Client connect(Transport transport, Login login, Listener listener, LongSupplier nanoTime) {
        return connect(transport, login, listener, nanoTime, new SplittableRandom(nanoTime.getAsLong()));
    }

    /** The same, with the caller's generator for that jitter. It is used only on the game's thread. */
    public static Client connect(
            Transport transport, Login login, Listener listener, LongSupplier nanoTime, RandomGenerator random) {
        Client client = new Client(login, listener, nanoTime, random);
        if (client.peerToPeer != null) {
            client.peerToPeer.open();
        }
        client.reconnector.open(transport, login.hello());
        return client;
    }

    /**
     * Begins a game frame: reads the clock, applies what the server has sent, and calls the listener. The client's time
     * then stands still until the next call, so a frame is drawn at one instant. Keep calling it while interrupted.
     */
    public void update() {
        if (disconnect != null) {
            return;
        }
        SteadyClock.Reading now = clock.read();
        if (session != null) {
            session.avatar.mover.endFrame(now.steadyMs() - time.now().steadyMs());
        }
        time.beginFrame(now);
        reconnector.update();
        if (currentWorld != null) {
            time.advanceWorld();
        }
        if (session != null && disconnect == null) {
            session.update();
        }
        if (session != null) {
            session.overflow().ifPresent(cause -> end(DisconnectCause.local(cause)));
        }
    }

    /**
     * The world, once the server has described it. Ask again on each frame, because doors and solids in its terrain come and
     * go. One that has closed on the avatar counts as open until the avatar has left it.
     */
    public Optional<WorldInfo> world() {
        if (currentWorld == null) {
            return Optional.empty();
        }
        return Optional.of(session == null ? currentWorld.world() : currentWorld.worldFrom(session.avatar.position()));
    }

    /** The map and the instance that {@link #world} describes. */
    public WorldKey worldKey() {
        return currentWorld == null ? WorldKey.MAIN : currentWorld.key();
    }

    /** The player's avatar, once it has entered the world. After a disconnect it stays, and holds still. */
    public Optional<Avatar> avatar() {
        return session == null ? Optional.empty() : Optional.of(session.avatar);
    }

    /** The other entities in view, but for the {@link #solids}. The collection is live, and must not be iterated across an update. */
    public Collection<Replica> replicas() {
        return replicas.all();
    }

    /** The distance in metres at which entities of a {@linkplain State#kind kind} come into view. Zero before the welcome. */
    public double viewRadiusM(String kind) {
        return currentWorld == null
                ? 0
                : registry.viewRadiusM(kind, currentWorld.world().viewRadiusM());
    }

    /**
     * The solid entities in view, such as walls that players have built. They never move, and may be thousands, so
     * follow them with the {@link Listener} instead of reading them on each frame. Their boxes are part of the terrain
     * of {@link #world}. The collection is live, and must not be iterated across an update.
     */
    public Collection<Replica> solids() {
        return solids.all();
    }

    /** An entity in view, solid or not. */
    public Optional<Replica> replica(long id) {
        Replica replica = replicas.find(id);
        return Optional.ofNullable(replica != null ? replica : solids.find(id));
    }

    /** The game's own messages. Handlers may be set at any time. */
    public Messages messages() {
        return parts.messages();
    }

    /** The remote list, the channels and the groups. */
    public Lists lists() {
        return parts.lists();
    }

    /** The inventory of the chest, or other NPC, that the game has opened for the player. */
    public Optional<OpenedHoldings> opened() {
        return lists().opened();
    }

    /**
     * The visible fields of a state that the whole world shares, such as the weather. Empty until
     * {@link Listener#onWorldState} has been called for it.
     */
    public <S extends Message> Optional<S> worldState(Class<S> kind) {
        return parts.lists().worldState(kind);
    }

    /** The inventory of the player's character. Empty until {@link Listener#onHoldings} has been called. */
    public Holdings holdings() {
        return session == null ? Holdings.NONE : session.holdings();
    }

    /** Chooses how replicas catch up after a late update. It applies from each replica's next motion. */
    public void setSmoother(Smoother smoother) {
        replicaUpdater.setSmoother(Objects.requireNonNull(smoother, "smoother"));
    }

    /**
     * Whether the connection is lost, and the client is trying to resume.
     *
     * <p>A connection is lost when it closes without a goodbye, after 5 s of silence plus twice the ping, or on
     * {@code TIMED_OUT}, {@code UNAVAILABLE} or {@code SHUTTING_DOWN}. The first attempt follows within 250 ms. Between
     * rounds of all addresses the pause is random, and doubles from at most 500 ms to at most 4 s.
     *
     * <p>Meanwhile commands are queued, up to 1,900 or 2 MB, beyond which the client ends. The avatar can move, and
     * replicas stay, for as long as the server would still accept the moves.
     */
    public boolean isInterrupted() {
        return reconnector.isInterrupted();
    }

    /** Why the connection ended for good, once it has. To play again, make a new client. */
    public Optional<Disconnect> disconnectCause() {
        return Optional.ofNullable(disconnect);
    }

    /**
     * The world time of this frame. It means nothing until the world is known. It goes back only when the server finds it
     * more than a second ahead, as after a jump of this device's clock.
     */
    public long worldTimeMs() {
        return time.worldMs();
    }

    /** What the clock that was given to {@code connect} read when this frame began. */
    public long frameNanos() {
        return time.now().sourceNs();
    }

    /**
     * The time from the previous frame to this one, less any time that this device's clock was found to have gained.
     */
    public double frameSeconds() {
        return time.frameSeconds();
    }

    /** The round trip to the server, as the server measures it. */
    public long pingMs() {
        return time.pingMs();
    }

    /**
     * Logs out, and calls {@link Listener#onDisconnected} before it returns. While interrupted, the logout may not
     * reach the server.
     */
    @Override
    public void close() {
        end(DisconnectCause.local("closed by the client"), true);
    }

    private void apply(Connection from, Connection.Received received) {
        ServerFrame frame = received.frame();
        if (!MotionRecords.areWhole(frame)) {
            end(DisconnectCause.local("the server sent a motion record that is cut short"));
            return;
        }
        long stepBackMs = from.updateClock(time);
        if (stepBackMs > 0 && session != null) {
            session.stepBack(stepBackMs);
        }
        if (frame.hasWelcome()) {
            welcome(from, frame.getWelcome());
        }
        if (currentWorld != null && disconnect == null) {
            applyInWorld(from, frame, currentWorld, received.at().sourceNs());
        }
    }

    private void welcome(Connection connection, Wire.Welcome welcome) {
        WorldInfo main;
        try {
            welcome.getKindsList().forEach(kind -> WelcomeCodec.read(kind.getMovement()));
            welcome.getKindsList().stream()
                    .filter(Wire.Kind::hasBox)
                    .forEach(kind -> SolidCodec.requirePossible(kind.getBox()));
            main = WelcomeCodec.read(welcome);
        } catch (IllegalArgumentException e) {
            endForInvalidWorld(e);
            return;
        }
        registry = new MessageRegistry(welcome.getRoutesList(), welcome.getKindsList());
        parts.messages().setRegistry(registry);
        predictAboveMs = welcome.getPredictAboveMs();
        if (peerToPeer != null && !welcome.getMesh() && session == null) {
            peerToPeer.close();
            peerToPeer = null;
        }
        int peerPort = peerToPeer == null ? 0 : peerToPeer.port();
        if (session == null || currentWorld == null) {
            currentWorld = new CurrentWorld(main);
            connection.send(login.enter(main, peerPort));
        } else {
            currentWorld.welcome(main);
            Vec3 place = currentWorld.key().equals(WorldKey.MAIN) ? session.avatar.position() : null;
            connection.send(login.enterAgain(place, peerPort, reconnector.lastNotice()));
        }
    }

    private void applyInWorld(Connection connection, ServerFrame frame, CurrentWorld world, long receivedNs) {
        time.advanceWorld();
        if (frame.hasPing() || frame.hasWelcome()) {
            parts.messages().prediction.notePing(time.pingMs(), predictAboveMs);
        }
        try {
            world.read(frame);
        } catch (IllegalArgumentException e) {
            endForInvalidWorld(e);
            return;
        }
        if (frame.hasEntered() && session != null) {
            session.resume(frame.getEntered(), registry, connection);
        } else if (frame.hasEntered()) {
            session = new InWorldSession(frame.getEntered(), world, registry, parts, connection, peerToPeer);
            listener.onEntered(session.avatar);
        }
        // The listener may have closed the client by now, and must then not be called again.
        if (session != null && disconnect == null) {
            session.applyToAvatar(frame);
        }
        long sentMs = time.toWorldMs(connection.sendTimeMs());
        if (disconnect == null) {
            solids.apply(frame, world, registry, sentMs, receivedNs);
        }
        if (disconnect == null) {
            replicas.apply(frame, world.withoutSolids(), registry, sentMs, receivedNs);
        }
        if (session != null) {
            session.read(frame.getNoticesList());
        }
    }

    private void endForInvalidWorld(IllegalArgumentException fault) {
        end(DisconnectCause.local("the server described an impossible world: " + fault.getMessage()));
    }

    private void end(DisconnectCause cause) {
        end(cause, false);
    }

    private void end(DisconnectCause cause, boolean logsOut) {
        if (disconnect != null) {
            return;
        }
        disconnect = new Disconnect(cause);
        if (session != null) {
            session.end();
        }
        reconnector.close(cause.detail(), logsOut);
        if (peerToPeer != null) {
            peerToPeer.close();
        }
        replicas.close();
        if (currentWorld != null) {
            solids.close(currentWorld);
        }
        if (session != null) {
            session.giveUpAll();
        }
        listener.onDisconnected(disconnect);
    }

    private final class ConnectionEvents implements Reconnector.Owner {
        @Override
        public void apply(Connection from, Connection.Received received) {
            Client.this.apply(from, received);
        }

        @Override
        public void suspend(long lastReceivedMs) {
            Objects.requireNonNull(session).interrupt(lastReceivedMs);
        }

        @Override
        public void loginDelayed(DisconnectCause cause) {
            listener.onLoginDelayed(new Disconnect(cause));
        }

        @Override
        public void interrupted(DisconnectCause cause) {
            listener.onInterrupted(new Disconnect(cause));
        }

        @Override
        public void end(DisconnectCause cause) {
            Client.this.end(cause);
        }
    }
}
