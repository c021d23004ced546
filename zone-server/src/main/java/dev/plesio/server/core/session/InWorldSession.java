package dev.plesio.server.core.session;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import dev.plesio.server.core.interest.View;
import dev.plesio.server.core.messages.Command;
import dev.plesio.server.core.messages.LoginGrant;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.session.inbound.CommandValidator;
import dev.plesio.server.core.session.inbound.PlayerLink;
import dev.plesio.server.core.session.inbound.RewindLimit;
import dev.plesio.server.core.session.login.PendingLogin;
import dev.plesio.server.core.session.outbound.FrameSender;
import dev.plesio.server.core.session.outbound.SendQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The part of a connection that begins with the client's Enter message. It passes commands to the {@link PlayerLink},
 * and what comes back to the {@link View} and the {@link SendQueue}. If the connection has to end, a method returns the
 * {@code Goodbye} to send.
 */
final class InWorldSession {
    /** A move stamped this far ahead of its arrival means that the client's clock has jumped or is running fast. */
    private static final long SUSPECT_LEAD_MS = 50;

    private final GatewayLoop loop;
    private final LoopServices services;
    private final PlayerLink player;
    private final PendingLogin pendingLogin;
    private final ClockSync clockSync;
    private final SendQueue sendQueue;
    private final CommandValidator validator;
    private final FrameSender frameSender;
    private final TimerWheel<Connection>.Entry entry;
    private final CommandTrace trace = new CommandTrace();

    private @Nullable View view;
    private @Nullable RewindLimit rewindLimit;

    InWorldSession(
            GatewayLoop loop,
            LoopServices services,
            PlayerLink player,
            PendingLogin pendingLogin,
            ClockSync clockSync,
            SendQueue sendQueue,
            CommandValidator validator,
            FrameSender frameSender,
            TimerWheel<Connection>.Entry entry) {
        this.loop = loop;
        this.services = services;
        this.player = player;
        this.pendingLogin = pendingLogin;
        this.clockSync = clockSync;
        this.sendQueue = sendQueue;
        this.validator = validator;
        this.frameSender = frameSender;
        this.entry = entry;
    }

    /** Returns the latest commands, and has further ones recorded for a while. */
    List<CommandTrace.Entry> readTrace(long nowMs) {
        return trace.read(services.config().game().registry(), nowMs);
    }

    void onPong(int failedChallenges, long nowMs) {
        player.acknowledgeByClient(frameSender.lastNoticeBeforePing());
        player.onPong(clockSync.timeModifiedMs(nowMs), failedChallenges, nowMs);
    }

    void onLoginRuleResult(LoginGrant grant, long nowMs) {
        player.onLoginRuleResult(grant.loginMessage(), nowMs);
    }

    void onDismissed() {
        player.dismiss();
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

    /** Passes on all of a packet's commands, or none. Only for a client that is in the world. */
    Optional<Goodbye> submit(List<Wire.Command> sent, long nowMs) {
        RewindLimit limit = Objects.requireNonNull(rewindLimit);
        List<Command> commands = new ArrayList<>(sent.size());
        for (Wire.Command command : sent) {
            long expected = player.nextCommand() + commands.size();
            Command.Intent intent = validator.read(command, player.streamId(), nowMs);
            if (command.getNumber() != expected || intent == null) {
                return goodbye(
                        Farewell.FAREWELL_MALFORMED, "expected command " + expected + ": a move, a walk or a message");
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
            return goodbye(
                    Farewell.FAREWELL_TOO_MANY,
                    "over " + Limits.UNACKNOWLEDGED_COMMANDS + " commands, or " + Limits.UNACKNOWLEDGED_BYTES
                            + " bytes of them, await a verdict");
        }
        player.submit(commands, nowMs);
        return Optional.empty();
    }

    /** Takes client messages or a status from the player actor, or the zone's answer to moves. */
    Optional<Goodbye> receive(ToConnection message, long nowMs) {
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
                return goodbye(Farewell.FAREWELL_UNAVAILABLE, "the avatar was lost with a node");
            }
            if (player.onStatus(status, nowMs)) {
                follow(status, nowMs);
            }
        }
        return Optional.empty();
    }

    /** Sends the client a packet, if one is due. Returns when to call this again at the latest. */
    long serve(long nowMs) {
        if (clockSync.isStalled(nowMs)) {
            player.reportSilence(clockSync.lastContactMs(), nowMs);
        }
        return frameSender.flushIfDue(Objects.requireNonNull(view), nowMs);
    }

    /** Sends the retries that are due, and ends the connection if the client or the player actor is too far behind. */
    Optional<Goodbye> checkTimeouts(long nowMs) {
        player.tick(nowMs);
        int idleTimeoutMs = services.config().idleTimeoutMs();
        if (clockSync.unansweredMs(nowMs) > idleTimeoutMs) {
            return goodbye(Farewell.FAREWELL_TIMED_OUT, "no answer to a ping for " + idleTimeoutMs + " ms");
        }
        if (sendQueue.isOverfull()) {
            return goodbye(
                    Farewell.FAREWELL_TOO_SLOW, "over " + Limits.UNSENT_BYTES + " bytes of messages are waiting");
        }
        return player.silenceMs(nowMs) > Limits.WORLD_SILENCE_MS
                ? goodbye(Farewell.FAREWELL_UNAVAILABLE, "the world does not answer")
                : Optional.empty();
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

        sendQueue.setChannels(status.entity().gameplay().lists().channels(), nowMs);
        trace.onAvatarState(status.entity());
        WorldKey world = status.entity().zone().world();
        if (view == null) {
            long resendsUntilMs = status.attachResult().resumed()
                    ? nowMs + services.config().info().rules().maxAgeMs()
                    : 0;
            rewindLimit = new RewindLimit(clockSync, services.config().maxRewindMs(), resendsUntilMs);
            view = new View(status, loop.replica(world), services.counters(), loop.whenPending(entry), nowMs);
            frameSender.sendEntered(
                    status.entity(),
                    status.attachResult(),
                    services.authenticator().ticketFor(player.onAttached(status.attachResult(), nowMs), pendingLogin),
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

    private static Optional<Goodbye> goodbye(Farewell reason, String detail) {
        return Optional.of(
                Goodbye.newBuilder().setReason(reason).setDetail(detail).build());
    }
}
