package dev.plesio.bots.measure;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** What the game's scripts count, by name, summed over the bots of a run. Thread-safe. */
public final class GameCounters {
    private static final int MAX_COUNTERS = 64;
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,64}");

    private final Map<String, AtomicLong> sums = new ConcurrentHashMap<>();

    public void add(String name, long amount) {
        AtomicLong sum = sums.get(name);
        (sum == null ? open(name) : sum).addAndGet(amount);
    }

    /** A copy, in the order of the names. */
    public Map<String, Long> read() {
        Map<String, Long> copy = new TreeMap<>();
        sums.forEach((name, sum) -> copy.put(name, sum.get()));
        return copy;
    }

    private synchronized AtomicLong open(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a counter's name is 1 to 64 of a-z, 0-9 and _, not \"" + name + "\"");
        }
        if (sums.size() == MAX_COUNTERS && !sums.containsKey(name)) {
            throw new IllegalArgumentException("a run has at most " + MAX_COUNTERS + " counters");
        }
        return sums.computeIfAbsent(name, unused -> new AtomicLong());
    }
}
