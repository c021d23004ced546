package dev.plesio.server.connection;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import dev.plesio.game.Parting;
import dev.plesio.protocol.message.Proofs;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.Welcomes;
import dev.plesio.server.game.Line;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Pass;
import dev.plesio.server.world.ToConnection;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The stages of one client's session: hello, clock, welcome, enter, {@link Play}, goodbye. Anything malformed or out of
 * place ends this connection with a reason, and touches no other.
 */
public final class Connection {
    /** Retries and scans can wait this long, and so are mostly done along with a frame. */
    private static final long CHORES_EVERY_MS = 100;

    private static final Set<Farewell> RESUMABLE =
            EnumSet.of(Farewell.FAREWELL_TIMED_OUT, Farewell.FAREWELL_UNAVAILABLE, Farewell.FAREWELL_SHUTTING_DOWN);

    /** Keeping unknown fields costs many times what skipping them does. */
    private static final Parser<ClientFrame> PARSER = DiscardUnknownFieldsParser.wrap(ClientFrame.parser());

    private enum Stage {
        AWAITING_HELLO,
        MEASURING,
        AWAITING_ENTER,
        ENTERED,
        CLOSED
    }

    private final Loop loop;
    private final long number;
    private final Socket socket;
    private final long openedMs;
    private final Allowance allowance;
    private final Pinger pinger = new Pinger();
    private final Mailbag mailbag;
    private final Challenger challenger;
    private final Intake intake;
    private final Downlink downlink;
    private final Rota<Connection>.Place place;

    private Stage stage = Stage.AWAITING_HELLO;
    private boolean relocated;
    private int toldNodesVersion;

    /**
     * Logins and sessions are ordered by this, and not by their Enter. One that a frozen node reads when it wakes must
     * not oust the connection that its client has made since.
     */
    private long welcomedMs;

    /** Set by the porter, on any thread. */
    private volatile Porter.@Nullable Outcome outcome;

    /** The same, for a resume whose login rule runs after its Enter. Null again once it has been acted on. */
    private volatile Porter.@Nullable Outcome readmission;

    private boolean readmitting;

    /** From the Enter on. It outlasts the socket, to see the logout through. */
    private @Nullable Play play;

    Connection(Loop loop, long number, Socket socket, long nowMs) {
        this.loop = loop;
        this.number = number;
        this.socket = socket;
        this.openedMs = nowMs;
        this.allowance = new Allowance(nowMs);
        this.place = loop.rota().placeFor(this);
        this.mailbag = new Mailbag(loop.subscriptions(), loop.whenOwed(place));
        this.challenger = new Challenger(loop.rules().sync().challengeMs(), loop.random(), loop.counters(), nowMs);
        this.intake = new Intake(loop.rules(), challenger);
        this.downlink = new Downlink(socket, pinger, mailbag, challenger, loop);
        place.askBy(nowMs);
    }

