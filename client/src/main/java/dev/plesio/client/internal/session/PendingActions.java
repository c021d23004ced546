package dev.plesio.client.internal.session;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.net.CommandSender;
import dev.plesio.client.internal.peers.PeerToPeer;
import dev.plesio.protocol.v1.Wire;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sends actions (the game's own messages), and keeps each by its sequence number until its verdict arrives.
 *
 * @param <A> the action that the game sees
 */
public final class PendingActions<A> {
    /** A minor message gets a verdict only if it is refused, so this many of the latest are kept in case. */
    private static final int MAX_MINOR = 256;

    /** More than can be unacknowledged, so the limit only ever drops actions whose verdicts were lost. */
    public static final int MAX_IMPORTANT = 8_192;

    private final CommandSender commandSender;
    private final FrameClock time;
    private final @Nullable PeerToPeer peerToPeer;
    private final NavigableMap<Long, A> important = new TreeMap<>();
    private final NavigableMap<Long, A> minor = new TreeMap<>();

    public PendingActions(CommandSender commandSender, FrameClock time, @Nullable PeerToPeer peerToPeer) {
        this.commandSender = commandSender;
        this.time = time;
        this.peerToPeer = peerToPeer;
    }

    /** Timestamps an action and sends it: to the peers first if its route is direct, and otherwise to the server. */
    public void send(A action, Wire.Route route, boolean predicted, Wire.Send.Builder send) {
        if (predicted) {
            send.setTimeMs(time.worldMs());
        }
        // Only rules use this time, for lag compensation, and no rule sees a direct message.
        if (!route.getDirect()) {
            send.setSeenMs(time.worldMs());
        }
        if (peerToPeer == null
                || !route.getDirect()
                || !peerToPeer.send(send, reported -> submit(action, route, reported))) {
            submit(action, route, send);
            commandSender.flush();
        }
    }

    /** Removes and returns the action with this sequence number, or null if none is awaited. */
    public @Nullable A remove(long command) {
        return important.containsKey(command) ? important.remove(command) : minor.remove(command);
    }

    /**
     * Stops awaiting verdicts up to this sequence number, and returns the important actions that were dropped.
     *
     * @param deferred the commands whose verdicts will still come
     */
    public List<A> giveUp(long command, List<Long> deferred) {
        minor.headMap(command, true).keySet().retainAll(deferred);
        Map<Long, A> unanswered = important.headMap(command, true);
        List<A> unknown = unanswered.entrySet().stream()
                .filter(entry -> !deferred.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        unanswered.keySet().retainAll(deferred);
        return unknown;
    }

    /** Gives up the oldest important actions if too many are awaited, and returns them. */
    public List<A> giveUpExcess() {
        int excess = important.size() - MAX_IMPORTANT;
        return excess <= 0
                ? List.of()
                : giveUp(
                        important.keySet().stream()
                                .skip(excess - 1L)
                                .findFirst()
                                .orElseThrow(),
                        List.of());
    }

    private void submit(A action, Wire.Route route, Wire.Send.Builder send) {
        long command = commandSender.add(Wire.Command.newBuilder().setSend(send));
        if (route.getImportant()) {
            important.put(command, action);
            return;
        }
        minor.put(command, action);
        if (minor.size() > MAX_MINOR) {
            minor.pollFirstEntry();
        }
    }
}
