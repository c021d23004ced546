package dev.plesio.server.core.player;

import dev.plesio.game.Parting;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.social.GroupViewCache;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A character's time in the world: it enters, plays, lingers without a connection, is taken over by the next, and
 * leaves. A session gets an avatar only once all commands of the last are settled, so none of those can take effect
 * behind its back.
 */
public final class PlayerLifecycle {
    /** How long an avatar stays if its zone never says how long it is to linger. */
    private static final long UNANSWERED_MS = 30_000;

    /** How much longer one that is to leave waits for its last commands. */
    private static final long DRAIN_MS = 2_000;

    /** How much longer it waits for its answers. Each comes within 30 s, but the rule for one may ask again. */
    private static final long SETTLE_MS = 60_000;

    /** How long a new Player that is asked to resume waits for a zone to report the avatar, before it loads the save. */
    private static final long SEEK_MS = 500;

    public static final class State {
        /** The session that has yet to get its avatar. */
        private ToPlayer.@Nullable Attach entering;
        /** Whether the store has confirmed the login. */
        private boolean confirmed;
        /** Null while no avatar in the world is a login's. */
        private @Nullable AttachResult attachResult;

        private Parting parting = Parting.LOST;
        private long partedMs = StateMachine.NEVER;
        private long leaveMs = StateMachine.NEVER;
        private boolean leaving;
        /** Not zero while the avatar has been asked to leave, and has yet to take the parcel with this number. */
        private long leaveActorMessage;
        /**
         * Not zero while the client has yet to be told that letters were lost with this Player's predecessor. That waits
         * until the avatar has taken the parcel with this number, since any earlier report may have been meant for the
         * predecessor.
         */
        private long gapAfter;

        private long seekUntilMs = StateMachine.NEVER;
    }

    private final State state;
    private final long id;
    private final WorldConfig rules;
    private final Counters counters;
    private final SessionArbiter sessions;
    private final ReliableEndpoint endpoint;
    private final EntityTracker tracker;
    private final PlayerMessaging messaging;
    private final PresenceSubscriber presenceSubscriber;
    private final GroupViewCache groupViews;
    private final CharacterPersistence persistence;

    PlayerLifecycle(
            State state,
            long id,
            WorldConfig rules,
            SessionArbiter sessions,
            ReliableEndpoint endpoint,
            EntityTracker tracker,
            PlayerMessaging messaging,
            PresenceSubscriber presenceSubscriber,
            GroupViewCache groupViews,
            CharacterPersistence persistence,
            Counters counters) {
        this.state = state;
        this.id = id;
        this.rules = rules;
        this.sessions = sessions;
        this.endpoint = endpoint;
        this.tracker = tracker;
        this.messaging = messaging;
        this.presenceSubscriber = presenceSubscriber;
        this.groupViews = groupViews;
        this.persistence = persistence;
        this.counters = counters;
    }

    /** For a session that is not the live one. */
    void begin(ToPlayer.Attach attach, long nowMs) {
        LoginGrant grant = attach.grant();
        boolean known = grant.login() == sessions.login();
        if (!sessions.begin(attach.session(), grant.login(), nowMs)) {
            return;
        }
        messaging.suspend();
        if (!known) {
            state.confirmed = false;
            messaging.close();
            persistence.openForLogin(
                    grant.isResume() ? 0 : grant.login(), (stored, thenMs) -> confirm(attach, stored, thenMs), nowMs);
        }
        state.entering = attach;
        if (attach.known() != null && !state.leaving) {
            restore(attach, attach.known(), nowMs);
        }
    }

    /** For the live session, whose pass changes once the login rule has run for it. */
    void renew(ToPlayer.Attach attach) {
        if (state.entering != null && state.entering.grant().skippedLoginRule()) {
            state.entering = attach;
        }
    }

    /** For the live session. This Player may have been restored from a late message, with an older avatar than this. */
    void compare(EntityState known, long nowMs) {
        EntityState entity = present();
        if (entity != null && state.gapAfter == 0 && tracker.isPlaced() && !entity.isAtLeast(known)) {
            tracker.replace(known, nowMs);
            showAgain(known, nowMs);
            state.gapAfter = tracker.sound(nowMs);
            persistence.catchUp(nowMs);
        }
    }

