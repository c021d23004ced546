package dev.plesio.client.internal.clock;

/** The time of the game's current frame. It stands still between updates, so a whole frame is drawn at one instant. */
public final class FrameClock {
    private SteadyClock.Reading now;
    private SteadyClock.Reading before;
    private long worldBeforeMs = Long.MIN_VALUE;
    private long timeModifiedMs;
    private long worldMs = Long.MIN_VALUE;
    private long pingMs;

    public FrameClock(SteadyClock.Reading start) {
        before = start;
        now = start;
    }

    public void beginFrame(SteadyClock.Reading reading) {
        before = now;
        worldBeforeMs = worldMs;
        now = reading;
    }

    public void setTimeModified(long newTimeModifiedMs) {
        timeModifiedMs = newTimeModifiedMs;
    }

    /** Brings world time up to this frame. When the estimate has moved back, world time waits for it. */
    public void advanceWorld() {
        notBefore(toWorldMs(now.steadyMs()));
    }

    /** Takes note of a world time that is known to have passed. */
    public void notBefore(long pastWorldMs) {
        worldMs = Math.max(worldMs, pastWorldMs);
    }

    public void setPing(long newPingMs) {
        pingMs = newPingMs;
    }

    public long toWorldMs(long clientMs) {
        return clientMs - timeModifiedMs;
    }

    public SteadyClock.Reading now() {
        return now;
    }

    /** Time that world time did not share is left out, or a fast clock would make an honest player too fast. */
    public double frameSeconds() {
        boolean lagged =
                worldBeforeMs != Long.MIN_VALUE && worldMs - worldBeforeMs < now.steadyMs() - before.steadyMs();
        return lagged ? (worldMs - worldBeforeMs) / 1e3 : (now.steadyNs() - before.steadyNs()) / 1e9;
    }

    public long worldMs() {
        return worldMs;
    }

    /** The world time of the frame before. */
    public long worldBeforeMs() {
        return worldBeforeMs;
    }

    public long pingMs() {
        return pingMs;
    }
}
