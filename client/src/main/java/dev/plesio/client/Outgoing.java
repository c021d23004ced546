package dev.plesio.client;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Catalogue;
import dev.plesio.protocol.v1.Wire;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The messages that this client has sent, until their verdicts are in. */
final class Outgoing {
    /** A minor message gets a verdict only if it is refused, so this many of the latest are kept in case. */
    private static final int MAX_MINOR = 256;

    private final Uplink uplink;
    private final Prediction prediction;
    private final Caches caches;
    private final Catalogue catalogue;
    private final FrameClock time;
    private final Listener listener;
    private final @Nullable Mesh mesh;
    private final Map<Long, Action> important = new HashMap<>();
    private final Map<Long, Action> minor = new LinkedHashMap<>();

    private boolean closed;

    Outgoing(
            Uplink uplink,
            Prediction prediction,
            Caches caches,
            Catalogue catalogue,
            FrameClock time,
            Listener listener,
            @Nullable Mesh mesh) {
        this.uplink = uplink;
        this.prediction = prediction;
        this.caches = caches;
        this.catalogue = catalogue;
        this.time = time;
        this.listener = listener;
        this.mesh = mesh;
    }

    Action send(Wire.Route route, Message message, Wire.Send.Builder send) {
        Action action = new Action(route, message, !route.getImportant() || prediction.isOn(), time.worldMs());
        if (action.isPredicted()) {
            send.setTimeMs(time.worldMs());
        }
        // No rule sees a direct message.
        if (!route.getDirect()) {
            send.setSeenMs(time.worldMs());
        }
        if (mesh == null || !route.getDirect() || !mesh.send(send, reported -> submit(action, reported))) {
            submit(action, send);
            uplink.flush();
        }
        if (action.isPredicted() && !closed) {
            listener.onActionBegun(action);
        }
        return action;
    }

    void decide(Wire.Verdict verdict) {
        Action action = important.containsKey(verdict.getCommand())
                ? important.remove(verdict.getCommand())
                : minor.remove(verdict.getCommand());
        if (action == null) {
            return;
        }
        prediction.remove(action);
        action.decide(verdict, catalogue, time.worldMs());
        if (!action.isPredicted() && action.status() == Action.Status.ACCEPTED) {
            listener.onActionBegun(action);
        }
        if (!closed) {
            listener.onVerdict(action);
        }
    }

    /** The listener hears no more. */
    void close() {
        closed = true;
    }

    private void submit(Action action, Wire.Send.Builder send) {
        long command = uplink.add(Wire.Command.newBuilder().setSend(send));
        if (action.isImportant()) {
            important.put(command, action);
            if (action.isPredicted()) {
                prediction.add(action);
            }
            return;
        }
        caches.add(
                Wire.Cache.CACHE_SENT,
                Wire.Delivery.newBuilder()
                        .setRoute(send.getRoute())
                        .setPayload(send.getPayload())
                        .build());
        minor.put(command, action);
        if (minor.size() > MAX_MINOR) {
            minor.remove(minor.keySet().iterator().next());
        }
    }
}
