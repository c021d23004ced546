package dev.plesio.server.core.replication;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One message of a replication stream.
 *
 * @param incarnation when the publisher started. Sequence numbers of different incarnations cannot be compared.
 * @param sequence the sequence number of the publisher's newest delta, which in a delta is its own
 * @param part null unless this is only a part of a snapshot
 */
public record Update<T>(
        Kind kind,
        long incarnation,
        long sequence,
        @Nullable Part part,
        List<T> changes,
        List<Departure> departures) {
    public enum Kind {
        /** What has changed since the previous delta. Its changes apply first, and then its departures. */
        DELTA,
        /** Everything that the publisher has, and the departures that it remembers. */
        SNAPSHOT,
        /** The answer to a renewal. Without it, the loss of a quiet publisher's last delta would go unnoticed. */
        HEARTBEAT
    }

    /**
     * Which part of a large snapshot an update is.
     *
     * @param snapshot tells apart two snapshots with one sequence number, which may be cut at different places
     */
    public record Part(int snapshot, int index, int count) {}

    public static <T> Update<T> delta(long incarnation, long sequence, List<T> changes, List<Departure> departures) {
        return new Update<>(Kind.DELTA, incarnation, sequence, null, changes, departures);
    }

    public static <T> Update<T> snapshot(long incarnation, long sequence, List<T> all, List<Departure> departures) {
        return new Update<>(Kind.SNAPSHOT, incarnation, sequence, null, all, departures);
    }

    public boolean isSnapshot() {
        return kind == Kind.SNAPSHOT;
    }
}
