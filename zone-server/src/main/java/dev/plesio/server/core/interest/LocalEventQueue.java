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
 * The local events that wait for one client's next packet. When they do not fit its byte budget, those with the lowest
 * priority for their distance are dropped.
 *
 * <p>An event that is larger than one packet's budget is still sent. The excess is taken from the events' half of the
 * budget of the next packets, which until then carry only events of a higher priority. Motions keep the other half.
 */
final class LocalEventQueue {
    private static final int MAX_WAITING = 512;

    /** After a stall, events older than this are no longer worth showing. */
    private static final long MAX_AGE_MS = 5_000;

    private record QueuedEvent(ClientMessage clientMessage, int priority, double weight) {
        int bytes() {
            return clientMessage.frame().length;
        }
    }

    private final Counters counters;
    private final double bytesPerMs;
    private final ArrayDeque<QueuedEvent> waiting = new ArrayDeque<>(0);
    private int bytes;
    private double excessEndsMs;
    private int excessPriority;

    LocalEventQueue(int budgetBytesPerS, Counters counters) {
        this.bytesPerMs = budgetBytesPerS / 2_000.0;
        this.counters = counters;
    }

    void add(LocalEvent event, double distanceM) {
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

    /** How much of what was sent over the budget has yet to be made up for. */
    double excessBytes(long nowMs) {
        return Math.max(0, excessEndsMs - nowMs) * bytesPerMs;
    }

    /** For when motions have left enough of their half of the budget unused to cover the excess. */
    void clearExcess() {
        excessEndsMs = 0;
    }

    /**
     * Empties the queue. The most important events that start within this many bytes are sent, in their order of
     * arrival.
     */
    void drain(double allowedBytes, long nowMs, Consumer<ClientMessage> out) {
        if (waiting.isEmpty()) {
            return;
        }
        Set<QueuedEvent> dropped =
                bytes > allowedBytes || excessEndsMs > nowMs ? chooseDropped(allowedBytes, nowMs) : Set.of();
        for (QueuedEvent event : waiting) {
            if (isStale(event, nowMs) || dropped.contains(event)) {
                counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
            } else {
                out.accept(event.clientMessage);
            }
        }
        waiting.clear();
        bytes = 0;
    }

    private Set<QueuedEvent> chooseDropped(double allowedBytes, long nowMs) {
        List<QueuedEvent> ranked = new ArrayList<>(waiting);
        ranked.sort(Comparator.comparingDouble(QueuedEvent::weight).reversed());
        Set<QueuedEvent> dropped = new HashSet<>();
        double left = allowedBytes;
        for (QueuedEvent event : ranked) {
            if (left <= 0 || isStale(event, nowMs) || (excessEndsMs > nowMs && event.priority <= excessPriority)) {
                dropped.add(event);
                continue;
            }
            left -= event.bytes();
            if (left < 0) {
                excessEndsMs = Math.max(excessEndsMs, (double) nowMs) - left / bytesPerMs;
                excessPriority = event.priority;
            }
        }
        return dropped;
    }

    private static boolean isStale(QueuedEvent event, long nowMs) {
        return nowMs - event.clientMessage.sentMs() > MAX_AGE_MS;
    }
}
