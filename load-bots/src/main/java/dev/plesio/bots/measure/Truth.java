package dev.plesio.bots.measure;

import dev.plesio.bots.walk.Walk;
import org.jspecify.annotations.Nullable;

/** What one bot really did. Its own thread writes this, and the threads of its observers read it. */
public final class Truth {
    final int index;
    final boolean cheats;

    /** Set before the roster hands this out by id. */
    long entityId;

    private final SentLog sent = new SentLog();
    private volatile @Nullable Walk walk;
    private volatile long goneNs = Long.MAX_VALUE;

    Truth(int index, boolean cheats) {
        this.index = index;
        this.cheats = cheats;
    }

    public SentLog sent() {
        return sent;
    }

    /** Publishes the path of an honest bot that is in the world. */
    public void follow(Walk newWalk) {
        walk = newWalk;
    }

    public void leave(long nowNs) {
        goneNs = nowNs;
        walk = null;
    }

    /** Null for a cheater, and for a bot that is not in the world. */
    @Nullable
    Walk walk() {
        return walk;
    }

    long goneNs() {
        return goneNs;
    }
}
