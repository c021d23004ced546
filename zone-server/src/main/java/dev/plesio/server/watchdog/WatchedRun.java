package dev.plesio.server.watchdog;

import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.rules.supervision.Supervisor;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of the game's code. Its own thread begins and ends it, and the watchdog's thread samples it. */
final class WatchedRun implements Supervisor.Run {
    /** A run that continues for this long after it was stopped is in code without checkpoints. */
    private static final long STUCK_AFTER_MS = 400;

    /** A class whose initialiser is stopped can never be used, so an initialiser gets this many times the limit. */
    private static final int INITIALISER_FACTOR = 10;

    final String rule;
    final Supervisor.Budget budget;
    final Supplier<RuleLog> log;
    private final RuleSupervisor supervisor;
    private final Watchdog.Slot slot;
    private final @Nullable WatchedRun outer;

    private volatile @Nullable RuleStopped stop;
    volatile boolean stuck;
    private volatile boolean deferred;
    private volatile boolean overdue;
    private volatile int samples;
    private boolean ended;

    // Only the watchdog's thread touches these.
    private @Nullable Usage usage;
    private double allowed = 1;
    private long usedAtStopMs = -1;

    WatchedRun(String rule, Supervisor.Budget budget, Supplier<RuleLog> log, RuleSupervisor supervisor) {
        this.rule = rule;
        this.budget = budget;
        this.log = log;
        this.supervisor = supervisor;
        this.slot = Watchdog.slot();
        this.outer = slot.run();
        slot.setRun(this);
    }

    @Override
    public @Nullable Throwable end() {
        slot.setRun(outer);
        RuleStopped cause;
        synchronized (this) {
            ended = true;
            cause = stop;
        }
        if (cause != null) {
            Checkpoints.STOPPING.decrementAndGet();
            // The interrupt was for the rule, and the thread has other work.
            Thread.interrupted();
        }
        supervisor.ended(this, cause);
        return cause;
    }

    /** On the run's own thread. */
    void throwIfStopped() {
        RuleStopped cause = stop;
        if (cause != null && (overdue || !deferred)) {
            throw cause;
        }
    }

    /** Lets a class that a stopped run is the first to use be initialised, if that is quick. */
    void deferStop() {
        deferred = stop != null;
    }

    /** On the run's own thread, before it allocates this much at once. */
    void allocate(long bytes) {
        if (bytes > Heap.MAX_BYTES / 4 || (bytes > Heap.RUN_LIMIT_BYTES && isHeldToRunLimit())) {
            stop("it asked for " + (bytes >> 20) + " MiB at once", false, slot.thread.getStackTrace());
        }
        throwIfStopped();
    }

    long ageMs() {
        return samples * Watchdog.PERIOD_MS;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes it.
    void sample(long retainedBytes) {
        samples++;
        if (usage == null) {
            usage = new Usage(slot.thread.getId(), retainedBytes);
            return;
        }
        usage.sample(Watchdog.PERIOD_MS, retainedBytes);
        if (stop != null) {
            interruptAgain(usage.computedMs + usage.waitedMs);
        } else if (holdsTooMuch(usage, retainedBytes)) {
            stop("it took " + (usage.heldBytes >> 20) + " MiB of memory", false, slot.thread.getStackTrace());
        } else if (budget.used(usage.computedMs, usage.waitedMs) >= allowed) {
            stopForTime(usage);
        }
    }

    /**
     * Several runs may allocate at once, so the limit is lower while the heap grows fast. A run that may last long is
     * judged only once the heap is half full.
     */
    private boolean holdsTooMuch(Usage used, long retainedBytes) {
        long mostBytes = Heap.RUN_LIMIT_BYTES / (used.heapGrowthBytes > 3 * Heap.RUN_LIMIT_BYTES ? 16 : 1);
        return used.heldBytes > mostBytes && (retainedBytes > Heap.MAX_BYTES / 2 || isHeldToRunLimit());
    }

    private boolean isHeldToRunLimit() {
        return budget.holdsActor() && !isInitialising(slot.thread.getStackTrace());
    }

    private static boolean isInitialising(StackTraceElement[] stack) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getMethodName().equals("<clinit>"));
    }

    private void stopForTime(Usage used) {
        StackTraceElement[] stack = slot.thread.getStackTrace();
        if (allowed == 1 && isInitialising(stack)) {
            allowed = INITIALISER_FACTOR;
        } else {
            stop(
                    "it computed for " + used.computedMs + " ms and waited for " + used.waitedMs + " ms",
                    budget.used(0, used.waitedMs) > budget.used(used.computedMs, 0),
                    stack);
        }
    }

    private synchronized void stop(String cause, boolean waited, StackTraceElement[] stack) {
        if (!ended && stop == null) {
            stop = new RuleStopped(cause, waited, stack);
            Checkpoints.STOPPING.incrementAndGet();
            slot.thread.interrupt();
        }
    }

    /** A rule may swallow any number of interrupts. */
    private void interruptAgain(long usedMs) {
        RuleStopped cause;
        synchronized (this) {
            cause = stop;
            if (ended || cause == null) {
                return;
            }
            slot.thread.interrupt();
        }
        if (usedAtStopMs < 0) {
            usedAtStopMs = usedMs;
        }
        overdue = usedMs - usedAtStopMs >= STUCK_AFTER_MS / 4;
        if (!stuck && usedMs - usedAtStopMs >= STUCK_AFTER_MS) {
            stuck = true;
            log.get().stuck(rule, cause);
        }
        if (stuck) {
            supervisor.isStuck(this, cause);
        }
    }
}
