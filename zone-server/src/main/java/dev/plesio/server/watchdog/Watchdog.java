package dev.plesio.server.watchdog;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread in each JVM, which samples the runs of game code. A run pays only for publishing that it has begun. */
public final class Watchdog {
    /** The time between samples, in which a thread can allocate about 20 MB. */
    static final long PERIOD_MS = 10;

    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);
    private static final long LONG_RUN_MS = 100;

    /** After this many samples between which no run began, the thread sleeps until one does. */
    private static final int IDLE_SAMPLES = 100;

    private static final Queue<Slot> SLOTS = new ConcurrentLinkedQueue<>();
    private static final ThreadLocal<Slot> OWN = new ThreadLocal<>();
    private static final Thread SAMPLER = new Thread(Watchdog::sampleForEver, "plesio-watchdog");

    /** How many samples have been taken since a run was last under way. */
    private static final AtomicInteger IDLE = new AtomicInteger();

    static {
        SAMPLER.setDaemon(true);
        SAMPLER.start();
    }

    /** What one thread is running. */
    static final class Slot {
        final Thread thread = Thread.currentThread();
        private final AtomicReference<@Nullable WatchedRun> run = new AtomicReference<>();

        @Nullable
        WatchedRun run() {
            return run.get();
        }

        void setRun(@Nullable WatchedRun current) {
            run.setRelease(current);
            if (IDLE.get() > 0 && IDLE.getAndSet(0) >= IDLE_SAMPLES) {
                LockSupport.unpark(SAMPLER);
            }
        }
    }

    private Watchdog() {}

    /** How many of these threads have been in one run for so long that other work should not wait for them. */
    public static int heldThreads(Predicate<Thread> which) {
        return count(which, run -> run.ageMs() >= LONG_RUN_MS);
    }

    /** How many runs could not be stopped, and are still under way. */
    public static int stuckRuns() {
        return count(thread -> true, run -> run.stuck);
    }

    static Slot slot() {
        Slot slot = OWN.get();
        if (slot == null) {
            slot = new Slot();
            OWN.set(slot);
            SLOTS.add(slot);
        }
        return slot;
    }

    /** Null on a thread that is not in a run, such as one of the game's own. */
    static @Nullable WatchedRun currentRun() {
        Slot slot = OWN.get();
        return slot == null ? null : slot.run();
    }

    private static int count(Predicate<Thread> threads, Predicate<WatchedRun> runs) {
        return (int) SLOTS.stream()
                .filter(slot -> threads.test(slot.thread))
                .map(Slot::run)
                .filter(run -> run != null && runs.test(run))
                .count();
    }

    private static void sampleForEver() {
        while (true) {
            if (sampleAll() || IDLE.incrementAndGet() < IDLE_SAMPLES) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PERIOD_MS));
            } else {
                LockSupport.park();
            }
        }
    }

    /** Returns whether any run is under way. */
    private static boolean sampleAll() {
        boolean found = false;
        SLOTS.removeIf(slot -> !slot.thread.isAlive());
        long retainedBytes = -1;
        for (Slot slot : SLOTS) {
            WatchedRun run = slot.run();
            if (run != null) {
                found = true;
                try {
                    retainedBytes = retainedBytes < 0 ? Heap.retainedBytes() : retainedBytes;
                    run.sample(retainedBytes);
                } catch (RuntimeException | Error e) {
                    // Otherwise all sampling would stop.
                    LOG.error("The watchdog could not sample the rule for {}", run.rule, e);
                }
            }
        }
        return found;
    }
}
