package dev.plesio.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Command;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.LocalList;
import dev.plesio.server.world.Post;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToConnection;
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
import java.util.stream.Stream;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KryoCodecTest {
    /** Far more than Artery's header and sharding's envelope take. */
    private static final int ENVELOPE_BYTES = 4_096;

    private static final long ROOM_BYTES = ConfigFactory.parseResources(Membership.class, "pekko.conf")
                    .getBytes("pekko.remote.artery.advanced.maximum-frame-size")
            - ENVELOPE_BYTES;

    /** Takes the most bytes as a varint. */
    private static final long WIDE = Long.MIN_VALUE;

    private static final ZoneKey ZONE = new ZoneKey(-3, 70_000);
    private static final Motion MOTION =
            new Motion(1L << 41, new Vec3(1.25, -2, 3), new Vec3(4, 5, 6), new Vec3(7, 8, 9));
    private static final Session SESSION = new Session(1L << 41, -5, 63, 1L << 33);
    private static final Avatar AVATAR = new Avatar(
            1L << 61, 2, ZONE, new Verified(MOTION, 0.5, 1.5, 3), 4, new Avatar.Pullback(5, Refusal.REFUSAL_JUMP));
    private static final ToMirror.Entry ENTRY = new ToMirror.Entry(1, 2, 3, 4, new byte[] {5, -6});

    static Stream<Object> samples() {
        Command command = new Command(1, 2, MOTION, 3);
        ToConnection status = new ToConnection.Status(AVATAR, new LocalList(ZONE, new ZoneKey(1, 70_001)));
        return Stream.of(
                new ToZone.Admit(AVATAR, ZONE),
                new ToZone.Admit(new Avatar(1, 2, ZONE, AVATAR.verified(), 3, null), null),
                new ToZone.Admitted(1, 2),
                new ToZone.Commands(1, 2, List.of(command)),
                new ToZone.Remove(1, 2),
                new ToZone.Watch(1, 2, true),
                new ToZone.Unwatch(1, 2),
                new ToPlayer.Attach(SESSION, Vec3.of(1, 2), AVATAR),
                new ToPlayer.Attach(SESSION, null, null),
                new ToPlayer.Commands(SESSION, List.of(command, command, command)),
                new ToPlayer.Commands(SESSION, new ArrayList<>(List.of(command))),
                new ToPlayer.Logout(SESSION),
                new ToPlayer.Here(AVATAR, 1),
                new ToPlayer.HandedOver(AVATAR),
                new ToPlayer.Absent(1, 2),
                new ToPlayer.Gone(ZONE, 1, AVATAR),
                new ToPlayer.Gone(ZONE, 1, null),
                status,
                new ToConnection.Dismissed(true),
                new ToMirror.Delta(ZONE, 1, 2, List.of(ENTRY, ENTRY), List.of(new ToMirror.Departure(3, 4, true))),
                new ToMirror.Snapshot(ZONE, 1, 2, 3, 4, List.of(), List.of()),
                new ToMirror.Snapshot(ZONE, 1, 2, 3, 4, Stream.of(ENTRY).toList(), List.of()),
                new ToMirror.Beat(ZONE, 1, 2),
                new Switchboard.ForConnection(SESSION, status),
                new Switchboard.ForMirrors(-1, new ToMirror.Beat(ZONE, 1, 2)),
                new Timekeeper.Question(1, 2, true),
                new Timekeeper.Answer(1, 2, List.of("a", "é", "c")));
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
                        ToMirror.class,
                        Switchboard.Message.class,
                        Timekeeper.Message.class)
                .<Class<?>>flatMap(parent -> Stream.of(parent.getPermittedSubclasses()))
                .filter(type -> !NoSerializationVerificationNeeded.class.isAssignableFrom(type))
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

        Command.inBatches(Collections.nCopies(10_000, new Command(WIDE, WIDE, MOTION.withTime(WIDE), WIDE)), batch -> {
            sizes.add(new KryoCodec().encode(new ToPlayer.Commands(SESSION, batch)).length);
            sizes.add(new KryoCodec().encode(new ToZone.Commands(WIDE, WIDE, batch)).length);
        });

        assertThat(sizes).isNotEmpty().allMatch(size -> size < ROOM_BYTES);
    }

    @Test
    void largestDeltaAndSnapshotFitAFrame() throws SettingsException {
        int batch = entriesPerMessageOfACrowdedZone();
        Vec3 far = new Vec3(-1e7, -1e7, -1e7);
        byte[] body = MotionRecords.encodeBody(new Motion(0, far, far, far));
        List<ToMirror.Entry> entries =
                List.copyOf(Collections.nCopies(batch, new ToMirror.Entry(WIDE, WIDE, WIDE, WIDE, body)));
        List<ToMirror.Departure> departures =
                List.copyOf(Collections.nCopies(batch, new ToMirror.Departure(WIDE, WIDE, true)));

        assertThat(Stream.of(
                                new ToMirror.Delta(ZONE, WIDE, WIDE, entries, departures),
                                new ToMirror.Snapshot(ZONE, WIDE, WIDE, 1, 2, entries, departures))
                        .map(message -> new KryoCodec().encode(new Switchboard.ForMirrors(WIDE, message)).length))
                .allMatch(size -> size < ROOM_BYTES);
    }

    private static int entriesPerMessageOfACrowdedZone() throws SettingsException {
        WorldRules rules = Settings.readWorld(null, List.of("world.size=64"));
        SnapshotSizes post = new SnapshotSizes();
        ZoneKey key = new ZoneKey(0, 0);
        Zone zone = new Zone(key, rules, post, new Counters(), 1);
        Verified standing =
                Verified.fresh(Motion.standing(1, Vec3.of(5, 5)), rules.info().rules());
        for (int id = 1; id <= 10_000; id++) {
            zone.receive(new ToZone.Admit(new Avatar(id, 1, key, standing, 0, null), null), 1);
        }
        zone.receive(new ToZone.Watch(1, 0, true), 1);

        assertThat(post.sizes.stream().mapToInt(Integer::intValue).sum()).isEqualTo(10_000);
        return Collections.max(post.sizes);
    }

    private static final class SnapshotSizes implements Post {
        final List<Integer> sizes = new ArrayList<>();

        @Override
        public void toMirrors(long node, long loops, ToMirror message) {
            if (message instanceof ToMirror.Snapshot snapshot) {
                sizes.add(snapshot.entries().size());
            }
        }

        @Override
        public void toZone(ZoneKey zone, ToZone message) {}

        @Override
        public void toPlayer(long id, ToPlayer message) {}

        @Override
        public void toConnection(Session session, ToConnection message) {}
    }
}
