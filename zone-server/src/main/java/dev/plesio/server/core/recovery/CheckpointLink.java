package dev.plesio.server.core.recovery;

import dev.plesio.server.core.runtime.ActorAddress;
import java.util.List;

/** What a {@link CheckpointExchange} needs of its node, real or simulated. No method may call back into it. */
public interface CheckpointLink {

    /**
     * The other nodes, by their UIDs.
     *
     * @param all those that have joined, and are not known to be down or gone
     * @param staying those of them that are not about to leave
     */
    record Peers(List<Long> all, List<Long> staying) {

        static final Peers NONE = new Peers(List.of(), List.of());
    }

    Peers peers();

    /** Sends a packet at most once. */
    void send(long node, CheckpointPacket packet);

    /** Has an actor start, wherever it now belongs. This too may be lost. */
    void start(ActorAddress actor);

    /** Has {@link CheckpointExchange#wake} called after this long. */
    void wakeAfter(long delayMs);
}
