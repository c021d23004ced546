package dev.plesio.server.core.messages;

import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.plesio.protocol.message.Prototypes;
import java.util.Optional;

/**
 * One of the game's protobuf messages, as its type's name and its bytes. In this form it can be sent between nodes and
 * saved, and read by a later version of the game.
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to.
public record EncodedMessage(String type, byte[] encoded) {
    private static final int MAX_BYTES = 4_096;

    /**
     * Encodes a message.
     *
     * @throws IllegalArgumentException if it is too large
     */
    public static EncodedMessage of(Message message) {
        String type = message.getDescriptorForType().getFullName();
        if (message.getSerializedSize() > MAX_BYTES) {
            throw new IllegalArgumentException("this " + type + " has " + message.getSerializedSize()
                    + " bytes, and a message to a rule has at most " + MAX_BYTES);
        }
        return new EncodedMessage(type, message.toByteArray());
    }

    /** Decodes the message. The result is empty if it is of another type. */
    public <M extends Message> Optional<M> as(Class<M> wanted) {
        return type.equals(Prototypes.nameOf(wanted))
                ? Prototypes.parse(wanted, UnsafeByteOperations.unsafeWrap(encoded))
                : Optional.empty();
    }

    public int bytes() {
        return type.length() + encoded.length;
    }
}
