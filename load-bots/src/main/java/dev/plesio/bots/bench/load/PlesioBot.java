package dev.plesio.bots.bench.load;

import com.google.protobuf.ByteString;
import com.google.protobuf.WireFormat;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Capabilities;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.protocol.wire.WelcomeCodec;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;

/** A minimal player: it tracks the clock offset, answers pings and sends its turns, and skips all updates of others. */
final class PlesioBot implements ProtocolDriver.LoadPlayer, MinimalWebSocket.Reader {
    private final PlesioDriver driver;
    private final PlayerSlot slot;
    private final MinimalWebSocket socket;

    private long timeModifiedMs;
    private long lastStampMs;
    private long lastCommand;
    private long echo;

    PlesioBot(PlesioDriver driver, PlayerSlot slot, URI url) {
        this.driver = driver;
        this.slot = slot;
        this.socket = slot.connect(url, this);
    }

    @Override
    public void opened() {
        send(ClientFrame.newBuilder()
                .setHello(Wire.Hello.newBuilder()
                        .setVersion(WelcomeCodec.PROTOCOL_VERSION)
                        .addAllCapabilities(Capabilities.ALL)
                        .setGuestName(driver.nameOf(slot))));
    }

    @Override
    public void read(ByteBuffer bytes) throws IOException {
        ByteString own = ownFields(bytes);
        if (own.isEmpty()) {
            return;
        }
        ServerFrame frame = ServerFrame.parseFrom(own);
        if (frame.hasTimeModifiedMs()) {
            timeModifiedMs = frame.getTimeModifiedMs();
        }
        if (frame.hasPing()) {
            send(ClientFrame.newBuilder()
                    .setPong(Wire.Pong.newBuilder()
                            .setNumber(frame.getPing().getNumber())
                            .setClientTimeMs(Math.floorDiv(System.nanoTime(), 1_000_000))));
        }
        if (frame.hasWelcome()) {
            Wire.Vector spawn = MotionCodec.writePosition(slot.walker.spawn().plus(driver.origin));
            send(ClientFrame.newBuilder().setEnter(Wire.Enter.newBuilder().setPosition(spawn)));
        }
        if (frame.hasEntered()) {
            enter(frame.getEntered());
        }
        if (frame.hasCorrection()) {
            Motion motion = MotionCodec.read(frame.getCorrection().getMotion());
            echo = frame.getCorrection().getNumber();
            lastStampMs = motion.timeMs();
            slot.corrected(motion.position().minus(driver.origin));
        }
    }

    @Override
    public void turn(Leg leg) {
        lastStampMs = Math.max(lastStampMs, leg.dueMs() - timeModifiedMs);
        Motion motion = Motion.walking(lastStampMs, leg.start().plus(driver.origin), leg.velocity());
        send(ClientFrame.newBuilder()
                .addCommands(Wire.Command.newBuilder()
                        .setNumber(++lastCommand)
                        .setMove(Wire.Move.newBuilder()
                                .setMotion(MotionCodec.write(motion))
                                .setEcho(echo))));
    }

    @Override
    public void logOut() {
        send(ClientFrame.newBuilder().setLogout(true));
    }

    private void enter(Wire.Entered entered) {
        lastCommand = entered.getSettled();
        echo = entered.getCorrection();
        lastStampMs = entered.getMotion().getTimeMs();
        driver.numbers.put(entered.getId(), slot.walker.number);
        slot.entered();
    }

    /**
     * A packet's fields about this player itself: those from the clock offset to the correction. Protobuf's reader would
     * leave garbage for every packet, and the generator's collections count as the server's latency.
     */
    private static ByteString ownFields(ByteBuffer frame) throws IOException {
        ByteString own = ByteString.EMPTY;
        while (frame.hasRemaining()) {
            int start = frame.position();
            int tag = (int) varint(frame);
            long value = varint(frame);
            if (WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED
                    && value >= 0
                    && value <= frame.remaining()) {
                frame.position(frame.position() + (int) value);
            } else if (WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_VARINT) {
                throw new IOException("a field is neither a varint nor a whole string of bytes");
            }
            int number = WireFormat.getTagFieldNumber(tag);
            if (number >= ServerFrame.TIME_MODIFIED_MS_FIELD_NUMBER && number <= ServerFrame.CORRECTION_FIELD_NUMBER) {
                own = own.concat(ByteString.copyFrom(frame.slice(start, frame.position() - start)));
            }
        }
        return own;
    }

    private static long varint(ByteBuffer frame) throws IOException {
        long value = 0;
        for (int shift = 0; frame.hasRemaining(); shift += 7) {
            byte next = frame.get();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IOException("a packet is cut short");
    }

    private void send(ClientFrame.Builder frame) {
        socket.send(frame.build().toByteArray());
    }
}
