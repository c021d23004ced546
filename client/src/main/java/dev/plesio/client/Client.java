package dev.plesio.client;

import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.Welcomes;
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
    private final Lifeline lifeline;
    private final Replicas replicas;
    private final Play.Parts parts;
    private @Nullable Mesh mesh;
    private Catalogue catalogue = Catalogue.EMPTY;
    private int predictAboveMs;

    private @Nullable Surroundings surroundings;
    private @Nullable Play play;
    private @Nullable Disconnect disconnect;

    private Client(Login login, Listener listener, LongSupplier nanoTime, RandomGenerator random) {
        this.login = login;
        this.listener = listener;
        this.clock = new SteadyClock(nanoTime);
        this.time = new FrameClock(clock.read());
        this.lifeline = new Lifeline(login, listener, new Holder(), clock, time, random);
        this.replicas = new Replicas(time, listener);
        Prediction prediction = new Prediction(login.sync);
        this.parts = new Play.Parts(
                time, listener, new Messages(prediction, time), new Lists(listener), prediction, replicas);
        this.mesh = login.datagrams == null ? null : new Mesh(login.datagrams, time, replicas);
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
        if (client.mesh != null) {
            client.mesh.open();
        }
        client.lifeline.open(transport);
        return client;
    }

    /** Begins a frame: reads the clock, applies what the server has sent, and calls the listener. */
    public void update() {
        if (disconnect != null) {
            return;
        }
        SteadyClock.Reading now = clock.read();
        if (play != null) {
            play.avatar.endFrame(now.steadyMs() - time.now().steadyMs());
        }
        time.beginFrame(now);
        lifeline.update();
        if (surroundings != null) {
            time.advanceWorld();
        }
        if (play != null && disconnect == null) {
            play.carryOn();
        }
        if (play != null) {
            play.overflow().ifPresent(cause -> end(new Disconnect(cause)));
        }
    }

    /**
     * The world, once the server has described it. Its terrain is the one that the avatar moves on now, so ask again on
     * each frame: doors open and close, and one that has closed on the avatar is open until it has left.
     */
    public Optional<WorldInfo> world() {
        if (surroundings == null) {
            return Optional.empty();
        }
        return Optional.of(play == null ? surroundings.world() : surroundings.worldFrom(play.avatar.position()));
    }

    /** The map and the instance that {@link #world} describes. */
    public WorldKey worldKey() {
        return surroundings == null ? WorldKey.MAIN : surroundings.key();
    }

    /** The player's avatar, once it has entered the world. After a disconnect it stays, and holds still. */
    public Optional<Avatar> avatar() {
        return play == null ? Optional.empty() : Optional.of(play.avatar);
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
        return play == null ? Holdings.NONE : play.holdings();
    }

    /** Chooses how replicas catch up with late news, from each one's next motion on. */
    public void setSmoother(Smoother smoother) {
        replicas.setSmoother(Objects.requireNonNull(smoother, "smoother"));
    }

    /** Whether the connection is lost, and the client is trying to resume. */
    public boolean isInterrupted() {
        return lifeline.isInterrupted();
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
        if (surroundings != null && disconnect == null) {
            applyInWorld(from, frame, surroundings, received.at().sourceNs());
        }
    }

    private void welcome(Connection connection, Wire.Welcome welcome) {
        WorldInfo main;
        try {
            welcome.getKindsList().forEach(kind -> Welcomes.read(kind.getMovement()));
            main = Welcomes.read(welcome);
        } catch (IllegalArgumentException e) {
            endInImpossibleWorld(e);
            return;
        }
        catalogue = new Catalogue(welcome.getRoutesList(), welcome.getKindsList());
        parts.messages().learn(catalogue);
        predictAboveMs = welcome.getPredictAboveMs();
        if (mesh != null && !welcome.getMesh() && play == null) {
            mesh.close();
            mesh = null;
        }
        int peerPort = mesh == null ? 0 : mesh.port();
        if (play == null || surroundings == null) {
            surroundings = new Surroundings(main);
            connection.send(login.enter(main, peerPort));
        } else {
            surroundings.welcome(main);
            Vec3 place = surroundings.key().equals(WorldKey.MAIN) ? play.avatar.position() : null;
            connection.send(login.enterAgain(place, peerPort, lifeline.lastNotice()));
        }
    }

    private void applyInWorld(Connection connection, ServerFrame frame, Surroundings known, long receivedNs) {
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
        if (frame.hasEntered() && play != null) {
            play.resume(frame.getEntered(), catalogue, connection);
        } else if (frame.hasEntered()) {
            play = new Play(frame.getEntered(), known, catalogue, parts, connection, mesh);
            listener.onEntered(play.avatar);
        }
        // The listener may have closed the client by now, and must then hear no more.
        if (play != null && disconnect == null) {
            play.settle(frame);
        }
        if (disconnect == null) {
            replicas.apply(frame, known.world(), catalogue, time.toWorldMs(connection.sendTimeMs()), receivedNs);
        }
        if (play != null) {
            play.read(frame.getNoticesList());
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
        if (play != null) {
            play.end();
        }
        lifeline.close(cause.detail(), logsOut);
        if (mesh != null) {
            mesh.close();
        }
        replicas.close();
        if (play != null) {
            play.giveUpAll();
        }
        listener.onDisconnected(cause);
    }

    private final class Holder implements Lifeline.Owner {
        @Override
        public void apply(Connection from, Connection.Received received) {
            Client.this.apply(from, received);
        }

        @Override
        public void suspend(long lastHeardMs) {
            Objects.requireNonNull(play).interrupt(lastHeardMs);
        }

        @Override
        public void end(Disconnect cause) {
            Client.this.end(cause);
        }
    }
}
