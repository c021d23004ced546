package dev.plesio.server.core.messages;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.ConnectionInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a zone sends to the mirrors that watch it. */
public sealed interface ToReplica extends ToLoop {
    ZoneKey zone();

    /** Differs each time that the zone starts. */
    long incarnation();

    /** The number of the zone's newest delta. */
    long sequence();

    /** The changes of one tick, and the patches in and near the zone if those have changed. */
    record Delta(
            ZoneKey zone,
            long incarnation,
            long sequence,
            List<Entry> entries,
            List<Departure> departures,
            @Nullable List<Patch> patches)
            implements ToReplica {}

    /** One part of everything that the zone holds, and of the departures that it remembers. */
    record Snapshot(
            ZoneKey zone,
            long incarnation,
            long sequence,
            int part,
            int parts,
            List<Entry> entries,
            List<Departure> departures,
            List<Patch> patches)
            implements ToReplica {}

    /** The answer to a renewed watch. Without it, the loss of a quiet zone's last delta would go unnoticed. */
    record Heartbeat(ZoneKey zone, long incarnation, long sequence) implements ToReplica {}

    /**
     * An entity's motion, public state and latest local messages, encoded once for all its viewers.
     *
     * @param arrivalMs when the cluster first heard of it, which the latency target counts from
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to, and copying it is what this design avoids.
    record Entry(
            long id,
            long epoch,
            long arrivalMs,
            long motionTimeMs,
            byte[] body,
            byte[] state,
            ConnectionInfo.@Nullable Peer peer,
            Visibility visibility,
            List<LocalEvent> events) {
        /** Bounds the numbers and the peer. */
        private static final int FIXED_BYTES = 110;

        private static final int ID_BYTES = 10;

        public int bytes() {
            int bytes = FIXED_BYTES
                    + body.length
                    + state.length
                    + ID_BYTES * visibility.players().size();
            for (LocalEvent event : events) {
                bytes += event.bytes();
            }
            return bytes;
        }

        public Entry since(long earlierMs) {
            return new Entry(
                    id, epoch, Math.min(arrivalMs, earlierMs), motionTimeMs, body, state, peer, visibility, events);
        }
    }

    /** An entity that held this epoch has left the zone: for a neighbour, or for good. */
    record Departure(long id, long epoch, boolean handedOver) {
        public static final int BYTES = 24;
    }
}
