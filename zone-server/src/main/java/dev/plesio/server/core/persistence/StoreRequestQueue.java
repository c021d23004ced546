package dev.plesio.server.core.persistence;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One machine's errands to the store, one at a time and in order. While the store is away, the first is repeated. An
 * errand makes its request only when its turn comes, so a save holds all that the ones before it have changed.
 */
public final class StoreRequestQueue {
    private static final int MAX_WAITING = 1_024;
    private static final long RETRY_MS = 500;

    /**
     * One thing to ask.
     *
     * @param request given the time; null if there is nothing to ask after all
     * @param then given {@link Result.Unavailable} only if the store was never asked
     * @param expiryMs when it is given up, unless its turn has come
     */
    record PendingRequest(LongFunction<@Nullable Request> request, ObjLongConsumer<Result> then, long expiryMs) {}

    private record Attempt(PendingRequest pendingRequest, Request request, long number) {}

    private final ActorAddress self;
    private final MessageBus bus;
    private final Counters counters;
    private final ArrayDeque<PendingRequest> waiting = new ArrayDeque<>(0);
    private @Nullable Attempt attempt;
    private long lastNumber;
    private long retryMs = StateMachine.NEVER;

    public StoreRequestQueue(ActorAddress self, MessageBus bus, Counters counters) {
        this.self = self;
        this.bus = bus;
        this.counters = counters;
    }

    void add(PendingRequest pendingRequest, long nowMs) {
        if (waiting.size() >= MAX_WAITING && pendingRequest.expiryMs != StateMachine.NEVER) {
            counters.logOverLimit(
                    "A rule's transaction",
                    "it has failed, since " + MAX_WAITING + " of " + self + " wait for the store");
            pendingRequest.then.accept(new Result.Unavailable(), nowMs);
        } else {
            waiting.add(pendingRequest);
            setOut(nowMs);
        }
    }

    /** For an errand that has just been answered, and must be run again ahead of all others. */
    void repeat(PendingRequest pendingRequest) {
        waiting.addFirst(pendingRequest);
    }

    void receive(ToAnyActor.StoreReply storeReply, long nowMs) {
        if (attempt == null || attempt.number != storeReply.number()) {
            return;
        }
        if (storeReply.result() instanceof Result.Unavailable) {
            counters.count(Counters.Event.STORE_RETRIES);
            retryMs = nowMs + RETRY_MS;
        } else {
            attempt.pendingRequest.then.accept(storeReply.result(), nowMs);
            attempt = null;
            setOut(nowMs);
        }
    }

    void wake(long nowMs) {
        if (attempt != null && retryMs <= nowMs) {
            retryMs = StateMachine.NEVER;
            bus.toStore(self, attempt.number, attempt.request);
        }
        if (dueMs() <= nowMs) {
            List<PendingRequest> expired = waiting.stream()
                    .filter(pendingRequest -> pendingRequest.expiryMs <= nowMs)
                    .toList();
            waiting.removeIf(pendingRequest -> pendingRequest.expiryMs <= nowMs);
            expired.forEach(pendingRequest -> pendingRequest.then.accept(new Result.Unavailable(), nowMs));
        }
    }

    long dueMs() {
        if (!waiting.isEmpty()) {
            for (PendingRequest pendingRequest : waiting) {
                if (pendingRequest.expiryMs != StateMachine.NEVER) {
                    return Math.min(retryMs, pendingRequest.expiryMs);
                }
            }
        }
        return retryMs;
    }

    boolean isIdle() {
        return attempt == null;
    }

    /** What has been asked, and not answered. */
    @Nullable
    Request underWay() {
        return attempt == null ? null : attempt.request;
    }

    /** For a machine that stops, and will hear no answer. */
    void leave(Request last) {
        bus.toStore(self, 0, last);
    }

    private void setOut(long nowMs) {
        while (attempt == null && !waiting.isEmpty()) {
            PendingRequest pendingRequest = waiting.removeFirst();
            Request request = pendingRequest.request.apply(nowMs);
            if (request != null) {
                // Made from world time, so that an answer to this machine's last life fits nothing in this one.
                lastNumber = SequenceNumbers.next(lastNumber, nowMs);
                attempt = new Attempt(pendingRequest, request, lastNumber);
                bus.toStore(self, lastNumber, request);
            }
        }
    }
}
