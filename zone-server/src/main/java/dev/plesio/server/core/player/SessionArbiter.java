package dev.plesio.server.core.player;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a character's sessions is the live one. A session is one connection's part of a login: a resume
 * opens a new session of the same login. The highest login wins, and within a login the latest session.
 */
record SessionArbiter(SessionArbiter.State state, long id, MessageBus bus, ReliableEndpoint endpoint) {
    /** How long after it was last online a login can be resumed, if only the store remembers it. */
    private static final long STORED_RESUME_MS = CharacterPersistence.ONLINE_STEP_MS + 600_000;

    /** A login whose time is further in the future than this was numbered by a clock that has since been set back. */
    private static final long FUTURE_MS = 60_000;

    static final class State {
        /** The number of the most recent login, or zero if there has been none. */
        private long login;
        /** Whether the store has confirmed that login as the account's newest. */
        private boolean confirmed;
        /** The live session's request, until it has its avatar. */
        private ToPlayer.@Nullable Attach waiting;
        /** Whether the login has ended, and cannot be resumed. */
        private boolean over;

        private @Nullable Session latest;
        /** The latest session whose logout came while it was not the live one. */
        private @Nullable Session loggedOutEarly;

        /** Why the latest session ended, or null while it is live. */
        private @Nullable Farewell farewell = Farewell.FAREWELL_UNAVAILABLE;

        private long leaseEndMs = StateMachine.NEVER;
    }

    /** Makes a session the live one and dismisses the previous one; or dismisses the new one, and returns false. */
    boolean begin(ToPlayer.Attach attach, long nowMs) {
        Session session = attach.session();
        long newLogin = attach.grant().login();
        Farewell refusal = refusalOf(session, newLogin);
        if (refusal != null) {
            bus.toConnection(session, new ToConnection.Dismissed(refusal));
            return false;
        }
        dismiss(Farewell.FAREWELL_REPLACED, "");
        state.confirmed &= newLogin == state.login;
        state.login = newLogin;
        state.waiting = attach;
        state.over = false;
        state.latest = session;
        state.farewell = null;
        renew(attach, nowMs);
        return true;
    }

    /**
     * Extends the live session's lease. A waiting request is replaced, since the login rule may have changed its grant.
     */
    void renew(ToPlayer.Attach attach, long nowMs) {
        if (state.waiting != null && state.waiting.grant().skippedLoginRule()) {
            state.waiting = attach;
        }
        state.leaseEndMs = nowMs + Session.LEASE_MS;
    }

    /** Ends the live session, if there is one. An empty detail stands for the reason's usual text. */
    void dismiss(Farewell reason, String detail) {
        if (isLive()) {
            sendToLive(new ToConnection.Dismissed(reason, detail));
            endSilently(reason);
        }
    }

    /** Ends the live session without an answer. Its connection then repeats a logout until {@link #confirmLogout}. */
    void endSilently(Farewell reason) {
        state.farewell = reason;
        state.waiting = null;
        state.leaseEndMs = StateMachine.NEVER;
    }

    boolean hasLoggedOut(Session session) {
        return session.equals(state.latest) && state.farewell == Farewell.FAREWELL_LOGGED_OUT;
    }

    void confirmLogout() {
        if (state.latest != null && hasLoggedOut(state.latest)) {
            bus.toConnection(state.latest, new ToConnection.Dismissed(Farewell.FAREWELL_LOGGED_OUT));
        }
    }

    /**
     * Answers the logout of a session that is not the live one. The logout may have arrived before the session's
     * attach, which must then be refused.
     */
    void acknowledgeOtherLogout(Session session) {
        state.loggedOutEarly = session.isLaterThan(state.loggedOutEarly) ? session : state.loggedOutEarly;
        bus.toConnection(session, new ToConnection.Dismissed(Farewell.FAREWELL_LOGGED_OUT));
    }

    /** From now on the login cannot be resumed. */
    void close() {
        state.over = true;
    }

    /**
     * Checks the login against the account's logins in the store, and ends the others. Returns why it is refused, or
     * null.
     */
    @Nullable
    Farewell confirm(List<Result.Login> stored, long onlineMs, long nowMs) {
        long own = ownLoginIn(stored);
        if (own != state.login) {
            return own > state.login ? Farewell.FAREWELL_REPLACED : Farewell.FAREWELL_EXPIRED;
        }
        if (Math.max(onlineMs, LoginGrant.timeOf(state.login)) < nowMs - STORED_RESUME_MS) {
            return Farewell.FAREWELL_EXPIRED;
        }
        if (stored.stream()
                .anyMatch(other -> other.login() > own && LoginGrant.timeOf(other.login()) < nowMs + FUTURE_MS)) {
            return Farewell.FAREWELL_REPLACED;
        }
        for (Result.Login other : stored) {
            if (other.character() != id) {
                ActorAddress player = new ActorAddress.OfPlayer(other.character());
                endpoint.send(new Envelope(player, new ActorMessage.Supersede(other.login())), nowMs);
            }
        }
        state.confirmed = true;
        return null;
    }

    /** This character's login among those of its account, or zero. */
    long ownLoginIn(List<Result.Login> stored) {
        return stored.stream()
                .filter(login -> login.character() == id)
                .mapToLong(Result.Login::login)
                .findFirst()
                .orElse(0);
    }

    void sendToLive(ToConnection message) {
        if (isLive() && state.latest != null) {
            bus.toConnection(state.latest, message);
        }
    }

    /** The number of the most recent login, or zero if there has been none. */
    long login() {
        return state.login;
    }

    boolean isConfirmed() {
        return state.confirmed;
    }

    /** The live session's request, or null once it has its avatar. */
    ToPlayer.@Nullable Attach waiting() {
        return state.waiting;
    }

    void stopWaiting() {
        state.waiting = null;
    }

    boolean isOver() {
        return state.over;
    }

    boolean isLive() {
        return state.farewell == null;
    }

    boolean isLive(Session session) {
        return isLive() && session.equals(state.latest);
    }

    long leaseEndMs() {
        return state.leaseEndMs;
    }

    private @Nullable Farewell refusalOf(Session session, long newLogin) {
        if (session.equals(state.latest)) {
            return state.farewell;
        }
        if (session.equals(state.loggedOutEarly)) {
            return Farewell.FAREWELL_LOGGED_OUT;
        }
        if (newLogin < state.login || (newLogin == state.login && !session.isLaterThan(state.latest))) {
            return Farewell.FAREWELL_REPLACED;
        }
        return newLogin == state.login && state.over ? Farewell.FAREWELL_EXPIRED : null;
    }
}
