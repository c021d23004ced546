package dev.plesio.server.cluster.transport;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.saves.v1.Pending;
import dev.plesio.server.sql.saves.FinalSaves;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One end's buffer of a stream of length-prefixed final saves. The sender keeps the bytes that are not yet
 * acknowledged, and the receiver keeps the start of an incomplete save.
 */
final class SaveStream {
    private ByteString bytes = ByteString.EMPTY;
    private long start;

    static ByteString encode(Request.FinalSave save) {
        ByteString encoded = FinalSaves.write(save).toByteString();
        return ByteString.copyFrom(ByteBuffer.allocate(Integer.BYTES)
                        .putInt(encoded.size())
                        .array())
                .concat(encoded);
    }

    long start() {
        return start;
    }

    long end() {
        return start + bytes.size();
    }

    boolean isEmpty() {
        return bytes.isEmpty();
    }

    void append(ByteString more) {
        bytes = bytes.concat(more);
    }

    byte[] first(int most) {
        return bytes.substring(0, Math.min(most, bytes.size())).toByteArray();
    }

    /** Returns whether any bytes were dropped. */
    boolean dropUpTo(long offset) {
        if (offset <= start) {
            return false;
        }
        bytes = bytes.substring((int) (offset - start));
        start = offset;
        return true;
    }

    /** Appends the new part of a chunk, and returns the saves that are now complete. */
    List<Request.FinalSave> receive(long offset, byte[] chunk) {
        long known = end() - offset;
        if (known >= 0 && known < chunk.length) {
            append(ByteString.copyFrom(chunk, (int) known, chunk.length - (int) known));
        }
        List<Request.FinalSave> saves = new ArrayList<>();
        while (bytes.size() >= Integer.BYTES) {
            int length = Integer.BYTES + ByteBuffer.wrap(first(Integer.BYTES)).getInt();
            if (bytes.size() < length) {
                break;
            }
            try {
                saves.add(FinalSaves.read(Pending.FinalSave.parseFrom(bytes.substring(Integer.BYTES, length))));
            } catch (InvalidProtocolBufferException e) {
                throw new IllegalStateException("another node has sent a save that cannot be parsed", e);
            }
            dropUpTo(start + length);
        }
        return saves;
    }
}
