package dev.plesio.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.plesio.game.Answer;
import dev.plesio.game.Parting;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Footing;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.game.Agenda;
import dev.plesio.server.game.Belongings;
import dev.plesio.server.game.Gait;
import dev.plesio.server.game.Likeness;
import dev.plesio.server.game.Line;
import dev.plesio.server.game.Persona;
import dev.plesio.server.game.Saying;
import dev.plesio.server.game.Senses;
import dev.plesio.server.game.Sheet;
import dev.plesio.server.game.Supervisor;
import dev.plesio.server.mail.Dispatch;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.mail.Utterance;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Request;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Carriage;
import dev.plesio.server.world.Command;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Footholds;
import dev.plesio.server.world.LocalList;
import dev.plesio.server.world.Pass;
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
import dev.plesio.server.world.Zone;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KryoCodecTest {
    /** Far more than Artery's header and sharding's envelope take. */
    private static final int ENVELOPE_BYTES = 4_096;

    private static final long ROOM_BYTES = ConfigFactory.parseResources(Membership.class, "pekko.conf")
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
    private static final Packed PACKED = new Packed("a.B", BYTES);
    private static final Letter LETTER = new Letter(1L << 51, 2, Letter.Kind.MINOR, BYTES);
    private static final List<Utterance> UTTERANCES = List.of(new Utterance(LETTER, 3, List.of(4L, 5L, 6L)));
    private static final Line LINE = new Line(1, new Line.Peer(new byte[16], 65_535, WIDE, new byte[16]), 2, 3);
    private static final Purse PURSE =
            new Purse(1, List.of(new Purse.Stack("é", 2)), List.of(new Purse.Item(3, "a.B", BYTES)));
    private static final Pass PASS = new Pass(1, "ada", 2, 3, 4, PACKED, true);
    private static final Persona PERSONA = new Persona(
            1,
            "ada",
            Persona.Phase.PLAYING,
            new Sheet(1, BYTES, BYTES, BYTES),
            new Persona.Lists(List.of(2L), List.of("é")),
            LINE,
            new Persona.Sent(3, UTTERANCES, List.of(new Dispatch(LETTER, List.of(4L), "guild"))),
            Visibility.except(List.of(7L)),
            new Agenda(
                    List.of(new Agenda.Timer(1, PACKED, 2, 3)),
                    List.of(new Agenda.Question(3, 4, PACKED, 5, 6)),
                    List.of(new Agenda.Deferred(
                            6,
                            7,
                            new Saying(1, BYTES, 2, "a", 3, 4, List.of(), 5, 5, List.of(), new Saying.Origin(6, 7)))),
                    8),
            new Gait(1, 2, List.of(Vec3.of(3, 4)), 5, true),
            new Senses(1, Vec3.of(2, 3), true, List.of(new Senses.Inside("cave", 4)), List.of(5L)),
            new Belongings(PURSE, 1, 2, 3));
    private static final Avatar AVATAR = new Avatar(
            1L << 61,
            2,
            ZONE,
            new Verified(MOTION, 0.5, 1.5, 3),
            new Footholds(Footing.USUAL, List.of(new Footholds.Offer(new Footing(1, 2, PATCHES), 3))),
            4,
            new Avatar.Pullback(5, Refusal.REFUSAL_JUMP),
            PERSONA);
    private static final ToMirror.Entry ENTRY =
            new ToMirror.Entry(1, 2, 3, 4, BYTES, BYTES, LINE.peer(), Visibility.NOBODY, UTTERANCES);

    static Stream<Object> samples() {
        Mailbox.OfGroup group = new Mailbox.OfGroup("a.B", "é");
        List<Parcel> parcels = Stream.of(
                        new Parcel.Note(1, 5, PACKED, new Parcel.Asker(new Mailbox.OfPlayer(2), 3, 4)),
                        new Parcel.Reply(1, 2, Answer.Outcome.GONE, PACKED),
                        new Parcel.ForClient(LETTER),
                        new Parcel.GroupNews(group, true, LETTER),
                        new Parcel.Repatch(PATCHES.get(0), Parcel.Permanence.LASTING, "a rule"),
                        new Parcel.Transact(
                                new Deal(
                                        "k",
                                        1,
                                        "why",
                                        2,
                                        List.of(
                                                new Deal.OfStack(null, group.owner(), "gold", 3),
                                                new Deal.OfItem(Owner.character(4), null, 5),
                                                new Deal.NewItem(group.owner(), "a.B", BYTES))),
                                PACKED,
                                null),
                        new Parcel.Stock(1, PURSE),
                        new Parcel.Amend(1, 2, PACKED),
                        new Parcel.Parted(1, Parting.LOST, 2),
                        new Parcel.Linger(1, 2),
                        new Parcel.Resumed(1, PACKED),
                        new Parcel.Rejected(),
                        new Parcel.Leave(1),
                        new Parcel.Hail(1),
                        new Parcel.Supersede(1))
                .map(content -> new Parcel(1, content))
                .toList();
        Command command = new Command(1, 0, 2, new Command.Move(MOTION, 3, 4));
        ToConnection status = new ToConnection.Status(
                AVATAR, new LocalList(ZONE, new ZoneKey(1, 70_001)), new Reception(1, true, false));
        return Stream.of(
                new ToZone.Admit(AVATAR, ZONE),
                new ToZone.Admit(
                        new Avatar(
                                1,
                                2,
                                ZONE,
                                AVATAR.verified(),
                                Footholds.USUAL,
                                3,
                                null,
                                PERSONA.with(Belongings.FIRST).with(Senses.NONE)),
                        null),
                new ToZone.Admitted(1, 2),
                new ToZone.Commands(1, 2, List.of(command), 3),
                new ToZone.Commands(
                        1,
                        2,
                        List.of(
                                new Command(1, 0, 2, new Command.Walk(Vec3.of(3, 4), 5, 6)),
                                new Command(
                                        0,
                                        2,
                                        3,
                                        new Command.Say(new Saying(
                                                1,
                                                BYTES,
                                                2,
                                                "a",
                                                3,
                                                4,
                                                List.of(5L),
                                                6,
                                                6,
                                                List.of(new Saying.Aim(7, Vec3.of(8, 9))),
                                                new Saying.Origin(10, 11)))),
                                new Command(3, 0, 4, new Command.Refused(Refusal.REFUSAL_TOO_OFTEN))),
                        3),
                new ToZone.Dispatched(1, 2),
                new ToZone.Restate(1, LINE),
                new ToPlayer.Delivered(SESSION, 1),
                new ToPlayer.Letters(1, List.of(LETTER)),
                new ToPlayer.Received(1, 2),
                new ToPlayer.Published("a", 1),
                new ToPlayer.Follow(1),
                new ToPlayer.Presence(1, LETTER),
                new ToConnection.Letters(List.of(LETTER)),
                new ToConnection.RunLoginRule(),
                new SaveRelay.Chunk(1, 2, BYTES),
                new SaveRelay.Ack(1, 2),
                new Switchboard.Suspended(List.of(new Supervisor.Suspension("onJoin", "the character 7", 600_000))),
                new ToChannel.Publish(1, List.of(LETTER)),
                new ToChannel.Watch(1, 2, 3),
                new ToLoop.Bulletin("", 1, List.of(LETTER)),
                new ToZone.Remove(1, 2, AVATAR),
                new ToZone.Forward(1, 2, parcels),
                new ToZone.News(1, new ToPlayer.HandedOver(AVATAR, 1)),
                new ToZone.Listen(ZONE, true),
                new ToZone.Ghosts(
                        ZONE,
                        1,
                        2,
                        true,
                        List.of(new Likeness(1, 2, MOTION, 3, BYTES, Visibility.NOBODY)),
                        List.of(),
                        PATCHES,
                        true),
                new ToZone.StayAwake(true),
                new Carriage.Parcels(new Mailbox.OfZone(ZONE), parcels),
                new Carriage.Receipt(new Mailbox.OfChannel("é"), 1),
                new Carriage.Performed(new Shipment(group, parcels.get(1).content())),
                new ToZone.Watch(1, 2, true),
                new ToZone.Unwatch(1, 2),
                new ToPlayer.Attach(SESSION, PASS, LINE, 5, Vec3.of(1, 2), AVATAR),
                new ToPlayer.Attach(SESSION, PASS, Line.PLAIN, 0, null, null),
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
                new ToMirror.Delta(
                        ZONE, 1, 2, List.of(ENTRY, ENTRY), List.of(new ToMirror.Departure(3, 4, true)), PATCHES),
                new ToMirror.Snapshot(ZONE, 1, 2, 3, 4, List.of(), List.of(), List.of()),
                new ToMirror.Snapshot(ZONE, 1, 2, 3, 4, Stream.of(ENTRY).toList(), List.of(), PATCHES),
                new ToMirror.Beat(ZONE, 1, 2),
                new Switchboard.ForConnection(SESSION, status),
                new Switchboard.ForEntity("zone", "1,2", new ToZone.StayAwake(true)),
                new Switchboard.Bundle(List.of(BYTES)),
                new Switchboard.Arrival(1, "zone 0,0"),
                new Switchboard.Claims(1, List.of("zone 1,2"), "ws://host/play", true),
                new Carriage.Vacate(),
                new Carriage.Rouse(),
                new ToZone.Seek(1, 2),
                new Carriage.Restock(new Parcel.Stock(1, PURSE)),
                new Hotline.Question(1, 2, BYTES),
                new Hotline.Answer(1, 2, 3, BYTES),
                new Switchboard.ForLoops(-1, new ToMirror.Beat(ZONE, 1, 2)),
                new Timekeeper.Question(1, 2, true),
                new Timekeeper.Answer(1, 2, 3, null),
                new Timekeeper.Answer(1, 2, 3, new Terms("tower", 5, 4, List.of("a", "é", "c"), 6)));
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
                        Switchboard.Message.class,
                        Switchboard.Item.class,
                        Hotline.Message.class,
                        Timekeeper.Message.class,
                        SaveRelay.Message.class)
                .<Class<?>>flatMap(KryoCodecTest::recordsUnder)
                .filter(type -> !NoSerializationVerificationNeeded.class.isAssignableFrom(type)
                        && type != Carriage.Stored.class)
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

        Saying largest = new Saying(
                65_535,
                new byte[8_192],
                WIDE,
                "語".repeat(64),
                WIDE,
                WIDE,
                Collections.nCopies(32, WIDE).stream().toList(),
                WIDE,
                WIDE,
                Collections.nCopies(8, new Saying.Aim(WIDE, Vec3.ZERO)).stream().toList(),
                new Saying.Origin(WIDE, Integer.MIN_VALUE));
        Saying emptiest = new Saying(
                65_535,
                new byte[0],
                WIDE,
                largest.channel(),
                WIDE,
                WIDE,
                largest.reached(),
                WIDE,
                WIDE,
                largest.aims(),
                largest.origin());
        List<Command> commands = Stream.of(
                        new Command.Move(MOTION.withTime(WIDE), WIDE, WIDE),
                        new Command.Say(largest),
                        new Command.Say(emptiest))
                .flatMap(wish -> Collections.nCopies(2_000, new Command(WIDE, WIDE, WIDE, wish)).stream())
                .toList();
        Command.inBatches(commands, batch -> {
            sizes.add(new KryoCodec().encode(new ToPlayer.Commands(SESSION, batch, WIDE)).length);
            sizes.add(new KryoCodec().encode(new ToZone.Commands(WIDE, WIDE, batch, WIDE)).length);
        });

        assertThat(sizes).isNotEmpty().allMatch(size -> size < ROOM_BYTES);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 4_096})
    void deltasAndSnapshotsOfACrowdedZoneFitAFrame(int stateBytes) throws SettingsException {
        WorldRules rules = Settings.readWorld(null, List.of("world.size=64"));
        LoopMail post = new LoopMail();
        ZoneKey key = new ZoneKey(0, 0);
        Zone zone = new Zone(key, rules, post, new Counters(), 1);
        byte[] state = new byte[stateBytes];
        Persona persona = new Persona(
                1,
                "ada",
                Persona.Phase.PLAYING,
                new Sheet(0, state, state, state),
                Persona.Lists.NONE,
                LINE,
                new Persona.Sent(1, UTTERANCES, List.of()),
                Visibility.EVERYONE,
                Agenda.EMPTY,
                Gait.STILL,
                Senses.NONE,
                Belongings.FIRST);
        Verified verified = new Verified(Motion.standing(1, Vec3.of(5, 5)), 0, 0, 0);
        zone.receive(new ToZone.Watch(1, 0, false), 1);

        for (long id = WIDE; id < WIDE + 10_000; id++) {
            zone.receive(
                    new ToZone.Admit(
                            new Avatar(id, Long.MAX_VALUE, key, verified, Footholds.USUAL, 0, null, persona), null),
                    1);
            zone.receive(new ToZone.Remove(id + 10_000, Long.MAX_VALUE, null), 1);
        }
        zone.wake(50);
        zone.receive(new ToZone.Watch(1, 0, true), 50);

        assertThat(post.messages.stream()
                        .mapToInt(message -> message instanceof ToMirror.Snapshot part
                                ? part.entries().size() + part.departures().size()
                                : 0)
                        .sum())
                .isEqualTo(20_000);
        assertThat(post.messages)
                .hasAtLeastOneElementOfType(ToMirror.Delta.class)
                .map(message -> new KryoCodec().encode(new Switchboard.ForLoops(WIDE, message)).length)
                .allMatch(size -> size < ROOM_BYTES);
    }

    private static Stream<Class<?>> recordsUnder(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(KryoCodecTest::recordsUnder)
                : Stream.of(type);
    }

    private static final class LoopMail implements Post {
        final List<ToLoop> messages = new ArrayList<>();

        @Override
        public void toLoops(long node, long loops, ToLoop message) {
            messages.add(message);
        }

        @Override
        public void toZone(ZoneKey zone, ToZone message) {}

        @Override
        public void toPlayer(long id, ToPlayer message) {}

        @Override
        public void toChannel(String name, ToChannel message) {}

        @Override
        public void toGroup(Mailbox.OfGroup group, ToGroup message) {}

        @Override
        public boolean work(Mailbox resultTo, Supplier<Optional<Carriage>> task) {
            return false;
        }

        @Override
        public void toStore(Mailbox resultTo, long number, Request request) {}

        @Override
        public void toConnection(Session session, ToConnection message) {}
    }
}
