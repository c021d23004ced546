package dev.plesio.bots.run;

import dev.plesio.bots.ChaosResult;
import dev.plesio.bots.impact.FaultImpact;
import dev.plesio.bots.impact.FaultScope;
import dev.plesio.bots.probe.ProbeRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a chaos run through its phases, on its own thread: play, the fault, recovery, more play, and the final count of
 * inventories.
 */
public final class ChaosRun {
    private static final Duration RECOVERY_LIMIT = Duration.ofSeconds(60);

    /** Time for the views of the last bots to recover to be rebuilt. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    /** How long play continues after the recovery, to find views that have stayed wrong. */
    private static final Duration AFTERMATH = Duration.ofSeconds(5);

    private static final Duration COUNT_LIMIT = Duration.ofSeconds(45);

    /** The limit after Ctrl-C, which also reaches the nodes and stops them five seconds later. */
    private static final Duration ABORTED_COUNT_LIMIT = Duration.ofSeconds(4);

    private static final long POLL_MS = 50;

    /** Dependencies are recorded from this long before the fault, to include hand-offs and logouts in progress. */
    private static final Duration LEAD = Duration.ofSeconds(1);

    private final ProbeRun probeRun;
    private final FaultImpact impact;
    private final LoginTracker loginTracker;
    private final FaultInjection faultInjection;
    private final LongSupplier clockNs;
    private final List<ChaosResult.Event> events = new CopyOnWriteArrayList<>();
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private @Nullable Thread thread;
    private long fromNs;

    /** Null until the fault and its recovery are over. */
    private volatile @Nullable List<String> serverFailures;

    public ChaosRun(FaultInjection faultInjection, RunContext context) {
        this.faultInjection = faultInjection;
        this.probeRun = Objects.requireNonNull(context.probeRun);
        this.impact = Objects.requireNonNull(context.impact);
        this.loginTracker = context.loginTracker;
        this.clockNs = context.clockNs;
    }

    /** Starts at the end of the ramp. The result completes after the last phase, and not before {@code untilNs}. */
    public CompletableFuture<Void> start(long rampEndNs, long untilNs) {
        fromNs = rampEndNs;
        probeRun.measureFrom(fromNs);
        thread = new Thread(() -> run(untilNs), "plesio-chaos");
        thread.setDaemon(true);
        thread.start();
        return over;
    }

    /** Aborts the remaining phases, and waits for the thread. */
    public void end() {
        if (thread != null) {
            thread.interrupt();
            over.join();
        }
    }

    public ChaosResult chaosResult() {
        List<String> reported = serverFailures;
        ProbeRun.Wait outage = probeRun.outage(clockNs.getAsLong());
        List<ChaosResult.Event> all = new ArrayList<>(events);
        if (outage.lengthNs() > 0) {
            all.add(eventAt(outage.fromNs(), "the longest wait begins"));
        }
        if (reported == null) {
            // The run was cut short, so the fault may still be in force.
            impact.judge(faultInjection.takeScope());
        } else {
            impact.judgeOutsideFault();
        }
        impact.examples().forEach(example -> all.add(eventAt(example.timeNs(), example.what())));
        all.sort(Comparator.comparing(ChaosResult.Event::time));
        return new ChaosResult(
                faultInjection.name(),
                Duration.ofNanos(outage.lengthNs()),
                faultInjection.maxOutage(),
                impact,
                probeRun.inventoryErrors(),
                all,
                reported == null
                        ? List.of("the run ended before the fault and its recovery were over")
                        : Stream.concat(reported.stream(), failures.stream()).toList());
    }

    private void run(long untilNs) {
        try {
            boolean aborted = !play(untilNs);
            CompletableFuture<Void> allBack = loginTracker.stopChurn();
            probeRun.startFinalCount();
            await(() -> allBack.isDone() && probeRun.areFinalCountsDone(), aborted ? ABORTED_COUNT_LIMIT : COUNT_LIMIT);
            over.complete(null);
        } catch (InterruptedException e) {
            // The report says which holdings were not counted.
            over.complete(null);
        } catch (RuntimeException | Error e) {
            over.completeExceptionally(e);
        }
    }

    /** Returns false if it was cut short. */
    private boolean play(long untilNs) {
        try {
            await(probeRun::areOpeningCountsDone, COUNT_LIMIT);
            sleepUntil(fromNs + faultInjection.delay().minus(LEAD).toNanos());
            impact.locate(faultInjection.placement());
            Thread.sleep(LEAD.toMillis());
            impact.locate(faultInjection.placement());
            impact.judgeOutsideFault();
            faultInjection.inject(what -> events.add(eventAt(clockNs.getAsLong(), what)), this::closeFaultPeriod);
            closeFaultPeriod();
            playOn();
            serverFailures = faultInjection.failures();
            sleepUntil(untilNs);
            serverFailures = faultInjection.failures();
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    private void closeFaultPeriod() throws InterruptedException {
        recover();
        impact.judge(faultInjection.takeScope());
    }

    /** Plays on after the fault. A node may still act on a decision made during it, and the bots then recover again. */
    private void playOn() throws InterruptedException {
        while (true) {
            Thread.sleep(AFTERMATH.toMillis());
            FaultScope late = faultInjection.takeScope();
            if (late.equals(FaultScope.NONE)) {
                return;
            }
            recover();
            impact.judge(late);
        }
    }

    /** Waits until every bot has had an answer to the probes that it had sent by the end of the fault. */
    private void recover() throws InterruptedException {
        long endNs = clockNs.getAsLong();
        await(() -> probeRun.waitingSince(endNs) == 0, RECOVERY_LIMIT);
        int unserved = probeRun.waitingSince(endNs);
        if (unserved > 0) {
            failures.add("bots that still waited for their zones " + RECOVERY_LIMIT.toSeconds() + " s after the fault: "
                    + unserved);
        } else {
            events.add(eventAt(clockNs.getAsLong(), "every bot is served"));
            Thread.sleep(SETTLING.toMillis());
        }
    }

    private ChaosResult.Event eventAt(long timeNs, String what) {
        return new ChaosResult.Event(Duration.ofNanos(timeNs - fromNs), what);
    }

    private void await(BooleanSupplier condition, Duration limit) throws InterruptedException {
        long limitNs = clockNs.getAsLong() + limit.toNanos();
        while (!condition.getAsBoolean() && clockNs.getAsLong() < limitNs) {
            Thread.sleep(POLL_MS);
        }
    }

    private void sleepUntil(long timeNs) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(timeNs - clockNs.getAsLong());
    }
}
