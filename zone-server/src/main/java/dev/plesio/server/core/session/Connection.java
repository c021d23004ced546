package dev.plesio.server.core.session;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import dev.plesio.game.Parting;
import dev.plesio.protocol.message.Hmacs;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Capabilities;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.session.inbound.CacheChallenges;
import dev.plesio.server.core.session.inbound.CommandValidator;
import dev.plesio.server.core.session.inbound.ConnectionRateLimit;
import dev.plesio.server.core.session.inbound.PlayerLink;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.core.session.login.AdmissionControl.Rejection;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.core.session.login.PendingLogin;
import dev.plesio.server.core.session.outbound.FrameSender;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection, as a state machine: hello, clock measurement, welcome, enter, play and goodbye.
 * {@link AdmissionControl} and the {@link Authenticator} decide whether the client is let in, and {@link InWorldSession}
 * handles play. A malformed or out-of-order packet closes this connection with a reason, and affects no other.
 */
public final class Connection {
    /** The longest time between two ticks. */
    private static final long MAX_TICK_INTERVAL_MS = 100;

    private static final Set<Farewell> RESUMABLE =
            EnumSet.of(Farewell.FAREWELL_TIMED_OUT, Farewell.FAREWELL_UNAVAILABLE, Farewell.FAREWELL_SHUTTING_DOWN);

    /** Skipping unknown fields is many times cheaper than keeping them. */
    private static final Parser<ClientFrame> PARSER = DiscardUnknownFieldsParser.wrap(ClientFrame.parser());

    private enum Stage {
        AWAITING_HELLO,
        MEASURING,
        AWAITING_ENTER,
        ENTERED,
        CLOSED
    }

    final long number;

    private final GatewayLoop loop;
    private final LoopServices services;
    private final Socket socket;
    private final long openedMs;
    private final ConnectionRateLimit rateLimit;
    private final LoginTurn turn = new LoginTurn();
    private final ClockSync clockSync = new ClockSync();
    private final CacheChallenges challenges;
    private final CommandValidator validator;
    private final FrameSender frameSender;
    private final TimerWheel<Connection>.Entry entry;

    /** Null until the authenticator has answered, which it does on another thread. */
    private volatile Authenticator.@Nullable Outcome outcome;

    private Stage stage = Stage.AWAITING_HELLO;
    private boolean relocated;
    private int sentNodeListVersion;

    /**
     * Sessions are ordered by the time of their welcome, not of their Enter. Otherwise an old Enter that a frozen node
     * reads on waking would replace the connection that the client has made since.
     */
    private long welcomedMs;

    /** Set at the Enter. It outlives the socket, so that it can finish the logout. */
    private @Nullable InWorldSession inWorld;

    Connection(
            GatewayLoop loop,
            LoopServices services,
            TimerWheel<Connection> deadlines,
            long number,
            Socket socket,
            long nowMs) {
        this.loop = loop;
        this.services = services;
        this.number = number;
        this.socket = socket;
        this.openedMs = nowMs;
        this.rateLimit = new ConnectionRateLimit(nowMs);
        this.challenges = new CacheChallenges(
                services.config().sync().challengeMs(), services.random(), services.counters(), nowMs);
        this.validator = new CommandValidator(services.config(), challenges);
        this.frameSender = new FrameSender(socket, clockSync, challenges, services.sending());
        this.entry = deadlines.newEntry(this);
        entry.scheduleBy(nowMs);
    }

    /** Handles one packet from the client, which arrived at {@code nowMs}. */
    public void received(ByteBuffer bytes, long nowMs) {
        if (!admits(1, bytes.remaining(), nowMs)) {
            return;
        }
        ClientFrame frame;
        try {
            frame = PARSER.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            refuse(Farewell.FAREWELL_MALFORMED, "not a ClientFrame: " + e.getMessage(), nowMs);
            return;
        }
        if (frame.hasHello() != (stage == Stage.AWAITING_HELLO)) {
            refuse(Farewell.FAREWELL_MALFORMED, "the first frame must hold a Hello, and no later one may", nowMs);
        } else if (frame.hasHello()) {
            onHello(frame.getHello(), nowMs);
        }
        if (frame.hasPong() && stage != Stage.CLOSED) {
            onPong(frame.getPong(), nowMs);
        }
        if (frame.hasEnter()) {
            onEnter(frame.getEnter(), nowMs);
        }
        if (frame.getCommandsCount() > 0 && admits(frame.getCommandsCount() - 1, 0, nowMs)) {
            onCommands(frame.getCommandsList(), nowMs);
        }
        if (frame.getHeardCount() > 0 && admits(0, frame.getHeardCount() * Limits.PEER_REPORT_BYTES, nowMs)) {
            frame.getHeardList().forEach(delivery -> onPeerReport(delivery, nowMs));
        }
        if (frame.getLogout()) {
            refuse(Farewell.FAREWELL_LOGGED_OUT, "logged out", nowMs);
        }
    }

