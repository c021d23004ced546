package dev.plesio.server.core.session;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Asks the clients of one loop to move to other nodes, a few on each pulse, and waits for them to go. */
final class Relocation {
    /** A client plays on until its turn, and the other nodes' players must not feel a rush. So they are spread over this long. */
    private static final int SPREAD_MS = 5_000;

    private static final double LEAST_PER_PULSE = 0.25;
    private static final double MOST_PER_PULSE = 5;

    private static final int URLS_PER_CLIENT = 3;

    /** Enough for a client to give up on one address that hangs, and to move through the next. */
    private static final long WAIT_MS = 4_000;

    private final List<Runnable> waiting = new ArrayList<>();

    private final List<String> urls;
    private double perTick = LEAST_PER_PULSE;
    private double due = 1;
    private int turn;
    private long endMs;

    /** Each loop has a first turn of its own, so that a few clients on each are spread too. */
    Relocation(List<String> urls, int firstTurn, long nowMs) {
        this.urls = List.copyOf(urls);
        this.turn = firstTurn;
        this.endMs = nowMs + WAIT_MS;
    }

    void whenDone(Runnable task) {
        waiting.add(task);
    }

    void tick(Collection<Connection> connections, long nowMs) {
        perTick = Math.max(
                perTick, Math.min(MOST_PER_PULSE, (double) connections.size() * GatewayLoop.PULSE_MS / SPREAD_MS));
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
            anyLeft |= connection.isWelcome();
        }
        if (!anyLeft || nowMs >= endMs) {
            waiting.forEach(Runnable::run);
            waiting.clear();
        }
    }

    private byte[] nextRequest() {
        Wire.Relocate.Builder request = Wire.Relocate.newBuilder();
        for (int i = 0; i < Math.min(URLS_PER_CLIENT, urls.size()); i++) {
            request.addUrls(urls.get((turn + i) % urls.size()));
        }
        turn++;
        return ServerFrame.newBuilder().setRelocate(request).build().toByteArray();
    }
}
