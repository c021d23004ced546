package dev.plesio.server.core.player;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gets an avatar for each session of one character. There are three ways:
 *
 * <ul>
 *   <li>{@link #spawn}: there is no avatar in the world, so one is made from the save.
 *   <li>{@link #takeOver}: the avatar is still in the world, from an earlier session.
 *   <li>{@link #restore}: this actor has lost its state in a crash, and the connection brings the avatar's last state.
 * </ul>
 */
record PlayerLogin(
        PlayerLogin.State state,
        long id,

        Counters counters,
        SessionArbiter sessions,
        PlayerLifecycle lifecycle,
        ClientResync resync,
        EntityTracker tracker,
        PlayerMessaging messaging,
        CharacterPersistence persistence,
        AvatarSearch search) {
    static final class State {
        /** The marker that the avatar must take before the waiting session can have it, or zero until that is sent. */
        private long takeoverMarker;

        /** The first session of the latest login, until the store has answered. */
        private ToPlayer.@Nullable Attach unconfirmed;
    }

    /** Handles an attach from a session that is not the live one, and makes it the live one if it wins. */
    void begin(ToPlayer.Attach attach, long nowMs) {
        LoginGrant grant = attach.grant();
        boolean isNewLogin = grant.login() != sessions.login();
        if (!sessions.begin(attach, nowMs)) {
            return;
        }
        state.takeoverMarker = 0;
        messaging.connect(null);
        if (isNewLogin) {
            messaging.close();
            askStore(attach, nowMs);
        }
        if (attach.known() != null && !lifecycle.isRemoving()) {
            restore(attach, attach.known(), nowMs);
        }
    }

    /**
     * Takes the live session's copy of the avatar if it is newer, as when this actor was restored from a late message.
     */
    void reconcile(EntityState known, long nowMs) {
        EntityState entity = lifecycle.present();
        if (entity != null && !resync.isGapPending() && tracker.isPlaced() && !entity.isAtLeast(known)) {
            tracker.replace(known, nowMs);
            repeatTakeover(known, nowMs);
            resync.scheduleGap(nowMs);
            persistence.catchUp(nowMs);
        }
    }

    /** Gives the waiting session an avatar, if it can have one yet. Returns whether it has just taken one over. */
    boolean advance(long nowMs) {
        boolean isSearching = search.advance(nowMs);
        ToPlayer.Attach attach = sessions.waiting();
        if (attach == null || !(sessions.isConfirmed() || lifecycle.continuesStream(attach.grant()))) {
            return false;
        }
        boolean isResume = attach.grant().isResume();
        if (!tracker.isInWorld()) {
            if (!isResume || !isSearching) {
                spawn(attach, nowMs);
            }
        } else if (attach.spawn() != null && !isResume) {
            // The login has chosen a spawn position, so the old avatar leaves and a new one spawns there.
            lifecycle.leaveNow(nowMs);
        } else if (lifecycle.isReadyForTakeover() && shutsOutEarlierSessions(nowMs)) {
            takeOver(attach, nowMs);
            return true;
        }
        return false;
    }

    /** After a migration. */
    void resume(long nowMs) {
        if (state.unconfirmed != null) {
            askStore(state.unconfirmed, nowMs);
        }
    }

    long dueMs() {
        return search.dueMs();
    }

    /**
     * An earlier session may still be sending moves straight to the zone. Once the avatar has taken a marker, the zone
     * declines those, and has reported all that it took.
     */
    private boolean shutsOutEarlierSessions(long nowMs) {
        if (state.takeoverMarker == 0) {
            state.takeoverMarker = tracker.sendMarker(nowMs);
        }
        return tracker.hasPassed(state.takeoverMarker);
    }

    private void askStore(ToPlayer.Attach attach, long nowMs) {
        LoginGrant grant = attach.grant();
        state.unconfirmed = attach;
        persistence.openForLogin(
                grant.isResume() ? 0 : grant.login(),
                (stored, thenMs) -> {
                    state.unconfirmed = grant.login() == sessions.login() ? null : state.unconfirmed;
                    confirm(attach, stored, thenMs);
                },
                nowMs);
    }

    /** The store has answered with the account's logins. */
    private void confirm(ToPlayer.Attach attach, List<Result.Login> stored, long nowMs) {
        if (attach.grant().login() != sessions.login() || sessions.isOver()) {
            return;
        }
        boolean restored = attach.known() != null;
        Farewell refusal =
                sessions.confirm(stored, restored ? nowMs : persistence.saved().getOnlineMs(), nowMs);
        if (refusal != null) {
            if (restored) {
                // The save may be newer than this avatar.
                lifecycle.discard(nowMs);
            }
            lifecycle.endLogin(refusal, "", nowMs);
        } else if (restored) {
            persistence.catchUp(nowMs);
            resync.sendInventoryAndLists(nowMs);
        } else if (attach.grant().isResume() && !tracker.isInWorld()) {
            search.start(persistence.saved(), nowMs);
        }
    }

    private void spawn(ToPlayer.Attach attach, long nowMs) {
        if (attach.grant().skippedLoginRule()) {
            sessions.sendToLive(new ToConnection.RunLoginRule());
            return;
        }
        EntityState entity = persistence.loadAvatar(attach, nowMs);
        if (entity == null) {
            lifecycle.endLogin(Farewell.FAREWELL_LOGIN_REFUSED, "", nowMs);
        } else {
            tracker.place(entity, nowMs);
            startStream(attach, nowMs);
        }
    }

    private void takeOver(ToPlayer.Attach attach, long nowMs) {
        LoginGrant grant = attach.grant();
        if (!lifecycle.hasAvatar() && grant.isResume()) {
            // A crash lost this actor and its last connection, but the avatar survived in its zone.
            persistence.catchUp(nowMs);
            messaging.reopen(attach.session(), nowMs);
            resync.scheduleGap(nowMs);
            resumeStream(grant, false, nowMs);
        } else if (lifecycle.continuesStream(grant)) {
            resumeStream(grant, messaging.resumeSession(attach.session(), grant.lastNotice(), nowMs), nowMs);
        } else {
            persistence.catchUp(nowMs);
            startStream(attach, nowMs);
        }
        tracker.forward(new ActorMessage.Resumed(id, grant.loginMessage()), nowMs);
    }

    /** Restores the avatar from the connection's copy. Play continues without waiting for the store. */
    private void restore(ToPlayer.Attach attach, EntityState known, long nowMs) {
        if (tracker.entity() == null || !tracker.entity().isAtLeast(known)) {
            tracker.place(known, nowMs);
            repeatTakeover(known, nowMs);
        }
        messaging.reopen(attach.session(), nowMs);
        resync.scheduleGap(nowMs);
        lifecycle.attach(new AttachResult(attach.grant().streamId(), false, false));
    }

    /**
     * Tells the zone again that the avatar has a connection. If a connection holds an avatar that is hidden and about
     * to leave, it must have taken that avatar over, and the crash may have lost the message that said so.
     */
    private void repeatTakeover(EntityState known, long nowMs) {
        if (known.gameplay().isSettling()) {
            tracker.forward(new ActorMessage.Resumed(id, null), nowMs);
        }
    }

    private void startStream(ToPlayer.Attach attach, long nowMs) {
        counters.count(attach.grant().isResume() ? Counters.Event.RESUMES : Counters.Event.LOGINS);
        messaging.open(attach.session());
        resync.cancelGap();
        lifecycle.attach(new AttachResult(Math.max(nowMs, attach.grant().streamId() + 1), false, false));
        resync.sendInventoryAndLists(nowMs);
    }

    /** @param complete whether the client gets every message that it has missed */
    private void resumeStream(LoginGrant grant, boolean complete, long nowMs) {
        counters.count(Counters.Event.RESUMES);
        lifecycle.attach(new AttachResult(grant.streamId(), true, !complete));
        resync.sendOwnState(nowMs);
        if (complete) {
            persistence.sendInventory(nowMs);
        } else {
            resync.sendInventoryAndLists(nowMs);
        }
    }
}
