package dev.plesio.server.core.session;

import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Goodbye;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.Authenticator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection's login. It asks the node's {@link AdmissionControl} for room and the {@link Authenticator} for the
 * character, and holds the authenticator's answers, which arrive on other threads. A check that fails returns the
 * goodbye for the client.
 */
final class ConnectionLogin {
    /** A login that gets no turn for this long is refused, well before it would time out. */
    private static final int MAX_WAIT_MS = 10_000;

    /** The least wait of a login whose turn came while the node was behind. */
    private static final int RETRY_MS = 50;

    private final GatewayLoop loop;
    private final LoopServices services;
    private final Socket socket;
    private volatile Authenticator.@Nullable Outcome outcome;
    private volatile Authenticator.@Nullable Outcome lateOutcome;
    private boolean lateRuleStarted;

    /** When the client may be welcomed, and the latest that this may be. Zero until it has asked. */
    private long turnMs;

    private long deadlineMs;

    ConnectionLogin(GatewayLoop loop, LoopServices services, Socket socket) {
        this.loop = loop;
        this.services = services;
        this.socket = socket;
    }

    /** Starts authenticating a hello, if the node has room for it. */
    Optional<Goodbye> start(Wire.Hello hello, long nowMs) {
        Optional<Goodbye> goodbye =
                goodbyeFor(services.admissionControl().checkHello(hello.hasResume(), socket.remoteAddress(), nowMs));
        if (goodbye.isEmpty()) {
            services.authenticator()
                    .admit(hello, socket.remoteAddress(), services.random(), nowMs, result -> outcome = result);
        }
        return goodbye;
    }

    /** Null until the authenticator has answered. */
    Authenticator.@Nullable Outcome outcome() {
        return outcome;
    }

    /** Whether the client may be welcomed now. The first call queues it. A resume never waits. */
    boolean hasTurn(LoginGrant grant, long nowMs) {
        if (grant.isResume()) {
            return true;
        }
        AdmissionControl control = services.admissionControl();
        if (turnMs == 0) {
            deadlineMs = nowMs + MAX_WAIT_MS;
            turnMs = control.nextTurnMs(nowMs, deadlineMs);
        }
        if (nowMs >= turnMs && !control.keepsUp(loop.lagMs(nowMs))) {
            turnMs = control.nextTurnMs(nowMs + RETRY_MS, deadlineMs);
        }
        return nowMs >= turnMs;
    }

    /** Refuses a client whose turn would come too late. */
    Optional<Goodbye> checkWait() {
        return goodbyeFor(
                turnMs > deadlineMs
                        ? Optional.of(AdmissionControl.Rejection.LOGINS_REFUSED_OVERLOADED)
                        : Optional.empty());
    }

    /** When a client that waits for its welcome should next be looked at. */
    long nextCheckMs(long nowMs) {
        return Math.max(nowMs, turnMs);
    }

    /** Checks that the character does not connect too often. */
    Optional<Goodbye> checkCharacter(LoginGrant grant, long nowMs) {
        return goodbyeFor(services.admissionControl().checkCharacter(grant.character(), nowMs));
    }

    /** Takes one of the node's player slots, which {@link #releaseSlot} must give back. */
    Optional<Goodbye> takeSlot(LoginGrant grant) {
        return goodbyeFor(services.admissionControl().enter(grant.isResume()));
    }

    void releaseSlot() {
        services.admissionControl().leave();
    }

    /** Runs the login rule for a resume that skipped it, but whose avatar turns out to be gone. Runs at most once. */
    void startLateLoginRule() {
        if (!lateRuleStarted && outcome instanceof Authenticator.Admitted admitted) {
            lateRuleStarted = true;
            services.authenticator().rerunLoginRule(admitted, result -> lateOutcome = result);
        }
    }

    /** Returns the result of {@link #startLateLoginRule} once, and null at all other times. */
    Authenticator.@Nullable Outcome takeLateOutcome() {
        Authenticator.Outcome result = lateOutcome;
        if (result != null) {
            lateOutcome = null;
        }
        return result;
    }

    /**
     * Creates the client's peer-to-peer identity, or returns null if it may have none. The address is the socket's own,
     * so that a client cannot direct its peers' packets at someone else.
     */
    ConnectionInfo.@Nullable Peer newPeer(int port, ClockSync clockSync, long nowMs) {
        if (!services.config().sync().mesh() || port < Limits.LOWEST_PEER_PORT || port > 65_535) {
            return null;
        }
        byte[] secret = new byte[Hmacs.KEY_BYTES];
        services.random().nextBytes(secret);
        return new ConnectionInfo.Peer(socket.remoteAddress(), port, clockSync.timeModifiedMs(nowMs), secret);
    }

    private Optional<Goodbye> goodbyeFor(Optional<AdmissionControl.Rejection> rejection) {
        rejection.ifPresent(services.counters()::count);
        return rejection.map(cause -> cause.goodbye(services.random()));
    }
}
