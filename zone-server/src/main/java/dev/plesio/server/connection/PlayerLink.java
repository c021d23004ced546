package dev.plesio.server.connection;

import dev.plesio.game.Parting;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.game.Line;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Patience;
import dev.plesio.server.mail.Rhythm;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.Command;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.Machine;
import dev.plesio.server.world.Pass;
import dev.plesio.server.world.Player;
import dev.plesio.server.world.Post;
import dev.plesio.server.world.Reception;
import dev.plesio.server.world.Session;
import dev.plesio.server.world.ToPlayer;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's line to its player, over a post that loses messages: it repeats whatever has not been answered. */
final class PlayerLink {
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
    private final Post post;
    private final Counters counters;
    private final ArrayDeque<Command> unsettled = new ArrayDeque<>();

    private final Patience patience = new Patience(RETRY_MS);
    private final Rhythm rhythm = new Rhythm();
    private @Nullable Avatar avatar;
    private Line line;
    private Pass pass;
    private Parting parting = Parting.LOST;
    private long confirmed;
    private int unsettledBytes;
    private long lastSent;
    private long lastLetter;
    private long heardMs;
    private long keepAliveMs;
    private long retryMs = Machine.NEVER;
    private long loggedOutMs = Machine.NEVER;
    private boolean dismissed;

    PlayerLink(
            Pass pass,
            Session session,
            @Nullable Vec3 spawn,
            Line.@Nullable Peer peer,
            Post post,
            Counters counters,
            long nowMs) {
        this.id = pass.character();
        this.pass = pass;
        this.line = new Line(nowMs, peer, 0, 0);
        this.session = session;
        this.spawn = spawn;
        this.post = post;
        this.counters = counters;
        this.heardMs = nowMs;
        attach(nowMs);
    }

    /** The avatar as last heard of; null until the player has answered. */
    @Nullable
    Avatar avatar() {
        return avatar;
    }

    /** For the first status. Returns what a ticket is to hold. */
    Pass receive(Reception reception, long nowMs) {
        pass = pass.received(reception);
        // An avatar that was in the world already has yet to hear of this connection.
        keepAliveMs = avatar != null && avatar.persona().line().version() < line.version() ? nowMs : keepAliveMs;
        return pass;
    }

    /** The login rule has now let a resume in that had skipped it. */
    void readmit(@Nullable Packed greeting, long nowMs) {
        pass = pass.afterLoginRule(greeting);
        attach(nowMs);
    }

    /** The client has read the letters up to this number, so no resume will need them. */
    void confirm(long number) {
        confirmed = number;
    }

    long stay() {
        return pass.stay();
    }

    long nextCommand() {
        return (avatar == null ? 0 : avatar.lastCommand()) + unsettled.size() + 1;
    }

    /** Whether these would be too many, or too large, to await their verdicts with those that already do. */
    boolean lacksRoomFor(List<Command> commands) {
        return unsettled.size() + commands.size() > Limits.UNSETTLED_COMMANDS
                || unsettledBytes + bytesOf(commands) > Limits.UNSETTLED_BYTES;
    }

    long silenceMs(long nowMs) {
        return nowMs - heardMs;
    }

    void submit(List<Command> commands, long nowMs) {
        unsettled.addAll(commands);
        unsettledBytes += bytesOf(commands);
        rhythm.beat(nowMs);
        sendUnsent();
        retryMs = Math.min(retryMs, nowMs + patience.waitMs());
    }

    /**
     * Whether the avatar has other commands behind it than the client was told. Only a crash brings that about: it leaves a
     * second copy, or a Player that lets a client in on an older state than the zone has.
     */
    boolean isContradictedBy(Avatar reported) {
        if (avatar == null || reported.epoch() < avatar.epoch()) {
            return false;
        }
        return reported.lastCommand() >= nextCommand()
                || (reported.epoch() > avatar.epoch() && reported.lastCommand() < avatar.lastCommand());
    }

    /** Takes a status, and returns false if it is older than one already taken. */
    boolean hear(Avatar reported, long nowMs) {
        heardMs = nowMs;
        if (avatar != null && (!reported.isAtLeast(avatar) || reported.lastCommand() < avatar.lastCommand())) {
            return false;
        }
        boolean progressed = avatar == null || reported.lastCommand() > avatar.lastCommand();
        avatar = reported;
        long toldVersion = reported.persona().line().version();
        if (toldVersion > line.version()) {
            // The connection before this one has had the last word.
            tell(new Line(toldVersion + 1, line.peer(), line.tamperings(), line.silentSinceMs()), nowMs);
        }
        while (!unsettled.isEmpty() && unsettled.getFirst().number() <= reported.lastCommand()) {
            unsettledBytes -= unsettled.removeFirst().payloadBytes();
        }
        if (progressed) {
            patience.answered();
            sendUnsent();
            retryMs = unsettled.isEmpty() ? Machine.NEVER : nowMs + patience.waitMs();
        }
        return true;
    }

