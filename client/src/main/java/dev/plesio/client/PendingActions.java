package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.v1.Wire;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The messages that this client has sent, until their verdicts are in. */
final class PendingActions {
    /** A minor message gets a verdict only if it is refused, so this many of the latest are kept in case. */
    private static final int MAX_MINOR = 256;

    /** More than can be unsettled, so only actions whose verdicts were lost are ever given up for this. */
    static final int MAX_IMPORTANT = 8_192;

    private final CommandSender commandSender;
    private final StatePrediction prediction;
    private final FrameClock time;
    private final Listener listener;
    private final @Nullable PeerToPeer peerToPeer;
    private final NavigableMap<Long, Action> important = new TreeMap<>();
    private final NavigableMap<Long, Action> minor = new TreeMap<>();

    private boolean closed;

    PendingActions(
            CommandSender commandSender,
            StatePrediction prediction,
            FrameClock time,
            Listener listener,
            @Nullable PeerToPeer peerToPeer) {
        this.commandSender = commandSender;
        this.prediction = prediction;
        this.time = time;
        this.listener = listener;
        this.peerToPeer = peerToPeer;
    }

    Action send(Wire.Route route, Message message, Wire.Send.Builder send) {
        Action action = new Action(route, message, !route.getImportant() || prediction.isOn(), time.worldMs());
        if (closed) {
            if (action.isImportant()) {
                action.giveUp();
            }
            return action;
        }
        if (action.isPredicted()) {
            send.setTimeMs(time.worldMs());
        }
        // No rule sees a direct message.
        if (!route.getDirect()) {
            send.setSeenMs(time.worldMs());
        }
        if (peerToPeer == null || !route.getDirect() || !peerToPeer.send(send, reported -> submit(action, reported))) {
            submit(action, send);
            commandSender.flush();
        }
        if (action.isPredicted() && !closed) {
            listener.onActionBegun(action);
        }
        return action;
    }

    void decide(Wire.Verdict verdict, MessageRegistry registry) {
        Action action = important.containsKey(verdict.getCommand())
                ? important.remove(verdict.getCommand())
                : minor.remove(verdict.getCommand());
        if (action == null) {
            return;
        }
        prediction.remove(action);
        action.decide(verdict, registry, time.worldMs());
        if (!action.isPredicted() && action.status() == Action.Status.ACCEPTED) {
            listener.onActionBegun(action);
        }
        if (!closed) {
            listener.onVerdict(action);
        }
    }

    /** Stops awaiting verdicts on the commands up to this one, and returns the actions that are left unknown. */
    List<Action> giveUp(long command, List<Long> spared) {
        minor.headMap(command, true).keySet().retainAll(spared);
        Map<Long, Action> unanswered = important.headMap(command, true);
        List<Action> unknown = unanswered.entrySet().stream()
                .filter(entry -> !spared.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        unanswered.keySet().retainAll(spared);
        for (Action action : unknown) {
            prediction.remove(action);
            action.giveUp();
        }
        return unknown;
    }

    /** The same for the oldest, if too many are awaited. */
    List<Action> giveUpExcess() {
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

    /** Nothing more is sent, and the listener hears no more. */
    void close() {
        closed = true;
    }

    private void submit(Action action, Wire.Send.Builder send) {
        long command = commandSender.add(Wire.Command.newBuilder().setSend(send));
        if (action.isImportant()) {
            important.put(command, action);
            if (action.isPredicted()) {
                prediction.add(action);
            }
            return;
        }
        minor.put(command, action);
        if (minor.size() > MAX_MINOR) {
            minor.pollFirstEntry();
        }
    }
}