    /** Ends the live session if there is one, and with a logout its login. */
    void end(Farewell reason, Parting how, long nowMs) {
        sessions.dismiss(reason);
        state.entering = null;
        messaging.suspend();
        if (how == Parting.LOGOUT) {
            sessions.close();
            messaging.close();
        }
        if (state.attachResult == null && how == Parting.LOGOUT) {
            persistence.close(sessions.login(), nowMs);
        } else if (state.attachResult != null && state.partedMs == StateMachine.NEVER) {
            state.parting = how;
            state.partedMs = nowMs;
            state.leaveMs = nowMs + usualLingerMs();
            if (rules.game().hasDisconnectRule()) {
                state.leaveMs = nowMs + Math.max(UNANSWERED_MS, usualLingerMs());
                tracker.forward(new ActorMessage.Disconnected(id, how, nowMs), nowMs);
            }
        }
    }

    /**
     * For the live session. A logout is answered only once the avatar has left, since until then nobody but the connection
     * could tell this Player's successor to take it out of the world.
     */
    void logOut(Parting how, long nowMs) {
        if (how == Parting.LOGOUT && state.attachResult != null) {
            sessions.logOut();
        }
        end(Farewell.FAREWELL_LOGGED_OUT, how, nowMs);
    }

    boolean isLoggingOut(Session session) {
        return state.attachResult != null && sessions.isOver() && sessions.hasLoggedOut(session);
    }

    /**
     * For the logout of a session that this Player's predecessor had. Its avatar would otherwise stay in its zone, and go
     * unsaved. The store is asked first, since the predecessor may have ended the login already.
     */
    void endForgotten(ToPlayer.Attach last, Parting how, long nowMs) {
        Result.Login login = new Result.Login(id, last.grant().login());
        persistence.openForLogin(
                0,
                (stored, thenMs) -> {
                    if (sessions.login() == 0 && stored.contains(login)) {
                        begin(last, thenMs);
                    }
                    if (sessions.isLive(last.session())) {
                        persistence.catchUp(thenMs);
                        logOut(how, thenMs);
                    } else if (!isLoggingOut(last.session())) {
                        sessions.seeOff(last.session());
                    }
                },
                nowMs);
    }

    /** After a rule that has failed, a logout lingers too: the rule may have been keeping players from fleeing a fight. */
    void linger(ActorMessage.Linger linger) {
        if (linger.sinceMs() == state.partedMs && !state.leaving) {
            state.leaveMs = state.partedMs + (linger.lengthMs() < 0 ? rules.lingerMs() : linger.lengthMs());
        }
    }

    /** Ends the login, since a rule that was to let its client in has failed. */
    void reject(long nowMs) {
        sessions.tell(new ToConnection.Dismissed(
                Farewell.FAREWELL_LOGIN_REFUSED, "a rule of the game's for this login has failed"));
        end(Farewell.FAREWELL_LOGIN_REFUSED, Parting.LOGOUT, nowMs);
    }

    /** Takes every step that can be taken now, and returns whether a session has got an avatar that it can play. */
    boolean advance(long nowMs) {
        state.seekUntilMs = state.seekUntilMs <= nowMs ? StateMachine.NEVER : state.seekUntilMs;
        if (sessions.leaseEndMs() <= nowMs || messaging.isClientBehind()) {
            end(Farewell.FAREWELL_UNAVAILABLE, Parting.LOST, nowMs);
        }
        followZone(nowMs);
        if (departureMs() <= nowMs) {
            depart(nowMs);
        }
        EntityState entity = tracker.entity();
        if (state.attachResult != null && entity != null) {
            if (state.gapAfter != 0
                    && tracker.isPlaced()
                    && entity.gameplay().timers().lastActorMessage() >= state.gapAfter) {
                tellGap(entity, nowMs);
            }
            if (!entity.gameplay().joining()) {
                persistence.follow(entity, state.partedMs, nowMs);
            }
            if (tracker.isInWorld()) {
                persistence.markDirty(nowMs);
            } else if (state.leaving) {
                vacate();
                persistence.close(sessions.isOver() ? sessions.login() : 0, nowMs);
            } else {
                tracker.place(entity.handedTo(entity.zone(), nowMs), nowMs);
            }
        }
        return state.entering != null
                && (state.confirmed || resumes(state.entering.grant()))
                && enter(state.entering, nowMs);
    }

    long dueMs() {
        return messaging.isClientBehind()
                ? 0
                : Math.min(Math.min(sessions.leaseEndMs(), state.seekUntilMs), departureMs());
    }

    /** Whether it has neither a session nor an avatar. */
    boolean isVacant() {
        return !sessions.isLive() && state.attachResult == null;
    }

    /** Null unless the live session has its avatar. */
    @Nullable
    AttachResult attachResult() {
        return sessions.isLive() && state.entering == null ? state.attachResult : null;
    }

