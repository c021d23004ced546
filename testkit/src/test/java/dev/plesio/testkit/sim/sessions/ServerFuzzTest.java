package dev.plesio.testkit.sim.sessions;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithSize;
import com.google.protobuf.ByteString;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.testkit.messaging.GlobalChat;
import dev.plesio.testkit.messaging.RemoteChat;
import dev.plesio.testkit.messaging.SetState;
import dev.plesio.testkit.messaging.Toss;
import dev.plesio.testkit.messaging.Visitor;
import dev.plesio.testkit.messaging.Wave;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.RawClient;
import dev.plesio.testkit.sim.client.SimLink;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends fuzzed packets through the connection, the Player actor, the zones and a bystander's client. Nothing may throw,
 * the bystander keeps playing, and the sender leaves nothing behind.
 */
class ServerFuzzTest {
    /** Beside a border and a wall. */
    private static final Vec3 START = Vec3.of(127, 60);

    private static final Duration MOVE_INTERVAL = Duration.ofMillis(100);
    private static final Setup SETUP =
            MessagingGame.SETUP.nodes(2).on(ground()).with("login.linger=0s", "sync.mesh=true");

    static Stream<List<ClientFrame>> logins() {
        ClientFrame honest = ClientFrame.getDefaultInstance();
        ClientFrame.Builder pong = ClientFrame.newBuilder();
        pong.getPongBuilder().setClientTimeMs(1L << 62);
        ClientFrame.Builder enter = ClientFrame.newBuilder();
        enter.getEnterBuilder().setPeerPort(4_000).getPositionBuilder().setZ(100);
        return Stream.of(
                List.of(
                        hello(Wire.Hello.newBuilder().setGuestName("eve")),
                        pong.build(),
                        honest,
                        honest,
                        enter.build(),
                        pong.build()),
                List.of(hello(Wire.Hello.newBuilder().setToken("a.b.c").setClientVersion("1"))),
                List.of(hello(Wire.Hello.newBuilder()
                        .setResume(Wire.Resume.newBuilder().setTicket(ByteString.copyFrom(new byte[80]))))));
    }

    /**
     * Each fuzzed packet is merged into the next packet of an honest login, so that small mutations reach deep code.
     */
    @MethodSource("logins")
    @FuzzTest(maxDuration = "2m")
    void login(@NotNull @WithSize(max = 8) List<@NotNull ClientFrame> frames) {
        Queue<ClientFrame> left = new ArrayDeque<>(frames);
        visit(0, honest -> left.isEmpty() ? honest : honest.mergeFrom(left.remove()));
    }

    static Stream<List<ClientFrame>> plays() {
        Wire.Motion run = MotionCodec.write(Motion.walking(0, START, Vec3.of(5, 1)));
        Wire.Motion curve = run.toBuilder()
                .setAcceleration(run.getVelocity())
                .setAngularVelocity(run.getVelocity())
                .setInBodyAxes(true)
                .build();
        Wire.Walk.Builder walk = Wire.Walk.newBuilder()
                .setGoal(MotionCodec.writePosition(Vec3.of(135, 60)))
                .setSpeedCmPerS(600);
        ClientFrame.Builder peerReport = ClientFrame.newBuilder();
        peerReport.addHeardBuilder().setRoute(1).setSender(5);
        Wire.Aim.Builder aim = Wire.Aim.newBuilder().setId(5).setPosition(run.getPosition());
        return Stream.of(
                List.of(move(run), move(curve)),
                List.of(frame(Wire.Command.newBuilder().setWalk(walk)), peerReport.build()),
                List.of(
                        send(MessagingGame.raw(Wave.newBuilder().setNumber(1).build())
                                .setSerial(1)
                                .addReached(5)),
                        send(MessagingGame.raw(Toss.newBuilder().setCoins(1).build())
                                .setSeenMs(-50)
                                .addAims(aim)),
                        send(MessagingGame.raw(
                                        RemoteChat.newBuilder().setText("psst").build())
                                .setTo(5)),
                        send(MessagingGame.raw(
                                        GlobalChat.newBuilder().setText("hear").build())
                                .setChannel("news")),
                        send(MessagingGame.raw(SetState.newBuilder()
                                .setVisitor(
                                        Visitor.newBuilder().setPublicText("hi").setOwnerText("no"))
                                .build()))));
    }

