package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.List;

/** What a zone sends to the mirrors that watch it. */
public sealed interface ToMirror {
    ZoneKey zone();

    /** Differs each time that the zone starts. */
    long incarnation();

    /** The number of the zone's newest delta. */
    long sequence();

    /** The changes of one tick. */
    record Delta(ZoneKey zone, long incarnation, long sequence, List<Entry> entries, List<Departure> departures)
            implements ToMirror {}

    /** One part of everything that the zone holds, and of the departures that it remembers. */
    record Snapshot(
            ZoneKey zone,
            long incarnation,
            long sequence,
            int part,
            int parts,
            List<Entry> entries,
            List<Departure> departures)
            implements ToMirror {}

    /** The answer to a renewed watch. Without it, the loss of a quiet zone's last delta would go unnoticed. */
    record Beat(ZoneKey zone, long incarnation, long sequence) implements ToMirror {}

    /**
     * An entity's motion, encoded once for all its viewers.
     *
     * @param arrivalMs when the cluster first heard of it, which the latency target counts from
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to, and copying it is what this design avoids.
    record Entry(long id, long epoch, long arrivalMs, long motionTimeMs, byte[] body) {}

    /** An entity that held this epoch has left the zone: for a neighbour, or for good. */
    record Departure(long id, long epoch, boolean handedOver) {}
}
