package dev.plesio.server.core.player;

import dev.plesio.game.Parting;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.List;

/** Ends logins that a Player actor has forgotten in a crash or a restart, and that the store or a zone remembers. */
record ForgottenLogins(
        ForgottenLogins.State state,
        long id,
        MessageBus bus,
        SessionArbiter sessions,
        PlayerLogin login,
        PlayerLifecycle lifecycle,
        EntityTracker tracker,
        CharacterPersistence persistence) {

    static final class State {
        /** Whether {@link #endStoredLogin} waits for the store. */
        private boolean endsStoredLogin;
    }

    /** After a migration. A logout needs nothing, since its connection repeats it. */
    void resume(long nowMs) {
        if (state.endsStoredLogin) {
            endStoredLogin(nowMs);
        }
    }
    /**
     * Handles the logout of a session that is not the live one. If this actor has forgotten the session in a crash, its
     * avatar would stay in its zone, and go unsaved. But the login may have ended before the crash, and its leave rule
     * must not run again. So the store is asked, and if that has not answered when the logout is repeated, the zone.
     */
    void logOut(ToPlayer.Logout logout, long nowMs) {
        ToPlayer.Attach last = logout.last();
        if (last == null || sessions.login() != 0) {
            answer(logout, nowMs);
        } else if (!persistence.awaitsStore()) {
            persistence.openForLogin(0, (stored, thenMs) -> confirm(logout, last, stored, thenMs), nowMs);
        } else if (logout.parting() == Parting.LOGOUT && zoneHasAvatarOf(last)) {
            login.begin(last, nowMs);
            answer(logout, nowMs);
        } else if (last.known() != null) {
            bus.toZone(last.known().zone(), new ToZone.Locate(id, AvatarSearch.MAX_HOPS, null));
        }
    }

    /** Whether a zone has reported the avatar, and no later connection has had it. */
    private boolean zoneHasAvatarOf(ToPlayer.Attach attach) {
        EntityState entity = tracker.isPlaced() ? tracker.entity() : null;
        long version = attach.connectionInfo().version();
        return entity != null && entity.gameplay().connectionInfo().version() <= version;
    }

    private void confirm(ToPlayer.Logout logout, ToPlayer.Attach last, List<Result.Login> stored, long nowMs) {
        boolean isCurrent = sessions.ownLoginIn(stored) == last.grant().login();
        if (isCurrent && sessions.login() == 0) {
            login.begin(last, nowMs);
        } else if (!isCurrent && sessions.hasLoggedOut(last.session())) {
            // What the zone had was a stray copy, and the save is newer.
            lifecycle.discard(nowMs);
        }
        answer(logout, nowMs);
    }

    /** Ends a login that only the store remembers, unless a new one replaces it first. */
    void endStoredLogin(long nowMs) {
        state.endsStoredLogin = true;
        persistence.openForLogin(
                0,
                (stored, thenMs) -> {
                    state.endsStoredLogin = false;
                    long own = sessions.ownLoginIn(stored);
                    if (own > sessions.login()) {
                        persistence.close(own, thenMs);
                    } else if (own == sessions.login()) {
                        lifecycle.endLogin(Farewell.FAREWELL_EXPIRED, "", thenMs);
                    }
                },
                nowMs);
    }

    private void answer(ToPlayer.Logout logout, long nowMs) {
        boolean isLeaving = lifecycle.hasAvatar() && sessions.isOver() && sessions.hasLoggedOut(logout.session());
        if (sessions.isLive(logout.session())) {
            persistence.catchUp(nowMs);
            lifecycle.logOut(logout.parting(), nowMs);
        } else if (!isLeaving) {
            sessions.acknowledgeOtherLogout(logout.session());
        }
    }
}
