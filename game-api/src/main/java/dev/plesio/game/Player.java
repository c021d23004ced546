package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** The player that a rule runs for. Use it only during that rule. If the rule throws, none of its changes is kept. */
public interface Player {
    /** The id that clients know this player by. */
    long id();

    String name();

    Vec3 position();

    /** Whether the player is of the kind that has this state. */
    boolean is(Class<? extends Message> kind);

    /**
     * The whole state, with the fields that no client sees.
     *
     * @throws IllegalArgumentException if the player is of another kind
     */
    <S extends Message> S state(Class<S> kind);

    /** Replaces the state, which encodes to at most 4,096 bytes. Another kind's state makes the player of that kind. */
    void setState(Message state);

    /** Sends a local message, as this player's, to whoever has the player in view. */
    void show(Message message);

    /** The remote list. The player's client is told where each of these is, and their public state. */
    List<Long> following();

    /** Adds to the remote list, which holds at most 256. */
    void follow(long player);

    void unfollow(long player);

    /** The global list. */
    List<String> channels();

    /** Adds to the global list, which holds at most 32 names of 1 to 64 characters. */
    void join(String channel);

    void leave(String channel);
}
