package dev.plesio.server.core.session;

import com.google.protobuf.ByteString;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.Replica;
import dev.plesio.client.Transport;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.VerifierState;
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
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.TriggerState;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.runtime.ZoneRange;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.core.session.login.Credentials;
import dev.plesio.server.core.session.login.Guests;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One event loop with real clients on a fake clock. The test plays the zones and the players behind it. */
final class LoopRig implements ActorBus {
    static final WorldKey CAVE = new WorldKey("cave", "7");
    static final Vec3 START = Vec3.of(10, 10);

    final GatewayLoop loop;
    final WorldConfig config;
    long nowMs = 1_000_000;
    /** How long ago the changes that the test reports are to have reached the cluster. */
    long deltaDelayMs;

    private final Queue<Runnable> inFlight = new ArrayDeque<>();
    private final Map<Long, ToPlayer.Attach> logins = new HashMap<>();
    private final Map<ZoneKey, Long> sequences = new HashMap<>();
    private final Map<Long, Long> epochs = new HashMap<>();
    private final List<RigClient> players = new ArrayList<>();

    /** What every snapshot holds. */
    List<ToReplica.Entry> snapshotEntries = List.of();

    List<Patch> snapshotPatches = List.of();

    LoopRig() throws SettingsException {
        WorldConfig defaults =
                Settings.read(null, List.of("world.size=100", "sync.mesh=true")).worldConfig();
        config = new WorldConfig(
                defaults.info(),
                new MapRegistry(List.of(new MapRegistry.GameMap(CAVE.map(), Terrain.flat(40, 100), List.of()))),
                defaults.game(),
                defaults.sync(),
                defaults.spawnPoints(),
                defaults.tickMs(),
                defaults.latencyTargetMs(),
                defaults.idleTimeoutMs(),
                defaults.maxRewindMs(),
                defaults.saveIntervalMs(),
                defaults.lingerMs());
        loop = new GatewayLoop(
                config,
                1,
                0,
                this,
                new WorldStateReplica(config.game()),
                new Authenticator(config, "", Credentials.GUESTS_ONLY, new FakeStore(), task -> false, new Counters()),
                new AdmissionControl(10_000, 100_000, true),
                new Counters(),
                new SplittableRandom(1));
    }

    /** A client that has entered a world and received its first snapshot. */
    RigClient join(String name, WorldKey world) {
        RigClient player = new RigClient(name, world);
        players.add(player);
        run(200);
        player.sendStatus();
        run(400);
        return player;
    }

    void run(long ms) {
        for (long endMs = nowMs + ms; nowMs < endMs; ) {
            nowMs += GatewayLoop.TICK_MS;
            loop.tick(() -> nowMs);
            while (!inFlight.isEmpty()) {
                inFlight.remove().run();
            }
            players.forEach(player -> player.client.update());
        }
    }

    /** The next delta of a world's one zone. */
    void delta(WorldKey world, @Nullable List<Patch> patches, ToReplica.Entry... entries) {
        publish(world, patches, List.of(entries), List.of());
    }

    /** Removes an entity. If it is reported again, that is in a new epoch. */
    void depart(WorldKey world, long id) {
        long epoch = epochs.getOrDefault(id, 1L);
        epochs.put(id, epoch + 1);
        publish(world, null, List.of(), List.of(new Departure(id, epoch, false)));
    }

    private void publish(
            WorldKey world, @Nullable List<Patch> patches, List<ToReplica.Entry> entries, List<Departure> departures) {
        ZoneKey zone = new ZoneKey(world, 0, 0);
        loop.receive(
                new ToReplica(
                        zone, Update.delta(1, sequences.merge(zone, 1L, Long::sum), entries, departures), patches),
                nowMs);
    }

    ToReplica.Entry entry(long id, Motion motion, Wire.State state, Visibility visibility, LocalEvent... events) {
        // An id below 100 stands for a peer-to-peer player.
        ConnectionInfo.Peer peer =
                id < 100 ? new ConnectionInfo.Peer(new byte[] {127, 0, 0, 1}, 4_000, 0, new byte[16]) : null;
        return new ToReplica.Entry(
                id,
                epochs.getOrDefault(id, 1L),
                nowMs - deltaDelayMs,
                motion.timeMs(),
                MotionRecords.encodeBody(motion),
                state.toByteArray(),
                peer,
                visibility,
                List.of(events));
    }

