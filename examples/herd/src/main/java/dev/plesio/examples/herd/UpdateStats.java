package dev.plesio.examples.herd;

import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts the runs of the sheep's rule on one node, and prints the rate per sheep every ten seconds. */
final class UpdateStats {
    private static final long EVERY_S = 10;

    final LongAdder spawned = new LongAdder();
    final LongAdder walking = new LongAdder();
    final LongAdder standing = new LongAdder();

    private @Nullable ScheduledExecutorService timer;
    private long sinceNs;

    @SuppressWarnings("FutureReturnValueIgnored") // stop() shuts the executor down.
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
        long updates = walked + standing.sumThenReset();
        if (updates > 0) {
            System.err.printf(
                    Locale.ROOT,
                    "herd: %d sheep were updated %.2f times a second each, and were walking in %.1f%% of the updates%n",
                    spawned.sum(),
                    updates * 1e9 / (nowNs - sinceNs) / spawned.sum(),
                    100.0 * walked / updates);
        }
        sinceNs = nowNs;
    }
}
