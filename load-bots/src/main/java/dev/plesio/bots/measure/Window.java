package dev.plesio.bots.measure;

/** The time that figures cover: from the end of the ramp on. Any thread may read it. */
public final class Window {
    private volatile long fromNs = Long.MAX_VALUE;

    public void openAt(long timeNs) {
        fromNs = timeNs;
    }

    /** Whether the start has been decided. It may still lie ahead. */
    public boolean isSet() {
        return fromNs != Long.MAX_VALUE;
    }

    public long fromNs() {
        return fromNs;
    }

    public boolean covers(long timeNs) {
        return timeNs >= fromNs;
    }
}
