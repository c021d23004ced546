package dev.plesio.protocol.message;

import com.google.protobuf.Message;
import dev.plesio.protocol.v1.Wire;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A unique item in an inventory, such as a sword with a history. Its owner may change, but not its data. Immutable. */
public final class Item {
    private final Wire.Holdings.Item message;

    Item(Wire.Holdings.Item message) {
        this.message = message;
    }

    /** An id that no other item in the world has. */
    public long id() {
        return message.getId();
    }

    /** The full name of the message that holds its data. */
    public String type() {
        return message.getType();
    }

    public boolean is(Class<? extends Message> type) {
        return type().equals(Prototypes.nameOf(type));
    }

    /** Its data, or empty if that is of another type. Each call parses it. */
    public <M extends Message> Optional<M> as(Class<M> type) {
        return is(type) ? Prototypes.parse(type, message.getData()) : Optional.empty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Item item && message.equals(item.message);
    }

    @Override
    public int hashCode() {
        return message.hashCode();
    }

    @Override
    public String toString() {
        return type() + " " + id();
    }
}
