package dev.plesio.server.core.player;

import dev.plesio.game.Parting;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.player.AvatarPhase.Departing;
import dev.plesio.server.core.player.AvatarPhase.Lingering;
import dev.plesio.server.core.player.AvatarPhase.Offline;
import dev.plesio.server.core.player.AvatarPhase.Playing;
import dev.plesio.server.core.player.AvatarPhase.Removing;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a character's avatar through its {@linkplain AvatarPhase phases}: it decides how long the avatar stays once its
 * session has ended, removes it, and keeps its save up to date meanwhile. {@link PlayerLogin} decides when a session
 * gets the avatar.
 */
final class PlayerLifecycle extends PlayerPart {
    /** How long an avatar lingers if the game's disconnect rule never answers. */
    private static final long UNANSWERED_MS = 30_000;

    /** How much longer an avatar that is due to leave waits for its last commands to be acknowledged. */
    private static final long DRAIN_MS = 2_000;

    /**
     * How much longer it waits for answers to its rules' questions. Each comes within 30 s, but a rule may ask again.
     */
    private static final long SETTLE_MS = 60_000;

    static final class State {
        private AvatarPhase phase = new Offline(false);
    }

    private final State state;
    private final SessionArbiter sessions;
    private final EntityTracker tracker;
    private final PlayerMessaging messaging;
    private final PresenceSubscriber presenceSubscriber;
    private final CharacterPersistence persistence;

    PlayerLifecycle(
            State state,
            ActorServices services,
            SessionArbiter sessions,
            EntityTracker tracker,
            PlayerMessaging messaging,
            PresenceSubscriber presenceSubscriber,
            CharacterPersistence persistence) {
        super(services);
        this.state = state;
        this.sessions = sessions;
        this.tracker = tracker;
        this.messaging = messaging;
        this.presenceSubscriber = presenceSubscriber;
        this.persistence = persistence;
    }

    /** Whether an avatar in the world belongs to a login. */
    boolean hasAvatar() {
        return state.phase.attachResult() != null;
    }

    boolean isRemoving() {
        return state.phase instanceof Removing;
    }

    /** Whether a new session can have the avatar now. No command of the last session may take effect after that. */
    boolean isReadyForTakeover() {
        return tracker.isIdle() && !(state.phase instanceof Departing);
    }

    /** Whether this login resumes the stream of commands that the avatar has now. */
    boolean continuesStream(LoginGrant grant) {
        AttachResult current = state.phase.attachResult();
        return current != null && !isRemoving() && grant.streamId() == current.streamId();
    }

    /** Null unless the live session controls the avatar. */
    @Nullable
    AttachResult attachResult() {
        return sessions.isLive() && sessions.waiting() == null ? state.phase.attachResult() : null;
    }

    /** The avatar while other players can see it as this character's, with or without a session. */
    @Nullable
    EntityState present() {
        EntityState entity = tracker.entity();
        return hasAvatar()
                        && !isRemoving()
                        && entity != null
                        && !entity.gameplay().joining()
                ? entity
                : null;
    }

    /** Gives the avatar to the waiting session. */
    void attach(AttachResult result) {
        sessions.stopWaiting();
        state.phase = new Playing(result);
    }

    /** Ends the live session if there is one, and with {@link Parting#LOGOUT} also its login. */
    void disconnect(Farewell reason, Parting how, long nowMs) {
        sessions.dismiss(reason);
        messaging.suspend();
        if (how == Parting.LOGOUT) {
            sessions.close();
            messaging.close();
        }
        if (!hasAvatar() && how == Parting.LOGOUT) {
            persistence.close(sessions.login(), nowMs);
        } else if (hasAvatar() && state.phase.disconnectedMs() == StateMachine.NEVER) {
            // After an outage, what the avatar must get before it can leave may be waiting out a long backoff.
            tracker.resume(nowMs);
            // Shuts out the session's direct moves, and has the zone report those that it has taken.
            tracker.sendMarker(nowMs);
            long lingerMs = how == Parting.LOST ? config.lingerMs() : 0;
            if (config.game().hasDisconnectRule()) {
                lingerMs = Math.max(UNANSWERED_MS, lingerMs);
                tracker.forward(new ActorMessage.Disconnected(id, how, nowMs), nowMs);
            }
            scheduleLeave(nowMs, nowMs + lingerMs);
        }
    }

    /**
     * For the live session. A logout is acknowledged only once the avatar has left: if this actor crashes before that,
     * only the connection's repeated logout can tell its successor to remove the avatar.
     */
    void logOut(Parting how, long nowMs) {
        if (how == Parting.LOGOUT && hasAvatar()) {
            sessions.logOut();
        }
        disconnect(Farewell.FAREWELL_LOGGED_OUT, how, nowMs);
    }

    boolean isLoggingOut(Session session) {
        return hasAvatar() && sessions.isOver() && sessions.hasLoggedOut(session);
    }

    /** Ends the login, since a rule that was to let its client in has failed. */
    void rejectLogin(long nowMs) {
        sessions.sendToLive(new ToConnection.Dismissed(
                Farewell.FAREWELL_LOGIN_REFUSED, "a rule of the game's for this login has failed"));
        disconnect(Farewell.FAREWELL_LOGIN_REFUSED, Parting.LOGOUT, nowMs);
    }

    /**
     * Takes the disconnect rule's answer. If the rule has failed, even a logout lingers for the default time, since the
     * rule may be there to keep players from fleeing a fight.
     */
    void linger(ActorMessage.Linger answer) {
        if (answer.sinceMs() == state.phase.disconnectedMs()) {
            scheduleLeave(
                    answer.sinceMs(),
                    answer.sinceMs() + (answer.lengthMs() < 0 ? config.lingerMs() : answer.lengthMs()));
        }
    }

