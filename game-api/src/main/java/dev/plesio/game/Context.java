package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.random.RandomGenerator;

/**
 * What any rule can do. Use it only during that rule. What a rule sends leaves once it has returned, and not at all if
 * it throws.
 *
 * <p>Messages to rules are of any type, and encode to at most 4,096 bytes. Each takes effect once, wherever its
 * recipient is by then. Messages to clients have a route. One whose route has another scope, or is for clients only, or
 * which is over its size, is an {@link IllegalArgumentException}.
 */
public interface Context {
    /** World time, in milliseconds. */
    long nowMs();

    /** Seeded, so that a simulation replays. It is not fit for secrets. */
    RandomGenerator random();

    /** Runs the entity's rule for this message: that of any player, or of an NPC in this world. */
    void send(long entity, Message message);

    default void send(Entity entity, Message message) {
        send(entity.id(), message);
    }

    void send(Group.Key group, Message message);

    /**
     * Sends a message, and later runs the asker's {@code onAnswer} rule for its type. The asker is the entity or the
     * group that this rule runs for. It awaits at most 32 answers. A player who logs out stays in the world for them.
     */
    void ask(long entity, Message question);

    default void ask(Entity entity, Message question) {
        ask(entity.id(), question);
    }

    void ask(Group.Key group, Message question);

    /** Starts {@linkplain Rules#onCall slow work}. Its result goes to the {@code onAnswer} rule, if there is one. */
    void call(Message request);

    /** Starts a transaction, without waiting for what comes of it. */
    void transact(Transaction transaction);

    /** The same, and later runs the {@code onAnswer} rule for the type of a message, which is then the answer's question. */
    void transact(Transaction transaction, Message question);

    /** Sends a remote or private message to the client of a player anywhere. One who is offline does not get it. */
    void deliver(long player, Message message);

    /** Sends a global message to the clients in a channel. */
    void publish(String channel, Message message);

    /** Sends a global message to every client. */
    void announce(Message message);
}
