package dev.plesio.client;

/** The time of the game's current frame. It stands still between updates, so a whole frame is drawn at one instant. */
final class FrameClock {
    private SteadyClock.Reading now;
    private double frameSeconds;
    private long timeModifiedMs;
    private long worldMs = Long.MIN_VALUE;
    private long pingMs;

    FrameClock(SteadyClock.Reading start) {
        now = start;
    }

    void beginFrame(SteadyClock.Reading reading) {
        frameSeconds = (reading.steadyNs() - now.steadyNs()) / 1e9;
        now = reading;
    }

    void setTimeModified(long newTimeModifiedMs) {
        timeModifiedMs = newTimeModifiedMs;
    }

    /** Brings world time up to this frame. When the estimate has moved back, world time waits for it. */
    void advanceWorld() {
        notBefore(toWorldMs(now.steadyMs()));
    }

    /** Takes note of a world time that is known to have passed. */
    void notBefore(long pastWorldMs) {
        worldMs = Math.max(worldMs, pastWorldMs);
    }

    void setPing(long newPingMs) {
        pingMs = newPingMs;
    }

    long toWorldMs(long clientMs) {
        return clientMs - timeModifiedMs;
    }

    SteadyClock.Reading now() {
        return now;
    }

    double frameSeconds() {
        return frameSeconds;
    }

    long worldMs() {
        return worldMs;
    }

    long pingMs() {
        return pingMs;
    }
}
