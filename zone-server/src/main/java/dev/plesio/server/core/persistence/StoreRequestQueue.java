package dev.plesio.server.core.persistence;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorPart;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One actor's requests to the store, sent one at a time and in order. While the database is unavailable, the first is
 * repeated. A request is built only when its turn comes, so a save includes all that earlier requests have changed.
 */
final class StoreRequestQueue extends ActorPart {
    private static final int MAX_WAITING = 1_024;
    private static final long RETRY_MS = 500;

    private record PendingRequest(
            LongFunction<@Nullable Request> request,
            ObjLongConsumer<Result> then,
            long expiryMs,
            ActorMessage.@Nullable Content origin) {}

    /** A rule's request that has no answer yet. */
    record Unanswered(ActorMessage.Content origin, long expiryMs) {}

    private record Attempt(PendingRequest pendingRequest, Request request) {}

    private final ActorAddress self;
    private final ArrayDeque<PendingRequest> waiting = new ArrayDeque<>(0);
    private @Nullable Attempt attempt;

    /** The number of the attempt. */
    private long lastNumber;

    private long retryMs = StateMachine.NEVER;

    StoreRequestQueue(ActorServices services) {
        super(services);
        this.self = services.self();
    }

    /**
     * Queues a request.
     *
     * @param request builds it, given the time; null if nothing need be sent after all
     * @param then takes the result, which is {@link Result.Unavailable} only if the request was never sent
     * @param expiryMs when it is given up, unless its turn has come
     * @param origin the rule's message that it is for, from which a successor can queue it again
     */
    void add(
            LongFunction<@Nullable Request> request,
            ObjLongConsumer<Result> then,
            long expiryMs,
            ActorMessage.@Nullable Content origin,
            long nowMs) {
        waiting.add(new PendingRequest(request, then, expiryMs, origin));
        sendNext(nowMs);
    }

    /** Queues a request that is never given up. */
    void add(LongFunction<@Nullable Request> request, ObjLongConsumer<Result> then, long nowMs) {
        add(request, then, StateMachine.NEVER, null, nowMs);
    }

    /** Whether no more transactions may be added. */
    boolean isFull() {
        return waiting.size() >= MAX_WAITING;
    }

    /** For the callback of a request: has that request built and sent again, ahead of all others. */
    void repeat() {
        waiting.addFirst(Objects.requireNonNull(attempt).pendingRequest);
    }

    void receive(ToAnyActor.StoreReply storeReply, long nowMs) {
        if (attempt == null || lastNumber != storeReply.number()) {
            return;
        }
        if (storeReply.result() instanceof Result.Unavailable) {
            counters.count(Counters.Event.STORE_RETRIES);
            retryMs = nowMs + RETRY_MS;
        } else {
            attempt.pendingRequest.then.accept(storeReply.result(), nowMs);
            attempt = null;
            sendNext(nowMs);
        }
    }

    void wake(long nowMs) {
        if (attempt != null && retryMs <= nowMs) {
            retryMs = StateMachine.NEVER;
            send(attempt.request, nowMs);
        }
        if (dueMs() <= nowMs) {
            Predicate<PendingRequest> isExpired = pendingRequest -> pendingRequest.expiryMs <= nowMs;
            List<PendingRequest> expired = waiting.stream().filter(isExpired).toList();
            waiting.removeIf(isExpired);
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

    /** Whether any request waits for its turn. */
    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    boolean isIdle() {
        return attempt == null;
    }

    /** The request that has been sent and not answered. */
    @Nullable
    Request underWay() {
        return attempt == null ? null : attempt.request;
    }

    /** The rules' requests in their order, starting with the one under way if that is a rule's. */
    List<Unanswered> unanswered() {
        List<Unanswered> found = new ArrayList<>();
        Stream.concat(Stream.ofNullable(attempt).map(Attempt::pendingRequest), waiting.stream())
                .forEach(pending -> {
                    if (pending.origin != null) {
                        found.add(new Unanswered(pending.origin, pending.expiryMs));
                    }
                });
        return found;
    }

    /** For an actor that stops, and will get no reply. */
    void sendLast(Request last) {
        bus.toStore(self, 0, last);
    }

    private void send(Request request, long nowMs) {
        Request current = request instanceof Request.Transact transact
                        && transact.transaction().reserved() != null
                ? transact.with(transact.transaction().asOf(nowMs))
                : request;
        bus.toStore(self, lastNumber, current);
    }

    private void sendNext(long nowMs) {
        while (attempt == null && !waiting.isEmpty()) {
            PendingRequest pendingRequest = waiting.removeFirst();
            Request request = pendingRequest.request.apply(nowMs);
            if (request != null) {
                // Made from world time, so that a late reply to this actor's predecessor matches no request.
                lastNumber = SequenceNumbers.next(lastNumber, nowMs);
                attempt = new Attempt(pendingRequest, request);
                send(request, nowMs);
            }
        }
    }
}
