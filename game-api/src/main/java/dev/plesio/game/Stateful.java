package dev.plesio.game;

import com.google.protobuf.Message;
import java.time.Duration;

/** What a rule runs for: an entity or a group. If the rule throws, none of its changes is kept. */
public interface Stateful {
    /**
     * The whole state, with the fields that no client sees.
     *
     * @throws IllegalArgumentException if the state is of another kind
     */
    <S extends Message> S state(Class<S> kind);

    /** Replaces the state, which encodes to at most 4,096 bytes. Another kind's state makes an entity of that kind. */
    void setState(Message state);

    /** Sets a timer: the kind's rule for this message runs at the first tick after the delay. At most 32 are set. */
    void after(Duration delay, Message message);

    /** Cancels every timer with a message of this type. */
    void cancel(Class<? extends Message> type);
}
