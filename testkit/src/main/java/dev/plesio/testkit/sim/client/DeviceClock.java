package dev.plesio.testkit.sim.client;

import dev.plesio.testkit.sim.SimScheduler;
import java.time.Duration;

/** A client's local clock. It starts at an arbitrary value, and can be made to drift or jump. */
public final class DeviceClock {
    private final SimScheduler scheduler;
    private long setAtMs;
    private long readingNs;
    private double rate = 1;

    DeviceClock(SimScheduler scheduler, long readingNs) {
        this.scheduler = scheduler;
        this.setAtMs = scheduler.nowMs();
        this.readingNs = readingNs;
    }

    /** From now on the clock advances this many seconds per true second. */
    public void runAt(double newRate) {
        jump(Duration.ZERO);
        rate = newRate;
    }

    public void jump(Duration step) {
        readingNs = nanos() + step.toNanos();
        setAtMs = scheduler.nowMs();
    }

    public long nanos() {
        return readingNs + Math.round((scheduler.nowMs() - setAtMs) * rate * 1e6);
    }
}
