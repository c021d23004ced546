package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.v1.Wire;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** This client's copy of the world-wide states. The server sends them again after a resume, changed or not. */
final class WorldStates {
    private final Listener listener;
    private final Map<String, State> byKind = new HashMap<>();

    WorldStates(Listener listener) {
        this.listener = listener;
    }

    <S extends Message> Optional<S> find(Class<S> kind) {
        return Optional.ofNullable(byKind.get(Prototypes.nameOf(kind))).flatMap(state -> state.as(kind));
    }

    void apply(Wire.WorldState update) {
        State state = State.of(update);
        if (!state.equals(byKind.put(state.kind(), state))) {
            listener.onWorldState(state);
        }
    }
}