    /** Whether the client has been authenticated, has sent its Enter, and is still connected. */
    public boolean isLoggedIn() {
        return stage == Stage.ENTERED;
    }

    /** Counts messages and bytes against the client's rates, and returns whether the connection is still open. */
    public boolean admits(int messages, int bytes, long nowMs) {
        Optional<String> excess = rateLimit.charge(messages, bytes, inWorld != null, nowMs);
        if (excess.isPresent()) {
            refuse(Farewell.FAREWELL_TOO_MANY, excess.get(), nowMs);
        }
        return stage != Stage.CLOSED;
    }

    /** Ends the session, and tells the client why. */
    public void refuse(Farewell reason, String detail, long nowMs) {
        refuse(Goodbye.newBuilder().setReason(reason).setDetail(detail).build(), nowMs);
    }

    private void refuse(Goodbye goodbye, long nowMs) {
        if (stage != Stage.CLOSED) {
            close(RESUMABLE.contains(goodbye.getReason()) ? Parting.LOST : Parting.LOGOUT, nowMs);
            services.counters().count(goodbye.getReason());
            frameSender.send(ServerFrame.GOODBYE_FIELD_NUMBER, goodbye, nowMs);
            socket.close(goodbye.getReason());
        }
    }

    /** Closes the connection if admission control has rejected it, and returns whether it has. */
    private boolean refuseIf(Optional<Rejection> rejection, long nowMs) {
        rejection.ifPresent(cause -> {
            services.counters().count(cause);
            refuse(cause.goodbye(services.random()), nowMs);
        });
        return rejection.isPresent();
    }

    void shutDown(long nowMs) {
        refuse(Farewell.FAREWELL_SHUTTING_DOWN, "the node is stopping", nowMs);
    }

    /** Called when the socket has closed. */
    public void closed(long nowMs) {
        close(Parting.LOST, nowMs);
    }

    private void close(Parting parting, long nowMs) {
        if (stage == Stage.CLOSED) {
            return;
        }
        stage = Stage.CLOSED;
        entry.scheduleBy(nowMs);
        if (inWorld != null) {
            services.admissionControl().leave();
            inWorld.leave(parting, nowMs);
        }
    }

    void receive(ToConnection message, long nowMs) {
        if (inWorld != null && (stage == Stage.ENTERED || message instanceof ToConnection.Dismissed)) {
            inWorld.receive(message, nowMs);
        }
    }

    /** Does the work that is due, and schedules the next tick, even if the work throws. */
    void serve(long nowMs) {
        long nextMs = nowMs;
        try {
            nextMs = Math.min(tick(nowMs), nowMs + MAX_TICK_INTERVAL_MS);
        } finally {
            entry.release(nextMs);
        }
    }

    /** Returns when it next needs a tick. */
    private long tick(long nowMs) {
        sendNodeListIfChanged(nowMs);
        if (inWorld == null) {
            welcomeIfAdmitted(nowMs);
            if (nowMs - openedMs > Limits.LOGIN_MS) {
                refuse(Farewell.FAREWELL_TIMED_OUT, "no login within " + Limits.LOGIN_MS / 1000 + " s", nowMs);
            }
        } else {
            inWorld.checkTimeouts(nowMs);
            if (inWorld.isInWorld()) {
                return inWorld.serve(nowMs);
            }
        }
        if (stage != Stage.AWAITING_HELLO && stage != Stage.CLOSED) {
            frameSender.pingIfDue(nowMs);
        }
        // Poll for the authenticator's result, since its thread cannot schedule a tick.
        return stage == Stage.MEASURING && clockSync.isMeasured() ? turn.nextCheckMs(nowMs) : StateMachine.NEVER;
    }