    @Override
    public void send(ActorAddress to, Object message) {
        if (to instanceof ActorAddress.OfZone of
                && message instanceof ToZone.Subscribe subscribe
                && subscribe.needsSnapshot()) {
            inFlight.add(() -> loop.receive(
                    new ToReplica(
                            of.zone(),
                            Update.snapshot(1, sequences.getOrDefault(of.zone(), 0L), snapshotEntries, List.of()),
                            snapshotPatches),
                    nowMs));
        } else if (to instanceof ActorAddress.OfPlayer of && message instanceof ToPlayer.Attach attach) {
            logins.put(of.id(), attach);
        } else if (message instanceof ToPlayer.Logout logout) {
            inFlight.add(() ->
                    loop.receive(logout.session(), new ToConnection.Dismissed(Farewell.FAREWELL_LOGGED_OUT), nowMs));
        } else if (to instanceof ActorAddress.OfChannel) {
            throw new AssertionError("this game has no channels");
        }
    }

    /** A store in which every character is new. */
    private static final class FakeStore implements Store {
        @Override
        public void submit(Request request, Consumer<Result> then) {
            then.accept(new Result.Identified(((Request.Identify) request).proposedId()));
        }

        @Override
        public byte[] secret() {
            return new byte[32];
        }
    }

    /** One client, the packets that it was sent, and its avatar's state for the next status. */
    final class RigClient implements Socket {
        final long id;
        final List<ServerFrame> frames = new ArrayList<>();
        final Client client;
        WorldKey world;
        Motion motion = Motion.standing(nowMs, START);
        long correction;
        EntityState.@Nullable Correction lastCorrection;
        MovementConstraintHistory constraintHistory = MovementConstraintHistory.USUAL;
        Visibility visibility = Visibility.EVERYONE;
        boolean writable = true;
        long lastCommand;

        private final Connection connection = loop.open(this, nowMs);
        private long epoch;
        private Consumer<byte[]> toClient = frame -> {};

        private RigClient(String name, WorldKey world) {
            this.id = Guests.idOf(name);
            this.world = world;
            this.client =
                    Client.connect(new LoopbackTransport(), Login.guest(name), Listener.NONE, () -> nowMs * 1_000_000);
        }

        /** Sends the connection the avatar's status. */
        void sendStatus() {
            epoch++;
            sendStatusInSameEpoch();
        }

        void sendStatusInSameEpoch() {
            ToPlayer.Attach login = Objects.requireNonNull(logins.get(id));
            GameplayState gameplay = new GameplayState(
                    0,
                    login.grant().name(),
                    GameplayState.Phase.PLAYING,
                    EncodedState.BLANK,
                    GameplayState.Lists.NONE,
                    login.connectionInfo(),
                    new GameplayState.Sent(0, List.of(), List.of()),
                    visibility,
                    PendingTimers.EMPTY,
                    Locomotion.STILL,
                    TriggerState.NONE,
                    PersistentRefs.FIRST);
            ZoneKey zone = new ZoneKey(world, 0, 0);
            EntityState entity = new EntityState(
                    id,
                    epoch,
                    zone,
                    new VerifierState(motion, 0, 0, correction),
                    constraintHistory,
                    lastCommand,
                    lastCorrection,
                    gameplay);
            loop.receive(
                    login.session(),
                    new ToConnection.Status(entity, new ZoneRange(zone, zone), new AttachResult(1, false, false)),
                    nowMs);
        }

        void teleport(WorldKey to) {
            world = to;
            motion = InstantMotion.at(nowMs, START);
            correction++;
            lastCorrection = new EntityState.Correction(0, Refusal.REFUSAL_UNSPECIFIED);
            sendStatus();
        }

        List<Long> seen() {
            return client.replicas().stream().map(Replica::id).sorted().toList();
        }

        /** One repeated field of all the packets, concatenated. */
        <T> List<T> all(Function<ServerFrame, List<T>> field) {
            return frames.stream().flatMap(frame -> field.apply(frame).stream()).toList();
        }

        @Override
        public void send(byte[] bytes, int offset, int length) {
            byte[] frame = Arrays.copyOfRange(bytes, offset, offset + length);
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

        private final class LoopbackTransport implements Transport {
            @Override
            public void open(Transport.Events events) {
                toClient = events::received;
                events.opened();
            }

            /** Names a port for peers, so that the server treats this client as a peer-to-peer one. */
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
