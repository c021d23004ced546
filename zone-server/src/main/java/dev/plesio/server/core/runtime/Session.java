package dev.plesio.server.core.runtime;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** One connection's part of a login. A resume opens another session, and the later of the two wins. */
public record Session(long startedMs, long node, int loop, long connection) {
    /** A connection sends its player actor a keep-alive. After this long without one, it counts as lost. */
    public static final long LEASE_MS = 15_000;

    private static final Comparator<Session> ORDER = Comparator.comparingLong(Session::startedMs)
            .thenComparingLong(Session::node)
            .thenComparingInt(Session::loop)
            .thenComparingLong(Session::connection);

    public boolean isLaterThan(@Nullable Session other) {
        return other == null || ORDER.compare(this, other) > 0;
    }
}
