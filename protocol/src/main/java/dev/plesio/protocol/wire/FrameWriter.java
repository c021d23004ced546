package dev.plesio.protocol.wire;

import com.google.protobuf.MessageLite;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.nio.ByteBuffer;

/**
 * Encodes {@code ServerFrame}s by hand. The generated builder would encode each motion record again for every viewer,
 * whereas this copies bytes that were encoded once. One thread reuses one writer for all its packets.
 */
public final class FrameWriter {
    private static final int VARINT = 0;
    private static final int FIXED64 = 1;
    private static final int DELIMITED = 2;

    private final Varints fields = new Varints(256);
    private final Varints leaves = new Varints(64);
    private final Varints motions = new Varints(1024);
    private final Varints part = new Varints(32);
    private long frameTimeMs;

    /** Starts a packet that is sent at this world time. */
    public void begin(long worldTimeMs, long timeStepMs) {
        fields.clear();
        leaves.clear();
        motions.clear();
        frameTimeMs = worldTimeMs;
        tag(fields, ServerFrame.TIME_STEP_MS_FIELD_NUMBER, VARINT);
        fields.signed(timeStepMs);
    }

    public void timeModified(long timeModifiedMs) {
        tag(fields, ServerFrame.TIME_MODIFIED_MS_FIELD_NUMBER, VARINT);
        fields.signed(timeModifiedMs);
    }

    public void settled(long command) {
        tag(fields, ServerFrame.SETTLED_FIELD_NUMBER, VARINT);
        fields.unsigned(command);
    }

    /** Adds the fields of another encoded {@code ServerFrame}. Protobuf merges concatenated messages. */
    public void merge(byte[] encodedFrame) {
        fields.raw(encodedFrame);
    }

    /** Adds one of the {@code ServerFrame}'s message fields. A builder of the whole frame would be several times its size. */
    public void add(int field, MessageLite message) {
        byte[] encoded = message.toByteArray();
        tag(fields, field, DELIMITED);
        fields.unsigned(encoded.length);
        fields.raw(encoded);
    }

    public void lastNotice(long number) {
        tag(fields, ServerFrame.LAST_NOTICE_FIELD_NUMBER, VARINT);
        fields.unsigned(number);
    }

    public void leave(int handle) {
        leaves.unsigned(handle);
    }

    public void solidLeave(long id) {
        tag(fields, ServerFrame.SOLID_LEAVES_FIELD_NUMBER, FIXED64);
        fields.fixed64(id);
    }

    public void arrival(int handle, long id) {
        part.clear();
        tag(part, Wire.Arrival.HANDLE_FIELD_NUMBER, VARINT);
        part.unsigned(handle);
        tag(part, Wire.Arrival.ID_FIELD_NUMBER, FIXED64);
        part.fixed64(id);
        delimited(ServerFrame.ARRIVALS_FIELD_NUMBER, part);
    }

    /** Adds a record whose body, the first {@code length} bytes, came from {@link MotionRecords#encodeBody}. */
    public void motion(int handle, long motionTimeMs, byte[] body, int length) {
        motions.signed(handle);
        // A motion too old for 32 bits came to rest weeks ago, so capping its age changes nothing on screen.
        motions.signed(Math.min(frameTimeMs - motionTimeMs, Integer.MAX_VALUE));
        motions.raw(body, length);
    }

    /** Adds a {@code State} that was encoded without its handle. */
    public void state(int handle, byte[] body) {
        part.clear();
        tag(part, Wire.State.HANDLE_FIELD_NUMBER, VARINT);
        part.unsigned(handle);
        part.raw(body);
        delimited(ServerFrame.STATES_FIELD_NUMBER, part);
    }

    /** The size of the packet so far, less a few bytes of tags. */
    public int size() {
        return fields.size() + leaves.size() + motions.size();
    }

    /** The packet shares this writer's array, so it is valid only until the next {@link #begin}. */
    public ByteBuffer finish() {
        delimited(ServerFrame.LEAVES_FIELD_NUMBER, leaves);
        delimited(ServerFrame.MOTIONS_FIELD_NUMBER, motions);
        return fields.wrap();
    }

    private void delimited(int field, Varints content) {
        if (content.size() > 0) {
            tag(fields, field, DELIMITED);
            fields.unsigned(content.size());
            fields.raw(content);
        }
    }

    private static void tag(Varints out, int field, int wireType) {
        out.unsigned(field << 3 | wireType);
    }
}
