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

/** The local messages that one client is owed. When they do not fit its budget, the least pressing are dropped. */
final class Earshot {
    private static final int MAX_WAITING = 512;

    /** After a stall, anything older is history. */
    private static final long MAX_AGE_MS = 5_000;

    private record Heard(Letter letter, double weight) {}

    private final Counters counters;
    private final ArrayDeque<Heard> waiting = new ArrayDeque<>(0);
    private int bytes;

    Earshot(Counters counters) {
        this.counters = counters;
    }

    void hear(Utterance utterance, double distanceM) {
        if (waiting.size() == MAX_WAITING) {
            bytes -= waiting.removeFirst().letter.frame().length;
            counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
        }
        waiting.add(new Heard(utterance.letter(), utterance.priority() / (distanceM + 1)));
        bytes += utterance.letter().frame().length;
    }

    int bytes() {
        return bytes;
    }

    /** Hands over, in the order heard, the most pressing that begin within this many bytes. None is kept. */
    void drain(double allowedBytes, long nowMs, Consumer<Letter> out) {
        if (waiting.isEmpty()) {
            return;
        }
        Set<Heard> dropped = bytes > allowedBytes ? beyond(allowedBytes) : Set.of();
        for (Heard heard : waiting) {
            if (nowMs - heard.letter.sentMs() > MAX_AGE_MS || dropped.contains(heard)) {
                counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
            } else {
                out.accept(heard.letter);
            }
        }
        waiting.clear();
        bytes = 0;
    }

    private Set<Heard> beyond(double allowedBytes) {
        List<Heard> ranked = new ArrayList<>(waiting);
        ranked.sort(Comparator.comparingDouble(Heard::weight).reversed());
        int kept = 0;
        for (int spent = 0; kept < ranked.size() && spent < allowedBytes; kept++) {
            spent += ranked.get(kept).letter.frame().length;
        }
        return new HashSet<>(ranked.subList(kept, ranked.size()));
    }
}
