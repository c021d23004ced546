package dev.plesio.server.core.player;

import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.runtime.StateMachine;
import org.jspecify.annotations.Nullable;

/**
 * Where a character's avatar is in its life, as its Player actor sees it. {@link PlayerLifecycle} makes the
 * transitions.
 *
 * <pre>
 *          attach           disconnect             depart              remove            finishRemoval
 * Offline -------> Playing -----------> Lingering -------> Departing -------> Removing --------------> Offline
 *                     ^                  |  |  ^              |                  ^
 *                     +------attach------+  |  +-zone refuses-+                  |
 *                                           +----depart, if no rule can object---+
 * </pre>
 *
 * The zone can also end any phase: one whose avatar a rule has removed goes to Removing, and one whose join rule has
 * failed goes to Offline.
 */
sealed interface AvatarPhase {
    /** How the last session got the avatar, or null if there is no avatar. */
    @Nullable
    AttachResult attachResult();

    /** When the avatar lost its session, or {@link StateMachine#NEVER}. */
    default long disconnectedMs() {
        return StateMachine.NEVER;
    }

    /** When the avatar is to leave the world, or {@link StateMachine#NEVER}. */
    default long leaveMs() {
        return StateMachine.NEVER;
    }

    /**
     * No avatar belongs to a login.
     *
     * @param hasLeft whether this actor has seen its avatar leave, so that any copy of it is a stray one. Otherwise a
     *     zone may have an avatar from before the actor lost its state, whose connection is yet to claim it.
     */
    record Offline(boolean hasLeft) implements AvatarPhase {
        @Override
        public @Nullable AttachResult attachResult() {
            return null;
        }
    }

    /** A session controls the avatar. */
    record Playing(AttachResult attachResult) implements AvatarPhase {}

    /** The avatar stays in the world without a session, and a resume or a new login can take it over. */
    record Lingering(AttachResult attachResult, long disconnectedMs, long leaveMs) implements AvatarPhase {}

    /**
     * The zone has been asked to let the avatar leave. It refuses while one of the avatar's rules awaits an answer.
     *
     * @param marker the sequence number of an actor message that was sent after the request. An avatar that has
     *     received it, and is still in the world, was refused.
     */
    record Departing(AttachResult attachResult, long disconnectedMs, long leaveMs, long marker)
            implements AvatarPhase {}

    /** The tracker is taking the avatar out of its zone, and nothing can stop that. */
    record Removing(AttachResult attachResult, long disconnectedMs) implements AvatarPhase {}
}
