package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.Optional;

/** What came of a question or a call. */
public interface Answer<Q extends Message> {
    /** How a question ended. */
    enum Outcome {
        /** The recipient's rule ran, once. */
        DONE,
        /** There is no such entity, or the player is offline. Nothing ran. */
        GONE,
        /** The recipient has no rule for it, or the rule or the work threw, or too much work was waiting. */
        FAILED,
        /** No word came for 30 s, as when a node dies. The rule may have run, but not twice. */
        UNKNOWN
    }

    /** As it was asked. Whatever the asker must remember can go in here. */
    Q question();

    Outcome outcome();

    /** The reply, if there is one of this type. */
    <R extends Message> Optional<R> reply(Class<R> type);
}
