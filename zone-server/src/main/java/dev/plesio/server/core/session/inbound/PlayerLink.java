package dev.plesio.server.core.session.inbound;

import dev.plesio.game.Parting;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.player.AttachResult;
import dev.plesio.server.core.player.LoginGrant;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.player.Session;
import dev.plesio.server.core.reliable.Backoff;
import dev.plesio.server.core.reliable.DelayedAck;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.session.Limits;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's line to its player, over a post that loses messages: it repeats whatever has not been answered. */
public final class PlayerLink {
    private static final long RETRY_MS = 500;
    private static final long KEEP_ALIVE_MS = 3_000;
    private static final long UNANSWERED_MS = 1_000;

    /**
     * With this many commands on their way, further ones wait and then go together. A cluster that falls behind thus has
     * less to do for each command, and not more. Until then each sending repeats those before it, so
     * one that is lost or overtaken, as when a shard moves, holds up nothing.
     */
    private static final int MAX_UNDER_WAY = 3;

    /** Peers stamp their packets by this client's clock, and are told again once it has strayed this far. */
    private static final long CLOCK_SLACK_MS = 20;

    private final long id;

    private final Session session;
    private final @Nullable Vec3 spawn;
    private final MessageBus bus;
    private final Counters counters;
    private final ArrayDeque<Command> unsettled = new ArrayDeque<>();

    private final Backoff backoff = new Backoff(RETRY_MS);
    private final DelayedAck delayedAck = new DelayedAck();
    private @Nullable EntityState entity;
    private ConnectionInfo connectionInfo;
    private LoginGrant grant;
    private Parting parting = Parting.LOST;
    private long confirmed;
    private int unsettledBytes;
    private long lastSent;
    private long lastClientMessage;
    private long heardMs;
    private long keepAliveMs;
    private long retryMs = StateMachine.NEVER;
    private long loggedOutMs = StateMachine.NEVER;
    private boolean dismissed;

    public PlayerLink(
            LoginGrant grant,
            Session session,
            @Nullable Vec3 spawn,
            ConnectionInfo.@Nullable Peer peer,
            MessageBus bus,
            Counters counters,
            long nowMs) {
        this.id = grant.character();
        this.grant = grant;
        this.connectionInfo = new ConnectionInfo(nowMs, peer, 0, 0);
        this.session = session;
        this.spawn = spawn;
        this.bus = bus;
        this.counters = counters;
        this.heardMs = nowMs;
        attach(nowMs);
    }

    /** The avatar as last heard of; null until the player has answered. */
    public @Nullable EntityState entity() {
        return entity;
    }

    /** For the first status. Returns what a ticket is to hold. */
    public LoginGrant receive(AttachResult attachResult, long nowMs) {
        grant = grant.received(attachResult);
        // An avatar that was in the world already has yet to hear of this connection.
        keepAliveMs = entity != null && entity.gameplay().connectionInfo().version() < connectionInfo.version()
                ? nowMs
                : keepAliveMs;
        return grant;
    }

    /** The login rule has now let a resume in that had skipped it. */
    public void readmit(@Nullable EncodedMessage greeting, long nowMs) {
        grant = grant.afterLoginRule(greeting);
        attach(nowMs);
    }

    /** The client has read the letters up to this number, so no resume will need them. */
    public void confirm(long number) {
        confirmed = number;
    }

    public long streamId() {
        return grant.streamId();
    }

    public long nextCommand() {
        return (entity == null ? 0 : entity.lastCommand()) + unsettled.size() + 1;
    }

    /** Whether these would be too many, or too large, to await their verdicts with those that already do. */
    public boolean lacksRoomFor(List<Command> commands) {
        return unsettled.size() + commands.size() > Limits.UNSETTLED_COMMANDS
                || unsettledBytes + bytesOf(commands) > Limits.UNSETTLED_BYTES;
    }

    public long silenceMs(long nowMs) {
        return nowMs - heardMs;
    }

    public void submit(List<Command> commands, long nowMs) {
        unsettled.addAll(commands);
        unsettledBytes += bytesOf(commands);
        delayedAck.beat(nowMs);
        sendUnsent();
        retryMs = Math.min(retryMs, nowMs + backoff.waitMs());
    }

    /**
     * Whether the avatar has other commands behind it than the client was told. Only a crash brings that about: it leaves a
     * second copy, or a Player that lets a client in on an older state than the zone has.
     */
    public boolean isContradictedBy(EntityState reported) {
        if (entity == null || reported.epoch() < entity.epoch()) {
            return false;
        }
        return reported.lastCommand() >= nextCommand()
                || (reported.epoch() > entity.epoch() && reported.lastCommand() < entity.lastCommand());
    }

    /** Takes a status, and returns false if it is older than one already taken. */
    public boolean hear(EntityState reported, long nowMs) {
        heardMs = nowMs;
        if (entity != null && (!reported.isAtLeast(entity) || reported.lastCommand() < entity.lastCommand())) {
            return false;
        }
        boolean progressed = entity == null || reported.lastCommand() > entity.lastCommand();
        entity = reported;
        long toldVersion = reported.gameplay().connectionInfo().version();
        if (toldVersion > connectionInfo.version()) {
            // The connection before this one has had the last word.
            tell(
                    new ConnectionInfo(
                            toldVersion + 1,
                            connectionInfo.peer(),
                            connectionInfo.tamperings(),
                            connectionInfo.silentSinceMs()),
                    nowMs);
        }
        while (!unsettled.isEmpty() && unsettled.getFirst().number() <= reported.lastCommand()) {
            unsettledBytes -= unsettled.removeFirst().payloadBytes();
        }
        if (progressed) {
            backoff.answered();
            sendUnsent();
            retryMs = unsettled.isEmpty() ? StateMachine.NEVER : nowMs + backoff.waitMs();
        }
        return true;
    }