    /**
     * Asks the client to reconnect to another node, and returns whether it did so now.
     *
     * <p>Only a client in the world has a resume ticket. One that has only been welcomed may already have closed its
     * previous connection, so it is allowed to enter first. A client at an earlier stage is disconnected.
     */
    boolean relocate(Supplier<Wire.Relocate> request, long nowMs) {
        if (stage == Stage.AWAITING_HELLO || stage == Stage.MEASURING) {
            shutDown(nowMs);
        }
        if (inWorld == null || !inWorld.isInWorld() || relocated) {
            return false;
        }
        relocated = true;
        askToRelocate(request.get(), nowMs);
        return true;
    }

    /** Only for a client that is in the world. */
    void askToRelocate(Wire.Relocate request, long nowMs) {
        services.counters().count(Counters.Event.RELOCATIONS);
        frameSender.send(ServerFrame.RELOCATE_FIELD_NUMBER, request, nowMs);
    }

    /** The zone that has the avatar. Empty unless the client is in the world. */
    Optional<ZoneKey> zone() {
        return inWorld != null && inWorld.isInWorld() ? Optional.of(inWorld.zone()) : Optional.empty();
    }

    boolean isResumed() {
        return grant().filter(LoginGrant::isResume).isPresent();
    }

    /** Whether the client has been welcomed, and is still connected. */
    boolean isWelcomed() {
        return stage == Stage.AWAITING_ENTER || stage == Stage.ENTERED;
    }

    void recheck(long nowMs) {
        if (inWorld != null) {
            inWorld.recheck(nowMs);
        }
    }

    /** Whether the socket is closed and the Player actor knows it, so that this can be forgotten. */
    boolean isOver(long nowMs) {
        return stage == Stage.CLOSED && (inWorld == null || inWorld.isOver(nowMs));
    }

    /** The character that the client has logged in as, once that is known. */
    public Optional<LoginGrant> grant() {
        return outcome instanceof Authenticator.Admitted admitted ? Optional.of(admitted.grant()) : Optional.empty();
    }

    /** Queues an operator's announcement. Returns false if the client is not in the world. */
    boolean announce(ClientMessage clientMessage) {
        return inWorld != null && inWorld.announce(clientMessage);
    }

    /** Describes the connection for the admin API. The client must be logged in. */
    ConnectionAdmin.Report report(long nowMs) {
        return new ConnectionAdmin.Report(
                PendingLogin.formatAddress(socket.remoteAddress()),
                openedMs,
                clockSync.roundTripMs(),
                clockSync.timeModifiedMs(nowMs),
                Objects.requireNonNull(inWorld).readTrace(nowMs));
    }

    private void onHello(Wire.Hello hello, long nowMs) {
        List<Wire.Capability> missing = Capabilities.missing(services.config().requiredCapabilities(), hello);
        if (hello.getVersion() != WelcomeCodec.PROTOCOL_VERSION) {
            refuse(
                    Farewell.FAREWELL_WRONG_VERSION,
                    "this server speaks version " + WelcomeCodec.PROTOCOL_VERSION + " of the protocol, not "
                            + Integer.toUnsignedString(hello.getVersion()),
                    nowMs);
        } else if (!missing.isEmpty()) {
            refuse(Farewell.FAREWELL_WRONG_VERSION, "this game needs a client that has " + missing, nowMs);
        } else if (loop.isRelocating()) {
            shutDown(nowMs);
        } else if (!refuseIf(
                services.admissionControl().checkHello(hello.hasResume(), socket.remoteAddress(), nowMs), nowMs)) {
            services.authenticator()
                    .admit(hello, socket.remoteAddress(), services.random(), nowMs, result -> outcome = result);
            stage = Stage.MEASURING;
            welcomeIfAdmitted(nowMs);
            if (stage == Stage.MEASURING) {
                frameSender.pingIfDue(nowMs);
            }
        }
    }

