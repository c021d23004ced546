package dev.plesio.testkit.sim;

import java.time.Duration;

/** A client's own clock. It starts anywhere, and can be made to run fast or to jump. */
public final class DeviceClock {
    private final Timeline timeline;
    private long setAtMs;
    private long readingNs;
    private double rate = 1;

    DeviceClock(Timeline timeline, long readingNs) {
        this.timeline = timeline;
        this.setAtMs = timeline.nowMs();
        this.readingNs = readingNs;
    }

    /** From now on the clock gains this many seconds in a true one. */
    public void runAt(double newRate) {
        jump(Duration.ZERO);
        rate = newRate;
    }

    public void jump(Duration step) {
        readingNs = nanos() + step.toNanos();
        setAtMs = timeline.nowMs();
    }

    long nanos() {
        return readingNs + Math.round((timeline.nowMs() - setAtMs) * rate * 1e6);
    }
}
