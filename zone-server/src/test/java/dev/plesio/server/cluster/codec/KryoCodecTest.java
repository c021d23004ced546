package dev.plesio.server.cluster.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.plesio.game.Answer;
import dev.plesio.game.Parting;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.cluster.ClusterNode;
import dev.plesio.server.cluster.membership.ClusterFingerprint;
import dev.plesio.server.cluster.transport.NodeMessage;
import dev.plesio.server.core.entity.CachedMessage;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.LiftPermits;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.entity.PendingTimers;
import dev.plesio.server.core.entity.PersistentRefs;
import dev.plesio.server.core.entity.TriggerState;
import dev.plesio.server.core.entity.riding.Riding;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.PendingClientMessage;
import dev.plesio.server.core.messages.SolidEntry;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.recovery.CheckpointPacket;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.rules.supervision.Supervisor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Batches;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.runtime.ZoneRange;
import dev.plesio.server.core.session.ClientBalancer;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import dev.plesio.server.core.zone.ZoneActor;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KryoCodecTest {
    /** Far more than Artery's header and sharding's envelope take. */
    private static final int ENVELOPE_BYTES = 4_096;

    private static final long ROOM_BYTES = ConfigFactory.parseResources(ClusterNode.class, "pekko.conf")
                    .getBytes("pekko.remote.artery.advanced.maximum-frame-size")
            - ENVELOPE_BYTES;

    /** Takes the most bytes as a varint. */
    private static final long WIDE = Long.MIN_VALUE;

    private static final List<Patch> PATCHES = List.of(new Patch(-1, 2, 3, 4, true));
    private static final ZoneKey ZONE = new ZoneKey(new WorldKey("cave", "é"), -3, 70_000);
    private static final Motion MOTION =
            new Motion(1L << 41, new Vec3(1.25, -2, 3), new Vec3(4, 5, 6), new Vec3(7, 8, 9));
    private static final Session SESSION = new Session(1L << 41, -5, 63, 1L << 33);
    private static final byte[] BYTES = {5, -6};
    private static final EncodedMessage PACKED = new EncodedMessage("a.B", BYTES);
    private static final ClientMessage LETTER = new ClientMessage(1L << 51, 2, ClientMessage.Kind.MINOR, BYTES);
    private static final List<LocalEvent> UTTERANCES = List.of(new LocalEvent(LETTER, 3, List.of(4L, 5L, 6L)));
    private static final ConnectionInfo LINE =
            new ConnectionInfo(1, new ConnectionInfo.Peer(new byte[16], 65_535, WIDE, new byte[16]), 2, 3);
    private static final Inventory PURSE =
            new Inventory(1, List.of(new Inventory.Stack("é", 2)), List.of(new Inventory.Item(3, "a.B", BYTES)));
    private static final LoginGrant PASS = new LoginGrant(1, "ada", 2, 3, 4, PACKED, true);
    private static final GameplayState PERSONA = new GameplayState(
            1,
            "ada",
            GameplayState.Phase.PLAYING,
            new EncodedState(1, new CachedMessage(BYTES), BYTES, BYTES),
            new GameplayState.Lists(List.of(2L), List.of("é"), new GameplayState.Opened(3, new ZoneKey(1, 2), 4)),
            LINE,
            new GameplayState.Sent(
                    3, UTTERANCES, List.of(new PendingClientMessage(LETTER, List.of(4L), "guild", "a rule"))),
            Visibility.except(List.of(7L)),
            new PendingTimers(
                    List.of(new PendingTimers.Timer(1, PACKED, 2, 3)),
                    List.of(new PendingTimers.Question(3, 4, PACKED, 5, 6)),
                    List.of(new PendingTimers.Deferred(
                            6,
                            7,
                            new ClientAction(
                                    1,
                                    BYTES,
                                    2,
                                    "a",
                                    3,
                                    4,
                                    List.of(),
                                    5,
                                    5,
                                    List.of(),
                                    new ClientAction.Origin(6, 7)))),
                    8),
            new Locomotion(1, 2, List.of(Vec3.of(3, 4)), 5, true, Riding.NONE, new LiftPermits(6, 7)),
            new TriggerState(1, Vec3.of(2, 3), true, List.of(new TriggerState.Inside("cave", 4)), List.of(5L)),
            new PersistentRefs(PURSE, 1, 2, 3));
    private static final EntityState AVATAR = new EntityState(
            1L << 61,
            2,
            ZONE,
            new VerifierState(MOTION, 0.5, 1.5, 3),
            new MovementConstraintHistory(
                    MovementConstraints.USUAL,
                    List.of(new MovementConstraintHistory.Offer(new MovementConstraints(1, 2, PATCHES), 3))),
            4,
            new EntityState.Correction(5, Refusal.REFUSAL_JUMP),
            PERSONA);
    private static final ToReplica.Entry ENTRY =
            new ToReplica.Entry(1, 2, 3, 4, BYTES, BYTES, LINE.peer(), Visibility.NOBODY, UTTERANCES);
    private static final ToReplica HEARTBEAT =
            new ToReplica(ZONE, new Update<>(Update.Kind.HEARTBEAT, 1, 2, null, List.of(), List.of()), null);

    static Stream<Object> samples() {
        ActorAddress.OfGroup group = new ActorAddress.OfGroup("a.B", "é");
        List<ActorMessage> actorMessages = Stream.of(
                        new ActorMessage.RuleMessage(
                                1, 5, PACKED, new ActorMessage.ReplyTo(new ActorAddress.OfPlayer(2), 3, 4), "a rule"),
                        new ActorMessage.Reply(1, 2, Answer.Outcome.GONE, PACKED),
                        new ActorMessage.ForClient(LETTER, "a rule"),
                        new ActorMessage.GroupUpdate(group, true, LETTER, "a rule"),
                        new ActorMessage.TerrainChange(PATCHES.get(0), ActorMessage.Persistence.PERSISTENT, "a rule"),
                        new ActorMessage.Transact(
                                new StoreTransaction(
                                        "k",
                                        1,
                                        "why",
                                        2,
                                        List.of(
                                                new StoreTransaction.OfStack(null, group.owner(), "gold", 3),
                                                new StoreTransaction.OfItem(Owner.character(4), null, 5),
                                                new StoreTransaction.NewItem(group.owner(), "a.B", BYTES))),
                                PACKED,
                                List.of(new ActorMessage.TouchedNpc(1, new ZoneKey(2, 3), true, null)),
                                null,
                                "a rule"),
                        new ActorMessage.InventoryUpdate(1, PURSE),
                        new ActorMessage.WakeNpcs(List.of(1L), new ZoneKey(2, 3)),
                        new ActorMessage.NpcsWoken(new ZoneKey(2, 3)),
                        new ActorMessage.NpcsAsleep(List.of(1L)),
                        new ActorMessage.WatchNpc(1),
                        new ActorMessage.NpcCommitted(1, null),
                        new ActorMessage.StatePatch(1, 2, PACKED),
                        new ActorMessage.Disconnected(1, Parting.LOST, 2),
                        new ActorMessage.Linger(1, 2),
                        new ActorMessage.Resumed(1, PACKED),
                        new ActorMessage.Rejected(),
                        new ActorMessage.Leave(1),
                        new ActorMessage.RequestGroupUpdate(1),
                        new ActorMessage.Claim(
                                List.of(new Solid(1, new Box(1, 2, 3, 4, 5, 6), false, 0)),
                                List.of(new ZoneKey(1, 2)),
                                3,
                                new ActorAddress.OfPlayer(4),
                                null),
                        new ActorMessage.Claimed(1, true),
                        new ActorMessage.Unclaim(1),
                        new ActorMessage.Supersede(1))
                .map(content -> new ActorMessage(1, content))
                .toList();
        Command command = new Command(1, 0, 2, new Command.Move(MOTION, 3, 4));
        ToConnection status = new ToConnection.Status(
                AVATAR, new ZoneRange(ZONE, new ZoneKey(1, 70_001)), new AttachResult(1, true, false));
        return Stream.of(
                new ToZone.Admit(AVATAR, ZONE),
                new ToZone.Admit(
                        new EntityState(
                                1,
                                2,
                                ZONE,
                                AVATAR.verifierState(),
                                MovementConstraintHistory.USUAL,
                                3,
                                null,
                                PERSONA.with(PersistentRefs.FIRST).with(TriggerState.NONE)),
                        null),
                new ToZone.Admitted(1, 2),
                new ToZone.Commands(1, 2, List.of(command), 3),
                new ToZone.Moves(1, 2, 3, SESSION, List.of(command)),
                new ToConnection.Moved(1, 2, AVATAR.motion(), new ZoneRange(ZONE, ZONE)),
                new ToConnection.MovesDeclined(),
                new ToZone.Commands(
                        1,
                        2,
                        List.of(
                                new Command(1, 0, 2, new Command.Walk(Vec3.of(3, 4), 5, 6)),
                                new Command(
                                        0,
                                        2,
                                        3,
                                        new Command.Act(new ClientAction(
                                                1,
                                                BYTES,
                                                2,
                                                "a",
                                                3,
                                                4,
                                                List.of(5L),
                                                6,
                                                6,
                                                List.of(new ClientAction.SeenTarget(7, Vec3.of(8, 9))),
                                                new ClientAction.Origin(10, 11)))),
                                new Command(3, 0, 4, new Command.Refused(Refusal.REFUSAL_TOO_OFTEN))),
                        3),
                new ToZone.AvatarMessagesAck(1, 2),
                new ToZone.ConnectionChanged(1, LINE),
                new ToPlayer.ConnectionAck(SESSION, 1),
                new ToPlayer.Follow(1),
                new ToPlayer.Presence(1, LETTER),
                new ToConnection.Messages(List.of(LETTER)),
                new ToConnection.RunLoginRule(),
                new NodeMessage.SaveChunk(1, 2, BYTES),
                new NodeMessage.SaveAck(1, 2),
                new NodeMessage.LoadReport(
                        1,
                        List.of(new NodeMessage.ShardLoad(ZONE, 0.5)),
                        new ClientBalancer.Gateway("ws://a", 2, 3, true),
                        List.of(4L)),
                new ToZone.SubscribeFar(1, 2, true),
                new ToLoop.FarUpdate(ZONE, HEARTBEAT.update()),
                new NodeMessage.ForCheckpoints(new CheckpointPacket.Ack(1, 2)),
                new NodeMessage.ForCheckpoints(
                        new CheckpointPacket.Chunks(1, List.of(new CheckpointPacket.Chunk(2, new byte[] {3}, true)))),
                new NodeMessage.Suspended(List.of(new Supervisor.Suspension("onJoin", "the character 7", 600_000))),
                new ToChannel.Subscribe(1, 2, 3),
                new ToLoop.ChannelMessages("", 1, List.of(LETTER)),
                new ToZone.Remove(1, 2, AVATAR),
                new ToZone.Forward(1, 2, actorMessages),
                new ToZone.NpcReport(1, new ToPlayer.HandedOver(AVATAR, 1)),
                new ToZone.SubscribeGhosts(ZONE, true),
                new ToZone.Ghosts(
                        ZONE,
                        Update.snapshot(
                                1,
                                2,
                                List.of(new Ghost(
                                        1, 2, MOTION, 3, new CachedMessage(BYTES), Visibility.NOBODY, Riding.NONE)),
                                List.of()),
                        PATCHES,
                        true),
                new ToZone.StayAwake(true),
                new ToAnyActor.Messages(new ActorAddress.OfZone(ZONE), actorMessages),
                new ToAnyActor.Ack(new ActorAddress.OfChannel("é"), 1),
                new ToAnyActor.CallResult(
                        new Envelope(group, actorMessages.get(1).content())),
                new ToZone.Subscribe(1, 2, true),
                new ToZone.SubscribeSolids(1, 2, true),
                new ToLoop.SolidUpdate(
                        new ZoneKey(1, 2),
                        Update.delta(1, 2, List.of(new SolidEntry(3, 4, 5, new byte[] {6}, 7, List.of())), List.of())),
                new ToZone.Unsubscribe(1, 2),
                new ToPlayer.Attach(SESSION, PASS, LINE, 5, Vec3.of(1, 2), AVATAR),
                new ToPlayer.Attach(SESSION, PASS, ConnectionInfo.PLAIN, 0, null, null),
                new ToPlayer.Commands(SESSION, List.of(command, command, command), 1),
                new ToPlayer.Commands(SESSION, new ArrayList<>(List.of(command)), 1),
                new ToPlayer.Logout(SESSION, Parting.LOGOUT),
                new ToPlayer.Here(AVATAR, 1),
                new ToPlayer.HandedOver(AVATAR, 1),
                new ToPlayer.Absent(1, 2),
                new ToPlayer.Gone(ZONE, 1, AVATAR),
                new ToPlayer.Gone(ZONE, 1, null),
                status,
                new ToConnection.Dismissed(Farewell.FAREWELL_REPLACED),
                new ToReplica(
                        ZONE, Update.delta(1, 2, List.of(ENTRY, ENTRY), List.of(new Departure(3, 4, true))), PATCHES),
                new ToReplica(
                        ZONE,
                        new Update<>(
                                Update.Kind.SNAPSHOT,
                                1,
                                2,
                                new Update.Part(3, 4, 5),
                                Stream.of(ENTRY).toList(),
                                List.of()),
                        PATCHES),
                HEARTBEAT,
                new NodeMessage.ForConnection(SESSION, status),
                new NodeMessage.ForActor(new ActorAddress.OfZone(new ZoneKey(1, 2)), new ToZone.StayAwake(true)),
                new NodeMessage.Batch(List.of(BYTES)),
                new NodeMessage.Arrival(1, "zone 0,0"),
                new NodeMessage.Announcement(1, List.of("zone 1,2"), "ws://host/play", true),
                new ToAnyActor.PrepareMigration(),
                new ToAnyActor.Start(),
                new ToAnyActor.SubscribeWorldState(7, true),
                new ToLoop.WorldState(
                        "game.Weather",
                        Update.snapshot(
                                1, 2, List.of(new EncodedMessage("game.Weather", new byte[] {8, 1})), List.of())),
                new ToZone.LoadPin(),
                new ToZone.ViewInventory(1, 2, Vec3.of(3, 4), 5),
                new ToPlayer.InventoryView(1, true, PURSE),
                new ToZone.Locate(1, 2, new ZoneKey(3, 4)),
                new ToPlayer.NotLocated(new ZoneKey(3, 4)),
                new ToAnyActor.ReloadInventory(new ActorMessage.InventoryUpdate(1, PURSE)),
                new NodeMessage.AdminQuestion(1, 2, BYTES),
                new NodeMessage.AdminAnswer(1, 2, 3, BYTES),
                new NodeMessage.ForLoops(-1, HEARTBEAT),
                new NodeMessage.Ping(1, 2),
                new NodeMessage.Pong(1, 2, 3),
                new NodeMessage.FingerprintRequest(1),
                new NodeMessage.FingerprintReply(1, new ClusterFingerprint("tower", 5, 4, List.of("a", "é", "c"), 6)));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void messageArrivesAsItWasSent(Object message) {
        KryoSerializer serializer = new KryoSerializer();
        ByteBuffer buffer = ByteBuffer.allocateDirect(4_096);
        serializer.toBinary(message, buffer);

        assertThat(List.of(
                        new KryoCodec().decode(serializer.toBinary(message)), serializer.fromBinary(buffer.flip(), "")))
                .allSatisfy(copy -> assertThat(copy)
                        .hasSameClassAs(message)
                        .usingRecursiveComparison()
                        .isEqualTo(message));
    }

    @Test
    void everyMessageTypeHasASample() {
        List<Class<?>> types = Stream.of(
                        ToZone.class,
                        ToPlayer.class,
                        ToConnection.class,
                        ToChannel.class,
                        ToLoop.class,
                        NodeMessage.class)
                .<Class<?>>flatMap(KryoCodecTest::recordsUnder)
                .filter(type -> type != ToAnyActor.StoreReply.class)
                .distinct()
                .toList();

        assertThat(samples().<Class<?>>map(Object::getClass).distinct()).containsExactlyInAnyOrderElementsOf(types);
    }

    @Test
    void unregisteredTypeIsRefused() {
        assertThatThrownBy(() -> new KryoCodec().encode(new HashMap<>())).hasMessageContaining("not registered");
    }

    @Test
    void largestBatchOfCommandsFitsAFrame() {
        List<Integer> sizes = new ArrayList<>();

        ClientAction largest = new ClientAction(
                65_535,
                new byte[8_192],
                WIDE,
                "語".repeat(64),
                WIDE,
                WIDE,
                Collections.nCopies(32, WIDE).stream().toList(),
                WIDE,
                WIDE,
                Collections.nCopies(8, new ClientAction.SeenTarget(WIDE, Vec3.ZERO)).stream()
                        .toList(),
                new ClientAction.Origin(WIDE, Integer.MIN_VALUE));
        ClientAction emptiest = new ClientAction(
                65_535,
                new byte[0],
                WIDE,
                largest.channel(),
                WIDE,
                WIDE,
                largest.reached(),
                WIDE,
                WIDE,
                largest.seenTargets(),
                largest.origin());
        List<Command> commands = Stream.of(
                        new Command.Move(MOTION.withTime(WIDE), WIDE, WIDE),
                        new Command.Act(largest),
                        new Command.Act(emptiest))
                .flatMap(intent -> Collections.nCopies(2_000, new Command(WIDE, WIDE, WIDE, intent)).stream())
                .toList();
        Batches.of(commands, Command::bytes).forEach(batch -> {
            sizes.add(new KryoCodec().encode(new ToPlayer.Commands(SESSION, batch, WIDE)).length);
            sizes.add(new KryoCodec().encode(new ToZone.Commands(WIDE, WIDE, batch, WIDE)).length);
        });

        assertThat(sizes).isNotEmpty().allMatch(size -> size < ROOM_BYTES);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4_096})
    void deltasAndSnapshotsOfACrowdedZoneFitAFrame(int stateBytes) throws SettingsException {
        WorldConfig config = Settings.readWorld(null, List.of("world.size=64"));
        LoopMail post = new LoopMail();
        ZoneKey key = new ZoneKey(0, 0);
        ZoneActor zone = new ZoneActor(new ZoneActor.State(), key, config, post, new Counters(), 1);
        byte[] state = new byte[stateBytes];
        GameplayState gameplay = new GameplayState(
                1,
                "ada",
                GameplayState.Phase.PLAYING,
                new EncodedState(0, new CachedMessage(state), state, state),
                GameplayState.Lists.NONE,
                LINE,
                new GameplayState.Sent(1, UTTERANCES, List.of()),
                Visibility.EVERYONE,
                PendingTimers.EMPTY,
                Locomotion.STILL,
                TriggerState.NONE,
                PersistentRefs.FIRST);
        VerifierState verifierState = new VerifierState(Motion.standing(1, Vec3.of(5, 5)), 0, 0, 0);
        zone.receive(new ToZone.Subscribe(1, 0, false), 1);

        for (long id = WIDE; id < WIDE + 10_000; id++) {
            zone.receive(
                    new ToZone.Admit(
                            new EntityState(
                                    id,
                                    Long.MAX_VALUE,
                                    key,
                                    verifierState,
                                    MovementConstraintHistory.USUAL,
                                    0,
                                    null,
                                    gameplay),
                            null),
                    1);
            zone.receive(new ToZone.Remove(id + 10_000, Long.MAX_VALUE, null), 1);
        }
        zone.wake(50);
        zone.receive(new ToZone.Subscribe(1, 0, true), 50);

        assertThat(post.messages.stream()
                        .mapToInt(message -> message instanceof ToReplica part
                                        && part.update().isSnapshot()
                                ? part.update().changes().size()
                                        + part.update().departures().size()
                                : 0)
                        .sum())
                .isEqualTo(20_000);
        assertThat(post.messages)
                .anyMatch(message ->
                        message instanceof ToReplica delta && delta.update().kind() == Update.Kind.DELTA)
                .map(message -> new KryoCodec().encode(new NodeMessage.ForLoops(WIDE, message)).length)
                .allMatch(size -> size < ROOM_BYTES);
    }

    private static Stream<Class<?>> recordsUnder(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(KryoCodecTest::recordsUnder)
                : Stream.of(type);
    }

    private static final class LoopMail implements MessageBus {
        final List<ToLoop> messages = new ArrayList<>();

        @Override
        public void toLoops(long node, long loops, ToLoop message) {
            messages.add(message);
        }

        @Override
        public void send(ActorAddress to, Object message) {}

        @Override
        public boolean work(ActorAddress resultTo, Supplier<Optional<ToAnyActor>> task) {
            return false;
        }

        @Override
        public void toStore(ActorAddress resultTo, long number, Request request) {}

        @Override
        public WorldStateReplica worldStates() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void toConnection(Session session, ToConnection message) {}
    }
}
