package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.clock.SteadyClock;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionRecords;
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
 * One player's login to a world, which it resumes by itself when a connection is lost. It belongs to the game's thread,
 * and changes only inside {@link #update}:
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
    private final Replicas replicas;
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
        this.reconnector = new Reconnector(login, listener, new Holder(), clock, time, random);
        this.replicas = new Replicas(time, listener);
        StatePrediction prediction = new StatePrediction(login.sync);
        this.parts = new InWorldSession.Parts(
                time, listener, new Messages(prediction, time), new Lists(listener), prediction, replicas);
        this.peerToPeer = login.datagrams == null ? null : new PeerToPeer(login.datagrams, time, replicas);
    }

    /** Starts to connect and log in, and returns at once. */
    public static Client connect(Transport transport, Login login, Listener listener) {
        return connect(transport, login, listener, System::nanoTime);
    }

    /**
     * The same, on a monotonic clock of the caller's, in nanoseconds. Any thread may read that clock. Its first reading
     * seeds the pauses between attempts to connect.
     */
    public static Client connect(Transport transport, Login login, Listener listener, LongSupplier nanoTime) {
        return connect(transport, login, listener, nanoTime, new SplittableRandom(nanoTime.getAsLong()));
    }

    /** The same, and those pauses are drawn from this generator, on the game's thread. */
    public static Client connect(
            Transport transport, Login login, Listener listener, LongSupplier nanoTime, RandomGenerator random) {
        Client client = new Client(login, listener, nanoTime, random);
        if (client.peerToPeer != null) {
            client.peerToPeer.open();
        }
        client.reconnector.open(transport);
        return client;
    }

    /** Begins a frame: reads the clock, applies what the server has sent, and calls the listener. */
    public void update() {
        if (disconnect != null) {
            return;
        }
        SteadyClock.Reading now = clock.read();
        if (session != null) {
            session.avatar.endFrame(now.steadyMs() - time.now().steadyMs());
        }
        time.beginFrame(now);
        reconnector.update();
        if (currentWorld != null) {
            time.advanceWorld();
        }
        if (session != null && disconnect == null) {
            session.carryOn();
        }
        if (session != null) {
            session.overflow().ifPresent(cause -> end(new Disconnect(cause)));
        }
    }

    /**
     * The world, once the server has described it. Its terrain is the one that the avatar moves on now, so ask again on
     * each frame: doors open and close, and one that has closed on the avatar is open until it has left.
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

    /** The other entities in view. The collection is live, and must not be iterated across an update. */
    public Collection<Replica> replicas() {
        return replicas.all();
    }

    public Optional<Replica> replica(long id) {
        return Optional.ofNullable(replicas.find(id));
    }

    /** The game's own messages. Handlers may be set at any time. */
    public Messages messages() {
        return parts.messages();
    }

    /** The remote and global lists. */
    public Lists lists() {
        return parts.lists();
    }

    /** What the player's character holds. Nothing, until {@link Listener#onHoldings} has been called. */
    public Holdings holdings() {
        return session == null ? Holdings.NONE : session.holdings();
    }

    /** Chooses how replicas catch up with late news, from each one's next motion on. */
    public void setSmoother(Smoother smoother) {
        replicas.setSmoother(Objects.requireNonNull(smoother, "smoother"));
    }

    /** Whether the connection is lost, and the client is trying to resume. */
    public boolean isInterrupted() {
        return reconnector.isInterrupted();
    }

    /** Why the connection ended for good, once it has. */
    public Optional<Disconnect> disconnectCause() {
        return Optional.ofNullable(disconnect);
    }

    /** The world time of this frame. It never goes back, and means nothing until the world is known. */
    public long worldTimeMs() {
        return time.worldMs();
    }

    /** What the clock that was given to {@code connect} read when this frame began. */
    public long frameNanos() {
        return time.now().sourceNs();
    }

    /** The time from the previous frame to this one, less any that this device's clock is found to have gained. */
    public double frameSeconds() {
        return time.frameSeconds();
    }

    /** The round trip to the server, as the server measures it. */
    public long pingMs() {
        return time.pingMs();
    }

    /** Logs out. The listener hears of it before this returns. While interrupted, the server may not hear of it. */
    @Override
    public void close() {
        end(new Disconnect("closed by the client"), true);
    }

    private void apply(Connection from, Connection.Received received) {
        ServerFrame frame = received.frame();
        if (!MotionRecords.areWhole(frame)) {
            end(new Disconnect("the server sent a motion record that is cut short"));
            return;
        }
        from.set(time);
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
            main = WelcomeCodec.read(welcome);
        } catch (IllegalArgumentException e) {
            endInImpossibleWorld(e);
            return;
        }
        registry = new MessageRegistry(welcome.getRoutesList(), welcome.getKindsList());
        parts.messages().learn(registry);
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

    private void applyInWorld(Connection connection, ServerFrame frame, CurrentWorld known, long receivedNs) {
        time.advanceWorld();
        if (frame.hasPing() || frame.hasWelcome()) {
            parts.prediction().notePing(time.pingMs(), predictAboveMs);
        }
        try {
            known.read(frame);
        } catch (IllegalArgumentException e) {
            endInImpossibleWorld(e);
            return;
        }
        if (frame.hasEntered() && session != null) {
            session.resume(frame.getEntered(), registry, connection);
        } else if (frame.hasEntered()) {
            session = new InWorldSession(frame.getEntered(), known, registry, parts, connection, peerToPeer);
            listener.onEntered(session.avatar);
        }
        // The listener may have closed the client by now, and must then hear no more.
        if (session != null && disconnect == null) {
            session.settle(frame);
        }
        if (disconnect == null) {
            replicas.apply(frame, known.world(), registry, time.toWorldMs(connection.sendTimeMs()), receivedNs);
        }
        if (session != null) {
            session.read(frame.getNoticesList());
        }
    }

    private void endInImpossibleWorld(IllegalArgumentException fault) {
        end(new Disconnect("the server described an impossible world: " + fault.getMessage()));
    }

    private void end(Disconnect cause) {
        end(cause, false);
    }

    private void end(Disconnect cause, boolean logsOut) {
        if (disconnect != null) {
            return;
        }
        disconnect = cause;
        if (session != null) {
            session.end();
        }
        reconnector.close(cause.detail(), logsOut);
        if (peerToPeer != null) {
            peerToPeer.close();
        }
        replicas.close();
        if (session != null) {
            session.giveUpAll();
        }
        listener.onDisconnected(cause);
    }

    private final class Holder implements Reconnector.Owner {
        @Override
        public void apply(Connection from, Connection.Received received) {
            Client.this.apply(from, received);
        }

        @Override
        public void suspend(long lastHeardMs) {
            Objects.requireNonNull(session).interrupt(lastHeardMs);
        }

        @Override
        public void end(Disconnect cause) {
            Client.this.end(cause);
        }
    }
}
