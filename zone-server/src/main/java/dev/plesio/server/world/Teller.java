package dev.plesio.server.world;

import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One machine's errands to the store, one at a time and in order. While the store is away, the first is repeated. An
 * errand makes its request only when its turn comes, so a save holds all that the ones before it have changed.
 */
final class Teller {
    private static final int MAX_WAITING = 1_024;
    private static final long RETRY_MS = 500;

    /**
     * One thing to ask.
     *
     * @param request given the time; null if there is nothing to ask after all
     * @param then given {@link Result.Unavailable} only if the store was never asked
     * @param expiryMs when it is given up, unless its turn has come
     */
    record Errand(LongFunction<@Nullable Request> request, ObjLongConsumer<Result> then, long expiryMs) {}

    private record Trip(Errand errand, Request request, long number) {}

    private final Mailbox self;
    private final Post post;
    private final Counters counters;
    private final ArrayDeque<Errand> waiting = new ArrayDeque<>(0);
    private @Nullable Trip trip;
    private long lastNumber;
    private long retryMs = Machine.NEVER;

    Teller(Mailbox self, Post post, Counters counters) {
        this.self = self;
        this.post = post;
        this.counters = counters;
    }

    void add(Errand errand, long nowMs) {
        if (waiting.size() >= MAX_WAITING && errand.expiryMs != Machine.NEVER) {
            counters.logOverLimit(
                    "A rule's transaction",
                    "it has failed, since " + MAX_WAITING + " of " + self + " wait for the store");
            errand.then.accept(new Result.Unavailable(), nowMs);
        } else {
            waiting.add(errand);
            setOut(nowMs);
        }
    }

    /** For an errand that has just been answered, and must be run again ahead of all others. */
    void repeat(Errand errand) {
        waiting.addFirst(errand);
    }

    void receive(Carriage.Stored stored, long nowMs) {
        if (trip == null || trip.number != stored.number()) {
            return;
        }
        if (stored.result() instanceof Result.Unavailable) {
            counters.count(Counters.Event.STORE_RETRIES);
            retryMs = nowMs + RETRY_MS;
        } else {
            trip.errand.then.accept(stored.result(), nowMs);
            trip = null;
            setOut(nowMs);
        }
    }

    void wake(long nowMs) {
        if (trip != null && retryMs <= nowMs) {
            retryMs = Machine.NEVER;
            post.toStore(self, trip.number, trip.request);
        }
        if (dueMs() <= nowMs) {
            List<Errand> expired =
                    waiting.stream().filter(errand -> errand.expiryMs <= nowMs).toList();
            waiting.removeIf(errand -> errand.expiryMs <= nowMs);
            expired.forEach(errand -> errand.then.accept(new Result.Unavailable(), nowMs));
        }
    }

    long dueMs() {
        if (!waiting.isEmpty()) {
            for (Errand errand : waiting) {
                if (errand.expiryMs != Machine.NEVER) {
                    return Math.min(retryMs, errand.expiryMs);
                }
            }
        }
        return retryMs;
    }

    boolean isIdle() {
        return trip == null;
    }

    /** What has been asked, and not answered. */
    @Nullable
    Request underWay() {
        return trip == null ? null : trip.request;
    }

    /** For a machine that stops, and will hear no answer. */
    void leave(Request last) {
        post.toStore(self, 0, last);
    }

    private void setOut(long nowMs) {
        while (trip == null && !waiting.isEmpty()) {
            Errand errand = waiting.removeFirst();
            Request request = errand.request.apply(nowMs);
            if (request != null) {
                // Made from world time, so that an answer to this machine's last life fits nothing in this one.
                lastNumber = Letter.numberAfter(lastNumber, nowMs);
                trip = new Trip(errand, request, lastNumber);
                post.toStore(self, lastNumber, request);
            }
        }
    }
}
