package dev.plesio.client;

import static dev.plesio.client.Rig.START;
import static dev.plesio.client.Rig.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.PartialStates;
import dev.plesio.protocol.wire.WelcomeCodec;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** States, groups and aimed messages. Messages of the wire stand in for a game's. */
class GameplayTest {
    private static final long WOLF = 1L << 62 | 11;
    private static final Wire.Vector FIRST =
            Wire.Vector.newBuilder().setX(1).setY(2).build();
    private static final Wire.Vector SECOND =
            Wire.Vector.newBuilder().setY(2).setZ(3).build();
    private static final Message SHOT = Wire.Patch.getDefaultInstance();
    private static final Message WAVE = Wire.Channels.getDefaultInstance();

    private final Rig rig = Rig.entered(
            Login.guest("ada").withPeers(new Silence()),
            welcome(),
            Wire.Entered.newBuilder()
                    .setMotion(MotionCodec.write(Motion.standing(T0, START)))
                    .setState(whole(FIRST)));

    @Test
    void partialStateIsMergedIntoTheReplicas() {
        rig.deliver(arrival(WOLF).addStates(whole(FIRST)));

        rig.deliver(ServerFrame.newBuilder().addStates(PartialStates.change(whole(FIRST), whole(SECOND))));
        rig.deliver(ServerFrame.newBuilder().addStates(whole(SECOND)));

        assertThat(wolf().state().as(Wire.Vector.class)).contains(SECOND);
        assertThat(rig.heard).containsExactly("appeared " + WOLF, "restated " + WOLF);
    }

    @Test
    void partialOwnStateIsMergedUnlessItIsOfAnotherKind() {
        Wire.State change = PartialStates.change(whole(FIRST), whole(SECOND));

        rig.deliver(
                notice(Wire.Notice.newBuilder().setOwnState(change.toBuilder().setKind(2))));
        assertThat(rig.avatar().state().as(Wire.Vector.class)).contains(FIRST);

        rig.deliver(notice(Wire.Notice.newBuilder().setOwnState(change)));
        assertThat(rig.avatar().state().as(Wire.Vector.class)).contains(SECOND);
    }

    @Test
    void groupsAreKnownByKindAndName() {
        Wire.Group red = Wire.Group.newBuilder()
                .setKind("plesio.v1.Vector")
                .setName("red")
                .addMembers(42)
                .setFields(FIRST.toByteString())
                .build();
        Wire.Group namesake = red.toBuilder().setKind("plesio.v1.Aim").build();

        Stream.of(
                        red,
                        namesake,
                        red,
                        red.toBuilder().addMembers(43).build(),
                        namesake.toBuilder().setRemoved(true).build())
                .forEach(group -> rig.deliver(notice(Wire.Notice.newBuilder().setGroup(group))));

        assertThat(rig.heard).containsExactly("group red", "group red", "group red", "left red");
        assertThat(rig.client.lists().groups()).singleElement().satisfies(group -> {
            assertThat(group.members()).containsExactly(42L, 43L);
            assertThat(group.state().as(Wire.Vector.class)).contains(FIRST);
        });
    }

    @Test
    void inventoriesOfTheCharacterAndItsGroupsAreReportedOnEachChange() {
        Wire.Group.Builder guild =
                Wire.Group.newBuilder().setKind("plesio.v1.Vector").setName("red");

        for (long gold : new long[] {5, 5, 7}) {
            rig.deliver(notice(Wire.Notice.newBuilder().setHoldings(gold(gold)))
                    .addNotices(Wire.Notice.newBuilder().setGroup(guild.setHoldings(gold(100 - gold)))));
        }

        assertThat(rig.heard).containsExactly("holds {gold=5}", "group red", "holds {gold=7}", "group red");
        assertThat(rig.client.holdings().count("gold")).isEqualTo(7);
        assertThat(rig.client.lists().groups())
                .extracting(group -> group.holdings().count("gold"))
                .containsExactly(93L);
    }

    @Test
    void aimedMessageTellsWhatThisFrameDraws() {
        rig.deliver(arrival(WOLF));
        rig.frame(500);
        rig.pass(7);

        rig.client.messages().sendAimed(SHOT, wolf());

        Wire.Send send = rig.commands().get(0).getSend();
        assertThat(send.getSeenMs()).isEqualTo(T0 + 500);
        assertThat(send.getAimsList())
                .containsExactly(Wire.Aim.newBuilder()
                        .setId(WOLF)
                        .setPosition(MotionCodec.writePosition(Vec3.of(502, 500)))
                        .build());
    }

    @Test
    void nineTargetsThrow() {
        rig.deliver(arrival(WOLF));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.client
                        .messages()
                        .sendAimed(SHOT, Collections.nCopies(9, wolf()).toArray(Replica[]::new)))
                .withMessageContaining("8 entities");
    }

    @ParameterizedTest
    @ValueSource(longs = {WOLF, 12})
    void directMessageIsReportedAtOnceOnlyIfAPlayerIsInView(long other) {
        Wire.Peer.Builder card = Wire.Peer.newBuilder()
                .setAddress(ByteString.fromHex("7f000001"))
                .setKey(ByteString.fromHex("01"));
        rig.deliver(arrival(13).addPeers(card));
        rig.client.messages().send(WAVE);
        rig.deliver(arrival(other).addLeaves(0));

        rig.frame(200);

        assertThat(rig.commands()).hasSize(other == WOLF ? 0 : 1);
    }

    private Replica wolf() {
        return rig.client.replica(WOLF).orElseThrow();
    }

    private static ServerFrame.Builder welcome() {
        ServerFrame.Builder frame = Rig.welcome(Rig.world(Terrain.flat(1_000, 100), Rig.RULES));
        Wire.Kind.Builder kind = Wire.Kind.newBuilder().setMovement(WelcomeCodec.write(Rig.RULES));
        Wire.Route.Builder route = Wire.Route.newBuilder().setFromClient(true);
        frame.getWelcomeBuilder()
                .setMesh(true)
                .addKinds(kind.setName("plesio.v1.Vector"))
                .addKinds(kind.setName("plesio.v1.Aim"))
                .addRoutes(route.setId(1).setName("plesio.v1.Patch"))
                .addRoutes(route.setId(2).setName("plesio.v1.Channels").setDirect(true));
        return frame;
    }

    /** Under handle 0, walking east from the start at 4 m/s. */
    private static ServerFrame.Builder arrival(long id) {
        return ServerFrame.newBuilder()
                .addArrivals(Wire.Arrival.newBuilder().setId(id))
                .addAllMotions(List.of(0, 0, 0b111, 50_000, 50_000, 400));
    }

    private static ServerFrame.Builder notice(Wire.Notice.Builder notice) {
        return ServerFrame.newBuilder().addNotices(notice);
    }

    private static Wire.Holdings.Builder gold(long count) {
        return Wire.Holdings.newBuilder()
                .addStacks(Wire.Holdings.Stack.newBuilder().setName("gold").setCount(count));
    }

    private static Wire.State whole(Message state) {
        return Wire.State.newBuilder()
                .setKind(1)
                .setFields(state.toByteString())
                .build();
    }

    /** Loses every packet. */
    private static final class Silence implements Datagrams {
        @Override
        public void open(Consumer<byte[]> recipient) {}

        @Override
        public int port() {
            return 4_000;
        }

        @Override
        public void send(byte[] address, int port, byte[] packet) {}

        @Override
        public void close() {}
    }
}
