package dev.plesio.bots.bench.load;

import dev.plesio.bots.Plan;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.bots.run.BotThreads;
import dev.plesio.bots.run.RunContext;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The bots of {@code plesio bots} as a load. Each has the whole client library, and runs the game's script. */
public final class GameLoad implements Load {
    private static final long REST_NS = 5_000_000;

    private final RunContext context;
    private final BotThreads threads;
    private int launched;
    private long earlierCorrections;
    private boolean closed;

    public GameLoad(Plan plan) {
        long originNs = System.nanoTime();
        context = new RunContext(plan, () -> System.nanoTime() - originNs, null);
        threads = new BotThreads(context);
    }

    @Override
    public boolean admit(int total, double perS, Duration limit) {
        long fromNs = System.nanoTime();
        int before = launched;
        return runUntil(
                () -> {
                    while (launched < Math.min(total, before + (System.nanoTime() - fromNs) / 1e9 * perS)) {
                        threads.launch(launched++);
                    }
                    return context.loginTracker.connected() >= total;
                },
                limit);
    }

    @Override
    public boolean runUntil(BooleanSupplier done, Duration limit) {
        long endNs = System.nanoTime() + limit.toNanos();
        while (!done.getAsBoolean()) {
            if (threads.fault.isDone() || context.planError.isDone()) {
                throw threads.fault.isDone() ? threads.fault.join() : context.planError.join();
            }
            if (System.nanoTime() >= endNs) {
                return false;
            }
            LockSupport.parkNanos(REST_NS);
        }
        return true;
    }

    @Override
    public void begin() {
        earlierCorrections = threads.figures().get(Count.CORRECTIONS);
        context.window.openAt(context.clockNs.getAsLong());
    }

    /** These bots count neither packets nor their own lag. */
    @Override
    public Observed end() {
        Stats stats = threads.finalFigures();
        Stats.Spread latency = stats.latencyMs().orElse(new Stats.Spread(0, 0, 0, 0));
        return new Observed(
                context.loginTracker.connected(),
                stats.get(Count.CORRECTIONS) - earlierCorrections,
                stats.get(Count.DOWN_BYTES) * 1e6 / Math.max(1, stats.get(Count.METERED_MICROS)),
                Double.NaN,
                Double.NaN,
                new Observed.Seen(
                        latency.samples(),
                        latency.p50(),
                        latency.p99(),
                        latency.max(),
                        (double) stats.get(Count.REPLICAS) / Math.max(1, stats.get(Count.AUDITS)),
                        stats.get(Count.MISSING),
                        stats.get(Count.STALE)));
    }

    @Override
    public boolean logOutAll() {
        boolean whole = context.loginTracker.connected() == launched;
        close();
        return whole;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            threads.close();
        }
    }
}
