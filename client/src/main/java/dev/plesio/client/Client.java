package dev.plesio.client;

import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One player's connection to a world. It belongs to the game's thread, and changes only inside {@link #update}:
 *
 * <pre>{@code
 * client.update();
 * client.avatar().ifPresent(me -> me.moveTo(me.position().plus(velocity.times(client.frameSeconds()))));
 * client.replicas().forEach(other -> draw(other.id(), other.position()));
 * }</pre>
 */
public final class Client implements AutoCloseable {
    /** A server pings every second, so this much silence means that the link is dead. */
    private static final long SILENCE_MS = 30_000;

    private final Transport transport;
    private final Login login;
    private final Listener listener;
    private final SteadyClock clock;
    private final FrameClock time;
    private final Inbox inbox;
    private final Replicas replicas;
    private final Play.Parts parts;
    private @Nullable Mesh mesh;
    private Catalogue catalogue = Catalogue.EMPTY;
    private int predictAboveMs;

    private long lastSendTimeMs;
    private long lastHeardMs;
    private @Nullable Surroundings surroundings;
    private @Nullable Play play;
    private @Nullable Disconnect disconnect;

    private Client(Transport transport, Login login, Listener listener, LongSupplier nanoTime) {
        this.transport = transport;
        this.login = login;
        this.listener = listener;
        this.clock = new SteadyClock(nanoTime);
        this.time = new FrameClock(clock.read());
        this.replicas = new Replicas(time, listener);
        Prediction prediction = new Prediction(login.sync);
        this.parts = new Play.Parts(
                time, listener, new Messages(prediction, time), new Lists(listener), prediction, new Caches());
        this.inbox = new Inbox(transport, clock, login.hello(), parts.caches());
        this.mesh = login.datagrams == null ? null : new Mesh(login.datagrams, time, replicas);
    }

    /** Starts to connect and log in, and returns at once. */
    public static Client connect(Transport transport, Login login, Listener listener) {
        return connect(transport, login, listener, System::nanoTime);
    }

    /** The same, on a monotonic clock of the caller's, in nanoseconds. Any thread may read that clock. */
    public static Client connect(Transport transport, Login login, Listener listener, LongSupplier nanoTime) {
        Client client = new Client(transport, login, listener, nanoTime);
        if (client.mesh != null) {
            client.mesh.open();
        }
        transport.open(client.inbox);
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
        // Read first: the frames that came before the close, a goodbye among them, are then all in the inbox.
        String closedBecause = inbox.closedBecause();
        for (Inbox.Received next = inbox.poll(); next != null && disconnect == null; next = inbox.poll()) {
            apply(next);
        }
        if (surroundings != null) {
            time.advanceWorld();
        }
        if (play != null && disconnect == null) {
            play.carryOn();
        }
        if (closedBecause != null) {
            end(new Disconnect(null, closedBecause));
        } else if (now.steadyMs() - lastHeardMs > SILENCE_MS) {
            end(new Disconnect(null, "the server was silent for " + SILENCE_MS / 1000 + " s"));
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

    /** Chooses how replicas catch up with late news, from each one's next motion on. */
    public void setSmoother(Smoother smoother) {
        replicas.setSmoother(Objects.requireNonNull(smoother, "smoother"));
    }

    /** Why the connection ended, once it has. */
    public Optional<Disconnect> disconnect() {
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

    /** Logs out. The listener hears of it before this returns. */
    @Override
    public void close() {
        end(new Disconnect(null, "closed by the client"));
    }

    private void apply(Inbox.Received received) {
        ServerFrame frame = received.frame();
        if (!MotionRecords.areWhole(frame)) {
            end(new Disconnect(null, "the server sent a motion record that is cut short"));
            return;
        }
        lastHeardMs = received.at().steadyMs();
        lastSendTimeMs += frame.getTimeStepMs();
        if (frame.hasTimeModifiedMs()) {
            time.setTimeModified(frame.getTimeModifiedMs());
        }
        if (frame.hasPing()) {
            time.setPing(frame.getPing().getRoundTripMs());
        }
        if (frame.hasWelcome()) {
            welcome(frame.getWelcome());
        }
        if (surroundings != null && disconnect == null) {
            time.advanceWorld();
            if (frame.hasPing() || frame.hasWelcome()) {
                parts.prediction().notePing(time.pingMs(), predictAboveMs);
            }
            applyToAvatar(frame, surroundings);
        }
        // The listener may have closed the client by now, and must then hear no more.
        if (surroundings != null && disconnect == null) {
            replicas.apply(
                    frame,
                    surroundings.world(),
                    catalogue,
                    time.toWorldMs(lastSendTimeMs),
                    received.at().sourceNs());
        }
        if (play != null) {
            play.read(frame.getNoticesList());
        }
        if (frame.hasGoodbye()) {
            end(new Disconnect(
                    frame.getGoodbye().getReason(), frame.getGoodbye().getDetail()));
        }
    }

    private void welcome(Wire.Welcome welcome) {
        try {
            welcome.getKindsList().forEach(kind -> Welcomes.read(kind.getMovement()));
            surroundings = new Surroundings(Welcomes.read(welcome));
        } catch (IllegalArgumentException e) {
            endInImpossibleWorld(e);
            return;
        }
        catalogue = new Catalogue(welcome.getRoutesList(), welcome.getKindsList());
        parts.messages().learn(catalogue);
        predictAboveMs = welcome.getPredictAboveMs();
        if (mesh != null && !welcome.getMesh()) {
            mesh.close();
            mesh = null;
        }
        transport.send(login.enter(surroundings.world(), mesh == null ? 0 : mesh.port())
                .toByteArray());
    }

    private void applyToAvatar(ServerFrame frame, Surroundings known) {
        try {
            known.read(frame);
        } catch (IllegalArgumentException e) {
            endInImpossibleWorld(e);
            return;
        }
        if (frame.hasEntered()) {
            play = new Play(frame.getEntered(), known, catalogue, parts, transport, inbox::abandon, mesh);
            listener.onEntered(play.avatar);
        }
        if (play != null && disconnect == null) {
            play.settle(frame);
        }
    }

    private void endInImpossibleWorld(IllegalArgumentException fault) {
        end(new Disconnect(null, "the server described an impossible world: " + fault.getMessage()));
    }

    private void end(Disconnect cause) {
        if (disconnect == null) {
            disconnect = cause;
            if (play != null) {
                play.end();
            }
            inbox.abandon(cause.detail());
            if (mesh != null) {
                mesh.close();
            }
            replicas.close();
            listener.onDisconnected(cause);
        }
    }
}
