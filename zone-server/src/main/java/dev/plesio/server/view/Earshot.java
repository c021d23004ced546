package dev.plesio.server.view;

import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Utterance;
import dev.plesio.server.world.Counters;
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
final class Earshot {
    private static final int MAX_WAITING = 512;

    /** After a stall, anything older is history. */
    private static final long MAX_AGE_MS = 5_000;

    private record Heard(Letter letter, int priority, double weight) {
        int bytes() {
            return letter.frame().length;
        }
    }

    private final Counters counters;
    private final double repaidPerMs;
    private final ArrayDeque<Heard> waiting = new ArrayDeque<>(0);
    private int bytes;
    private double debtEndsMs;
    private int debtPriority;

    Earshot(int budgetBytesPerS, Counters counters) {
        this.repaidPerMs = budgetBytesPerS / 2_000.0;
        this.counters = counters;
    }

    void hear(Utterance utterance, double distanceM) {
        if (waiting.size() == MAX_WAITING) {
            bytes -= waiting.removeFirst().bytes();
            counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
        }
        waiting.add(new Heard(utterance.letter(), utterance.priority(), utterance.priority() / (distanceM + 1)));
        bytes += utterance.letter().frame().length;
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
    void drain(double allowedBytes, long nowMs, Consumer<Letter> out) {
        if (waiting.isEmpty()) {
            return;
        }
        Set<Heard> dropped = bytes > allowedBytes || debtEndsMs > nowMs ? beyond(allowedBytes, nowMs) : Set.of();
        for (Heard heard : waiting) {
            if (isStale(heard, nowMs) || dropped.contains(heard)) {
                counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
            } else {
                out.accept(heard.letter);
            }
        }
        waiting.clear();
        bytes = 0;
    }

    private Set<Heard> beyond(double allowedBytes, long nowMs) {
        List<Heard> ranked = new ArrayList<>(waiting);
        ranked.sort(Comparator.comparingDouble(Heard::weight).reversed());
        Set<Heard> dropped = new HashSet<>();
        double left = allowedBytes;
        for (Heard heard : ranked) {
            if (left <= 0 || isStale(heard, nowMs) || (debtEndsMs > nowMs && heard.priority <= debtPriority)) {
                dropped.add(heard);
                continue;
            }
            left -= heard.bytes();
            if (left < 0) {
                debtEndsMs = Math.max(debtEndsMs, (double) nowMs) - left / repaidPerMs;
                debtPriority = heard.priority;
            }
        }
        return dropped;
    }

    private static boolean isStale(Heard heard, long nowMs) {
        return nowMs - heard.letter.sentMs() > MAX_AGE_MS;
    }
}
