package dev.plesio.client.internal.peers;

import dev.plesio.protocol.v1.Wire;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The players in view that accept packets from this client. */
public final class Peers {
    /**
     * How long a peer's replay window is kept after it leaves the view, since it may return with the same key. Packets
     * older than this are refused for their age.
     */
    static final long MEMORY_MS = 10_000;

    private record Absent(Peer peer, long sinceMs) {}

    private final Map<Long, Peer> present = new LinkedHashMap<>();
    private final Map<Long, Absent> absent = new LinkedHashMap<>();

    public void put(long id, Wire.Peer info, long nowMs) {
        remove(id, nowMs);
        if (info.getAddress().isEmpty() || info.getKey().isEmpty()) {
            return;
        }
        Absent known = absent.remove(id);
        present.put(id, known != null && known.peer.update(info) ? known.peer : new Peer(id, info));
    }

    public void remove(long id, long nowMs) {
        Peer peer = present.remove(id);
        if (peer != null) {
            absent.values().removeIf(gone -> gone.sinceMs < nowMs - MEMORY_MS);
            absent.put(id, new Absent(peer, nowMs));
        }
    }

    @Nullable
    Peer find(long id) {
        return present.get(id);
    }

    Collection<Peer> all() {
        return present.values();
    }
}
