package dev.plesio.server.connection;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import dev.plesio.server.view.View;
import dev.plesio.server.world.Command;
import dev.plesio.server.world.ToConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A connection from its Enter on. Commands go to the {@link PlayerLink}, and what comes back goes to the view and the
 * mailbag. Where the connection has to end, a method returns the goodbye.
 */
final class Play {
    /** A move stamped this far ahead of its arrival means that the client's clock has jumped or is running fast. */
    private static final long SUSPECT_LEAD_MS = 50;

    private final Loop loop;
    private final PlayerLink player;
    private final Applicant applicant;
    private final Pinger pinger;
    private final Mailbag mailbag;
    private final Intake intake;
    private final Downlink downlink;
    private final Rota<Connection>.Place place;
    private final Logbook logbook = new Logbook();

    private @Nullable View view;
    private @Nullable RewindLimit rewindLimit;

    Play(
            Loop loop,
            PlayerLink player,
            Applicant applicant,
            Pinger pinger,
            Mailbag mailbag,
            Intake intake,
            Downlink downlink,
            Rota<Connection>.Place place) {
        this.loop = loop;
        this.player = player;
        this.applicant = applicant;
        this.pinger = pinger;
        this.mailbag = mailbag;
        this.intake = intake;
        this.downlink = downlink;
        this.place = place;
    }

    PlayerLink player() {
        return player;
    }

    Logbook logbook() {
        return logbook;
    }

    /** Whether the client has been sent its avatar and its ticket, and has not left. */
    boolean isInWorld() {
        return view != null;
    }

    /** Passes on all of a frame's commands, or none. Only for a client that is in the world. */
    Optional<Goodbye> submit(List<Wire.Command> sent, long nowMs) {
        RewindLimit limit = Objects.requireNonNull(rewindLimit);
        List<Command> commands = new ArrayList<>(sent.size());
        for (Wire.Command command : sent) {
            long expected = player.nextCommand() + commands.size();
            Command.Wish wish = intake.read(command, player.stay(), nowMs);
            if (command.getNumber() != expected || wish == null) {
                return goodbye(
                        Farewell.FAREWELL_MALFORMED, "expected command " + expected + ": a move, a walk or a message");
            }
            commands.add(new Command(expected, limit.earliestMs(nowMs), nowMs, wish));
            if (wish instanceof Command.Move move) {
                limit.moved(move.motion().timeMs(), nowMs);
                if (move.motion().timeMs() > nowMs + SUSPECT_LEAD_MS) {
                    pinger.hurry(nowMs);
                }
            }
            logbook.sent(command, nowMs);
        }
        if (player.lacksRoomFor(commands)) {
            return goodbye(
                    Farewell.FAREWELL_TOO_MANY,
                    "over " + Limits.UNSETTLED_COMMANDS + " commands, or " + Limits.UNSETTLED_BYTES
                            + " bytes of them, await a verdict");
        }
        player.submit(commands, nowMs);
        return Optional.empty();
    }

    /** Takes letters or a status from the Player. */
    Optional<Goodbye> receive(ToConnection message, long nowMs) {
        if (message instanceof ToConnection.Letters letters) {
            player.take(letters.letters(), mailbag::addResumable, nowMs);
            logbook.told(letters.letters());
        } else if (message instanceof ToConnection.Status status) {
            if (player.isContradictedBy(status.avatar())) {
                return goodbye(Farewell.FAREWELL_UNAVAILABLE, "the avatar was lost with a node");
            }
            if (player.hear(status.avatar(), nowMs)) {
                follow(status, nowMs);
            }
        }
        return Optional.empty();
    }

    /** Sends a client that is in the world a frame, if one is due. Returns when to call this again at the latest. */
    long serve(long nowMs) {
        if (pinger.isStalled(nowMs)) {
            player.fallSilent(pinger.lastContactMs(), nowMs);
        }
        return downlink.play(Objects.requireNonNull(player.avatar()), Objects.requireNonNull(view), nowMs);
    }

    /** Gives up on a client, or a world, that has fallen too far behind. */
    Optional<Goodbye> checkDeadlines(long nowMs) {
        int idleTimeoutMs = loop.rules().idleTimeoutMs();
        if (pinger.unansweredMs(nowMs) > idleTimeoutMs) {
            return goodbye(Farewell.FAREWELL_TIMED_OUT, "no answer to a ping for " + idleTimeoutMs + " ms");
        }
        if (mailbag.isOverfull()) {
            return goodbye(
                    Farewell.FAREWELL_TOO_SLOW, "over " + Limits.UNSENT_BYTES + " bytes of messages are waiting");
        }
        return player.silenceMs(nowMs) > Limits.WORLD_SILENCE_MS
                ? goodbye(Farewell.FAREWELL_UNAVAILABLE, "the world does not answer")
                : Optional.empty();
    }

    void leave(Parting parting, long nowMs) {
        mailbag.subscribe(List.of(), nowMs);
        if (view != null) {
            view.close(nowMs);
            view = null;
            if (parting == Parting.LOST) {
                player.fallSilent(pinger.lastContactMs(), nowMs);
            }
        }
        player.logOut(parting, nowMs);
    }

    private void follow(ToConnection.Status status, long nowMs) {
        // It may hold a correction or a footing, which do not wait.
        place.askBy(nowMs);
        mailbag.subscribe(loop.withEveryone(status.avatar().persona().lists().channels()), nowMs);
        logbook.settle(status.avatar());
        WorldKey world = status.avatar().zone().world();
        if (view == null) {
            long resendsUntilMs = status.reception().resumed()
                    ? nowMs + loop.rules().info().rules().maxAgeMs()
                    : 0;
            rewindLimit = new RewindLimit(pinger, loop.rules().maxRewindMs(), resendsUntilMs);
            view = new View(status, loop.mirror(world), loop.counters(), loop.whenOwed(place), nowMs);
            downlink.entered(
                    status.avatar(),
                    status.reception(),
                    loop.porter().ticketFor(player.receive(status.reception(), nowMs), applicant),
                    nowMs);
        } else if (!world.equals(view.world())) {
            view = view.moveTo(status, loop.mirror(world), nowMs);
        } else {
            view.follow(status, nowMs);
        }
    }

    private static Optional<Goodbye> goodbye(Farewell reason, String detail) {
        return Optional.of(
                Goodbye.newBuilder().setReason(reason).setDetail(detail).build());
    }
}
