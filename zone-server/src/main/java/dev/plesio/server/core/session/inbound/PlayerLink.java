package dev.plesio.server.core.session.inbound;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.player.PlayerActor;
import dev.plesio.server.core.reliable.DelayedAck;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.RetryTimer;
import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.Batches;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.session.Limits;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A connection's link to its {@link PlayerActor}, which may be on another node. It sends the client's commands as a
 * reliable stream, and receives the client's messages as another. It also keeps the session alive by repeating
 * {@link ToPlayer.Attach}. That carries the avatar's last known state, from which a player actor that has crashed
 * restores it.
 *
 * <p>While no other command is under way, moves bypass the player actor as {@link DirectMoves}.
 */
public final class PlayerLink {
    private static final long RETRY_MS = 500;
    private static final long KEEP_ALIVE_MS = 3_000;

    /** An unanswered keep-alive is repeated sooner, or four losses in a row would end the session's lease. */
    private static final long KEEP_ALIVE_RETRY_MS = 1_000;

    /**
     * With three commands in flight, further ones wait and then share a batch. So a cluster that falls behind has less
     * work for each command, and can catch up. The queue is bounded by {@link #lacksRoomFor}.
     */
    private static final ReliableSender.Config COMMANDS =
            new ReliableSender.Config(RETRY_MS, 3, ReliableSender.MAX_BATCH_BYTES, Integer.MAX_VALUE);

    /**
     * Peers timestamp their packets by this client's clock. They are sent its offset again once that has drifted this
     * far.
     */
    private static final long CLOCK_DRIFT_MS = 20;

    private final long id;
    private final Session session;
    private final @Nullable Vec3 spawn;
    private final ActorBus bus;
    private final Counters counters;
    private final ReliableSender<Command> commands = new ReliableSender<>(COMMANDS);
    /** Holds moves only while {@link #commands} is empty, so the two never overtake each other. */
    private final DirectMoves directMoves = new DirectMoves();

    private final ReliableReceiver clientMessages = new ReliableReceiver();
    private final DelayedAck delayedAck = new DelayedAck();

    /** Repeats the first {@link ToPlayer.Attach} until there is an avatar, and at the end {@link ToPlayer.Logout}. */
    private final RetryTimer requestTimer = new RetryTimer(RETRY_MS);

    /** The avatar's last known state; null until the player actor has answered. */
    private @Nullable EntityState entity;

    private ToConnection.@Nullable Status status;
    private ConnectionInfo connectionInfo;
    private LoginGrant grant;
    private Parting parting = Parting.LOST;
    private long lastReadByClient;
    private long lastStatusMs;
    private long keepAliveSentMs;
    private boolean keepAliveAnswered;
    private long loggedOutMs = StateMachine.NEVER;
    private boolean dismissed;

    /** Whether the next command is to carry the acknowledgement of a verdict. */
    private boolean owesAck;

    public PlayerLink(
            LoginGrant grant,
            Session session,
            @Nullable Vec3 spawn,
            ConnectionInfo.@Nullable Peer peer,
            ActorBus bus,
            Counters counters,
            long nowMs) {
        this.id = grant.character();
        this.grant = grant;
        this.connectionInfo = new ConnectionInfo(nowMs, peer, 0, 0);
        this.session = session;
        this.spawn = spawn;
        this.bus = bus;
        this.counters = counters;
        this.lastStatusMs = nowMs;
        attach(nowMs);
    }

    /** The last status, brought up to date with the moves that the zone has accepted since. */
    public ToConnection.Status latestStatus() {
        return directMoves.applyTo(Objects.requireNonNull(status));
    }

    /** Call for the first status. Returns the grant to put into the client's resume ticket. */
    public LoginGrant onAttached(AttachResult attachResult, long nowMs) {
        grant = grant.afterAttach(attachResult);
        if (reportedVersion() < connectionInfo.version()) {
            // The avatar was already in the world, and still has the previous connection's info.
            attach(nowMs);
        }
        return grant;
    }

    /** Call when the login rule has accepted a resuming client, for which it was skipped at first. */
    public void onLoginRuleResult(@Nullable EncodedMessage loginMessage, long nowMs) {
        grant = grant.afterLoginRule(loginMessage);
        attach(nowMs);
    }

    /** The client has read its messages up to this number, so no resume will need them. */
    public void acknowledgeByClient(long number) {
        lastReadByClient = number;
    }

    public long streamId() {
        return grant.streamId();
    }

