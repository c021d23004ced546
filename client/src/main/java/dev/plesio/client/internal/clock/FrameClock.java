package dev.plesio.client.internal.clock;

/** The time of the game's current frame. It stands still between updates, so a whole frame is drawn at one instant. */
public final class FrameClock {
    /** If the clock offset grows by up to this much, world time stands still until it is right. Otherwise it steps back. */
    private static final long MAX_WAIT_MS = 1_000;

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

    /**
     * Takes the server's newest measurements, and returns how far world time has stepped back, which is usually zero.
     *
     * <p>When the client's clock jumps ahead, so does world time, until the server measures the new offset. Waiting for
     * the real time to catch up would freeze the game for as long as the jump. The step stops one round trip short,
     * since the server dates the moves still in flight at their arrival, and the next move must not be earlier.
     *
     * @param newTimeModifiedMs the clock offset: the client's clock minus world time
     */
    public long setOffset(long newTimeModifiedMs, long newPingMs) {
        boolean jumped = newTimeModifiedMs - timeModifiedMs > MAX_WAIT_MS;
        timeModifiedMs = newTimeModifiedMs;
        pingMs = newPingMs;
        long targetMs = toWorldMs(now.steadyMs()) + pingMs;
        if (!jumped || worldMs <= targetMs) {
            return 0;
        }
        long stepBackMs = worldMs - targetMs;
        worldMs = targetMs;
        if (worldBeforeMs != Long.MIN_VALUE) {
            worldBeforeMs -= stepBackMs;
        }
        return stepBackMs;
    }

    /** Brings world time up to this frame. If the offset has grown a little, world time waits for the new estimate. */
    public void advanceWorld() {
        notBefore(toWorldMs(now.steadyMs()));
    }

    /** Advances world time to a time that is known to have passed. */
    public void notBefore(long pastWorldMs) {
        worldMs = Math.max(worldMs, pastWorldMs);
    }

    public long toWorldMs(long clientMs) {
        return clientMs - timeModifiedMs;
    }

    public SteadyClock.Reading now() {
        return now;
    }

    /** The frame's length, but at most the advance of world time. Otherwise a fast clock would make the player too fast. */
    public double frameSeconds() {
        boolean lagged =
                worldBeforeMs != Long.MIN_VALUE && worldMs - worldBeforeMs < now.steadyMs() - before.steadyMs();
        return lagged ? (worldMs - worldBeforeMs) / 1e3 : (now.steadyNs() - before.steadyNs()) / 1e9;
    }

    public long worldMs() {
        return worldMs;
    }

    /** The world time of the previous frame. */
    public long worldBeforeMs() {
        return worldBeforeMs;
    }

    public long pingMs() {
        return pingMs;
    }
}
