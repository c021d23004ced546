package dev.plesio.bots;

import dev.plesio.bots.probe.ProbeRun;
import dev.plesio.bots.run.BotThreads;
import dev.plesio.bots.run.ChaosRun;
import dev.plesio.bots.run.FaultInjection;
import dev.plesio.bots.run.RunContext;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One load test. The bots log in during the ramp, are measured for the plan's duration, and stay in the world until the
 * run is closed:
 *
 * <pre>{@code
 * try (BotRun run = BotRun.start(Plan.builder().count(50).duration(Duration.ofSeconds(30)).build())) {
 *     System.out.print(run.await().text());
 * }
 * }</pre>
 *
 * <p>Any thread may call any method.
 */
public final class BotRun implements AutoCloseable {
    /** Measuring starts this long after the ramp, so that every bot has had a frame before a trace begins. */
    private static final long START_DELAY_NS = 200_000_000;

    private static final long MAX_SETTLING_NS = 8_000_000_000L;

    private final RunContext context;
    private final BotThreads botThreads;
    private final @Nullable ChaosRun chaosRun;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final CompletableFuture<Object> cutShort;
    private final CompletableFuture<Report> report = new CompletableFuture<>();
    private boolean closed;

    private BotRun(Plan plan, @Nullable FaultInjection faultInjection) {
        long originNs = System.nanoTime();
        context = new RunContext(
                plan, () -> System.nanoTime() - originNs, faultInjection == null ? null : plan.probeRun());
        chaosRun = faultInjection == null ? null : new ChaosRun(faultInjection, context);
        botThreads = new BotThreads(context);
        cutShort = CompletableFuture.anyOf(
                stopped, context.loginTracker.noBotsLeft(), context.planError, botThreads.fault);
    }

    /** Starts the bots, and returns at once. */
    public static BotRun start(Plan plan) {
        return start(new BotRun(plan, null));
    }

    /**
     * Starts a chaos run, which lasts until the fault has been injected and the bots have recovered, and at least for
     * the plan's duration. The servers need {@code world.probes}.
     */
    public static BotRun start(Plan plan, FaultInjection faultInjection) {
        return start(new BotRun(plan, faultInjection));
    }

    private static BotRun start(BotRun run) {
        Thread coordinator = new Thread(run::runPhases, "plesio-bots");
        coordinator.setDaemon(true);
        coordinator.start();
        return run;
    }

    /** Stops measuring now. The report follows shortly. */
    public void stop() {
        stopped.complete(null);
    }

    /** The figures so far; once the run is over, its report. */
    public synchronized Report progress() {
        return report.isDone() ? report.join() : Report.of(context, botThreads.figures());
    }

    /**
     * Waits for the end of the run. A failed run has a report too, even if it reached no server.
     *
     * @throws PlanException if the plan did not fit the server's world
     */
    public Report await() {
        Report result = report.join();
        if (context.planError.isDone()) {
            throw context.planError.join();
        }
        return result;
    }

    /** The same, but gives up after a time. */
    public Optional<Report> await(Duration limit) {
        waitFor(report, limit.toNanos());
        return report.isDone() ? Optional.of(await()) : Optional.empty();
    }

    /** Stops the run if it is not over, logs the bots out, and ends their threads. */
    @Override
    public void close() {
        stop();
        waitFor(report, Long.MAX_VALUE);
        synchronized (this) {
            if (!closed) {
                closed = true;
                botThreads.close();
            }
        }
    }

    private void runPhases() {
        try {
            ramp();
            if (!cutShort.isDone()) {
                long fromNs = context.clockNs.getAsLong() + START_DELAY_NS;
                context.window.openAt(fromNs);
                Optional<Long> endNs = context.plan.duration().map(length -> fromNs + length.toNanos());
                if (chaosRun == null) {
                    measure(fromNs, endNs.orElse(Long.MAX_VALUE), cutShort);
                    // Every login ends within its own limit.
                    waitFor(
                            CompletableFuture.anyOf(context.loginTracker.stopChurn(), botThreads.fault),
                            Long.MAX_VALUE);
                } else {
                    CompletableFuture<Void> over = chaosRun.start(fromNs, endNs.orElse(fromNs));
                    measure(fromNs, Long.MAX_VALUE, CompletableFuture.anyOf(cutShort, over));
                    chaosRun.end();
                }
            }
            if (botThreads.fault.isDone()) {
                throw botThreads.fault.join();
            }
            Report result = Report.of(context, botThreads.finalFigures());
            report.complete(chaosRun == null ? result : result.with(chaosRun.chaosResult()));
        } catch (RuntimeException e) {
            report.completeExceptionally(e);
        }
    }

    private void ramp() {
        long startNs = context.clockNs.getAsLong();
        long rampNs = context.plan.ramp().toNanos();
        ProbeRun probeRun = context.probeRun;
        if (probeRun != null) {
            probeRun.setRamping(true);
        }
        for (int bot = 0; bot < context.plan.count() && !cutShort.isDone(); bot++) {
            botThreads.launch(bot);
            waitUntil(startNs + rampNs * (bot + 1) / context.plan.count());
        }
        waitFor(CompletableFuture.anyOf(cutShort, context.loginTracker.allAnswered()), Long.MAX_VALUE);
        if (probeRun != null) {
            probeRun.setRamping(false);
            // Going up to ten probes a second is not part of the fault, so it happens before measuring starts.
            waitUntil(context.clockNs.getAsLong() + Math.min(rampNs, MAX_SETTLING_NS));
        }
    }

    private void measure(long fromNs, long endNs, CompletableFuture<?> over) {
        long stepEndNs = fromNs + TimeUnit.SECONDS.toNanos(context.history.nextS());
        while (stepEndNs <= endNs) {
            waitFor(over, stepEndNs - context.clockNs.getAsLong());
            if (over.isDone()) {
                return;
            }
            context.history.add(botThreads.figures());
            stepEndNs = fromNs + TimeUnit.SECONDS.toNanos(context.history.nextS());
        }
        waitUntil(endNs);
    }

    private void waitUntil(long timeNs) {
        waitFor(cutShort, timeNs - context.clockNs.getAsLong());
    }

    /** Waits until a future completes, normally or not, or the time is up. */
    private static void waitFor(CompletableFuture<?> event, long limitNs) {
        try {
            event.get(limitNs, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // Callers look at the event themselves.
        }
    }
}
