package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.random.RandomGenerator;

/**
 * The operations that every rule has: time, randomness, messages and transactions. A context is valid only until its
 * rule returns. Messages are sent after the rule returns, and not at all if it throws.
 *
 * <p>A message to another rule can be of any protobuf type, up to 4,096 bytes encoded. It takes effect once, even if
 * its recipient changes zones or nodes meanwhile.
 *
 * <p>A message to clients needs a route. Sending one throws {@link IllegalArgumentException} if its route has the wrong
 * scope or is {@code FROM_CLIENT}, or if it exceeds the route's {@code max_bytes}.
 */
public interface Context {
    /** The cluster's world time, in milliseconds. Use it instead of the system clock, so that tests replay exactly. */
    long nowMs();

    /** A seeded generator, so that tests replay exactly. Do not use it for secrets. */
    RandomGenerator random();

    /**
     * A {@linkplain Rules#worldState world-wide state} with all its fields, from this node's copy. That is up to a tick
     * behind its owner, or more while the cluster loses messages. A decision that must be exact belongs in the owner's
     * rule.
     */
    <S extends Message> S worldState(Class<S> kind);

    /**
     * Sends a message to any player, or to an NPC in this world, and runs that entity's {@link Kind#on} rule. The
     * message is dropped if the entity is gone or has no such rule. Use {@link #ask} to find out.
     */
    void send(long entity, Message message);

    default void send(Entity entity, Message message) {
        send(entity.id(), message);
    }

    /** Sends a message to a group, and creates the group if it does not exist. */
    void send(Group.Key group, Message message);

    /**
     * Sends a question to an entity's {@link Kind#onQuestion} rule. The result goes to the {@code onAnswer} rule of the
     * entity or group that the current rule runs for.
     *
     * <p>An entity or group can have up to 32 unanswered questions. A player who logs out stays in the world until they
     * are answered, for up to a minute.
     */
    void ask(long entity, Message question);

    default void ask(Entity entity, Message question) {
        ask(entity.id(), question);
    }

    /** Like {@link #ask(long, Message)}, but asks a group, and creates the group if it does not exist. */
    void ask(Group.Key group, Message question);

    /**
     * Starts {@linkplain Rules#onCall blocking work} on another thread. Its result goes to the {@code onAnswer} rule
     * for the request's type, if there is one.
     */
    void call(Message request);

    /** Starts a transaction, and ignores its outcome. */
    void transact(Transaction transaction);

    /**
     * Starts a transaction, and passes its outcome to the {@code onAnswer} rule for the type of {@code question}. That
     * rule does not run if the node crashes first, so put whatever must happen atomically into the transaction.
     */
    void transact(Transaction transaction, Message question);

    /**
     * Reads a page of records, and passes it to the {@link Kind#onPage onPage} rule for the type of {@code question}.
     * The read sees the transactions that this entity or group has started before it. It counts as an unanswered
     * question. To answer a client, {@link Rules#onQuery} is shorter.
     */
    void read(Query<?> query, Message question);

    /**
     * Sends a {@code REMOTE} or {@code PRIVATE} message to one player's client, anywhere in the cluster. It is dropped
     * if the player is offline.
     */
    void deliver(long player, Message message);

    /** Sends a {@code GLOBAL} message to the clients in a channel. */
    void publish(String channel, Message message);

    /** Sends a {@code GLOBAL} message to every client. */
    void announce(Message message);
}
