package dev.plesio.client.internal.session;

import dev.plesio.client.Sync;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Client-side prediction and reconciliation of the avatar's state. The predicted state is the server's last state with
 * the unanswered actions replayed over it. So a refused action is rolled back just by removing it from the list.
 *
 * @param <S> the state
 * @param <A> an action
 */
public final class StatePrediction<S, A> {
    /**
     * Prediction switches on or off only when the ping is this fraction past the threshold, so that it does not flap.
     */
    private static final double HYSTERESIS = 0.15;

    private final BiFunction<S, A, S> effect;
    private final Sync sync;
    private final List<A> unanswered = new ArrayList<>();
    private S confirmed;
    private @Nullable S predicted;
    private @Nullable Boolean slowLink;

    /** @param effect returns the state after an action */
    public StatePrediction(Sync sync, S initial, BiFunction<S, A, S> effect) {
        this.sync = sync;
        this.confirmed = initial;
        this.effect = effect;
    }

    public void notePing(long pingMs, int predictAboveMs) {
        double margin = slowLink == null ? 0 : slowLink ? -HYSTERESIS : HYSTERESIS;
        slowLink = pingMs > predictAboveMs * (1 + margin);
    }

    /** Whether an important message that is sent now begins at once. */
    public boolean isOn() {
        return sync == Sync.ADAPTIVE ? Boolean.TRUE.equals(slowLink) : sync == Sync.PREDICTIVE;
    }

    public void add(A action) {
        unanswered.add(action);
        predicted = null;
    }

    public void remove(A action) {
        unanswered.remove(action);
        predicted = null;
    }

    public void confirm(S state) {
        confirmed = state;
        predicted = null;
    }

    public S confirmed() {
        return confirmed;
    }

    public S state() {
        if (predicted == null) {
            S state = confirmed;
            for (A action : unanswered) {
                state = effect.apply(state, action);
            }
            predicted = state;
        }
        return predicted;
    }
}