    /** Passes on the letters that are new, and acknowledges all. For a lone new verdict, that can be left to the next commands. */
    public void take(List<ClientMessage> clientMessages, Consumer<ClientMessage> client, long nowMs) {
        int fresh = 0;
        for (ClientMessage clientMessage : clientMessages) {
            if (clientMessage.number() > lastClientMessage) {
                lastClientMessage = clientMessage.number();
                fresh++;
                client.accept(clientMessage);
            }
        }
        if (fresh != 1
                || clientMessages.size() > 2
                || clientMessages.get(clientMessages.size() - 1).kind() != ClientMessage.Kind.VERDICT
                || !delayedAck.expectsAnother(nowMs)) {
            bus.toPlayer(id, new ToPlayer.Delivered(session, lastClientMessage));
        }
    }

    /** Tells the world that the client is no longer heard, if its avatar is running on a motion of the client's own. */
    public void fallSilent(long sinceMs, long nowMs) {
        if (entity != null && !connectionInfo.isSilent() && !dismissed && isUnderWay(entity.motion())) {
            tell(
                    new ConnectionInfo(nextVersion(nowMs), connectionInfo.peer(), connectionInfo.tamperings(), sinceMs),
                    nowMs);
        }
    }

    /** For each pong. Tells the world if what it knows of this connection has become untrue. */
    public void restate(long timeModifiedMs, int tamperings, long nowMs) {
        ConnectionInfo.Peer peer = connectionInfo.peer();
        boolean strayed = peer != null && Math.abs(peer.timeModifiedMs() - timeModifiedMs) > CLOCK_SLACK_MS;
        if (strayed || tamperings != connectionInfo.tamperings() || connectionInfo.isSilent()) {
            ConnectionInfo.Peer timed = peer == null
                    ? null
                    : new ConnectionInfo.Peer(peer.address(), peer.port(), timeModifiedMs, peer.secret());
            tell(new ConnectionInfo(nextVersion(nowMs), timed, tamperings, 0), nowMs);
        }
    }

    private void tell(ConnectionInfo changed, long nowMs) {
        connectionInfo = changed;
        attach(nowMs);
    }

    private long nextVersion(long nowMs) {
        return Math.max(connectionInfo.version() + 1, nowMs);
    }

    private static boolean isUnderWay(Motion motion) {
        return motion.walkMs() == 0
                && (motion.velocity().groundLength() > 0
                        || motion.acceleration().groundLength() > 0);
    }

    /** The last commands go ahead once more, since a character is saved where they leave it. */
    public void logOut(Parting how, long nowMs) {
        if (how == Parting.LOGOUT && !dismissed) {
            send(unsettled);
        }
        unsettled.clear();
        parting = how;
        loggedOutMs = nowMs;
        retryMs = nowMs + backoff.waitMs();
        if (!dismissed) {
            sendLogout();
        }
    }

    public void dismiss() {
        dismissed = true;
    }

    /** Whether the player knows that the session is over, or would have found out by itself by now. */
    public boolean isOver(long nowMs) {
        return dismissed || (loggedOutMs != StateMachine.NEVER && nowMs - loggedOutMs > PlayerActor.LEASE_MS);
    }

    public void recheck(long nowMs) {
        if (loggedOutMs == StateMachine.NEVER) {
            attach(nowMs);
            send(unsettled);
        } else if (!dismissed) {
            sendLogout();
        }
    }

    public void tick(long nowMs) {
        if (nowMs >= retryMs) {
            counters.count(Counters.Event.RETRIES);
            backoff.runOut();
            retryMs = nowMs + backoff.waitMs();
            if (loggedOutMs != StateMachine.NEVER) {
                sendLogout();
            } else {
                attach(nowMs);
                send(unsettled);
            }
        } else if (isKeepAliveDue(nowMs) && loggedOutMs == StateMachine.NEVER) {
            attach(nowMs);
        }
    }

    /** One that has had no answer is repeated sooner, or four losses in a row would end the Player's lease. */
    private boolean isKeepAliveDue(long nowMs) {
        long sentMs = keepAliveMs - KEEP_ALIVE_MS;
        return nowMs >= (heardMs < sentMs ? sentMs + UNANSWERED_MS : keepAliveMs);
    }

    private void sendLogout() {
        bus.toPlayer(id, new ToPlayer.Logout(session, parting, entity == null ? null : attachment()));
    }

    private ToPlayer.Attach attachment() {
        return new ToPlayer.Attach(session, grant, connectionInfo, confirmed, spawn, entity);
    }

    private void attach(long nowMs) {
        bus.toPlayer(id, attachment());
        keepAliveMs = nowMs + KEEP_ALIVE_MS;
        if (entity == null) {
            retryMs = nowMs + backoff.waitMs();
        }
    }

    private static int bytesOf(List<Command> commands) {
        int bytes = 0;
        for (Command command : commands) {
            bytes += command.payloadBytes();
        }
        return bytes;
    }

    private void sendUnsent() {
        if (!unsettled.isEmpty()
                && unsettled.getLast().number() > lastSent
                && lastSent - unsettled.getFirst().number() + 1 < MAX_UNDER_WAY) {
            send(unsettled);
        }
    }

    /** They end with the newest. */
    private void send(Collection<Command> commands) {
        lastSent = nextCommand() - 1;
        Command.inBatches(
                commands, batch -> bus.toPlayer(id, new ToPlayer.Commands(session, batch, lastClientMessage)));
    }
}
