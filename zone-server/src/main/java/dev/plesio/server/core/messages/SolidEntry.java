package dev.plesio.server.core.messages;

import java.util.List;

/**
 * A solid entity, encoded once for all its viewers.
 *
 * @param frame a {@code ServerFrame} with only this entity
 * @param changedMs when the change reached the cluster, which the latency target counts from
 * @param events its latest local events
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to, and shared so that no viewer needs a copy.
public record SolidEntry(long id, int xCm, int yCm, byte[] frame, long changedMs, List<LocalEvent> events) {
    private static final int FIXED_BYTES = 40;

    /** An upper bound for its encoded size. */
    public int bytes() {
        return FIXED_BYTES
                + frame.length
                + events.stream().mapToInt(LocalEvent::bytes).sum();
    }
}