    /** Each fuzzed packet replaces an honest move. Its sequence numbers and times are relative to that move's. */
    @MethodSource("plays")
    @FuzzTest(maxDuration = "2m")
    void play(@NotNull @WithSize(max = 12) List<@NotNull ClientFrame> frames) {
        Queue<ClientFrame> left = new ArrayDeque<>(frames);
        long[] commands = {0};
        visit(frames.size(), honest -> {
            if (honest.getCommandsCount() == 0) {
                return honest;
            }
            ClientFrame.Builder forged = left.remove().toBuilder();
            for (Wire.Command.Builder command : forged.getCommandsBuilderList()) {
                rebase(
                        command.setNumber(command.getNumber() + ++commands[0]),
                        honest.getCommands(0).getMove());
            }
            return forged;
        });
    }

    private static void visit(int moves, UnaryOperator<ClientFrame.Builder> forgery) {
        SETUP.run(1, sim -> {
            SimPlayer bystander = sim.join("bystander", Vec3.of(129, 58));
            SimLink link = sim.link();
            link.alterUp(
                    bytes -> forgery.apply(parse(bytes).toBuilder()).build().toByteArray());
            RawClient rawClient = new RawClient("forger", START, link, sim.scheduler);
            sim.run(Duration.ofMillis(600));
            for (int i = 0; i < moves; i++) {
                rawClient.send(Motion.standing(rawClient.worldTimeMs(), START));
                sim.run(MOVE_INTERVAL);
            }
            sim.run(Duration.ofSeconds(1));
            link.cut(Duration.ofHours(1));
            sim.run(Duration.ofSeconds(2));

            sim.audit();
            assertThat(bystander.client().disconnectCause()).isEmpty();
            assertThat(bystander.recorder().corrections()).isEmpty();
        });
    }

    private static void rebase(Wire.Command.Builder command, Wire.Move honest) {
        long nowMs = honest.getMotion().getTimeMs();
        if (command.hasMove()) {
            Wire.Move.Builder move = command.getMoveBuilder();
            move.setEcho(move.getEcho() + honest.getEcho()).setFooting(move.getFooting() + honest.getFooting());
            move.getMotionBuilder().setTimeMs(move.getMotion().getTimeMs() + nowMs);
        } else if (command.hasWalk()) {
            command.getWalkBuilder().setEcho(command.getWalk().getEcho() + honest.getEcho());
        } else if (command.hasSend()) {
            Wire.Send.Builder send = command.getSendBuilder();
            send.setTimeMs(send.getTimeMs() + nowMs).setSeenMs(send.getSeenMs() + nowMs);
        }
    }

    private static ClientFrame parse(byte[] bytes) {
        return Prototypes.parse(ClientFrame.class, ByteString.copyFrom(bytes)).orElseThrow();
    }

    private static ClientFrame hello(Wire.Hello.Builder hello) {
        return ClientFrame.newBuilder().setHello(hello).build();
    }

    private static ClientFrame move(Wire.Motion motion) {
        return frame(Wire.Command.newBuilder().setMove(Wire.Move.newBuilder().setMotion(motion)));
    }

    private static ClientFrame send(Wire.Send.Builder send) {
        return frame(Wire.Command.newBuilder().setSend(send));
    }

    private static ClientFrame frame(Wire.Command.Builder command) {
        return ClientFrame.newBuilder().addCommands(command).build();
    }

    private static Terrain ground() {
        BitSet wall = new BitSet();
        wall.set(62 * 256 + 120, 62 * 256 + 136);
        return new Terrain(0, 0, 256, 128, 100, wall);
    }
}
