package dev.plesio.client;

import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.message.OpenedHoldings;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.Optional;

/**
 * The events of a {@link Client}. Every method is optional. Each is called on the game's thread, from inside a call
 * that the game made: usually {@link Client#update}.
 */
public interface Listener {
    /** Ignores every event, for a game that polls the client's state. */
    Listener NONE = new Listener() {};

    /** No address has accepted the login, and the client will try them all again after a pause. */
    default void onLoginDelayed(Disconnect cause) {}

    /** The player is in the world. Called once. */
    default void onEntered(Avatar avatar) {}

    /** Another entity came into view. */
    default void onAppeared(Replica replica) {}

    /** An entity in view has a new motion. */
    default void onMoved(Replica replica) {}

    /** An entity in view has a new public state. */
    default void onStateChanged(Replica replica) {}

    /** An entity in view has taken a seat, or left one. See {@link Replica#seat}. */
    default void onSeatChanged(Replica replica) {}

    /** The avatar has taken a seat, left one, or gained or lost control of its carrier. See {@link Avatar#seat}. */
    default void onOwnSeatChanged(Avatar avatar) {}

    /** An entity left the view, or the connection ended. */
    default void onVanished(Replica replica) {}

    /** The avatar sent a motion, as the command with this sequence number. */
    default void onSent(long command, Motion motion) {}

    /** The server refused a move, and the avatar now stands at its last verified position. */
    default void onCorrected(Avatar avatar, Refusal reason) {}

    /**
     * The rules have teleported or pushed the avatar, or the server had it elsewhere at a resume. The avatar follows
     * this motion until it ends. See {@link Avatar#isPushed}.
     */
    default void onDisplaced(Avatar avatar, Motion motion) {}

    /**
     * The avatar is in another world, which {@link Client#world} describes. All replicas of the old world vanish next,
     * and {@link #onDisplaced} gives the new position.
     */
    default void onWorldChanged(WorldKey world) {}

    /**
     * The avatar's movement constraints have changed: {@link Avatar#maxSpeed}, or the doors (blocked or opened tiles)
     * of {@link Client#world}.
     */
    default void onFootingChanged(Avatar avatar) {}

    /** The server has answered the {@link Avatar#walkTo} with this number, and the avatar now follows this motion. */
    default void onLed(long command, Motion motion) {}

    /** The server has refused the {@link Avatar#walkTo} with this number. The avatar continues as before. */
    default void onWalkRefused(long command, Refusal reason) {}

    /**
     * It is time to start showing one of this client's own actions: when it is sent if it is predicted, and otherwise
     * when the server accepts it.
     */
    default void onActionBegun(Action action) {}

    /**
     * An important action was accepted or refused or will get no verdict, or a minor one was refused or replied to.
     * {@link Avatar#state} no longer includes its prediction.
     */
    default void onVerdict(Action action) {}

    /** A player was added to the remote list, or one on it has changed. */
    default void onContact(Contact contact) {}

    default void onContactRemoved(Contact contact) {}

    /** The player has joined a group, or a group's members, state or holdings have changed. */
    default void onGroup(Group group) {}

    /** The player is no longer in this group. */
    default void onGroupRemoved(Group group) {}

    /** The server has sent the character's inventory. It does so after entering, and on each change. */
    default void onHoldings(Holdings holdings) {}

    /** The game has opened an NPC's inventory for the player, or that has changed. Empty when it has closed. */
    default void onOpened(Optional<OpenedHoldings> opened) {}

    /** The server has sent a {@linkplain Client#worldState world-wide state}: after entering, and on each change. */
    default void onWorldState(State state) {}

    /** The server's operator has sent everyone a message. It is plain text. */
    default void onAnnouncement(String text) {}

    /**
     * The connection is lost, and the client is reconnecting. {@link #onResumed} or {@link #onDisconnected} follows.
     */
    default void onInterrupted(Disconnect cause) {}

    /**
     * Play continues on another connection, with the same {@link Avatar}. No {@link #onInterrupted} precedes this if
     * the old connection worked until the switch, as when its node shuts down in an orderly way.
     */
    default void onResumed(Resumption how) {}

    /** The connection has ended for good, or was never made. This is the last call. */
    default void onDisconnected(Disconnect cause) {}
}
