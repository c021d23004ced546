package dev.plesio.bots.measure;

/** The period that a run's figures cover: from the end of the ramp on. Any thread may read it. */
public final class MeasurementWindow {
    private volatile long fromNs = Long.MAX_VALUE;
    private volatile long timedFromNs = Long.MIN_VALUE;

    public void openAt(long timeNs) {
        timedFromNs = timeNs;
        fromNs = timeNs;
    }

    /** Whether the start has been decided. It may still lie ahead. */
    public boolean isSet() {
        return fromNs != Long.MAX_VALUE;
    }

    public long fromNs() {
        return fromNs;
    }

    /** Motions that were due before this are not timed. During the ramp all are, to warm up the JIT. */
    long timedFromNs() {
        return timedFromNs;
    }

    public boolean covers(long timeNs) {
        return timeNs >= fromNs;
    }
}
