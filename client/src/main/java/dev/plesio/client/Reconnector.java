package dev.plesio.client;

import com.google.protobuf.ByteString;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.clock.SteadyClock;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a client connected. It looks for another connection when the present one is lost, has fallen silent, or is
 * asked to move. A present one serves on until the other has been welcomed, and stays open until that has entered, so
 * the world never finds the player without one.
 */
final class Reconnector {
    /** A server pings every second and a quarter at the least. This leaves time to resume before a move is too old. */
    private static final long SUSPECT_SILENCE_MS = 2_000;

    /** More than a stall that play would outlast. */
    private static final long LOST_SILENCE_MS = 5_000;

    /** For a client that has nowhere else to turn. */
    private static final long FINAL_SILENCE_MS = 30_000;

    /** A first connection knows no round trip yet, and has its classes to load. */
    private static final long LOGIN_SILENCE_MS = 5_000;

    /** A change of connections that takes longer than this is an interruption. */
    private static final long SEAMLESS_MS = 1_000;

    /** What the client does with all this. Any of these may close it. */
    interface Owner {
        /** A frame, from a connection's welcome on. */
        void apply(Connection from, Connection.Received received);

        /** Commands have no connection until the next entry. */
        void suspend(long lastHeardMs);

        void end(Disconnect cause);
    }

    private final Login login;
    private final Listener listener;
    private final Owner owner;
    private final SteadyClock clock;
    private final FrameClock time;
    private final RandomGenerator random;

    /** The connection that has entered, and is played on. */
    private @Nullable Connection serving;

    /** The one that served until the attempt was welcomed. It is no longer read. */
    private @Nullable Connection former;

    /** As the node that has last welcomed the client lists them. */
    private List<URI> otherNodes = List.of();

    private @Nullable Connector connector;
    private boolean entered;
    private boolean relocating;
    private boolean closed;
    private ByteString ticket = ByteString.EMPTY;
    private long lastNotice;
    private long switchedMs;

    /** The last reason for being without a connection, and since when that has been so. */
    private @Nullable Disconnect outage;

    private long outageMs;

    /** What a server has last said to a login, which tells more than an address that does not answer. */
    private @Nullable Disconnect refusal;

    Reconnector(
            Login login, Listener listener, Owner owner, SteadyClock clock, FrameClock time, RandomGenerator random) {
        this.login = login;
        this.listener = listener;
        this.owner = owner;
        this.clock = clock;
        this.time = time;
        this.random = random;
    }

    void open(Transport transport) {
        connector = new Connector(transport, nowMs(), login.hello(), clock, random);
        connector.dialIfDue(nowMs());
    }

    /** Hands over the frames that have come, and does what is due. */
    void update() {
        if (serving != null) {
            read(serving);
        }
        Connection attempt = attempt();
        if (attempt != null) {
            read(attempt);
        }
        if (former != null && outage == null && nowMs() - switchedMs > SEAMLESS_MS + time.pingMs()) {
            noteOutage(new Disconnect("the world is slow to take the new connection"));
        }
        long patienceMs = entered ? login.resumeMs : login.retryMs;
        if (outage != null && !closed && nowMs() - outageMs >= patienceMs) {
            owner.end(outage.after((entered ? "not resumed" : "not let in") + " within " + patienceMs + " ms"));
        }
        if (connector != null) {
            connector.dialIfDue(nowMs());
        }
    }

    /** From the loss of a connection until the avatar is played on another. */
    boolean isInterrupted() {
        return entered && !closed && outage != null;
    }

    /** The highest that the game has been given. */
    long lastNotice() {
        return lastNotice;
    }

    void close(String cause, boolean logsOut) {
        closed = true;
        // The world takes a logout only from the connection that it knows, which during a change may be either.
        for (Connection open : new @Nullable Connection[] {serving, former, attempt()}) {
            if (open != null) {
                if (logsOut) {
                    open.logOut();
                }
                open.abandon(cause);
            }
        }
        serving = null;
        former = null;
        connector = null;
    }

    private void read(Connection from) {
        // Read first: the frames that came before the close, a goodbye among them, are then all waiting.
        Connection.Closure closure = from.closure();
        drain(from);
        if (!isRead(from)) {
            return;
        }
        if (closure != null) {
            lose(from, new Disconnect(closure.cause()), !closure.isFault());
        } else if (from == serving) {
            watchServing(from, nowMs() - from.heardMs());
        } else if (connector != null) {
            watchAttempt(from, connector, nowMs() - from.heardMs());
        }
    }

    private void drain(Connection from) {
        while (isRead(from)) {
            Connection.Received next = from.poll();
            if (next == null) {
                return;
            }
            take(from, next);
        }
    }

    private void take(Connection from, Connection.Received received) {
        ServerFrame frame = received.frame();
        if (frame.hasWelcome() && serving != null && from != serving) {
            retire(serving);
        }
        if (from.isWelcomed() && !closed) {
            if (frame.hasEntered()) {
                adopt(from, frame.getEntered());
            }
            lastNotice = frame.getLastNotice() == 0 ? lastNotice : frame.getLastNotice();
            owner.apply(from, received);
        }
        // A welcome has no list, and so empties that of the node before.
        if (frame.hasWelcome() || frame.hasNodes()) {
            otherNodes = parse(frame.getNodes().getUrlsList());
        }
        if (frame.hasRelocate() && from == serving) {
            relocate(from, frame.getRelocate());
        }
        if (frame.hasGoodbye() && !closed) {
            Disconnect cause = new Disconnect(frame.getGoodbye());
            lose(from, cause, cause.isResumable());
        }
    }

