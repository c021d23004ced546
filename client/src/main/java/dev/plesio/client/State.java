package dev.plesio.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.PartialStates;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of the game's protobuf messages, still encoded: the fields of an entity's state that this client may see, or a
 * delivered message. Read it with {@link #as}. Immutable.
 */
public final class State {
    /** The state of an entity that has none. */
    static final State NONE = new State("", ByteString.EMPTY);

    private final String kind;
    private final ByteString fields;

    private State(String kind, ByteString fields) {
        this.kind = kind;
        this.fields = fields;
    }

    static State of(Wire.State state, MessageRegistry registry) {
        return registry.kind(state.getKind())
                .map(known -> new State(known.getName(), state.getFields()))
                .orElse(NONE);
    }

    static State of(Wire.WorldState state) {
        return new State(state.getKind(), state.getFields());
    }

    static State of(Wire.Group group) {
        return new State(group.getKind(), group.getFields());
    }

    static State of(Wire.Route route, ByteString payload) {
        return new State(route.getName(), payload);
    }

    static State of(Message state) {
        return new State(state.getDescriptorForType().getFullName(), state.toByteString());
    }

    /** This state after a full or partial update. A partial update of another kind is out of date, and is ignored. */
    State after(Wire.State update, MessageRegistry registry) {
        State received = of(update, registry);
        if (!update.getPartial()) {
            return received;
        }
        return !kind.isEmpty() && kind.equals(received.kind)
                ? new State(kind, PartialStates.merge(fields, update))
                : this;
    }

    /** The full protobuf name of the message's type, or empty if there is no state. */
    public String kind() {
        return kind;
    }

    /** Parses the message, on each call. Empty if it has another type. */
    public <S extends Message> Optional<S> as(Class<S> type) {
        return kind.equals(Prototypes.nameOf(type)) ? Prototypes.parse(type, fields) : Optional.empty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof State state && kind.equals(state.kind) && fields.equals(state.fields);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, fields);
    }

    @Override
    public String toString() {
        return kind + " of " + fields.size() + " bytes";
    }
}
