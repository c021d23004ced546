package dev.plesio.server.gateway;

import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Enforces {@code gateway.max-connections}. Only logged-in players can fill the node: at the limit, a new socket
 * displaces the one that has gone longest without logging in. Thread-safe.
 */
final class ConnectionLimiter<S> {
    /** How many sockets may wait to be told that the node is full. */
    static final int MAX_TURNED_AWAY = 1_024;

    /**
     * The outcome for a new socket.
     *
     * @param displaced a socket that the caller must close
     */
    record Arrival<S>(boolean hasPlace, Optional<S> displaced) {}

    private final int places;
    private final Set<S> playing = new HashSet<>();
    private final Set<S> waiting = new LinkedHashSet<>();
    private final Set<S> turnedAway = new LinkedHashSet<>();

    ConnectionLimiter(int places) {
        this.places = places;
    }

    synchronized Arrival<S> arrive(S socket) {
        int free = places - playing.size();
        return free > 0
                ? new Arrival<>(true, queue(waiting, free, socket))
                : new Arrival<>(false, queue(turnedAway, MAX_TURNED_AWAY, socket));
    }

    synchronized void loggedIn(S socket) {
        if (waiting.remove(socket)) {
            playing.add(socket);
        }
    }

    synchronized void closed(S socket) {
        playing.remove(socket);
        waiting.remove(socket);
        turnedAway.remove(socket);
    }

    synchronized int size() {
        return playing.size() + waiting.size() + turnedAway.size();
    }

    private Optional<S> queue(Set<S> queue, int limit, S socket) {
        queue.add(socket);
        if (queue.size() <= limit) {
            return Optional.empty();
        }
        Iterator<S> byAge = queue.iterator();
        S oldest = byAge.next();
        byAge.remove();
        return Optional.of(oldest);
    }
}
