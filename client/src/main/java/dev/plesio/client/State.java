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
 * An encoded message of the game's: the fields of a state that this client may see, or what was delivered. Its type is
 * its kind. Immutable.
 */
public final class State {
    /** That of an entity without state. */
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

    static State of(Wire.Group group) {
        return new State(group.getKind(), group.getFields());
    }

    static State of(Wire.Route route, ByteString payload) {
        return new State(route.getName(), payload);
    }

    static State of(Message state) {
        return new State(state.getDescriptorForType().getFullName(), state.toByteString());
    }

    /** This state after news of it. A part of another kind is older than this state, and changes nothing. */
    State after(Wire.State told, MessageRegistry registry) {
        State news = of(told, registry);
        if (!told.getPartial()) {
            return news;
        }
        return !kind.isEmpty() && kind.equals(news.kind) ? new State(kind, PartialStates.merge(fields, told)) : this;
    }

    /** The full name of its message, or empty if there is none. */
    public String kind() {
        return kind;
    }

    /** Empty if it is of another kind. Each call parses the fields. */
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
