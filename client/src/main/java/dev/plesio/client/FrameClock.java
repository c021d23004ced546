package dev.plesio.client;

/** The time of the game's current frame. It stands still between updates, so a whole frame is drawn at one instant. */
final class FrameClock {
    private SteadyClock.Reading now;
    private SteadyClock.Reading before;
    private long worldBeforeMs = Long.MIN_VALUE;
    private long timeModifiedMs;
    private long worldMs = Long.MIN_VALUE;
    private long pingMs;

    FrameClock(SteadyClock.Reading start) {
        before = start;
        now = start;
    }

    void beginFrame(SteadyClock.Reading reading) {
        before = now;
        worldBeforeMs = worldMs;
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

    /** Time that world time did not share is left out, or a fast clock would make an honest player too fast. */
    double frameSeconds() {
        boolean lagged =
                worldBeforeMs != Long.MIN_VALUE && worldMs - worldBeforeMs < now.steadyMs() - before.steadyMs();
        return lagged ? (worldMs - worldBeforeMs) / 1e3 : (now.steadyNs() - before.steadyNs()) / 1e9;
    }

    long worldMs() {
        return worldMs;
    }

    /** The world time of the frame before. */
    long worldBeforeMs() {
        return worldBeforeMs;
    }

    long pingMs() {
        return pingMs;
    }
}
