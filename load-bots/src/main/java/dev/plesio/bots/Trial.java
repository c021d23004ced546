package dev.plesio.bots;

import dev.plesio.bots.probe.Inquiry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The course of a disturbed run, on a thread of its own: play, the disturbance, recovery, more play, and the count. */
final class Trial {
    private static final Duration RECOVERY_LIMIT = Duration.ofSeconds(60);

    /** Play after the recovery, in which a view that has stayed wrong is found. */
    private static final Duration AFTERMATH = Duration.ofSeconds(5);

    private static final Duration COUNT_LIMIT = Duration.ofSeconds(45);

    /** Nodes that Ctrl-C has reached stay for five seconds. */
    private static final Duration HASTY_COUNT_LIMIT = Duration.ofSeconds(4);

    private static final long POLL_MS = 50;

    final Inquiry inquiry;

    private final Disturbance disturbance;
    private final LongSupplier clockNs;
    private final List<Findings.Event> events = new CopyOnWriteArrayList<>();
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private @Nullable Thread thread;
    private volatile boolean completed;

    Trial(Disturbance disturbance, Inquiry inquiry, LongSupplier clockNs) {
        this.disturbance = disturbance;
        this.inquiry = inquiry;
        this.clockNs = clockNs;
    }

    /** Starts at the end of the ramp. The result completes when all is over, which is not before {@code untilNs}. */
    CompletableFuture<Void> start(long fromNs, long untilNs) {
        inquiry.measureFrom(fromNs);
        thread = new Thread(() -> run(fromNs, untilNs), "plesio-trial");
        thread.setDaemon(true);
        thread.start();
        return over;
    }

    /** Cuts short what is left, and waits for that. */
    void end() {
        if (thread != null) {
            thread.interrupt();
            over.join();
        }
    }

    Findings findings() {
        long nowNs = clockNs.getAsLong();
        return new Findings(
                disturbance.name(),
                inquiry.outage(nowNs),
                inquiry.valuables(),
                List.copyOf(events),
                completed
                        ? List.copyOf(failures)
                        : List.of("the run ended before the fault and its recovery were over"));
    }

    private void run(long fromNs, long untilNs) {
        try {
            boolean hasty = !play(fromNs, untilNs);
            inquiry.closeBooks();
            await(inquiry::areBooksClosed, hasty ? HASTY_COUNT_LIMIT : COUNT_LIMIT);
            over.complete(null);
        } catch (InterruptedException e) {
            // The report says which holdings were not counted.
            over.complete(null);
        } catch (RuntimeException | Error e) {
            over.completeExceptionally(e);
        }
    }

    /** Returns false if it was cut short. */
    private boolean play(long fromNs, long untilNs) {
        try {
            await(inquiry::areBooksOpen, COUNT_LIMIT);
            sleepUntil(fromNs + disturbance.delay().toNanos());
            inquiry.expectOutage();
            failures.addAll(disturbance.inflict(what -> note(what, fromNs)));
            recover(fromNs);
            completed = true;
            sleepUntil(untilNs);
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    /** The bots have recovered when none has had to wait for a while. */
    private void recover(long fromNs) throws InterruptedException {
        long limitNs = clockNs.getAsLong() + RECOVERY_LIMIT.toNanos();
        long servedNs = clockNs.getAsLong();
        for (long nowNs = servedNs; nowNs - servedNs < AFTERMATH.toNanos(); nowNs = clockNs.getAsLong()) {
            int unserved = inquiry.unserved(nowNs);
            if (unserved > 0 && nowNs > limitNs) {
                failures.add("bots that still waited for their zones " + RECOVERY_LIMIT.toSeconds()
                        + " s after the fault: " + unserved);
                return;
            }
            servedNs = unserved > 0 ? nowNs : servedNs;
            Thread.sleep(POLL_MS);
        }
        events.add(new Findings.Event(Duration.ofNanos(servedNs - fromNs), "every bot is served"));
    }

    private void note(String what, long fromNs) {
        events.add(new Findings.Event(Duration.ofNanos(clockNs.getAsLong() - fromNs), what));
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
