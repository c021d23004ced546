package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.Optional;

/**
 * The result of {@link Context#ask}, {@link Context#call} or {@link Context#transact}, as an {@code onAnswer} rule
 * receives it.
 *
 * @param <Q> the type of the question
 */
public interface Answer<Q extends Message> {
    /** How the request ended. */
    enum Outcome {
        /** The recipient's rule ran exactly once, the call returned, or the transaction committed. */
        DONE,
        /** The entity does not exist, or the player is offline. Nothing ran. */
        GONE,
        /**
         * Nothing changed, because the recipient has no rule for the question, the rule or the call threw, a limit was
         * reached, or the database was unavailable.
         */
        FAILED,
        /** An {@code onRequest} rule refused, or a transaction was refused, as when a giver had too little. */
        REFUSED,
        /**
         * Another transaction with the same {@linkplain Transaction#once key} has already committed. Nothing changed.
         */
        REPEATED,
        /**
         * There was no response for 30 s, for example after a node crashed. The request may have taken effect, or may
         * still, but never twice.
         */
        UNKNOWN
    }

    /** The original question. Put any context that the {@code onAnswer} rule needs into it. */
    Q question();

    Outcome outcome();

    /** The reply, or empty if there is none of this type. */
    <R extends Message> Optional<R> reply(Class<R> type);

    /**
     * The result of a {@linkplain Context#read read}. Empty if the request was another, or has failed.
     *
     * @throws IllegalArgumentException if the rows are of another type
     */
    <R extends Message> Optional<Page<R>> page(Class<R> type);

    /**
     * Why a request was refused or a transaction did not commit, such as {@code not enough gold}, or which kind has no
     * rule for the question. Otherwise empty.
     */
    String reason();
}
