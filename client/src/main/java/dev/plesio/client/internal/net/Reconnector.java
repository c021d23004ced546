package dev.plesio.client.internal.net;

import com.google.protobuf.ByteString;
import dev.plesio.client.Transport;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.clock.SteadyClock;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the client connected. It opens a new connection when the active one closes, goes silent, or is asked by the
 * server to relocate.
 *
 * <p>The switch is make-before-break: the old connection is used until the new one is welcomed, and stays open until
 * the new one has entered the world. So the server never sees the player without a connection.
 */
public final class Reconnector {
    /**
     * After this much silence a second connection is opened. A server pings at least every 1.25 s, and this leaves time
     * to resume before the client's moves are too old to be accepted.
     */
    private static final long SUSPECT_SILENCE_MS = 2_000;

    /** After this much silence the connection is given up: play could not have continued through such a stall. */
    private static final long LOST_SILENCE_MS = 5_000;

    /** The timeout of a client that has no other connection to try. */
    private static final long FINAL_SILENCE_MS = 30_000;

    /** The timeout of a first connection, which knows no round trip yet and still has classes to load. */
    private static final long LOGIN_SILENCE_MS = 5_000;

    /** A switch of connections that takes longer than this is reported as an interruption. */
    private static final long SEAMLESS_MS = 1_000;

    /** The client's side. Any of these calls may close the client. */
    public interface Owner {
        /** Handles a packet. Packets before a connection's welcome are not passed on. */
        void apply(Connection from, Connection.Received received);

        /** No connection can carry commands until the next one has entered the world. */
        void suspend(long lastReceivedMs);

        /** A round of addresses has failed to log in, and will be repeated. */
        void loginDelayed(DisconnectCause cause);

        /** Play has lost its connection. Called once for each outage. */
        void interrupted(DisconnectCause cause);

        /** There will be no further attempt. */
        void end(DisconnectCause cause);
    }

    /**
     * How to resume, and for how long to try.
     *
     * @param resumeHello makes the hello of a resume from the server's ticket
     * @param retryMs how long to keep trying to log in
     * @param resumeMs how long to keep trying to resume
     */
    public record Options(Function<ByteString, ClientFrame> resumeHello, long retryMs, long resumeMs) {}

    private final Options options;
    private final Owner owner;
    private final SteadyClock clock;
    private final FrameClock time;
    private final RandomGenerator random;

    /** The connection that has entered the world and carries play. */
    private @Nullable Connection active;

    /** The connection that was active until its replacement was welcomed. It is open, but no longer read. */
    private @Nullable Connection previous;

    /** The addresses of the other nodes, as listed by the node that last welcomed the client. */
    private List<URI> otherNodes = List.of();

    private @Nullable Connector connector;
    private boolean entered;
    private boolean relocating;
    private boolean closed;
    private ByteString ticket = ByteString.EMPTY;
    private long lastNotice;
    private long switchedMs;

    /** Why the client has no connection, or null if it has one. The outage began at {@link #outageMs}. */
    private @Nullable DisconnectCause outage;

    private long outageMs;

    /** A server's last refusal of the login. It is reported in preference to an address that did not answer. */
    private @Nullable DisconnectCause refusal;

    public Reconnector(Options options, Owner owner, SteadyClock clock, FrameClock time, RandomGenerator random) {
        this.options = options;
        this.owner = owner;
        this.clock = clock;
        this.time = time;
        this.random = random;
    }

    public void open(Transport transport, ClientFrame hello) {
        connector = new Connector(transport, nowMs(), hello, clock, random);
        connector.connectIfDue(nowMs());
    }

    /** Passes the waiting packets to the owner, checks the timeouts, and starts an attempt if one is due. */
    public void update() {
        if (active != null) {
            read(active);
        }
        Connection attempt = attempt();
        if (attempt != null) {
            read(attempt);
        }
        if (previous != null && outage == null && nowMs() - switchedMs > SEAMLESS_MS + time.pingMs()) {
            noteOutage(DisconnectCause.local("the world is slow to take the new connection"));
        }
        long timeoutMs = entered ? options.resumeMs : options.retryMs;
        if (outage != null && !closed && nowMs() - outageMs >= timeoutMs) {
            owner.end(outage.withPrefix((entered ? "not resumed" : "not let in") + " within " + timeoutMs + " ms"));
        }
        if (connector != null) {
            connector.connectIfDue(nowMs());
        }
    }

    /** True from the loss of a connection until play continues on another. */
    public boolean isInterrupted() {
        return entered && !closed && outage != null;
    }

    /** The sequence number of the last notice (reliable event) that was passed to the owner. */
    public long lastNotice() {
        return lastNotice;
    }

    public void close(String cause, boolean logsOut) {
        closed = true;
        // The server accepts a logout only on the player's current connection. During a switch, that may be any of
        // these.
        for (Connection open : new @Nullable Connection[] {active, previous, attempt()}) {
            if (open != null) {
                if (logsOut) {
                    open.logOut();
                }
                open.abandon(cause);
            }
        }
        active = null;
        previous = null;
        connector = null;
    }

    private void read(Connection from) {
        // Read the closure before draining: every packet that preceded it, a goodbye included, is then in the queue.
        Connection.Closure closure = from.closure();
        drain(from);
        if (!isRead(from)) {
            return;
        }
        if (closure != null) {
            lose(from, DisconnectCause.local(closure.cause()), !closure.isFault());
        } else if (from == active) {
            checkActive(from, nowMs() - from.lastReceivedMs());
        } else if (connector != null) {
            checkAttempt(from, connector, nowMs() - from.lastReceivedMs());
        }
    }

    private void drain(Connection from) {
        while (isRead(from)) {
            Connection.Received next = from.poll();
            if (next == null) {
                return;
            }
            handle(from, next);
        }
    }

