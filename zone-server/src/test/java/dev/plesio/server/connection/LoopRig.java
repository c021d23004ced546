package dev.plesio.server.connection;

import com.google.protobuf.ByteString;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.client.Transport;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.server.game.Agenda;
import dev.plesio.server.game.Atlas;
import dev.plesio.server.game.Belongings;
import dev.plesio.server.game.Gait;
import dev.plesio.server.game.Line;
import dev.plesio.server.game.Persona;
import dev.plesio.server.game.Senses;
import dev.plesio.server.game.Sheet;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Utterance;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.store.Store;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Footholds;
import dev.plesio.server.world.LocalList;
import dev.plesio.server.world.Post;
import dev.plesio.server.world.Reception;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToChannel;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToGroup;
import dev.plesio.server.world.ToLoop;
import dev.plesio.server.world.ToMirror;
import dev.plesio.server.world.ToPlayer;
import dev.plesio.server.world.ToZone;
import dev.plesio.server.world.WorldRules;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One event loop with real clients on a fake clock. The test plays the zones and the players behind it. */
final class LoopRig implements Post {
    static final WorldKey CAVE = new WorldKey("cave", "7");
    static final Vec3 START = Vec3.of(10, 10);

    final Loop loop;
    long nowMs = 1_000_000;

    private final WorldRules rules;
    private final Queue<Runnable> inFlight = new ArrayDeque<>();
    private final Map<Long, ToPlayer.Attach> logins = new HashMap<>();
    private final Map<ZoneKey, Long> sequences = new HashMap<>();
    private final List<Seat> seats = new ArrayList<>();

    /** What every snapshot holds. */
    List<ToMirror.Entry> snapshotEntries = List.of();

    List<Patch> snapshotPatches = List.of();

    LoopRig() throws SettingsException {
        WorldRules usual =
                Settings.read(null, List.of("world.size=100", "sync.mesh=true")).rules();
        rules = new WorldRules(
                usual.info(),
                new Atlas(List.of(new Atlas.Chart(CAVE.map(), Terrain.flat(40, 100), List.of()))),
                usual.game(),
                usual.sync(),
                usual.spawns(),
                usual.tickMs(),
                usual.latencyTargetMs(),
                usual.idleTimeoutMs(),
                usual.maxRewindMs(),
                usual.saveIntervalMs(),
                usual.lingerMs());
        loop = new Loop(
                rules,
                1,
                0,
                this,
                new Porter(rules, Credentials.GUESTS_ONLY, new Registry(), task -> false, new Counters()),
                new Turnstile(10_000, 100_000),
                new Counters(),
                new SplittableRandom(1));
    }

    /** A client that has entered a world, and looked around. */
    Seat join(String name, WorldKey world) {
        Seat seat = new Seat(name, world);
        seats.add(seat);
        run(200);
        seat.tell();
        run(400);
        return seat;
    }

    void run(long ms) {
        for (long endMs = nowMs + ms; nowMs < endMs; ) {
            nowMs += Loop.PULSE_MS;
            loop.pulse(() -> nowMs);
            while (!inFlight.isEmpty()) {
                inFlight.remove().run();
            }
            seats.forEach(seat -> seat.client.update());
        }
    }

    /** The next delta of a world's one zone. */
    void delta(WorldKey world, @Nullable List<Patch> patches, ToMirror.Entry... entries) {
        ZoneKey zone = new ZoneKey(world, 0, 0);
        loop.receive(
                new ToMirror.Delta(zone, 1, sequences.merge(zone, 1L, Long::sum), List.of(entries), List.of(), patches),
                nowMs);
    }

    ToMirror.Entry entry(long id, Motion motion, Wire.State state, Visibility visibility, Utterance... utterances) {
        // An id below 100 stands for a player that takes packets.
        Line.Peer peer = id < 100 ? new Line.Peer(new byte[] {127, 0, 0, 1}, 4_000, 0, new byte[16]) : null;
        return new ToMirror.Entry(
                id,
                1,
                nowMs,
                motion.timeMs(),
                MotionRecords.encodeBody(motion),
                state.toByteArray(),
                peer,
                visibility,
                List.of(utterances));
    }

    @Override
    public void toZone(ZoneKey zone, ToZone message) {
        if (message instanceof ToZone.Watch watch && watch.needsSnapshot()) {
            inFlight.add(() -> loop.receive(
                    new ToMirror.Snapshot(
                            zone,
                            1,
                            sequences.getOrDefault(zone, 0L),
                            0,
                            1,
                            snapshotEntries,
                            List.of(),
                            snapshotPatches),
                    nowMs));
        }
    }

    @Override
    public void toPlayer(long id, ToPlayer message) {
        if (message instanceof ToPlayer.Attach attach) {
            logins.put(id, attach);
        } else if (message instanceof ToPlayer.Logout logout) {
            inFlight.add(() ->
                    loop.receive(logout.session(), new ToConnection.Dismissed(Farewell.FAREWELL_LOGGED_OUT), nowMs));
        }
    }

