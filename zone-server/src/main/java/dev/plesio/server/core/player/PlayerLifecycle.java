package dev.plesio.server.core.player;

import dev.plesio.game.Parting;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a character's avatar through its {@linkplain AvatarPhase phases}: it decides how long the avatar stays once its
 * session has ended, removes it, and keeps its save up to date meanwhile. {@link PlayerLogin} decides when a session
 * gets the avatar.
 */
record PlayerLifecycle(
        PlayerLifecycle.State state,
        long id,
        WorldConfig config,
        SessionArbiter sessions,
        EntityTracker tracker,
        PlayerMessaging messaging,
        PresenceSubscriber presenceSubscriber,
        CharacterPersistence persistence) {
    /** How long an avatar lingers if the game's disconnect rule never answers. */
    private static final long UNANSWERED_MS = 30_000;

    /** How much longer an avatar that is due to leave waits for its last commands to be acknowledged. */
    private static final long DRAIN_MS = 2_000;

    /**
     * How much longer it waits for answers to its rules' questions. Each comes within 30 s, but a rule may ask again.
     */
    private static final long SETTLE_MS = 60_000;

    static final class State {
        private AvatarPhase phase = AvatarPhase.OFFLINE;

        /** How the last session got the avatar, or null if there is no avatar. */
        private @Nullable AttachResult attachResult;

        /** When the avatar lost its session. */
        private long disconnectedMs = StateMachine.NEVER;

        /** When a lingering or departing avatar is to leave the world. */
        private long leaveMs = StateMachine.NEVER;

        /** Sent after the request to leave. A departing avatar that has taken it, and is still there, was refused. */
        private long marker;
    }

    /** Whether an avatar in the world belongs to a login. */
    boolean hasAvatar() {
        return state.attachResult != null;
    }

    boolean isRemoving() {
        return state.phase == AvatarPhase.REMOVING;
    }

    /** Whether a new session can have the avatar now. No command of the last session may take effect after that. */
    boolean isReadyForTakeover() {
        return tracker.isIdle() && state.phase != AvatarPhase.DEPARTING;
    }

    /** Whether this login resumes the stream of commands that the avatar has now. */
    boolean continuesStream(LoginGrant grant) {
        return state.attachResult != null && !isRemoving() && grant.streamId() == state.attachResult.streamId();
    }

    /** Null unless the live session controls the avatar. */
    @Nullable
    AttachResult attachResult() {
        return sessions.isLive() && sessions.waiting() == null ? state.attachResult : null;
    }

    /** The avatar while other players can see it as this character's, with or without a session. */
    @Nullable
    EntityState present() {
        EntityState entity = tracker.entity();
        boolean hasJoined = entity != null && !entity.gameplay().joining();
        return hasJoined && hasAvatar() && !isRemoving() ? entity : null;
    }

    /** Gives the avatar to the waiting session. */
    void attach(AttachResult result) {
        sessions.stopWaiting();
        enter(AvatarPhase.PLAYING, result);
    }

    /** Ends the login for good, and its live session if it has one. */
    void endLogin(Farewell reason, String detail, long nowMs) {
        disconnect(Parting.LOGOUT, reason, detail, nowMs);
    }

    /** Ends the live session if there is one, and with {@link Parting#LOGOUT} its login. */
    private void disconnect(Parting how, Farewell reason, String detail, long nowMs) {
        sessions.dismiss(reason, detail);
        messaging.connect(null);
        if (how == Parting.LOGOUT) {
            sessions.close();
            messaging.close();
        }
        if (!hasAvatar() && how == Parting.LOGOUT) {
            persistence.close(sessions.login(), nowMs);
        } else if (hasAvatar() && state.disconnectedMs == StateMachine.NEVER) {
            // After an outage, what the avatar must get before it can leave may be waiting out a long backoff.
            tracker.resume(nowMs);
            // Shuts out the session's direct moves, and has the zone report those that it has taken.
            tracker.sendMarker(nowMs);
            long lingerMs = how == Parting.LOST ? config.lingerMs() : 0;
            if (config.game().hasDisconnectRule()) {
                lingerMs = Math.max(UNANSWERED_MS, lingerMs);
                tracker.forward(new ActorMessage.Disconnected(id, how, nowMs), nowMs);
            }
            state.disconnectedMs = nowMs;
            scheduleLeave(nowMs + lingerMs);
        }
    }

    /**
     * For the live session. A logout is acknowledged only once the avatar has left: if this actor crashes before that,
     * only the connection's repeated logout can tell its successor to remove the avatar.
     */
    void logOut(Parting how, long nowMs) {
        if (how == Parting.LOGOUT && hasAvatar()) {
            sessions.endSilently(Farewell.FAREWELL_LOGGED_OUT);
        }
        disconnect(how, Farewell.FAREWELL_LOGGED_OUT, "", nowMs);
    }

    /** Ends the login, since a rule that was to let its client in has failed. */
    void rejectLogin(long nowMs) {
        endLogin(Farewell.FAREWELL_LOGIN_REFUSED, "a rule of the game's for this login has failed", nowMs);
    }

    /**
     * Takes the disconnect rule's answer. If the rule has failed, even a logout lingers for the default time, since the
     * rule may be there to keep players from fleeing a fight.
     */
    void linger(ActorMessage.Linger answer) {
        if (answer.sinceMs() == state.disconnectedMs) {
            scheduleLeave(answer.sinceMs() + (answer.lengthMs() < 0 ? config.lingerMs() : answer.lengthMs()));
        }
    }

    /** Cuts the lingering short, to make way for a new avatar. */
    void leaveNow(long nowMs) {
        scheduleLeave(Math.min(state.leaveMs, nowMs));
        if (!awaitsZone()) {
            depart(nowMs);
        }
    }

    /** Removes the avatar without saving it. */
    void discard(long nowMs) {
        persistence.follow(null, nowMs, nowMs);
        tracker.remove(nowMs);
        goOffline(AvatarPhase.OFFLINE);
    }

    /** Makes every transition that is due. */
    void advance(long nowMs) {
        if (sessions.leaseEndMs() <= nowMs || messaging.isClientBehind()) {
            disconnect(Parting.LOST, Farewell.FAREWELL_UNAVAILABLE, "", nowMs);
        }
        followZone(nowMs);
        if (departureMs() <= nowMs) {
            depart(nowMs);
        }
        if (state.phase == AvatarPhase.LEFT && !sessions.isLive()) {
            // A crash can leave a copy with a higher epoch, which the tracker follows once a zone reports it.
            tracker.removeStray(nowMs);
        }
        EntityState entity = tracker.entity();
        if (!hasAvatar() || entity == null) {
            return;
        }
        if (!entity.gameplay().joining()) {
            persistence.follow(entity, state.disconnectedMs, nowMs);
        }
        if (tracker.isInWorld()) {
            persistence.markDirty(nowMs);
        } else if (isRemoving()) {
            goOffline(AvatarPhase.LEFT);
            persistence.close(sessions.isOver() ? sessions.login() : 0, nowMs);
        } else {
            // A removal that this actor's predecessor asked for has taken it.
            tracker.place(entity.handedTo(entity.zone(), nowMs), nowMs);
        }
    }

    long dueMs() {
        return messaging.isClientBehind() ? 0 : Math.min(sessions.leaseEndMs(), departureMs());
    }

    private void scheduleLeave(long leaveMs) {
        if (hasAvatar() && !isRemoving()) {
            state.phase = state.phase == AvatarPhase.PLAYING ? AvatarPhase.LINGERING : state.phase;
            state.leaveMs = leaveMs;
        }
    }

    /** Acts on what the zone has decided: that the avatar stays for now, has left, or cannot join. */
    private void followZone(long nowMs) {
        EntityState entity = tracker.entity();
        if (!hasAvatar() || isRemoving() || entity == null) {
            return;
        }
        if (state.phase == AvatarPhase.DEPARTING
                && (!tracker.isInWorld() || entity.lastActorMessage() >= state.marker)) {
            state.phase = AvatarPhase.LINGERING;
        }
        if (tracker.isInWorld() || !entity.gameplay().isRemoved()) {
            return;
        }
        if (entity.gameplay().phase() == GameplayState.Phase.MISPLACED) {
            tracker.place(new PlayerSpawner(config).elsewhere(entity, persistence.saved(), nowMs), nowMs);
            persistence.catchUp(nowMs);
        } else if (entity.gameplay().phase() == GameplayState.Phase.REJECTED) {
            goOffline(AvatarPhase.OFFLINE);
            if (sessions.waiting() == null) {
                rejectLogin(nowMs);
            }
        } else {
            if (sessions.waiting() == null) {
                sessions.dismiss(Farewell.FAREWELL_UNAVAILABLE, "");
            }
            remove(nowMs);
        }
    }

    private long departureMs() {
        return state.leaveMs == StateMachine.NEVER
                ? StateMachine.NEVER
                : state.leaveMs + (awaitsZone() ? SETTLE_MS : tracker.isIdle() ? 0 : DRAIN_MS);
    }

    /**
     * Whether the zone has yet to answer the request to leave, or keeps the avatar until its questions are answered.
     */
    private boolean awaitsZone() {
        EntityState entity = present();
        return state.phase == AvatarPhase.DEPARTING
                || (entity != null
                        && entity.gameplay().isSettling()
                        && entity.gameplay().timers().awaitsAnswer());
    }

    /** If the game's rules can ask questions, only the zone knows that none is open, and so it is asked first. */
    private void depart(long nowMs) {
        EntityState entity = present();
        if (state.phase == AvatarPhase.LINGERING
                && nowMs < state.leaveMs + SETTLE_MS
                && entity != null
                && tracker.isInWorld()
                && (config.game().kinds().playersCanAsk()
                        || entity.gameplay().timers().awaitsAnswer())) {
            tracker.forward(new ActorMessage.Leave(id), nowMs);
            state.phase = AvatarPhase.DEPARTING;
            state.marker = tracker.sendMarker(nowMs);
        } else {
            remove(nowMs);
        }
    }

    private void remove(long nowMs) {
        if (!sessions.isLive()) {
            sessions.close();
        }
        if (hasAvatar()) {
            state.phase = AvatarPhase.REMOVING;
            state.disconnectedMs = Math.min(state.disconnectedMs, nowMs);
            state.leaveMs = StateMachine.NEVER;
        }
        messaging.close();
        presenceSubscriber.follow(List.of(), nowMs);
        tracker.remove(nowMs);
    }

    private void goOffline(AvatarPhase phase) {
        sessions.confirmLogout();
        enter(phase, null);
    }

    private void enter(AvatarPhase phase, @Nullable AttachResult attachResult) {
        state.phase = phase;
        state.attachResult = attachResult;
        state.disconnectedMs = StateMachine.NEVER;
        state.leaveMs = StateMachine.NEVER;
    }
}