    private void handle(Connection from, Connection.Received received) {
        ServerFrame frame = received.frame();
        if (frame.hasWelcome() && active != null && from != active) {
            retire(active);
        }
        if (from.isWelcomed() && !closed) {
            if (frame.hasEntered()) {
                activate(from, frame.getEntered());
            }
            lastNotice = frame.getLastNotice() == 0 ? lastNotice : frame.getLastNotice();
            owner.apply(from, received);
        }
        // A welcome carries no node list, so it clears the list of the previous node.
        if (frame.hasWelcome() || frame.hasNodes()) {
            otherNodes = parse(frame.getNodes().getUrlsList());
        }
        if (frame.hasRelocate() && from == active) {
            relocate(from, frame.getRelocate());
        }
        if (frame.hasGoodbye() && !closed) {
            DisconnectCause cause = DisconnectCause.of(frame.getGoodbye());
            lose(from, cause, cause.isResumable());
        }
    }

    /** Stops using a connection. It is muted first, since a pong would acknowledge notices that will never be read. */
    private void retire(Connection old) {
        old.mute();
        drain(old);
        if (active != null) {
            active = null;
            previous = old;
            switchedMs = nowMs();
            owner.suspend(old.lastReceivedMs());
        }
    }

    private void activate(Connection next, Wire.Entered entry) {
        closePrevious();
        active = next;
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
                // Skip it: the client still has its own addresses.
            }
        }
        return urls;
    }

    private void relocate(Connection from, Wire.Relocate request) {
        relocating = true;
        if (connector == null) {
            startConnecting(from.transport.relocate(parse(request.getUrlsList())), 0);
        }
    }

    /** The transport to try first when the active connection has failed. */
    private Optional<Transport> replacementFor(Connection failed) {
        return otherNodes.isEmpty() ? failed.transport.redial() : failed.transport.relocate(otherNodes);
    }

    private void checkActive(Connection from, long silenceMs) {
        if (silenceMs <= SUSPECT_SILENCE_MS + time.pingMs()) {
            if (connector != null && !relocating) {
                connector.close("the first connection has recovered");
                connector = null;
            }
            return;
        }
        if (connector == null) {
            startConnecting(replacementFor(from), 0);
        }
        if (silenceMs > (connector == null ? FINAL_SILENCE_MS : LOST_SILENCE_MS + 2 * time.pingMs())) {
            lose(from, silence(silenceMs), connector != null);
        }
    }

    private void checkAttempt(Connection from, Connector attempts, long silenceMs) {
        int addresses = from.transport.addresses();
        if (!entered && addresses == 1) {
            if (silenceMs > FINAL_SILENCE_MS) {
                owner.end(silence(silenceMs));
            }
        } else if (silenceMs
                > attempts.timeoutMs(entered ? SUSPECT_SILENCE_MS + 4 * time.pingMs() : LOGIN_SILENCE_MS, addresses)) {
            attempts.countTimeout();
            lose(from, silence(silenceMs), true);
        }
    }

    /** Handles a failed connection. A failed attempt never ends a connection that is still active. */
    private void lose(Connection lost, DisconnectCause cause, boolean retryable) {
        if (lost != active && active != null && connector != null) {
            connector = connector.tryNext(lost, cause, true, nowMs()) ? connector : null;
        } else if (!retryable) {
            owner.end(cause);
        } else if (lost == active) {
            loseActive(lost, cause);
        } else if (connector != null) {
            loseAttempt(lost, connector, cause);
        }
    }

    private void loseActive(Connection lost, DisconnectCause cause) {
        lost.abandon(cause.detail());
        active = null;
        if (connector == null) {
            startConnecting(replacementFor(lost), random.nextLong(Connector.FIRST_PAUSE_MS));
        }
        if (connector == null) {
            owner.end(cause);
        } else {
            owner.suspend(lost.lastReceivedMs());
            noteOutage(cause);
        }
    }

    private void loseAttempt(Connection lost, Connector attempts, DisconnectCause cause) {
        closePrevious();
        refusal = cause.farewell() != null ? cause : refusal;
        DisconnectCause reported = entered || refusal == null ? cause : refusal;
        if (!attempts.tryNext(lost, cause, false, nowMs())) {
            owner.end(reported);
        } else if (entered) {
            noteOutage(cause);
        } else if (attempts.isRoundOver() && (options.retryMs == 0 || !attempts.hasSignOfServer())) {
            owner.end(reported);
        } else if (attempts.isRoundOver()) {
            refusal = null;
            noteOutage(reported);
        }
    }

    private void noteOutage(DisconnectCause cause) {
        boolean isFirst = outage == null;
        outageMs = isFirst ? nowMs() : outageMs;
        outage = cause;
        if (!entered) {
            owner.loginDelayed(cause);
        } else if (isFirst) {
            owner.interrupted(cause);
        }
    }

    private void startConnecting(Optional<Transport> first, long pauseMs) {
        if (first.isPresent() && !ticket.isEmpty() && options.resumeMs > 0) {
            connector = new Connector(first.get(), nowMs() + pauseMs, options.resumeHello.apply(ticket), clock, random);
        }
    }

    private void closePrevious() {
        if (previous != null) {
            previous.abandon("another connection has taken its place");
            previous = null;
        }
    }

    private boolean isRead(Connection connection) {
        return connection == active || connection == attempt();
    }

    private @Nullable Connection attempt() {
        return connector == null ? null : connector.attempt();
    }

    private long nowMs() {
        return time.now().steadyMs();
    }

    private static DisconnectCause silence(long silenceMs) {
        return DisconnectCause.local("the server was silent for " + silenceMs / 1000 + " s");
    }
}
