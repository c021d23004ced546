package dev.plesio.server.core.session;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.interest.View;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.session.inbound.CommandValidator;
import dev.plesio.server.core.session.inbound.PlayerLink;
import dev.plesio.server.core.session.inbound.RewindLimit;
import dev.plesio.server.core.session.login.Authenticator;
import dev.plesio.server.core.session.outbound.FrameSender;
import dev.plesio.server.core.session.outbound.SendQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of a connection that begins with the client's Enter message. It passes commands to the {@link PlayerLink},
 * and what comes back to the {@link View} and the {@link SendQueue}.
 */
final class InWorldSession {
    /** A move stamped this far ahead of its arrival means that the client's clock has jumped or is running fast. */
    private static final long SUSPECT_LEAD_MS = 50;

    /** Timeouts and retries of a player in the world are checked this often, which is less often than its view. */
    private static final long TIMEOUT_CHECK_MS = 200;

    private final GatewayLoop loop;
    private final LoopServices services;
    private final Connection connection;
    private final TimerWheel<Connection>.Entry entry;
    private final Authenticator.Admitted admitted;
    private final PlayerLink player;
    private final ClockSync clockSync;
    private final CommandValidator validator;
    private final FrameSender frameSender;
    private final SendQueue sendQueue;
    private final CommandTrace trace = new CommandTrace();

    private @Nullable View view;
    private @Nullable RewindLimit rewindLimit;
    private long timeoutCheckMs;

    /** A resume skips the login rule. If its avatar turns out to be gone, the rule runs late, once, on another thread. */
    private boolean lateRuleStarted;

    private volatile Authenticator.@Nullable Outcome lateOutcome;

    InWorldSession(
            GatewayLoop loop,
            LoopServices services,
            Connection connection,
            TimerWheel<Connection>.Entry entry,
            Authenticator.Admitted admitted,
            PlayerLink player,
            ClockSync clockSync,
            CommandValidator validator,
            FrameSender frameSender,
            long nowMs) {
        this.loop = loop;
        this.services = services;
        this.connection = connection;
        this.entry = entry;
        this.admitted = admitted;
        this.player = player;
        this.clockSync = clockSync;
        this.validator = validator;
        this.frameSender = frameSender;
        // The previous connection of a client that resumes may have delivered the channels' messages until now.
        long skippedUpTo = admitted.grant().isResume() ? SequenceNumbers.before(nowMs) : 0;
        this.sendQueue = new SendQueue(services.channelSubscriber(), skippedUpTo, loop.whenPending(entry));
    }

    /** Returns the latest commands, and has further ones recorded for a while. */
    List<CommandTrace.Entry> readTrace(long nowMs) {
        return trace.read(services.config().game().registry(), nowMs);
    }

    void onPong(int failedChallenges, long nowMs) {
        player.acknowledgeByClient(frameSender.lastNoticeBeforePing());
        player.onPong(clockSync.timeModifiedMs(nowMs), failedChallenges, nowMs);
    }

    boolean announce(ClientMessage clientMessage) {
        if (isInWorld()) {
            sendQueue.addFromChannel(clientMessage);
        }
        return isInWorld();
    }

    void recheck(long nowMs) {
        player.recheck(nowMs);
    }

    /** Whether the player actor knows that the session has ended. */
    boolean isOver(long nowMs) {
        return player.isOver(nowMs);
    }

    /** Whether the client has been sent its avatar and its ticket, and has not left. */
    boolean isInWorld() {
        return view != null;
    }

    /** The zone that has the avatar. Only for a client that is in the world. */
    ZoneKey zone() {
        return player.latestStatus().entity().zone();
    }

    /** Passes on all of a packet's commands, or none. Only for a client that is in the world. */
    void submit(List<Wire.Command> sent, long nowMs) {
        RewindLimit limit = Objects.requireNonNull(rewindLimit);
        List<Command> commands = new ArrayList<>(sent.size());
        for (Wire.Command command : sent) {
            long expected = player.nextCommand() + commands.size();
            Command.Intent intent = validator.read(command, player.streamId(), nowMs);
            if (command.getNumber() != expected || intent == null) {
                connection.refuse(
                        Farewell.FAREWELL_MALFORMED,
                        "expected command " + expected + ": a move, a walk or a message",
                        nowMs);
                return;
            }
            commands.add(new Command(expected, limit.earliestMs(nowMs), nowMs, intent));
            if (intent instanceof Command.Move move) {
                limit.moved(move.motion().timeMs(), nowMs);
                if (move.motion().timeMs() > nowMs + SUSPECT_LEAD_MS) {
                    clockSync.hurry(nowMs);
                }
            }
            trace.onCommand(command, nowMs);
        }
        if (player.lacksRoomFor(commands)) {
            connection.refuse(
                    Farewell.FAREWELL_TOO_MANY,
                    "over " + Limits.UNACKNOWLEDGED_COMMANDS + " commands, or " + Limits.UNACKNOWLEDGED_BYTES
                            + " bytes of them, await a verdict",
                    nowMs);
        } else {
            player.submit(commands, nowMs);
        }
    }

