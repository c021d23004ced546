package dev.plesio.client;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.v1.Wire.Refusal;

/** What a game hears from its client. Every call is made from inside {@link Client#update} or {@link Avatar#moveTo}. */
public interface Listener {
    /** For a game that only looks at the client's state. */
    Listener NONE = new Listener() {};

    /** The player is in the world. */
    default void onEntered(Avatar avatar) {}

    /** Another entity came into view. */
    default void onAppeared(Replica replica) {}

    /** An entity in view has a new motion. */
    default void onMoved(Replica replica) {}

    /** An entity left the view, or the connection ended. */
    default void onVanished(Replica replica) {}

    /** The avatar sent a motion as the command with this number. */
    default void onSent(long command, Motion motion) {}

    /** The server refused a move, and the avatar now stands at its last verified position. */
    default void onCorrected(Avatar avatar, Refusal reason) {}

    /** The connection ended, or never came about. This is the last call. */
    default void onDisconnected(Disconnect cause) {}
}