    /** The sequence number that the client's next command must have. */
    public long nextCommand() {
        return (entity == null ? 0 : entity.lastCommand()) + directMoves.size() + commands.size() + 1;
    }

    /** Whether adding these commands would exceed the limit on the number or size of unacknowledged ones. */
    public boolean lacksRoomFor(List<Command> more) {
        int payloadBytes = commands.bytes() - commands.size() * Command.OVERHEAD_BYTES;
        for (Command command : more) {
            payloadBytes += command.payloadBytes();
        }
        return directMoves.size() + commands.size() + more.size() > Limits.UNACKNOWLEDGED_COMMANDS
                || payloadBytes > Limits.UNACKNOWLEDGED_BYTES;
    }

    /** How long ago the player actor last sent a status. */
    public long silenceMs(long nowMs) {
        return nowMs - lastStatusMs;
    }

    public void submit(List<Command> more, long nowMs) {
        delayedAck.onCommands(nowMs);
        if (entity != null && commands.isEmpty() && !owesAck && directMoves.canTake(more)) {
            bus.toZone(
                    entity.zone(),
                    new ToZone.Moves(id, entity.epoch(), entity.lastActorMessage(), session, directMoves.add(more)));
        } else {
            takeBackMoves();
            more.forEach(commands::add);
            sendCommands(commands.poll(nowMs));
        }
    }

    /** Takes the zone's acknowledgement. Returns whether it has changed the {@link #latestStatus}. */
    public boolean onMoved(ToConnection.Moved moved) {
        return entity != null && directMoves.onMoved(moved, entity);
    }

    /** Sends the moves that went straight to the zone again, by way of the player actor. */
    public void rerouteMoves(long nowMs) {
        takeBackMoves();
        sendCommands(commands.poll(nowMs));
    }

    /**
     * Whether the reported state disagrees with this connection about which commands have run. Only a crash causes
     * that: it can leave a second copy of the avatar, or make a player actor admit a client with an older state than
     * the zone has.
     */
    public boolean isContradictedBy(EntityState reported) {
        if (entity == null || reported.epoch() < entity.epoch()) {
            return false;
        }
        return reported.lastCommand() >= nextCommand()
                || (reported.epoch() > entity.epoch() && reported.lastCommand() < entity.lastCommand());
    }

    /** Takes the avatar's state, which acknowledges its commands. Returns false if a later state is already known. */
    public boolean onStatus(ToConnection.Status latest, long nowMs) {
        EntityState reported = latest.entity();
        lastStatusMs = nowMs;
        // A status that has news may have come unasked, and proves nothing about the keep-alive.
        keepAliveAnswered |= entity == null || reported.isSameForConnection(entity);
        if (entity == null) {
            requestTimer.stop();
        } else if (!reported.isAtLeast(entity) || reported.lastCommand() < entity.lastCommand()) {
            return false;
        }
        boolean hasNewOwner = entity != null && reported.epoch() != entity.epoch();
        entity = reported;
        status = latest;
        directMoves.onStatus(reported);
        if (reportedVersion() > connectionInfo.version()) {
            // The avatar has a late update from the previous connection, which this one must override.
            updateConnectionInfo(
                    connectionInfo.peer(), connectionInfo.tamperings(), connectionInfo.silentSinceMs(), nowMs);
        }
        // After a hand-off or a crash, the avatar lacks any moves that this status does not acknowledge.
        if (commands.acknowledge(reported.lastCommand(), nowMs) || hasNewOwner) {
            rerouteMoves(nowMs);
        }
        return true;
    }

    /**
     * Returns those of the client's messages that are new, and acknowledges the batch. If the only new one is a verdict
     * and more commands are expected, those carry the acknowledgement instead.
     */
    public List<ClientMessage> onMessages(List<ClientMessage> batch, long nowMs) {
        List<ClientMessage> fresh = clientMessages.accept(batch);
        // A batch of three has filled the sender's window, so its acknowledgement must not wait.
        owesAck = fresh.size() == 1
                && batch.size() <= 2
                && fresh.get(0).kind() == ClientMessage.Kind.VERDICT
                && delayedAck.expectsAnother(nowMs);
        if (!owesAck) {
            bus.toPlayer(id, new ToPlayer.ConnectionAck(session, clientMessages.last()));
        }
        return fresh;
    }

    /** Tells the zone that the client has gone silent, if the avatar would otherwise keep running. */
    public void reportSilence(long sinceMs, long nowMs) {
        if (entity != null
                && !connectionInfo.isSilent()
                && !dismissed
                && latestStatus().entity().isMovedByClient()) {
            updateConnectionInfo(connectionInfo.peer(), connectionInfo.tamperings(), sinceMs, nowMs);
        }
    }

