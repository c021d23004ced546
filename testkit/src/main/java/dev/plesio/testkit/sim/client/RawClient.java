package dev.plesio.testkit.sim.client;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.client.Transport;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Capabilities;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.core.session.login.Guests;
import dev.plesio.testkit.sim.SimScheduler;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A client without the client library, which sends whatever a test gives it. It answers pings and acknowledges
 * corrections.
 */
public final class RawClient {
    private final String name;
    private final Vec3 start;
    private final SimLink link;
    private final Transport transport;
    private final DeviceClock clock;
    private final List<Refusal> refusals = new ArrayList<>();
    private final List<Wire.Notice> notices = new ArrayList<>();
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private long timeModifiedMs;
    private long lastCommand;
    private long echo;
    private long constraintsNumber;
    private boolean ignoresConstraints;
    private boolean playing;

    public RawClient(String name, Vec3 start, SimLink link, SimScheduler scheduler) {
        this.name = name;
        this.start = start;
        this.link = link;
        this.transport = link.transport();
        this.clock = new DeviceClock(scheduler, 0);
        transport.open(new Reader());
    }

    public long id() {
        return Guests.idOf(name);
    }

    public SimLink link() {
        return link;
    }

    public DeviceClock clock() {
        return clock;
    }

    public boolean isPlaying() {
        return playing;
    }

    /** World time, from this client's clock and the latest clock offset from the server. */
    public long worldTimeMs() {
        return clientMs() - timeModifiedMs;
    }

    public List<Refusal> refusals() {
        return Collections.unmodifiableList(refusals);
    }

    public List<Wire.Notice> notices() {
        return Collections.unmodifiableList(notices);
    }

    /** All packets received so far, concatenated. */
    public byte[] receivedBytes() {
        return received.toByteArray();
    }

    /** From now on it does not acknowledge new movement constraints. */
    public void ignoreConstraints() {
        ignoresConstraints = true;
    }

    /** Sends one of the game's messages, and returns the command's sequence number. */
    public long send(Wire.Send.Builder message) {
        send(ClientFrame.newBuilder()
                .addCommands(Wire.Command.newBuilder().setNumber(++lastCommand).setSend(message)));
        return lastCommand;
    }

    public void send(Motion motion) {
        send(MotionCodec.write(motion));
    }

    public void send(Wire.Motion motion) {
        send(ClientFrame.newBuilder()
                .addCommands(Wire.Command.newBuilder()
                        .setNumber(++lastCommand)
                        .setMove(Wire.Move.newBuilder()
                                .setMotion(motion)
                                .setEcho(echo)
                                .setFooting(constraintsNumber))));
    }

    private void send(ClientFrame.Builder frame) {
        transport.send(frame.build().toByteArray());
    }

    private long clientMs() {
        return Math.floorDiv(clock.nanos(), 1_000_000);
    }

    private void read(ServerFrame frame) {
        notices.addAll(frame.getNoticesList());
        if (frame.hasTimeModifiedMs()) {
            timeModifiedMs = frame.getTimeModifiedMs();
        }
        if (frame.hasPing()) {
            send(ClientFrame.newBuilder()
                    .setPong(Wire.Pong.newBuilder()
                            .setNumber(frame.getPing().getNumber())
                            .setClientTimeMs(clientMs())));
        }
        if (frame.hasWelcome()) {
            send(ClientFrame.newBuilder()
                    .setEnter(Wire.Enter.newBuilder().setPosition(MotionCodec.writePosition(start))));
        }
        if (frame.hasEntered()) {
            playing = true;
            constraintsNumber = frame.getEntered().getFooting().getNumber();
            lastCommand = frame.getEntered().getSettled();
            echo = frame.getEntered().getCorrection();
        }
        if (frame.hasFooting() && !ignoresConstraints) {
            constraintsNumber = frame.getFooting().getNumber();
        }
        if (frame.hasCorrection()) {
            echo = frame.getCorrection().getNumber();
            refusals.add(frame.getCorrection().getReason());
        }
    }

    private final class Reader implements Transport.Events {
        @Override
        public void opened() {
            send(ClientFrame.newBuilder()
                    .setHello(Wire.Hello.newBuilder()
                            .setVersion(WelcomeCodec.PROTOCOL_VERSION)
                            .addAllCapabilities(Capabilities.ALL)
                            .setGuestName(name)));
        }

        @Override
        public void received(byte[] frame) {
            received.writeBytes(frame);
            try {
                read(ServerFrame.parseFrom(frame));
            } catch (InvalidProtocolBufferException e) {
                throw new AssertionError("the server sent something that is not a frame", e);
            }
        }

        @Override
        public void closed(String cause) {
            playing = false;
        }
    }
}