    /**
     * Sends the welcome after authentication and clock measurement, which run in parallel. A new login also waits for its
     * turn.
     */
    private void welcomeIfAdmitted(long nowMs) {
        if (stage != Stage.MEASURING) {
            return;
        }
        if (outcome instanceof Authenticator.Refused refused) {
            refuse(refused.reason(), refused.detail(), nowMs);
        } else if (turn.isTooLate()) {
            refuseIf(Optional.of(Rejection.LOGINS_REFUSED_OVERLOADED), nowMs);
        } else if (outcome instanceof Authenticator.Admitted admitted
                && clockSync.isMeasured()
                && (admitted.grant().isResume() || turn.hasCome(services.admissionControl(), loop.lagMs(nowMs), nowMs))
                && !refuseIf(
                        services.admissionControl()
                                .checkCharacter(admitted.grant().character(), nowMs),
                        nowMs)) {
            stage = Stage.AWAITING_ENTER;
            welcomedMs = nowMs;
            frameSender.send(loop.welcome(), nowMs);
            sendNodeListIfChanged(nowMs);
        }
    }

    private void sendNodeListIfChanged(long nowMs) {
        if (sentNodeListVersion != services.nodes().version() && isWelcomed()) {
            sentNodeListVersion = services.nodes().version();
            frameSender.send(ServerFrame.NODES_FIELD_NUMBER, services.nodes().encodeFor(number), nowMs);
        }
    }

    private void onPong(Wire.Pong pong, long nowMs) {
        long waitedMs = clockSync.unansweredMs(nowMs);
        if (!clockSync.answer(pong, nowMs)) {
            refuse(Farewell.FAREWELL_MALFORMED, "a Pong that answers no Ping", nowMs);
        } else if (stage == Stage.MEASURING && clockSync.isMeasured()) {
            welcomeIfAdmitted(nowMs);
            entry.scheduleBy(nowMs);
        } else if (stage == Stage.MEASURING) {
            frameSender.pingIfDue(nowMs);
        } else if (inWorld != null) {
            services.counters().timing(Counters.Timing.ROUND_TRIP).record((double) waitedMs);
            challenges.check(pong);
            inWorld.onPong(challenges.failures(), nowMs);
        }
    }

    private void onEnter(Wire.Enter enter, long nowMs) {
        if (stage != Stage.AWAITING_ENTER || !(outcome instanceof Authenticator.Admitted admitted)) {
            refuse(Farewell.FAREWELL_MALFORMED, "an Enter comes once, after the Welcome", nowMs);
            return;
        }
        if (refuseIf(services.admissionControl().enter(admitted.grant().isResume()), nowMs)) {
            return;
        }
        stage = Stage.ENTERED;
        PlayerLink player = new PlayerLink(
                admitted.grant().forEnter(welcomedMs, enter.getLastNotice(), services.random()),
                loop.session(number, welcomedMs),
                validator.requestedSpawn(enter),
                newPeer(enter.getPeerPort(), nowMs),
                services.bus(),
                services.counters(),
                nowMs);
        inWorld = new InWorldSession(
                loop, services, this, entry, admitted, player, clockSync, validator, frameSender, nowMs);
    }

    /**
     * Creates the client's peer-to-peer identity, or returns null if it may have none. The address is the socket's own,
     * so that a client cannot direct its peers' packets at someone else.
     */
    private ConnectionInfo.@Nullable Peer newPeer(int port, long nowMs) {
        if (!services.config().sync().mesh() || port < Limits.LOWEST_PEER_PORT || port > 65_535) {
            return null;
        }
        byte[] secret = new byte[Hmacs.KEY_BYTES];
        services.random().nextBytes(secret);
        return new ConnectionInfo.Peer(socket.remoteAddress(), port, clockSync.timeModifiedMs(nowMs), secret);
    }

    private void onPeerReport(Wire.Delivery delivery, long nowMs) {
        if (validator.acceptPeerReport(delivery)) {
            services.counters().count(Counters.Event.DIRECT_DELIVERIES);
        } else {
            refuse(Farewell.FAREWELL_MALFORMED, "a report of a message that no peer may send", nowMs);
        }
    }

    private void onCommands(List<Wire.Command> sent, long nowMs) {
        if (inWorld == null || !inWorld.isInWorld()) {
            refuse(Farewell.FAREWELL_MALFORMED, "a Command before Entered", nowMs);
        } else {
            inWorld.submit(sent, nowMs);
        }
    }
}
