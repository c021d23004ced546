package dev.plesio.server.core.interest;

import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.runtime.Counters;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The local messages that one client is owed. When they do not fit its budget, the least pressing are dropped.
 *
 * <p>A message may be larger than a frame's whole allowance. It goes out all the same, on credit, and is paid off from
 * half of the budget. Until then only messages of a higher priority follow it, and motions keep the other half.
 */
final class LocalEventQueue {
    private static final int MAX_WAITING = 512;

    /** After a stall, anything older is history. */
    private static final long MAX_AGE_MS = 5_000;

    private record QueuedEvent(ClientMessage clientMessage, int priority, double weight) {
        int bytes() {
            return clientMessage.frame().length;
        }
    }

    private final Counters counters;
    private final double repaidPerMs;
    private final ArrayDeque<QueuedEvent> waiting = new ArrayDeque<>(0);
    private int bytes;
    private double debtEndsMs;
    private int debtPriority;

    LocalEventQueue(int budgetBytesPerS, Counters counters) {
        this.repaidPerMs = budgetBytesPerS / 2_000.0;
        this.counters = counters;
    }

    void hear(LocalEvent event, double distanceM) {
        if (waiting.size() == MAX_WAITING) {
            bytes -= waiting.removeFirst().bytes();
            counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
        }
        waiting.add(new QueuedEvent(event.clientMessage(), event.priority(), event.priority() / (distanceM + 1)));
        bytes += event.clientMessage().frame().length;
    }

    int bytes() {
        return bytes;
    }

    /** What went out on credit and is not paid off. */
    double debtBytes(long nowMs) {
        return Math.max(0, debtEndsMs - nowMs) * repaidPerMs;
    }

    /** Motions have left so much of their half unused that nothing is owed. */
    void clearDebt() {
        debtEndsMs = 0;
    }

    /** Hands over, in the order heard, the most pressing that begin within this many bytes. None is kept. */
    void drain(double allowedBytes, long nowMs, Consumer<ClientMessage> out) {
        if (waiting.isEmpty()) {
            return;
        }
        Set<QueuedEvent> dropped = bytes > allowedBytes || debtEndsMs > nowMs ? beyond(allowedBytes, nowMs) : Set.of();
        for (QueuedEvent queuedEvent : waiting) {
            if (isStale(queuedEvent, nowMs) || dropped.contains(queuedEvent)) {
                counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
            } else {
                out.accept(queuedEvent.clientMessage);
            }
        }
        waiting.clear();
        bytes = 0;
    }

    private Set<QueuedEvent> beyond(double allowedBytes, long nowMs) {
        List<QueuedEvent> ranked = new ArrayList<>(waiting);
        ranked.sort(Comparator.comparingDouble(QueuedEvent::weight).reversed());
        Set<QueuedEvent> dropped = new HashSet<>();
        double left = allowedBytes;
        for (QueuedEvent queuedEvent : ranked) {
            if (left <= 0
                    || isStale(queuedEvent, nowMs)
                    || (debtEndsMs > nowMs && queuedEvent.priority <= debtPriority)) {
                dropped.add(queuedEvent);
                continue;
            }
            left -= queuedEvent.bytes();
            if (left < 0) {
                debtEndsMs = Math.max(debtEndsMs, (double) nowMs) - left / repaidPerMs;
                debtPriority = queuedEvent.priority;
            }
        }
        return dropped;
    }

    private static boolean isStale(QueuedEvent queuedEvent, long nowMs) {
        return nowMs - queuedEvent.clientMessage.sentMs() > MAX_AGE_MS;
    }
}