    /** Takes a message from the player actor, or the zone's answer to moves. */
    void receive(ToConnection message, long nowMs) {
        if (message instanceof ToConnection.Moved moved) {
            if (view != null && player.onMoved(moved)) {
                view.follow(player.latestStatus(), nowMs);
            }
        } else if (message instanceof ToConnection.MovesDeclined) {
            player.rerouteMoves(nowMs);
        } else if (message instanceof ToConnection.Messages messages) {
            player.onMessages(messages.clientMessages(), nowMs).forEach(sendQueue::addResumable);
            trace.onClientMessages(messages.clientMessages());
        } else if (message instanceof ToConnection.Status status) {
            if (player.isContradictedBy(status.entity())) {
                connection.refuse(Farewell.FAREWELL_UNAVAILABLE, "the avatar was lost with a node", nowMs);
            } else if (player.onStatus(status, nowMs)) {
                follow(status, nowMs);
            }
        } else if (message instanceof ToConnection.Dismissed dismissed) {
            player.dismiss();
            connection.refuse(
                    dismissed.reason(),
                    dismissed.detail().isEmpty() ? explain(dismissed.reason()) : dismissed.detail(),
                    nowMs);
        } else if (message instanceof ToConnection.RunLoginRule && !lateRuleStarted) {
            lateRuleStarted = true;
            services.authenticator().rerunLoginRule(admitted, result -> lateOutcome = result);
        }
    }

    /** Sends the client a packet, if one is due. Returns when to call this again at the latest. */
    long serve(long nowMs) {
        if (clockSync.isStalled(nowMs)) {
            player.reportSilence(clockSync.lastContactMs(), nowMs);
        }
        return frameSender.flushIfDue(Objects.requireNonNull(view), sendQueue, nowMs);
    }

    /** Sends the retries that are due, and ends the connection if the client or the player actor is too far behind. */
    void checkTimeouts(long nowMs) {
        if (nowMs < timeoutCheckMs && isInWorld()) {
            return;
        }
        timeoutCheckMs = nowMs + TIMEOUT_CHECK_MS;
        if (lateOutcome instanceof Authenticator.Refused refused) {
            connection.refuse(refused.reason(), refused.detail(), nowMs);
        } else if (lateOutcome instanceof Authenticator.Admitted late && connection.isLoggedIn()) {
            lateOutcome = null;
            player.onLoginRuleResult(late.grant().loginMessage(), nowMs);
        }
        player.tick(nowMs);
        int idleTimeoutMs = services.config().idleTimeoutMs();
        if (clockSync.unansweredMs(nowMs) > idleTimeoutMs) {
            connection.refuse(Farewell.FAREWELL_TIMED_OUT, "no answer to a ping for " + idleTimeoutMs + " ms", nowMs);
        } else if (sendQueue.isOverfull()) {
            connection.refuse(
                    Farewell.FAREWELL_TOO_SLOW,
                    "over " + Limits.UNSENT_BYTES + " bytes of messages are waiting",
                    nowMs);
        } else if (player.silenceMs(nowMs) > Limits.WORLD_SILENCE_MS) {
            connection.refuse(Farewell.FAREWELL_UNAVAILABLE, "the world does not answer", nowMs);
        }
    }

    void leave(Parting parting, long nowMs) {
        sendQueue.leaveChannels(nowMs);
        if (view != null) {
            view.close(nowMs);
            view = null;
            if (parting == Parting.LOST) {
                player.reportSilence(clockSync.lastContactMs(), nowMs);
            }
        }
        player.logOut(parting, nowMs);
    }

    private void follow(ToConnection.Status status, long nowMs) {

        if (view == null) {
            services.channelSubscriber().joinBroadcast(sendQueue, nowMs);
            loop.worldStates().forEach(sendQueue::addFromChannel);
        }
        sendQueue.setChannels(status.entity().gameplay().lists().channels(), nowMs);
        trace.onAvatarState(status.entity());
        WorldKey world = status.entity().zone().world();
        if (view == null) {
            long resendsUntilMs = status.attachResult().resumed()
                    ? nowMs + services.config().info().rules().maxAgeMs()
                    : 0;
            rewindLimit = new RewindLimit(clockSync, services.config().maxRewindMs(), resendsUntilMs);
            view = loop.replica(world).openView(status, loop.whenPending(entry), nowMs);
            frameSender.sendEntered(
                    status.entity(),
                    status.attachResult(),
                    services.authenticator()
                            .ticketFor(player.onAttached(status.attachResult(), nowMs), admitted.pendingLogin()),
                    nowMs);
            entry.scheduleBy(nowMs);
        } else if (!world.equals(view.world())) {
            view = view.moveTo(status, loop.replica(world), nowMs);
        } else {
            view.follow(player.latestStatus(), nowMs);
        }
        if (frameSender.setAvatar(status.entity())) {
            entry.scheduleBy(nowMs);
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
