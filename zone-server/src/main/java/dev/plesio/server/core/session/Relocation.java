package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/**
 * Drains one gateway loop: asks a few clients on each tick to reconnect to other nodes, and waits for them to leave.
 */
final class Relocation {
    /**
     * Requests are spread over this long, so the other nodes see no burst of resumes. Clients keep playing meanwhile.
     */
    private static final int SPREAD_MS = 5_000;

    private static final double MIN_PER_TICK = 0.25;
    private static final double MAX_PER_TICK = 5;

    private static final int URLS_PER_CLIENT = 3;

    /** Long enough for a client to give up on one URL that hangs, and to reconnect through the next. */
    private static final long WAIT_MS = 4_000;

    private final List<Runnable> waiting = new ArrayList<>();

    private final List<String> urls;
    private double perTick = MIN_PER_TICK;
    private double due = 1;

    private long endMs;

    /** Each loop starts at a different URL, so clients are spread even if each loop has only a few. */
    Relocation(List<String> urls, int firstUrl, long nowMs) {
        this.urls = new ArrayList<>(urls);
        this.endMs = nowMs + WAIT_MS;
        Collections.rotate(this.urls, -firstUrl);
    }

    void whenDone(Runnable task) {
        waiting.add(task);
    }

    void tick(Collection<Connection> connections, long nowMs) {
        perTick = Math.max(
                perTick, Math.min(MAX_PER_TICK, (double) connections.size() * GatewayLoop.TICK_MS / SPREAD_MS));
        due = Math.min(due + perTick, 1 + perTick);
        boolean anyLeft = false;
        for (Connection connection : connections) {
            if (due < 1) {
                return;
            }
            if (connection.relocate(this::nextRequest, nowMs)) {
                due--;
                endMs = nowMs + WAIT_MS;
            }
            anyLeft |= connection.isWelcomed();
        }
        if (!anyLeft || nowMs >= endMs) {
            waiting.forEach(Runnable::run);
            waiting.clear();
        }
    }

    private Wire.Relocate nextRequest() {
        List<String> first = urls.stream().limit(URLS_PER_CLIENT).toList();
        Collections.rotate(urls, -1);
        return Wire.Relocate.newBuilder().addAllUrls(first).build();
    }
}
