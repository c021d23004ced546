package dev.plesio.protocol.wire;

import com.google.protobuf.CodedInputStream;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Milliradians;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.io.IOException;
import java.util.Arrays;

/**
 * Encodes the compact records in {@code ServerFrame.motions}: a handle, an age, and a body, which is a bit mask
 * followed by the values that are not zero. A body is the same for every viewer, so a zone encodes it once and every
 * view copies it.
 */
public final class MotionRecords {
    private static final int FIELDS = 19;
    private static final int KNOWN_BITS = (1 << FIELDS) - 1;

    /** Receives the records of a packet, in order. */
    @FunctionalInterface
    public interface Sink {
        void accept(int handle, Motion motion);
    }

    private MotionRecords() {}

    public static byte[] encodeBody(Motion motion) {
        int[] values = {
            Centimetres.ofPosition(motion.position().x()),
            Centimetres.ofPosition(motion.position().y()),
            Centimetres.of(motion.velocity().x()),
            Centimetres.of(motion.velocity().y()),
            Centimetres.ofPosition(motion.position().z()),
            Centimetres.of(motion.velocity().z()),
            Centimetres.of(motion.acceleration().x()),
            Centimetres.of(motion.acceleration().y()),
            Centimetres.of(motion.acceleration().z()),
            Milliradians.of(motion.orientation().yaw()),
            Milliradians.of(motion.angularVelocity().z()),
            motion.walkMs(),
            motion.inBodyAxes() ? 1 : 0,
            Milliradians.of(motion.orientation().pitch()),
            Milliradians.of(motion.orientation().roll()),
            Milliradians.of(motion.angularVelocity().x()),
            Milliradians.of(motion.angularVelocity().y()),
            Centimetres.of(motion.maxSpeed()),
            motion.stopMs()
        };
        int mask = 0;
        for (int bit = 0; bit < FIELDS; bit++) {
            mask |= values[bit] == 0 ? 0 : 1 << bit;
        }
        Varints body = new Varints(32);
        body.signed(mask);
        for (int value : values) {
            if (value != 0) {
                body.signed(value);
            }
        }
        return body.toByteArray();
    }

    /** Reads what {@link #encodeBody} wrote. */
    public static Motion decodeBody(long timeMs, byte[] body) {
        try {
            CodedInputStream in = CodedInputStream.newInstance(body);
            int mask = in.readSInt32();
            int[] values = new int[FIELDS];
            for (int bits = mask & KNOWN_BITS; bits != 0; bits &= bits - 1) {
                values[Integer.numberOfTrailingZeros(bits)] = in.readSInt32();
            }
            return motionOf(timeMs, values);
        } catch (IOException e) {
            throw new IllegalArgumentException("a motion record is cut short", e);
        }
    }

    /** Whether a packet's last record is complete, so that {@link #read} will not throw. */
    public static boolean areWhole(ServerFrame frame) {
        int at = 0;
        while (at < frame.getMotionsCount()) {
            at = endOfRecord(frame, at);
        }
        return at == frame.getMotionsCount();
    }

    /**
     * Reads every record of a packet that was sent at world time {@code frameTimeMs}.
     *
     * @throws IllegalArgumentException if the last record is cut short
     */
    public static void read(ServerFrame frame, long frameTimeMs, Sink sink) {
        int count = frame.getMotionsCount();
        int[] values = new int[FIELDS];
        int at = 0;
        while (at < count) {
            if (endOfRecord(frame, at) > count) {
                throw new IllegalArgumentException("a motion record is cut short");
            }
            int handle = frame.getMotions(at);
            long timeMs = frameTimeMs - frame.getMotions(at + 1);
            int mask = frame.getMotions(at + 2);
            at += 3;
            Arrays.fill(values, 0);
            for (int bits = mask & KNOWN_BITS; bits != 0; bits &= bits - 1) {
                values[Integer.numberOfTrailingZeros(bits)] = frame.getMotions(at++);
            }
            at += Integer.bitCount(mask >>> FIELDS);
            sink.accept(handle, motionOf(timeMs, values));
        }
    }

    private static int endOfRecord(ServerFrame frame, int start) {
        int values = start + 3;
        return values > frame.getMotionsCount() ? values : values + Integer.bitCount(frame.getMotions(start + 2));
    }

    private static Motion motionOf(long timeMs, int[] values) {
        return new Motion(
                timeMs,
                Centimetres.toMetres(values[0], values[1], values[4]),
                Centimetres.toMetres(values[2], values[3], values[5]),
                Centimetres.toMetres(values[6], values[7], values[8]),
                Milliradians.toOrientation(values[14], values[13], values[9]),
                Milliradians.toAngularVelocity(values[15], values[16], values[10]),
                values[12] != 0,
                values[11],
                Centimetres.toMetres(values[17]),
                values[18]);
    }
}
