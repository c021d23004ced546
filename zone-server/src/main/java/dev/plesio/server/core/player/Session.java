package dev.plesio.server.core.player;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** One connection's part of a login. A resume opens another session, and the later of the two wins. */
public record Session(long startedMs, long node, int loop, long connection) {
    private static final Comparator<Session> ORDER = Comparator.comparingLong(Session::startedMs)
            .thenComparingLong(Session::node)
            .thenComparingInt(Session::loop)
            .thenComparingLong(Session::connection);

    boolean isLaterThan(@Nullable Session other) {
        return other == null || ORDER.compare(this, other) > 0;
    }
}
