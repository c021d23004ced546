package dev.plesio.server.world;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.mail.Shipment;
import dev.plesio.server.store.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of one character's sessions counts. The highest login wins, and within a login the latest session: a resume
 * opens a new session of the same login.
 */
final class Logins {
    /** How long after it was last online a login can be resumed, if only the store remembers it. */
    private static final long STORED_RESUME_MS = Dossier.ONLINE_STEP_MS + 600_000;

    /** A login from further ahead than this was numbered by a clock that has since been set back. */
    private static final long FUTURE_MS = 60_000;

    record Bag(
            long login,
            boolean over,
            @Nullable Session latest,
            @Nullable Session overtaken,
            boolean live,
            Farewell lastFarewell,
            long leaseEndMs) {}

    private final long id;
    private final Post post;
    private final Courier courier;

    private long login;
    private boolean over;
    private @Nullable Session latest;
    private @Nullable Session overtaken;
    private boolean live;
    private Farewell lastFarewell = Farewell.FAREWELL_UNAVAILABLE;
    private long leaseEndMs = Machine.NEVER;

    Logins(long id, Post post, Courier courier) {
        this.id = id;
        this.post = post;
        this.courier = courier;
    }

    /** Makes a session the live one and dismisses the last; or dismisses this one, and returns false. */
    boolean begin(Session session, long newLogin, long nowMs) {
        Farewell refusal = refusalOf(session, newLogin);
        if (refusal != null) {
            post.toConnection(session, new ToConnection.Dismissed(refusal));
            return false;
        }
        dismiss(Farewell.FAREWELL_REPLACED);
        login = newLogin;
        over = false;
        latest = session;
        live = true;
        renew(nowMs);
        return true;
    }

    void renew(long nowMs) {
        leaseEndMs = nowMs + Player.LEASE_MS;
    }

    /** Ends the live session, if there is one. */
    void dismiss(Farewell reason) {
        tell(new ToConnection.Dismissed(reason));
        lastFarewell = live ? reason : lastFarewell;
        live = false;
        leaseEndMs = Machine.NEVER;
    }

    /** Ends the live session without an answer, so that its connection repeats the logout until {@link #confirmLogout}. */
    void logOut() {
        lastFarewell = Farewell.FAREWELL_LOGGED_OUT;
        live = false;
        leaseEndMs = Machine.NEVER;
    }

    boolean hasLoggedOut(Session session) {
        return !live && session.equals(latest) && lastFarewell == Farewell.FAREWELL_LOGGED_OUT;
    }

    void confirmLogout() {
        if (latest != null && hasLoggedOut(latest)) {
            post.toConnection(latest, new ToConnection.Dismissed(lastFarewell));
        }
    }

    /** For the logout of any other session. It may have overtaken its own login, which must then find that it is over. */
    void seeOff(Session session) {
        overtaken = session.isLaterThan(overtaken) ? session : overtaken;
        post.toConnection(session, new ToConnection.Dismissed(Farewell.FAREWELL_LOGGED_OUT));
    }

    /** From now on the login cannot be resumed. */
    void close() {
        over = true;
    }

    /** Checks the login against those that the store has of its account, and ends the others. Null if it stands. */
    @Nullable
    Farewell contest(List<Result.Login> stored, long onlineMs, long nowMs) {
        long own = stored.stream()
                .filter(other -> other.character() == id)
                .mapToLong(Result.Login::login)
                .findFirst()
                .orElse(0);
        if (own != login) {
            return own > login ? Farewell.FAREWELL_REPLACED : Farewell.FAREWELL_EXPIRED;
        }
        if (Math.max(onlineMs, Pass.timeOf(login)) < nowMs - STORED_RESUME_MS) {
            return Farewell.FAREWELL_EXPIRED;
        }
        if (stored.stream()
                .anyMatch(other -> other.login() > login && Pass.timeOf(other.login()) < nowMs + FUTURE_MS)) {
            return Farewell.FAREWELL_REPLACED;
        }
        stored.stream()
                .filter(other -> other.character() != id)
                .forEach(other -> courier.send(
                        new Shipment(new Mailbox.OfPlayer(other.character()), new Parcel.Supersede(other.login())),
                        nowMs));
        return null;
    }

    void tell(ToConnection message) {
        if (live && latest != null) {
            post.toConnection(latest, message);
        }
    }

    /** The last that began, or zero. */
    long login() {
        return login;
    }

    boolean isOver() {
        return over;
    }

    boolean isLive() {
        return live;
    }

    boolean isLive(Session session) {
        return live && session.equals(latest);
    }

    long leaseEndMs() {
        return leaseEndMs;
    }

    private @Nullable Farewell refusalOf(Session session, long newLogin) {
        if (session.equals(latest)) {
            return lastFarewell;
        }
        if (session.equals(overtaken)) {
            return Farewell.FAREWELL_LOGGED_OUT;
        }
        if (newLogin < login || (newLogin == login && !session.isLaterThan(latest))) {
            return Farewell.FAREWELL_REPLACED;
        }
        return newLogin == login && over ? Farewell.FAREWELL_EXPIRED : null;
    }

    Bag pack() {
        return new Bag(login, over, latest, overtaken, live, lastFarewell, leaseEndMs);
    }

    void unpack(Bag bag) {
        login = bag.login;
        over = bag.over;
        latest = bag.latest;
        overtaken = bag.overtaken;
        live = bag.live;
        lastFarewell = bag.lastFarewell;
        leaseEndMs = bag.leaseEndMs;
    }
}
