package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The avatar's state as the game should show it: the last one from the server, with the predicted actions that await a
 * verdict played over it. So a refusal restores the saved state and replays the later actions, by leaving one out.
 */
final class StatePrediction {
    /** The ping must be this share past the server's figure for the method to change, so that it does not flutter. */
    private static final double HYSTERESIS = 0.15;

    private final Map<String, BiFunction<State, Message, State>> effects = new HashMap<>();
    private final Sync sync;
    private final List<Action> unverified = new ArrayList<>();
    private State confirmed = State.NONE;
    private @Nullable State predicted;
    private @Nullable Boolean slowLink;

    StatePrediction(Sync sync) {
        this.sync = sync;
    }

    <M extends Message, S extends Message> void learn(Class<M> type, Class<S> kind, BiFunction<S, M, S> effect) {
        effects.put(
                Prototypes.nameOf(type),
                (state, message) -> state.as(kind)
                        .map(before -> State.of(effect.apply(before, type.cast(message))))
                        .orElse(state));
    }

    void notePing(long pingMs, int predictAboveMs) {
        double margin = slowLink == null ? 0 : slowLink ? -HYSTERESIS : HYSTERESIS;
        slowLink = pingMs > predictAboveMs * (1 + margin);
    }

    /** Whether an important message that is sent now begins at once. */
    boolean isOn() {
        return sync == Sync.ADAPTIVE ? Boolean.TRUE.equals(slowLink) : sync == Sync.PREDICTIVE;
    }

    void add(Action action) {
        unverified.add(action);
        predicted = null;
    }

    void remove(Action action) {
        unverified.remove(action);
        predicted = null;
    }

    void confirm(State state) {
        confirmed = state;
        predicted = null;
    }

    State confirmed() {
        return confirmed;
    }

    State state() {
        if (predicted == null) {
            State state = confirmed;
            for (Action action : unverified) {
                state = effects.getOrDefault(action.route.getName(), (same, message) -> same)
                        .apply(state, action.message());
            }
            predicted = state;
        }
        return predicted;
    }
}
