package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.Optional;

/** What came of a question, a call or a transaction. */
public interface Answer<Q extends Message> {
    /** How a question ended. */
    enum Outcome {
        /** The recipient's rule ran, once; or the transaction has committed. */
        DONE,
        /** There is no such entity, or the player is offline. Nothing ran. */
        GONE,
        /** The recipient has no rule for it, or the rule or the work threw, or too much work was waiting. Nothing has changed. */
        FAILED,
        /** A giver in the transaction did not hold enough, or a taker had no room. Nothing has changed. */
        REFUSED,
        /** Another transaction with that key has committed before. Nothing has changed. */
        REPEATED,
        /** No word came for 30 s, as when a node dies. It may take effect, even later, but not twice. */
        UNKNOWN
    }

    /** As it was asked. Whatever the asker must remember can go in here. */
    Q question();

    Outcome outcome();

    /** The reply, if there is one of this type. */
    <R extends Message> Optional<R> reply(Class<R> type);

    /** Why a transaction has not committed, in words such as {@code not enough gold}. Otherwise empty. */
    String reason();
}
