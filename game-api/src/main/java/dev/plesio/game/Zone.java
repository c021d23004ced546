package dev.plesio.game;

import com.google.protobuf.Message;
import java.util.random.RandomGenerator;

/**
 * The world, from where a rule runs. Use it only during that rule. What a rule sends leaves once it has returned, and
 * not at all if it throws. A message whose route has another scope, or is for clients only, or which is over its size,
 * is an {@link IllegalArgumentException}.
 */
public interface Zone {
    /** World time, in milliseconds. */
    long nowMs();

    /** Seeded, so that a simulation replays. It is not fit for secrets. */
    RandomGenerator random();

    /** Sends a remote or private message to a player anywhere. One who is offline does not get it. */
    void send(long player, Message message);

    /** Sends a global message to the members of a channel. */
    void publish(String channel, Message message);

    /** Sends a global message to everyone. */
    void announce(Message message);
}