    /** Call for each pong. Tells the zone if what it knows of this connection is out of date. */
    public void onPong(long timeModifiedMs, int tamperings, long nowMs) {
        ConnectionInfo.Peer peer = connectionInfo.peer();
        boolean drifted = peer != null && Math.abs(peer.timeModifiedMs() - timeModifiedMs) > CLOCK_DRIFT_MS;
        if (drifted || tamperings != connectionInfo.tamperings() || connectionInfo.isSilent()) {
            ConnectionInfo.Peer updatedPeer = peer == null
                    ? null
                    : new ConnectionInfo.Peer(peer.address(), peer.port(), timeModifiedMs, peer.secret());
            updateConnectionInfo(updatedPeer, tamperings, 0, nowMs);
        }
    }

    /** A logout sends all unacknowledged commands one last time, since they decide where the avatar is saved. */
    public void logOut(Parting how, long nowMs) {
        takeBackMoves();
        List<Command> last = commands.drain();
        parting = how;
        loggedOutMs = nowMs;
        requestTimer.start(nowMs);
        if (!dismissed) {
            if (how == Parting.LOGOUT) {
                Batches.of(last, Command::bytes).forEach(this::sendCommands);
            }
            sendLogout();
        }
    }

    /** Call when the player actor has ended the session. */
    public void dismiss() {
        dismissed = true;
    }

    /** Whether the player actor knows that the session is over, or has seen its lease expire by now. */
    public boolean isOver(long nowMs) {
        return dismissed || (isLoggedOut() && nowMs - loggedOutMs > Session.LEASE_MS);
    }

    /** Repeats whatever is unanswered. Call when a node has been lost, since the player actor may have been on it. */
    public void recheck(long nowMs) {
        if (!isLoggedOut()) {
            attach(nowMs);
            commands.resend(nowMs);
            rerouteMoves(nowMs);
        } else if (!dismissed) {
            sendLogout();
        }
    }

    /** Sends the retries and keep-alives that are due. */
    public void tick(long nowMs) {
        if (requestTimer.dueMs() <= nowMs) {
            counters.count(Counters.Event.RETRIES);
            // Others see the avatar until its logout arrives, so that one small message never backs off.
            if (!isLoggedOut()) {
                requestTimer.backOff();
            }
            requestTimer.start(nowMs);
            recheck(nowMs);
        } else if (commands.checkTimeout(nowMs) || directMoves.dueMs() <= nowMs - RETRY_MS) {
            counters.count(Counters.Event.RETRIES);
            recheck(nowMs);
        } else if (isKeepAliveDue(nowMs) && !isLoggedOut()) {
            attach(nowMs);
        }
    }

    private boolean isLoggedOut() {
        return loggedOutMs != StateMachine.NEVER;
    }

    private boolean isKeepAliveDue(long nowMs) {
        return nowMs - keepAliveSentMs >= (keepAliveAnswered ? KEEP_ALIVE_MS : KEEP_ALIVE_RETRY_MS);
    }

    private void takeBackMoves() {
        directMoves.drain().forEach(commands::add);
    }

    /** The version of the connection's info that the avatar has. */
    private long reportedVersion() {
        return entity == null ? 0 : entity.gameplay().connectionInfo().version();
    }

    private void updateConnectionInfo(
            ConnectionInfo.@Nullable Peer peer, int tamperings, long silentSinceMs, long nowMs) {
        long version = Math.max(nowMs, Math.max(connectionInfo.version(), reportedVersion()) + 1);
        connectionInfo = new ConnectionInfo(version, peer, tamperings, silentSinceMs);
        attach(nowMs);
    }

    private void attach(long nowMs) {
        bus.toPlayer(id, attachMessage());
        keepAliveSentMs = nowMs;
        keepAliveAnswered = false;
        if (entity == null) {
            requestTimer.start(nowMs);
        }
    }

    private ToPlayer.Attach attachMessage() {
        return new ToPlayer.Attach(session, grant, connectionInfo, lastReadByClient, spawn, entity);
    }

    private void sendLogout() {
        bus.toPlayer(id, new ToPlayer.Logout(session, parting, entity == null ? null : attachMessage()));
    }

    private void sendCommands(List<Command> batch) {
        if (!batch.isEmpty()) {
            owesAck = false;
            bus.toPlayer(id, new ToPlayer.Commands(session, batch, clientMessages.last()));
        }
    }
}