    /** Cuts the lingering short, to make way for a new avatar. */
    void leaveNow(long nowMs) {
        scheduleLeave(state.phase.disconnectedMs(), Math.min(state.phase.leaveMs(), nowMs));
        if (!awaitsZone()) {
            depart(nowMs);
        }
    }

    /** Removes the avatar without saving it. */
    void discard(long nowMs) {
        persistence.follow(null, nowMs, nowMs);
        tracker.remove(nowMs);
        goOffline(false);
    }

    /** Makes every transition that is due. */
    void advance(long nowMs) {
        if (sessions.leaseEndMs() <= nowMs || messaging.isClientBehind()) {
            disconnect(Farewell.FAREWELL_UNAVAILABLE, Parting.LOST, nowMs);
        }
        followZone(nowMs);
        if (departureMs() <= nowMs) {
            depart(nowMs);
        }
        if (state.phase instanceof Offline offline && offline.hasLeft() && !sessions.isLive()) {
            // A crash can leave a copy with a higher epoch, which the tracker follows once a zone reports it.
            tracker.removeStray(nowMs);
        }
        EntityState entity = tracker.entity();
        if (!hasAvatar() || entity == null) {
            return;
        }
        if (!entity.gameplay().joining()) {
            persistence.follow(entity, state.phase.disconnectedMs(), nowMs);
        }
        if (tracker.isInWorld()) {
            persistence.markDirty(nowMs);
        } else if (isRemoving()) {
            finishRemoval(nowMs);
        } else {
            // A removal that this actor's predecessor asked for has taken it.
            tracker.place(entity.handedTo(entity.zone(), nowMs), nowMs);
        }
    }

    long dueMs() {
        return messaging.isClientBehind() ? 0 : Math.min(sessions.leaseEndMs(), departureMs());
    }

    private void scheduleLeave(long disconnectedMs, long leaveMs) {
        AttachResult result = state.phase.attachResult();
        if (state.phase instanceof Departing departing) {
            state.phase = new Departing(departing.attachResult(), disconnectedMs, leaveMs, departing.marker());
        } else if (result != null && !isRemoving()) {
            state.phase = new Lingering(result, disconnectedMs, leaveMs);
        }
    }

    /** Acts on what the zone has decided: that the avatar stays for now, has left, or cannot join. */
    private void followZone(long nowMs) {
        EntityState entity = tracker.entity();
        if (!hasAvatar() || isRemoving() || entity == null) {
            return;
        }
        if (state.phase instanceof Departing departing
                && (!tracker.isInWorld() || entity.lastActorMessage() >= departing.marker())) {
            state.phase = new Lingering(departing.attachResult(), departing.disconnectedMs(), departing.leaveMs());
        }
        if (tracker.isInWorld() || !entity.gameplay().isRemoved()) {
            return;
        }
        if (entity.gameplay().phase() == GameplayState.Phase.MISPLACED) {
            tracker.place(persistence.placeElsewhere(entity, nowMs), nowMs);
            persistence.catchUp(nowMs);
        } else if (entity.gameplay().phase() == GameplayState.Phase.REJECTED) {
            goOffline(false);
            if (sessions.waiting() == null) {
                rejectLogin(nowMs);
            }
        } else {
            if (sessions.waiting() == null) {
                sessions.dismiss(Farewell.FAREWELL_UNAVAILABLE);
            }
            remove(nowMs);
        }
    }

    private long departureMs() {
        long leaveMs = state.phase.leaveMs();
        if (leaveMs == StateMachine.NEVER) {
            return leaveMs;
        }
        return leaveMs + (awaitsZone() ? SETTLE_MS : tracker.isIdle() ? 0 : DRAIN_MS);
    }

    /**
     * Whether the zone has yet to answer the request to leave, or keeps the avatar until its questions are answered.
     */
    private boolean awaitsZone() {
        EntityState entity = present();
        return state.phase instanceof Departing
                || (entity != null
                        && entity.gameplay().isSettling()
                        && entity.gameplay().timers().awaitsAnswer());
    }

    /** If the game's rules can ask questions, only the zone knows that none is open, and so it is asked first. */
    private void depart(long nowMs) {
        EntityState entity = present();
        if (state.phase instanceof Lingering lingering
                && nowMs < lingering.leaveMs() + SETTLE_MS
                && entity != null
                && tracker.isInWorld()
                && (config.game().kinds().playersCanAsk()
                        || entity.gameplay().timers().awaitsAnswer())) {
            tracker.forward(new ActorMessage.Leave(id), nowMs);
            state.phase = new Departing(
                    lingering.attachResult(),
                    lingering.disconnectedMs(),
                    lingering.leaveMs(),
                    tracker.sendMarker(nowMs));
        } else {
            remove(nowMs);
        }
    }

    private void remove(long nowMs) {
        if (!sessions.isLive()) {
            sessions.close();
        }
        AttachResult result = state.phase.attachResult();
        if (result != null) {
            state.phase = new Removing(result, Math.min(state.phase.disconnectedMs(), nowMs));
        }
        messaging.close();
        presenceSubscriber.follow(List.of(), nowMs);
        tracker.remove(nowMs);
    }

    private void finishRemoval(long nowMs) {
        goOffline(true);
        persistence.close(sessions.isOver() ? sessions.login() : 0, nowMs);
    }

    private void goOffline(boolean hasLeft) {
        sessions.confirmLogout();
        state.phase = new Offline(hasLeft);
    }
}
