package dev.plesio.protocol.message;

import com.google.protobuf.Message;
import dev.plesio.protocol.v1.Wire;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A unique valuable, such as a sword with a history. It changes hands, but its data never changes. Immutable. */
public final class Item {
    private final Wire.Holdings.Item told;

    Item(Wire.Holdings.Item told) {
        this.told = told;
    }

    /** No other item in the world has it. */
    public long id() {
        return told.getId();
    }

    /** The full name of the message that holds its data. */
    public String type() {
        return told.getType();
    }

    public boolean is(Class<? extends Message> type) {
        return type().equals(Prototypes.nameOf(type));
    }

    /** Its data, or empty if that is of another type. Each call parses it. */
    public <M extends Message> Optional<M> as(Class<M> type) {
        return is(type) ? Prototypes.parse(type, told.getData()) : Optional.empty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Item item && told.equals(item.told);
    }

    @Override
    public int hashCode() {
        return told.hashCode();
    }

    @Override
    public String toString() {
        return type() + " " + id();
    }
}