    /** The avatar while the world has it as this character's, with or without a connection. */
    @Nullable
    EntityState present() {
        EntityState entity = tracker.entity();
        return state.attachResult != null
                        && !state.leaving
                        && entity != null
                        && !entity.gameplay().joining()
                ? entity
                : null;
    }

    /** This Player has lost its memory, and a connection has not. It plays on without waiting for the store. */
    private void restore(ToPlayer.Attach attach, EntityState known, long nowMs) {
        if (tracker.entity() == null || !tracker.entity().isAtLeast(known)) {
            tracker.place(known, nowMs);
            showAgain(known, nowMs);
        }
        messaging.reopen(attach.session(), nowMs);
        state.gapAfter = tracker.sound(nowMs);
        seat(new AttachResult(attach.grant().streamId(), false, false));
    }

    /** A connection has a settling avatar only from a takeover, whose parcel may have been lost with the Player. */
    private void showAgain(EntityState known, long nowMs) {
        if (known.gameplay().isSettling()) {
            tracker.forward(new ActorMessage.Resumed(id, null), nowMs);
        }
    }

    /** The zone has confirmed this avatar, so each verdict on its commands is sent by now, deferred, or lost. */
    private void tellGap(EntityState entity, long nowMs) {
        state.gapAfter = 0;
        Wire.Gap.Builder gap =
                Wire.Gap.newBuilder().setSettled(entity.lastCommand()).setMotion(MotionCodec.write(entity.motion()));
        entity.gameplay().timers().deferred().forEach(action -> gap.addDeferred(action.command()));
        messaging.tellClient(
                ClientMessage.of(
                        ClientMessage.Kind.VERDICT,
                        nowMs,
                        Wire.Notice.newBuilder().setGap(gap),
                        Wire.Notice.newBuilder()
                                .setOwnState(entity.gameplay().encodedState().ownersView())),
                nowMs);
    }

    private void confirm(ToPlayer.Attach attach, List<Result.Login> stored, long nowMs) {
        if (attach.grant().login() != sessions.login() || sessions.isOver()) {
            return;
        }
        boolean restored = attach.known() != null;
        Farewell refusal = sessions.contest(stored, restored ? nowMs : persistence.onlineMs(), nowMs);
        state.confirmed = refusal == null;
        if (refusal != null && restored) {
            // The save may be newer than this avatar.
            persistence.follow(null, nowMs, nowMs);
            tracker.remove(nowMs);
            vacate();
        }
        if (refusal != null) {
            end(refusal, Parting.LOGOUT, nowMs);
        } else if (restored) {
            persistence.catchUp(nowMs);
            persistence.tellHoldings(nowMs);
            retell(nowMs);
        } else if (attach.grant().isResume() && !tracker.isInWorld()) {
            persistence.seek();
            state.seekUntilMs = nowMs + SEEK_MS;
        }
    }

    private boolean enter(ToPlayer.Attach attach, long nowMs) {
        if (!tracker.isInWorld()) {
            if (!attach.grant().isResume() || state.seekUntilMs == StateMachine.NEVER) {
                spawn(attach, nowMs);
            }
            return false;
        }
        if (attach.spawn() != null && !attach.grant().isResume()) {
            // A login that may choose its place gets a new avatar there.
            state.leaveMs = Math.min(state.leaveMs, nowMs);
            if (!isSettling()) {
                depart(nowMs);
            }
            return false;
        }
        if (!tracker.isSettled() || state.leaveActorMessage != 0) {
            return false;
        }
        takeOver(attach, nowMs);
        return true;
    }

    private void spawn(ToPlayer.Attach attach, long nowMs) {
        if (attach.grant().skippedLoginRule()) {
            sessions.tell(new ToConnection.RunLoginRule());
            return;
        }
        EntityState entity = persistence.spawn(attach, nowMs);
        if (entity == null) {
            end(Farewell.FAREWELL_LOGIN_REFUSED, Parting.LOGOUT, nowMs);
        } else {
            tracker.place(entity, nowMs);
            startAnew(attach, nowMs);
        }
    }

    private void takeOver(ToPlayer.Attach attach, long nowMs) {
        LoginGrant grant = attach.grant();
        // This Player and its last connection were lost together, and the avatar's zone was not.
        boolean found = state.attachResult == null && grant.isResume();
        if (found) {
            persistence.catchUp(nowMs);
            messaging.reopen(attach.session(), nowMs);
            state.gapAfter = tracker.sound(nowMs);
        }
        if (found || resumes(grant)) {
            boolean whole = !found && messaging.resume(attach.session(), grant.lastNotice(), nowMs);
            counters.count(Counters.Event.RESUMES);
            seat(new AttachResult(grant.streamId(), true, !whole));
            Wire.State own = Objects.requireNonNull(tracker.entity())
                    .gameplay()
                    .encodedState()
                    .ownersView();
            messaging.tellClient(
                    ClientMessage.of(
                            ClientMessage.Kind.OTHER,
                            nowMs,
                            Wire.Notice.newBuilder().setOwnState(own)),
                    nowMs);
            persistence.tellHoldings(nowMs);
            if (!whole) {
                retell(nowMs);
            }
        } else {
            persistence.catchUp(nowMs);
            startAnew(attach, nowMs);
        }
        tracker.forward(new ActorMessage.Resumed(id, grant.greeting()), nowMs);
    }

