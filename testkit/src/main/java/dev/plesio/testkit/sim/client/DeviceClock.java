package dev.plesio.testkit.sim.client;

import dev.plesio.testkit.sim.SimScheduler;
import java.time.Duration;

/** A client's own clock. It starts anywhere, and can be made to run fast or to jump. */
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

    /** From now on the clock gains this many seconds in a true one. */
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
