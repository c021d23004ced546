package dev.plesio.server.core.player;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of one character's sessions counts. The highest login wins, and within a login the latest session: a resume
 * opens a new session of the same login.
 */
public final class SessionArbiter {
    /** How long after it was last online a login can be resumed, if only the store remembers it. */
    private static final long STORED_RESUME_MS = CharacterPersistence.ONLINE_STEP_MS + 600_000;

    /** A login from further ahead than this was numbered by a clock that has since been set back. */
    private static final long FUTURE_MS = 60_000;

    public static final class State {
        private long login;
        private boolean over;
        private @Nullable Session latest;
        private @Nullable Session overtaken;
        private boolean live;
        private Farewell lastFarewell = Farewell.FAREWELL_UNAVAILABLE;
        private long leaseEndMs = StateMachine.NEVER;
    }

    private final State state;
    private final long id;
    private final MessageBus bus;
    private final ReliableEndpoint endpoint;

    SessionArbiter(State state, long id, MessageBus bus, ReliableEndpoint endpoint) {
        this.state = state;
        this.id = id;
        this.bus = bus;
        this.endpoint = endpoint;
    }

    /** Makes a session the live one and dismisses the last; or dismisses this one, and returns false. */
    boolean begin(Session session, long newLogin, long nowMs) {
        Farewell refusal = refusalOf(session, newLogin);
        if (refusal != null) {
            bus.toConnection(session, new ToConnection.Dismissed(refusal));
            return false;
        }
        dismiss(Farewell.FAREWELL_REPLACED);
        state.login = newLogin;
        state.over = false;
        state.latest = session;
        state.live = true;
        renew(nowMs);
        return true;
    }

    void renew(long nowMs) {
        state.leaseEndMs = nowMs + PlayerActor.LEASE_MS;
    }

    /** Ends the live session, if there is one. */
    void dismiss(Farewell reason) {
        tell(new ToConnection.Dismissed(reason));
        state.lastFarewell = state.live ? reason : state.lastFarewell;
        state.live = false;
        state.leaseEndMs = StateMachine.NEVER;
    }

    /** Ends the live session without an answer, so that its connection repeats the logout until {@link #confirmLogout}. */
    void logOut() {
        state.lastFarewell = Farewell.FAREWELL_LOGGED_OUT;
        state.live = false;
        state.leaseEndMs = StateMachine.NEVER;
    }

    boolean hasLoggedOut(Session session) {
        return !state.live && session.equals(state.latest) && state.lastFarewell == Farewell.FAREWELL_LOGGED_OUT;
    }

    void confirmLogout() {
        if (state.latest != null && hasLoggedOut(state.latest)) {
            bus.toConnection(state.latest, new ToConnection.Dismissed(state.lastFarewell));
        }
    }

    /** For the logout of any other session. It may have overtaken its own login, which must then find that it is over. */
    void seeOff(Session session) {
        state.overtaken = session.isLaterThan(state.overtaken) ? session : state.overtaken;
        bus.toConnection(session, new ToConnection.Dismissed(Farewell.FAREWELL_LOGGED_OUT));
    }

    /** From now on the login cannot be resumed. */
    void close() {
        state.over = true;
    }

    /** Checks the login against those that the store has of its account, and ends the others. Null if it stands. */
    @Nullable
    Farewell contest(List<Result.Login> stored, long onlineMs, long nowMs) {
        long own = stored.stream()
                .filter(other -> other.character() == id)
                .mapToLong(Result.Login::login)
                .findFirst()
                .orElse(0);
        if (own != state.login) {
            return own > state.login ? Farewell.FAREWELL_REPLACED : Farewell.FAREWELL_EXPIRED;
        }
        if (Math.max(onlineMs, LoginGrant.timeOf(state.login)) < nowMs - STORED_RESUME_MS) {
            return Farewell.FAREWELL_EXPIRED;
        }
        if (stored.stream()
                .anyMatch(
                        other -> other.login() > state.login && LoginGrant.timeOf(other.login()) < nowMs + FUTURE_MS)) {
            return Farewell.FAREWELL_REPLACED;
        }
        stored.stream()
                .filter(other -> other.character() != id)
                .forEach(other -> endpoint.send(
                        new Envelope(
                                new ActorAddress.OfPlayer(other.character()),
                                new ActorMessage.Supersede(other.login())),
                        nowMs));
        return null;
    }

    void tell(ToConnection message) {
        if (state.live && state.latest != null) {
            bus.toConnection(state.latest, message);
        }
    }

    /** The last that began, or zero. */
    long login() {
        return state.login;
    }

    boolean isOver() {
        return state.over;
    }

    boolean isLive() {
        return state.live;
    }

    boolean isLive(Session session) {
        return state.live && session.equals(state.latest);
    }

    long leaseEndMs() {
        return state.leaseEndMs;
    }

    private @Nullable Farewell refusalOf(Session session, long newLogin) {
        if (session.equals(state.latest)) {
            return state.lastFarewell;
        }
        if (session.equals(state.overtaken)) {
            return Farewell.FAREWELL_LOGGED_OUT;
        }
        if (newLogin < state.login || (newLogin == state.login && !session.isLaterThan(state.latest))) {
            return Farewell.FAREWELL_REPLACED;
        }
        return newLogin == state.login && state.over ? Farewell.FAREWELL_EXPIRED : null;
    }
}