    private void startAnew(ToPlayer.Attach attach, long nowMs) {
        counters.count(attach.grant().isResume() ? Counters.Event.RESUMES : Counters.Event.LOGINS);
        messaging.open(attach.session());
        state.gapAfter = 0;
        seat(new AttachResult(Math.max(nowMs, attach.grant().streamId() + 1), false, false));
        persistence.tellHoldings(nowMs);
        retell(nowMs);
    }

    private void retell(long nowMs) {
        presenceSubscriber.resendAll(nowMs);
        groupViews.resendAll(nowMs);
        persistence
                .groups()
                .forEach(group -> endpoint.send(
                        new Envelope(ActorAddress.of(group), new ActorMessage.RequestGroupUpdate(id)), nowMs));
    }

    /** The entering session now has the avatar. */
    private void seat(AttachResult given) {
        state.attachResult = given;
        state.entering = null;
        state.partedMs = StateMachine.NEVER;
        state.leaveMs = StateMachine.NEVER;
    }

    /** Acts on what a zone has decided: that the avatar stays for now, has left, or cannot join. */
    private void followZone(long nowMs) {
        EntityState entity = tracker.entity();
        if (state.attachResult == null || state.leaving || entity == null) {
            return;
        }
        if (!tracker.isInWorld() || entity.gameplay().timers().lastActorMessage() >= state.leaveActorMessage) {
            state.leaveActorMessage = 0;
        }
        if (tracker.isInWorld() || !entity.gameplay().isRemoved()) {
            return;
        }
        if (entity.gameplay().phase() == GameplayState.Phase.MISPLACED) {
            tracker.place(persistence.elsewhere(entity, nowMs), nowMs);
            persistence.catchUp(nowMs);
        } else if (entity.gameplay().phase() == GameplayState.Phase.REJECTED) {
            vacate();
            if (state.entering == null) {
                reject(nowMs);
            }
        } else {
            if (state.entering == null) {
                sessions.dismiss(Farewell.FAREWELL_UNAVAILABLE);
            }
            leave(nowMs);
        }
    }

    /** Where any rule can ask a question, only the zone knows that none is open, so it has the last word. */
    private void depart(long nowMs) {
        EntityState entity = present();
        if (nowMs < state.leaveMs + SETTLE_MS
                && entity != null
                && tracker.isInWorld()
                && (rules.game().playersAsk() || entity.gameplay().timers().isUnsettled())) {
            tracker.forward(new ActorMessage.Leave(id), nowMs);
            state.leaveActorMessage = tracker.sound(nowMs);
        } else {
            leave(nowMs);
        }
    }

    private boolean isSettling() {
        EntityState entity = present();
        return state.leaveActorMessage != 0
                || (entity != null
                        && entity.gameplay().isSettling()
                        && entity.gameplay().timers().isUnsettled());
    }

    private void leave(long nowMs) {
        state.leaveActorMessage = 0;
        if (!sessions.isLive()) {
            sessions.close();
        }
        state.leaving = state.attachResult != null;
        state.partedMs = Math.min(state.partedMs, nowMs);
        state.leaveMs = StateMachine.NEVER;
        messaging.close();
        presenceSubscriber.follow(List.of(), nowMs);
        tracker.remove(nowMs);
    }

    private void vacate() {
        sessions.confirmLogout();
        state.attachResult = null;
        state.leaving = false;
        state.leaveActorMessage = 0;
        state.leaveMs = StateMachine.NEVER;
    }

    private boolean resumes(LoginGrant grant) {
        return state.attachResult != null && !state.leaving && grant.streamId() == state.attachResult.streamId();
    }

    private long departureMs() {
        if (state.leaveMs == StateMachine.NEVER) {
            return StateMachine.NEVER;
        }
        return state.leaveMs + (isSettling() ? SETTLE_MS : tracker.isSettled() ? 0 : DRAIN_MS);
    }

    private long usualLingerMs() {
        return state.parting == Parting.LOST ? rules.lingerMs() : 0;
    }
}
