package dev.plesio.server.core.messages;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.reliable.Sequenced;
import java.util.List;

/**
 * Notices for a client, encoded once as a {@code ServerFrame}. The gateway appends these bytes to the next packet,
 * which protobuf reads as a merge.
 *
 * @param number its sequence number in the stream that it is in now; see {@link SequenceNumbers}
 * @param sentMs the time that the latency target counts from
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to, and shared by all recipients.
public record ClientMessage(long number, long sentMs, Kind kind, byte[] frame) implements Sequenced {
    /** An upper bound on the bytes that Kryo adds when it encodes this record. */
    private static final int OVERHEAD_BYTES = 32;

    /** What a gateway must know of a message without decoding it. */
    public enum Kind {
        /** The client is waiting for it, so it is written at once. */
        VERDICT,
        /** One minor message, which the client will cache. */
        MINOR,
        OTHER
    }

    /** A message that has no sequence number yet. */
    public static ClientMessage of(Kind kind, long sentMs, Wire.Notice.Builder... notices) {
        ServerFrame.Builder frame = ServerFrame.newBuilder();
        for (Wire.Notice.Builder notice : notices) {
            frame.addNotices(notice);
        }
        return new ClientMessage(0, sentMs, kind, frame.build().toByteArray());
    }

    /** This message with the sequence number that follows {@code previous}. */
    public ClientMessage after(long previous, long nowMs) {
        return new ClientMessage(SequenceNumbers.next(previous, nowMs), sentMs, kind, frame);
    }

    @Override
    public int bytes() {
        return frame.length + OVERHEAD_BYTES;
    }

    /** The delivery in a {@link Kind#MINOR} message. */
    public Wire.Delivery delivery() {
        return notices().get(0).getDelivery();
    }

    public List<Wire.Notice> notices() {
        try {
            return ServerFrame.parseFrom(frame).getNoticesList();
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("a client message is not a valid ServerFrame", e);
        }
    }
}
