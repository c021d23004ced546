package dev.plesio.examples.herd;

import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts the sheep's turns on one node, and says every ten seconds how often each has had one. */
final class Tally {
    private static final long EVERY_S = 10;

    final LongAdder spawned = new LongAdder();
    final LongAdder walking = new LongAdder();
    final LongAdder standing = new LongAdder();

    private @Nullable ScheduledExecutorService timer;
    private long sinceNs;

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with its timer.
    void start() {
        sinceNs = System.nanoTime();
        timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleAtFixedRate(this::report, EVERY_S, EVERY_S, TimeUnit.SECONDS);
    }

    void stop() {
        if (timer != null) {
            timer.shutdownNow();
        }
    }

    private void report() {
        long nowNs = System.nanoTime();
        long walked = walking.sumThenReset();
        long turns = walked + standing.sumThenReset();
        if (turns > 0) {
            System.err.printf(
                    Locale.ROOT,
                    "herd: %d sheep had %.2f turns a second each, and walked in %.1f%% of them%n",
                    spawned.sum(),
                    turns * 1e9 / (nowNs - sinceNs) / spawned.sum(),
                    100.0 * walked / turns);
        }
        sinceNs = nowNs;
    }
}
