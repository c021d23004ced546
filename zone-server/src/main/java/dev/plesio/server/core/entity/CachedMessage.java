package dev.plesio.server.core.entity;

import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.plesio.protocol.message.Prototypes;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a protobuf message, with the message that they were made from or were first parsed into. So rules on one
 * node read a state without parsing it again, whichever zone they run in. Only the bytes go to other nodes. Thread-safe.
 */
public final class CachedMessage {
    private final byte[] bytes;

    /** A cache. */
    private transient volatile @Nullable Message parsed;

    /** The bytes must never be modified. */
    public CachedMessage(byte[] bytes) {
        this.bytes = bytes;
    }

    CachedMessage(Message message) {
        this.bytes = message.toByteArray();
        this.parsed = message;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Throws if the bytes are not such a message. */
    public <M extends Message> M as(Class<M> type) {
        Message message = parsed;
        if (!type.isInstance(message)) {
            message = Prototypes.parse(type, UnsafeByteOperations.unsafeWrap(bytes))
                    .orElseThrow();
            parsed = message;
        }
        return type.cast(message);
    }
}
