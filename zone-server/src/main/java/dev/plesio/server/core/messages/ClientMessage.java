package dev.plesio.server.core.messages;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.reliable.Sequenced;
import java.util.List;

/**
 * Notices for a client, encoded as a {@code ServerFrame} that is merged into its next one.
 *
 * @param number rises within one stream of letters. It is made from world time, so that it also rises after its
 *     sender has lost its memory, and a recipient need only remember the highest that it has taken.
 * @param sentMs what the latency target counts from
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to, and shared by all recipients.
public record ClientMessage(long number, long sentMs, Kind kind, byte[] frame) implements Sequenced {
    /** Bounds what Kryo adds to a letter's frame. */
    private static final int OVERHEAD_BYTES = 32;

    /** What a gateway must know of a letter without opening it. */
    public enum Kind {
        /** The client is waiting for it. */
        VERDICT,
        /** One minor message, which the client will cache. */
        MINOR,
        OTHER
    }

    /** A letter that has yet to be numbered. */
    public static ClientMessage of(Kind kind, long sentMs, Wire.Notice.Builder... notices) {
        ServerFrame.Builder frame = ServerFrame.newBuilder();
        for (Wire.Notice.Builder notice : notices) {
            frame.addNotices(notice);
        }
        return new ClientMessage(0, sentMs, kind, frame.build().toByteArray());
    }

    /** Below the number of any letter that is numbered from this time on. */
    public static long numberBefore(long timeMs) {
        return SequenceNumbers.before(timeMs);
    }

    /** The next number of a stream. */
    public static long numberAfter(long previous, long nowMs) {
        return SequenceNumbers.next(previous, nowMs);
    }

    /** This letter as the next of a stream. */
    public ClientMessage after(long previous, long nowMs) {
        return new ClientMessage(SequenceNumbers.next(previous, nowMs), sentMs, kind, frame);
    }

    @Override
    public int bytes() {
        return frame.length + OVERHEAD_BYTES;
    }

    /** The message in a minor letter. */
    public Wire.Delivery delivery() {
        return notices().get(0).getDelivery();
    }

    public List<Wire.Notice> notices() {
        try {
            return ServerFrame.parseFrom(frame).getNoticesList();
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("a letter does not hold a frame", e);
        }
    }
}
