package dev.plesio.game;

import com.google.protobuf.Message;
import java.time.Duration;

/** The state and timers of the entity or group that a rule runs for. If the rule throws, its changes are discarded. */
public interface Stateful {
    /**
     * The full state, including the fields that are not replicated to clients.
     *
     * @throws IllegalArgumentException if the state is of another kind
     */
    <S extends Message> S state(Class<S> kind);

    /**
     * Replaces the state, which may be up to 4,096 bytes encoded. Passing another kind's state changes an entity's
     * kind.
     */
    void setState(Message state);

    /**
     * Sets a timer. The kind's {@code on} rule receives the message at the first tick after the delay. Timers follow
     * their entity across zone borders. An entity or group can have 32.
     */
    void after(Duration delay, Message message);

    /** Cancels all timers whose message is of this type. */
    void cancel(Class<? extends Message> type);
}
