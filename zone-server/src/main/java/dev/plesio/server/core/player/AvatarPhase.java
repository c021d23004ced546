package dev.plesio.server.core.player;

/**
 * Where a character's avatar is in its life, as its Player actor sees it. {@link PlayerLifecycle} makes the
 * transitions.
 *
 * <pre>
 *          attach           disconnect             depart              remove
 * OFFLINE -------> PLAYING -----------> LINGERING -------> DEPARTING -------> REMOVING -------> LEFT
 * or LEFT             ^                  |  |  ^              |                  ^
 *                     +------attach------+  |  +-zone refuses-+                  |
 *                                           +----depart, if no rule can object---+
 * </pre>
 *
 * The zone can also end any phase: one whose avatar a rule has removed goes to REMOVING, and one whose join rule has
 * failed goes to OFFLINE.
 */
enum AvatarPhase {
    /**
     * No avatar belongs to a login. A zone may still have one from before this actor lost its state, whose connection
     * is yet to claim it.
     */
    OFFLINE,
    /** A session controls the avatar. */
    PLAYING,
    /** The avatar stays in the world without a session, and a resume or a new login can take it over. */
    LINGERING,
    /** The zone has been asked to let the avatar leave. It refuses while one of the avatar's rules awaits an answer. */
    DEPARTING,
    /** The tracker is taking the avatar out of its zone, and nothing can stop that. */
    REMOVING,
    /** This actor has seen its avatar leave, so any copy of it is a stray one. */
    LEFT
}