    /** Handles one message from the client, which arrived at {@code nowMs}. */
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
            hello(frame.getHello(), nowMs);
        }
        if (frame.hasPong() && stage != Stage.CLOSED) {
            pong(frame.getPong(), nowMs);
        }
        if (frame.hasEnter()) {
            enter(frame.getEnter(), nowMs);
        }
        if (frame.getCommandsCount() > 0 && admits(frame.getCommandsCount() - 1, 0, nowMs)) {
            commands(frame.getCommandsList(), nowMs);
        }
        if (frame.getHeardCount() > 0 && admits(0, frame.getHeardCount() * Limits.HEARD_BYTES, nowMs)) {
            frame.getHeardList().forEach(delivery -> heard(delivery, nowMs));
        }
        if (frame.getLogout()) {
            refuse(Farewell.FAREWELL_LOGGED_OUT, "logged out", nowMs);
        }
    }

    /** Whether the client was admitted and has asked for its avatar, and is still connected. */
    public boolean isLoggedIn() {
        return stage == Stage.ENTERED;
    }

    /** Counts messages and bytes against the client's rates, and returns whether the connection is still open. */
    public boolean admits(int messages, int bytes, long nowMs) {
        Optional<String> excess = allowance.charge(messages, bytes, play != null, nowMs);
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
            loop.counters().count(goodbye.getReason());
            downlink.send(ServerFrame.newBuilder().setGoodbye(goodbye).build().toByteArray(), nowMs);
            socket.close(goodbye.getReason());
        }
    }

    private void refuseIf(Optional<Goodbye> goodbye, long nowMs) {
        if (goodbye.isPresent()) {
            refuse(goodbye.get(), nowMs);
        }
    }

    private boolean isPutOff(Optional<Turnstile.Closure> closure, long nowMs) {
        closure.ifPresent(cause -> {
            loop.counters().count(cause);
            refuse(cause.goodbye(loop.random()), nowMs);
        });
        return closure.isPresent();
    }

    void shutDown(long nowMs) {
        refuse(Farewell.FAREWELL_SHUTTING_DOWN, "the node is stopping", nowMs);
    }

    /** The socket has closed. */
    public void closed(long nowMs) {
        close(Parting.LOST, nowMs);
    }

    private void close(Parting parting, long nowMs) {
        if (stage == Stage.CLOSED) {
            return;
        }
        stage = Stage.CLOSED;
        place.askBy(nowMs);
        if (play != null) {
            loop.turnstile().leave();
            play.leave(parting, nowMs);
        }
    }

    void receive(ToConnection message, long nowMs) {
        if (play == null) {
            return;
        }
        if (message instanceof ToConnection.Dismissed dismissed) {
            play.player().dismiss();
            refuse(
                    dismissed.reason(),
                    dismissed.detail().isEmpty() ? explain(dismissed.reason()) : dismissed.detail(),
                    nowMs);
        } else if (stage == Stage.ENTERED && message instanceof ToConnection.RunLoginRule) {
            beginReadmission();
        } else if (stage == Stage.ENTERED) {
            refuseIf(play.receive(message, nowMs), nowMs);
        }
    }

    private void beginReadmission() {
        if (!readmitting && outcome instanceof Porter.Admitted admitted) {
            readmitting = true;
            loop.porter().readmit(admitted, given -> readmission = given);
        }
    }

    private void endReadmission(PlayerLink player, long nowMs) {
        Porter.Outcome given = readmission;
        if (given instanceof Porter.Refused refused) {
            readmission = null;
            refuse(refused.reason(), refused.detail(), nowMs);
        } else if (given instanceof Porter.Admitted admitted && stage == Stage.ENTERED) {
            readmission = null;
            player.readmit(admitted.pass().greeting(), nowMs);
        }
    }

    /** Does what is due, and returns when it wants its next turn. */
    long pulse(long nowMs) {
        tellNodesIfChanged(nowMs);
        if (play == null) {
            welcomeIfAdmitted(nowMs);
            if (nowMs - openedMs > Limits.LOGIN_MS) {
                refuse(Farewell.FAREWELL_TIMED_OUT, "no login within " + Limits.LOGIN_MS / 1000 + " s", nowMs);
            }
        } else {
            endReadmission(play.player(), nowMs);
            play.player().pulse(nowMs);
            refuseIf(play.checkDeadlines(nowMs), nowMs);
            if (play.isInWorld()) {
                return Math.min(play.serve(nowMs), nowMs + CHORES_EVERY_MS);
            }
        }
        if (stage != Stage.AWAITING_HELLO && stage != Stage.CLOSED) {
            downlink.ping(nowMs);
        }
        // The porter answers on another thread, and cannot ask for a turn.
        return stage == Stage.MEASURING && pinger.isMeasured() ? nowMs : nowMs + CHORES_EVERY_MS;
    }

    Rota<Connection>.Place place() {
        return place;
    }

    /**
     * Asks the client to move to another node, and returns true, once it has a ticket. One that is welcomed may have
     * let go of its last connection, so it enters first. Any other is turned away.
     */
    boolean relocate(Supplier<byte[]> request, long nowMs) {
        if (stage == Stage.AWAITING_HELLO || stage == Stage.MEASURING) {
            shutDown(nowMs);
        }
        if (!isInWorld() || relocated) {
            return false;
        }
        relocated = true;
        loop.counters().count(Counters.Event.RELOCATIONS);
        downlink.send(request.get(), nowMs);
        return true;
    }

    /** Whether it has been welcomed, and is still open. */
    boolean isWelcome() {
        return stage == Stage.AWAITING_ENTER || stage == Stage.ENTERED;
    }

    void recheck(long nowMs) {
        if (play != null) {
            play.player().recheck(nowMs);
        }
    }

    /** Whether the socket is closed and the player knows it. */
    boolean isOver(long nowMs) {
        return stage == Stage.CLOSED && (play == null || play.player().isOver(nowMs));
    }

    /** Whom it has been let in as, once that is known. */
    public Optional<Pass> pass() {
        return outcome instanceof Porter.Admitted admitted ? Optional.of(admitted.pass()) : Optional.empty();
    }

    /** Returns false unless the client is in the world. */
    boolean announce(Letter letter) {
        if (isInWorld()) {
            mailbag.addFromChannel(letter);
        }
        return isInWorld();
    }

    /** Only for one that is logged in. */
    Intercom.Report report(long nowMs) {
        return new Intercom.Report(
                Applicant.write(socket.remoteAddress()),
                openedMs,
                pinger.roundTripMs(),
                pinger.timeModifiedMs(nowMs),
                Objects.requireNonNull(play).logbook().read(loop.rules().game().catalogue(), nowMs));
    }

    long number() {
        return number;
    }

    private boolean isInWorld() {
        return play != null && play.isInWorld();
    }

    private void hello(Wire.Hello hello, long nowMs) {
        if (hello.getVersion() != Welcomes.PROTOCOL_VERSION) {
            refuse(
                    Farewell.FAREWELL_WRONG_VERSION,
                    "this server speaks version " + Welcomes.PROTOCOL_VERSION + " of the protocol, not "
                            + Integer.toUnsignedString(hello.getVersion()),
                    nowMs);
        } else if (loop.isRelocating()) {
            shutDown(nowMs);
        } else if (!isPutOff(loop.turnstile().knock(hello.hasResume(), socket.remoteAddress(), nowMs), nowMs)) {
            stage = Stage.MEASURING;
            loop.porter().admit(hello, socket.remoteAddress(), loop.random(), nowMs, given -> outcome = given);
            welcomeIfAdmitted(nowMs);
            if (stage == Stage.MEASURING) {
                downlink.ping(nowMs);
            }
        }
    }

    /** The clock is measured while the porter decides. */
    private void welcomeIfAdmitted(long nowMs) {
        if (stage == Stage.MEASURING && outcome instanceof Porter.Refused refused) {
            refuse(refused.reason(), refused.detail(), nowMs);
        } else if (stage == Stage.MEASURING
                && outcome instanceof Porter.Admitted admitted
                && pinger.isMeasured()
                && !isPutOff(loop.turnstile().recognise(admitted.pass().character(), nowMs), nowMs)) {
            stage = Stage.AWAITING_ENTER;
            welcomedMs = nowMs;
            downlink.send(loop.welcome(), nowMs);
            tellNodesIfChanged(nowMs);
        }
    }

    private void tellNodesIfChanged(long nowMs) {
        if (toldNodesVersion != loop.nodes().version() && isWelcome()) {
            toldNodesVersion = loop.nodes().version();
            downlink.send(loop.nodes().encodeFor(number), nowMs);
        }
    }

    private void pong(Wire.Pong pong, long nowMs) {
        long waitedMs = pinger.unansweredMs(nowMs);
        if (!pinger.answer(pong, nowMs)) {
            refuse(Farewell.FAREWELL_MALFORMED, "a Pong that answers no Ping", nowMs);
        } else if (stage == Stage.MEASURING && pinger.isMeasured()) {
            welcomeIfAdmitted(nowMs);
            place.askBy(nowMs);
        } else if (stage == Stage.MEASURING) {
            downlink.ping(nowMs);
        } else if (play != null) {
            loop.counters().timing(Counters.Timing.ROUND_TRIP).record((double) waitedMs);
            challenger.check(pong);
            play.player().confirm(downlink.noticeBeforePing());
            play.player().restate(pinger.timeModifiedMs(nowMs), challenger.failures(), nowMs);
        }
    }

    private void enter(Wire.Enter enter, long nowMs) {
        if (stage != Stage.AWAITING_ENTER || !(outcome instanceof Porter.Admitted admitted)) {
            refuse(Farewell.FAREWELL_MALFORMED, "an Enter comes once, after the Welcome", nowMs);
            return;
        }
        if (isPutOff(loop.turnstile().enter(admitted.pass().isResume()), nowMs)) {
            return;
        }
        stage = Stage.ENTERED;
        PlayerLink player = new PlayerLink(
                admitted.pass().entering(welcomedMs, enter.getLastNotice(), loop.random()),
                loop.session(number, welcomedMs),
                intake.spawnOf(enter),
                peerAt(enter.getPeerPort(), nowMs),
                loop.post(),
                loop.counters(),
                nowMs);
        play = new Play(loop, player, admitted.applicant(), pinger, mailbag, intake, downlink, place);
        if (admitted.pass().isResume()) {
            mailbag.skipChannelsBefore(nowMs);
        }
    }

    /** The address is the socket's own, so that no client can point its peers at someone else. */
    private Line.@Nullable Peer peerAt(int port, long nowMs) {
        if (!loop.rules().sync().mesh() || port < Limits.LOWEST_PEER_PORT || port > 65_535) {
            return null;
        }
        byte[] secret = new byte[Proofs.KEY_BYTES];
        loop.random().nextBytes(secret);
        return new Line.Peer(socket.remoteAddress(), port, pinger.timeModifiedMs(nowMs), secret);
    }

    private void heard(Wire.Delivery delivery, long nowMs) {
        if (intake.hear(delivery)) {
            loop.counters().count(Counters.Event.DIRECT_DELIVERIES);
        } else {
            refuse(Farewell.FAREWELL_MALFORMED, "a report of a message that no peer may send", nowMs);
        }
    }

    private void commands(List<Wire.Command> sent, long nowMs) {
        if (play == null || !play.isInWorld()) {
            refuse(Farewell.FAREWELL_MALFORMED, "a Command before Entered", nowMs);
        } else {
            refuseIf(play.submit(sent, nowMs), nowMs);
        }
    }

    private static String explain(Farewell dismissal) {
        return switch (dismissal) {
            case FAREWELL_REPLACED -> "this account has logged in again";
            case FAREWELL_EXPIRED -> "that login is over";
            case FAREWELL_LOGIN_REFUSED -> "this version of the game cannot load the character's save";
            case FAREWELL_KICKED, FAREWELL_BANNED -> "an operator has ended this login";
            default -> "the world lost touch with this connection";
        };
    }
}
