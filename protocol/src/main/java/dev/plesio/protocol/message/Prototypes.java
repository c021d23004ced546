package dev.plesio.protocol.message;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.Optional;

/** Finds the default instance of a generated protobuf class, and through it the descriptor and the parser. */
public final class Prototypes {
    private static final ClassValue<Message> BY_CLASS = new ClassValue<>() {
        @Override
        protected Message computeValue(Class<?> type) {
            try {
                return (Message) type.getMethod("getDefaultInstance").invoke(null);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException(type.getName() + " is not a class that protoc generated", e);
            }
        }
    };

    private Prototypes() {}

    public static <M extends Message> M of(Class<M> type) {
        return type.cast(BY_CLASS.get(type));
    }

    /** The full name of the message type. */
    public static String nameOf(Class<? extends Message> type) {
        return of(type).getDescriptorForType().getFullName();
    }

    /** Empty if the bytes are not such a message. */
    public static <M extends Message> Optional<M> parse(Class<M> type, ByteString bytes) {
        try {
            return Optional.of(type.cast(of(type).getParserForType().parseFrom(bytes)));
        } catch (InvalidProtocolBufferException e) {
            return Optional.empty();
        }
    }
}