    @Override
    public void toChannel(String name, ToChannel message) {
        throw new AssertionError("this game has no channels");
    }

    @Override
    public void toGroup(Mailbox.OfGroup group, ToGroup message) {}

    @Override
    public boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task) {
        return false;
    }

    @Override
    public void toStore(Mailbox resultTo, long number, Request request) {
        throw new AssertionError("a loop has no save");
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        throw new AssertionError("a loop writes to no connection");
    }

    @Override
    public void toLoops(long node, long loops, ToLoop message) {
        throw new AssertionError("a loop writes to no loop");
    }

    /** A store in which every character is new. */
    private static final class Registry implements Store {
        @Override
        public void submit(Request request, Consumer<Result> then) {
            then.accept(new Result.Identified(((Request.Identify) request).proposedId()));
        }

        @Override
        public byte[] secret() {
            return new byte[32];
        }
    }

    /** One client, the frames that it was sent, and its avatar as the world will next tell it. */
    final class Seat implements Socket {
        final long id;
        final List<ServerFrame> frames = new ArrayList<>();
        final Client client;
        WorldKey world;
        Motion motion = Motion.standing(nowMs, START);
        long correction;
        Avatar.@Nullable Pullback pullback;
        Footholds footholds = Footholds.USUAL;
        Visibility visibility = Visibility.EVERYONE;
        boolean writable = true;
        long lastCommand;

        private final Connection connection = loop.open(this, nowMs);
        private long epoch;
        private Consumer<byte[]> toClient = frame -> {};

        private Seat(String name, WorldKey world) {
            this.id = Guests.idOf(name);
            this.world = world;
            this.client = Client.connect(new Cable(), Login.guest(name), Listener.NONE, () -> nowMs * 1_000_000);
        }

        /** Sends the connection the avatar's status. */
        void tell() {
            epoch++;
            tellWithinEpoch();
        }

        void tellWithinEpoch() {
            ToPlayer.Attach login = Objects.requireNonNull(logins.get(id));
            Persona persona = new Persona(
                    0,
                    login.pass().name(),
                    Persona.Phase.PLAYING,
                    Sheet.BLANK,
                    Persona.Lists.NONE,
                    login.line(),
                    new Persona.Sent(0, List.of(), List.of()),
                    visibility,
                    Agenda.EMPTY,
                    Gait.STILL,
                    Senses.NONE,
                    Belongings.FIRST);
            ZoneKey zone = new ZoneKey(world, 0, 0);
            Avatar avatar = new Avatar(
                    id, epoch, zone, new Verified(motion, 0, 0, correction), footholds, lastCommand, pullback, persona);
            loop.receive(
                    login.session(),
                    new ToConnection.Status(avatar, new LocalList(zone, zone), new Reception(1, false, false)),
                    nowMs);
        }

        void teleport(WorldKey to) {
            world = to;
            motion = Motion.standing(nowMs, START).withWalkMs(1);
            correction++;
            pullback = new Avatar.Pullback(0, Refusal.REFUSAL_UNSPECIFIED);
            tell();
        }

        List<Long> seen() {
            return client.replicas().stream().map(Replica::id).sorted().toList();
        }

        /** One repeated field of all the frames, end to end. */
        <T> List<T> all(Function<ServerFrame, List<T>> field) {
            return frames.stream().flatMap(frame -> field.apply(frame).stream()).toList();
        }

        @Override
        public void send(byte[] frame) {
            frames.add(Prototypes.parse(ServerFrame.class, ByteString.copyFrom(frame))
                    .orElseThrow());
            toClient.accept(frame);
        }

        @Override
        public boolean isWritable() {
            return writable;
        }

        @Override
        public byte[] remoteAddress() {
            return new byte[] {127, 0, 0, 1};
        }

        @Override
        public void close(Farewell reason) {
            throw new AssertionError("the client was sent away: " + frames.get(frames.size() - 1));
        }

        private final class Cable implements Transport {
            @Override
            public void open(Transport.Events events) {
                toClient = events::received;
                events.opened();
            }

            /** Names a port for peers, so that the server takes this client for one of the mesh. */
            @Override
            public void send(byte[] bytes) {
                ClientFrame.Builder frame =
                        Prototypes.parse(ClientFrame.class, ByteString.copyFrom(bytes)).orElseThrow().toBuilder();
                if (frame.hasEnter()) {
                    frame.getEnterBuilder().setPeerPort(4_001);
                }
                inFlight.add(
                        () -> connection.received(ByteBuffer.wrap(frame.build().toByteArray()), nowMs));
            }

            @Override
            public void close() {
                connection.closed(nowMs);
            }
        }
    }
}