    /** Passes on the letters that are new, and acknowledges all. For a lone new verdict, that can be left to the next commands. */
    void take(List<Letter> letters, Consumer<Letter> client, long nowMs) {
        int fresh = 0;
        for (Letter letter : letters) {
            if (letter.number() > lastLetter) {
                lastLetter = letter.number();
                fresh++;
                client.accept(letter);
            }
        }
        if (fresh != 1
                || letters.size() > 2
                || letters.get(letters.size() - 1).kind() != Letter.Kind.VERDICT
                || !rhythm.expectsAnother(nowMs)) {
            post.toPlayer(id, new ToPlayer.Delivered(session, lastLetter));
        }
    }

    /** Tells the world that the client is no longer heard, if its avatar is running on a motion of the client's own. */
    void fallSilent(long sinceMs, long nowMs) {
        if (avatar != null && !line.isSilent() && !dismissed && isUnderWay(avatar.motion())) {
            tell(new Line(nextVersion(nowMs), line.peer(), line.tamperings(), sinceMs), nowMs);
        }
    }

    /** For each pong. Tells the world if what it knows of this connection has become untrue. */
    void restate(long timeModifiedMs, int tamperings, long nowMs) {
        Line.Peer peer = line.peer();
        boolean strayed = peer != null && Math.abs(peer.timeModifiedMs() - timeModifiedMs) > CLOCK_SLACK_MS;
        if (strayed || tamperings != line.tamperings() || line.isSilent()) {
            Line.Peer timed =
                    peer == null ? null : new Line.Peer(peer.address(), peer.port(), timeModifiedMs, peer.secret());
            tell(new Line(nextVersion(nowMs), timed, tamperings, 0), nowMs);
        }
    }

    private void tell(Line changed, long nowMs) {
        line = changed;
        attach(nowMs);
    }

    private long nextVersion(long nowMs) {
        return Math.max(line.version() + 1, nowMs);
    }

    private static boolean isUnderWay(Motion motion) {
        return motion.walkMs() == 0
                && (motion.velocity().groundLength() > 0
                        || motion.acceleration().groundLength() > 0);
    }

    /** The last commands go ahead once more, since a character is saved where they leave it. */
    void logOut(Parting how, long nowMs) {
        if (how == Parting.LOGOUT && !dismissed) {
            send(unsettled);
        }
        unsettled.clear();
        parting = how;
        loggedOutMs = nowMs;
        retryMs = nowMs + patience.waitMs();
        if (!dismissed) {
            sendLogout();
        }
    }

    void dismiss() {
        dismissed = true;
    }

    /** Whether the player knows that the session is over, or would have found out by itself by now. */
    boolean isOver(long nowMs) {
        return dismissed || (loggedOutMs != Machine.NEVER && nowMs - loggedOutMs > Player.LEASE_MS);
    }

    void recheck(long nowMs) {
        if (loggedOutMs == Machine.NEVER) {
            attach(nowMs);
            send(unsettled);
        } else if (!dismissed) {
            sendLogout();
        }
    }

    void pulse(long nowMs) {
        if (nowMs >= retryMs) {
            counters.count(Counters.Event.RETRIES);
            patience.runOut();
            retryMs = nowMs + patience.waitMs();
            if (loggedOutMs != Machine.NEVER) {
                sendLogout();
            } else {
                attach(nowMs);
                send(unsettled);
            }
        } else if (isKeepAliveDue(nowMs) && loggedOutMs == Machine.NEVER) {
            attach(nowMs);
        }
    }

    /** One that has had no answer is repeated sooner, or four losses in a row would end the Player's lease. */
    private boolean isKeepAliveDue(long nowMs) {
        long sentMs = keepAliveMs - KEEP_ALIVE_MS;
        return nowMs >= (heardMs < sentMs ? sentMs + UNANSWERED_MS : keepAliveMs);
    }

    private void sendLogout() {
        post.toPlayer(id, new ToPlayer.Logout(session, parting, avatar == null ? null : attachment()));
    }

    private ToPlayer.Attach attachment() {
        return new ToPlayer.Attach(session, pass, line, confirmed, spawn, avatar);
    }

    private void attach(long nowMs) {
        post.toPlayer(id, attachment());
        keepAliveMs = nowMs + KEEP_ALIVE_MS;
        if (avatar == null) {
            retryMs = nowMs + patience.waitMs();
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
        Command.inBatches(commands, batch -> post.toPlayer(id, new ToPlayer.Commands(session, batch, lastLetter)));
    }
}