    /** A pong would tell the server that notices were read which now never will be, so those stop first. */
    private void retire(Connection old) {
        old.mute();
        drain(old);
        if (serving != null) {
            serving = null;
            former = old;
            switchedMs = nowMs();
            owner.suspend(old.heardMs());
        }
    }

    private void adopt(Connection next, Wire.Entered entry) {
        dropFormer();
        serving = next;
        connector = null;
        outage = null;
        entered = true;
        relocating = false;
        ticket = entry.getTicket();
        lastNotice = entry.getResumed() ? lastNotice : 0;
    }

    private static List<URI> parse(List<String> suggested) {
        List<URI> urls = new ArrayList<>();
        for (String url : suggested) {
            try {
                urls.add(new URI(url));
            } catch (URISyntaxException e) {
                // The client's own addresses remain.
            }
        }
        return urls;
    }

    private void relocate(Connection from, Wire.Relocate request) {
        relocating = true;
        if (connector == null) {
            search(from.transport.relocate(parse(request.getUrlsList())), 0);
        }
    }

    /** The first to try in the place of a connection that has served. */
    private Optional<Transport> successorOf(Connection failed) {
        return otherNodes.isEmpty() ? failed.transport.redial() : failed.transport.relocate(otherNodes);
    }

    private void watchServing(Connection from, long silenceMs) {
        if (silenceMs <= SUSPECT_SILENCE_MS + time.pingMs()) {
            if (connector != null && !relocating) {
                connector.close("the first connection has recovered");
                connector = null;
            }
            return;
        }
        if (connector == null) {
            search(successorOf(from), 0);
        }
        if (silenceMs > (connector == null ? FINAL_SILENCE_MS : LOST_SILENCE_MS + 2 * time.pingMs())) {
            lose(from, silence(silenceMs), connector != null);
        }
    }

    private void watchAttempt(Connection from, Connector search, long silenceMs) {
        int addresses = from.transport.addresses();
        if (!entered && addresses == 1) {
            if (silenceMs > FINAL_SILENCE_MS) {
                owner.end(silence(silenceMs));
            }
        } else if (silenceMs
                > search.allowanceMs(entered ? SUSPECT_SILENCE_MS + 4 * time.pingMs() : LOGIN_SILENCE_MS, addresses)) {
            search.noteHang();
            lose(from, silence(silenceMs), true);
        }
    }

    /** Whatever an attempt is told, a connection that still serves is kept. */
    private void lose(Connection lost, Disconnect cause, boolean mendable) {
        if (lost != serving && serving != null && connector != null) {
            connector = connector.moveOn(lost, cause, true, nowMs()) ? connector : null;
        } else if (!mendable) {
            owner.end(cause);
        } else if (lost == serving) {
            loseServing(lost, cause);
        } else if (connector != null) {
            loseAttempt(lost, connector, cause);
        }
    }

    private void loseServing(Connection lost, Disconnect cause) {
        lost.abandon(cause.detail());
        serving = null;
        if (connector == null) {
            search(successorOf(lost), random.nextLong(Connector.FIRST_PAUSE_MS));
        }
        if (connector == null) {
            owner.end(cause);
        } else {
            owner.suspend(lost.heardMs());
            noteOutage(cause);
        }
    }

    private void loseAttempt(Connection lost, Connector search, Disconnect cause) {
        dropFormer();
        refusal = cause.farewell().isPresent() ? cause : refusal;
        Disconnect told = entered || refusal == null ? cause : refusal;
        if (!search.moveOn(lost, cause, false, nowMs())) {
            owner.end(told);
        } else if (entered) {
            noteOutage(cause);
        } else if (search.isRoundOver() && (login.retryMs == 0 || !search.hasHope())) {
            owner.end(told);
        } else if (search.isRoundOver()) {
            refusal = null;
            noteOutage(told);
        }
    }

    private void noteOutage(Disconnect cause) {
        boolean isNews = outage == null;
        outageMs = isNews ? nowMs() : outageMs;
        outage = cause;
        if (!entered) {
            listener.onLoginDelayed(cause);
        } else if (isNews) {
            listener.onInterrupted(cause);
        }
    }

    private void search(Optional<Transport> first, long pauseMs) {
        if (first.isPresent() && !ticket.isEmpty() && login.resumeMs > 0) {
            connector = new Connector(first.get(), nowMs() + pauseMs, login.hello(ticket), clock, random);
        }
    }

    private void dropFormer() {
        if (former != null) {
            former.abandon("another connection has taken its place");
            former = null;
        }
    }

    private boolean isRead(Connection connection) {
        return connection == serving || connection == attempt();
    }

    private @Nullable Connection attempt() {
        return connector == null ? null : connector.attempt();
    }

    private long nowMs() {
        return time.now().steadyMs();
    }

    private static Disconnect silence(long silenceMs) {
        return new Disconnect("the server was silent for " + silenceMs / 1000 + " s");
    }
}
