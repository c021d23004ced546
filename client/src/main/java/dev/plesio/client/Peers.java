package dev.plesio.client;

import dev.plesio.protocol.v1.Wire;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entities in view that take packets. */
final class Peers {
    /**
     * One that has left the view may return with the same key, so what it has sent is remembered for this long. Any
     * packet from before that is refused for its age.
     */
    static final long MEMORY_MS = 10_000;

    private record Absent(Peer peer, long sinceMs) {}

    private final Map<Long, Peer> present = new LinkedHashMap<>();
    private final Map<Long, Absent> absent = new LinkedHashMap<>();

    void introduce(long id, Wire.Peer card, long nowMs) {
        lose(id, nowMs);
        if (card.getAddress().isEmpty() || card.getKey().isEmpty()) {
            return;
        }
        Absent known = absent.remove(id);
        present.put(id, known != null && known.peer.update(card) ? known.peer : new Peer(id, card));
    }

    void lose(long id, long nowMs) {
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
