package dev.plesio.client;

import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire.Refusal;

/** What a game hears from its client. Every call is made from inside a call of its own, mostly {@link Client#update}. */
public interface Listener {
    /** For a game that only looks at the client's state. */
    Listener NONE = new Listener() {};

    /** No address has let the client in, and it will try them again after a pause. */
    default void onLoginDelayed(Disconnect cause) {}

    /** The player is in the world. Called once. */
    default void onEntered(Avatar avatar) {}

    /** Another entity came into view. */
    default void onAppeared(Replica replica) {}

    /** An entity in view has a new motion. */
    default void onMoved(Replica replica) {}

    /** An entity in view has a new public state. */
    default void onStateChanged(Replica replica) {}

    /** An entity left the view, or the connection ended. */
    default void onVanished(Replica replica) {}

    /** The avatar sent a motion as the command with this number. */
    default void onSent(long command, Motion motion) {}

    /** The server refused a move, and the avatar now stands at its last verified position. */
    default void onCorrected(Avatar avatar, Refusal reason) {}

    /**
     * The rules have teleported or pushed the avatar, or a resume has found it elsewhere. It follows this motion until
     * that ends. See {@link Avatar#isPushed}.
     */
    default void onDisplaced(Avatar avatar, Motion motion) {}

    /** The avatar is in another world, which {@link Client#world} describes. All replicas of the old one vanish next. */
    default void onWorldChanged(WorldKey world) {}

    /** The rules have changed {@link Avatar#maxSpeed}, or blocked or opened tiles of {@link Client#world}. */
    default void onFootingChanged(Avatar avatar) {}

    /** The server has answered the {@link Avatar#walkTo} with this number, and the avatar now follows this motion. */
    default void onLed(long command, Motion motion) {}

    /** The server has refused the {@link Avatar#walkTo} with this number, and the avatar carries on as before. */
    default void onWalkRefused(long command, Refusal reason) {}

    /** It is time to show one of this client's own messages: as it is sent if it is predicted, or else on its verdict. */
    default void onActionBegun(Action action) {}

    /**
     * An important message has its verdict or will get none, or a minor one was refused or replied to. The state is
     * rolled back already.
     */
    default void onVerdict(Action action) {}

    /** A player has come onto the remote list, or there is news of one. */
    default void onContact(Contact contact) {}

    default void onContactRemoved(Contact contact) {}

    /** The player is in a group, or its members, state or holdings have changed. */
    default void onGroup(Group group) {}

    /** The player is no longer in this group. */
    default void onGroupRemoved(Group group) {}

    /** The server has told what the player's character holds: after it has entered, and on each change. */
    default void onHoldings(Holdings holdings) {}

    /** The server's operator has something to say to everyone. It is plain text. */
    default void onAnnouncement(String text) {}

    /** The connection is lost, and the client is making another. {@link #onResumed} or {@link #onDisconnected} follows. */
    default void onInterrupted(Disconnect cause) {}

    /**
     * The client plays on another connection, with the same {@link Avatar}. No {@link #onInterrupted} comes before this
     * if the last one served until then.
     */
    default void onResumed(Resumption how) {}

    /** The connection ended for good, or never came about. This is the last call. */
    default void onDisconnected(Disconnect cause) {}
}
