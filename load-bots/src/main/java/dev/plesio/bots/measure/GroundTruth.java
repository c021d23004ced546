package dev.plesio.bots.measure;

import dev.plesio.bots.walk.TimedPath;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.WorldKey;
import org.jspecify.annotations.Nullable;

/** What one bot really did. Its own thread writes this, and the threads of the bots that see it read it. */
public final class GroundTruth {
    /** The time of a teleport's motion, and when the bot heard of it. */
    record Teleport(long timeMs, long heardNs) {}

    final int index;
    final boolean cheats;

    /** Set before {@link GroundTruths} can return this object by id. */
    volatile long entityId;

    /** How many honest bots had entered before it; negative until it has. */
    volatile int rank = -1;

    private final SentLog sent = new SentLog();
    private volatile @Nullable TimedPath walk;
    private volatile WorldKey world = WorldKey.MAIN;
    private volatile double extraViewRadiusM;
    private volatile boolean passenger;
    private volatile boolean hidden;
    private volatile boolean interrupted;
    private volatile @Nullable Teleport teleport;
    private volatile long goneNs = Long.MAX_VALUE;

    GroundTruth(int index, boolean cheats) {
        this.index = index;
        this.cheats = cheats;
    }

    public SentLog sent() {
        return sent;
    }

    /** Publishes the path of an honest bot that is in the world. */
    public void follow(TimedPath newWalk) {
        walk = newWalk;
    }

    public void enter(WorldKey newWorld) {
        world = newWorld;
    }

    /** Records a teleport. Call it before publishing the path that follows. */
    public void teleported(Motion motion, long nowNs) {
        teleport = new Teleport(motion.timeMs(), nowNs);
    }

    /** Says whether the game may be hiding the bot from others. */
    public void setHidden(boolean nowHidden) {
        hidden = nowHidden;
    }

    /** Says by how much its kind's view radius exceeds the world's. That may be negative. */
    public void setExtraViewRadius(double metres) {
        if (metres != extraViewRadiusM) {
            extraViewRadiusM = metres;
        }
    }

    /** Says whether it is a passenger, whose path is then only as true as its own client draws it. */
    public void setPassenger(boolean nowPassenger) {
        passenger = nowPassenger;
    }

    boolean isPassenger() {
        return passenger;
    }

    double extraViewRadiusM() {
        return extraViewRadiusM;
    }

    public void setInterrupted(boolean nowInterrupted) {
        interrupted = nowInterrupted;
    }

    /** Called when the bot starts to log in, for the first time or again. */
    public void arrive() {
        goneNs = Long.MAX_VALUE;
        world = WorldKey.MAIN;
        hidden = false;
        passenger = false;
    }

    public void leave(long nowNs) {
        goneNs = nowNs;
        walk = null;
    }

    /** Null for a cheater, and for a bot that is not in the world or is marked as interrupted. */
    @Nullable
    TimedPath walk() {
        return interrupted ? null : walk;
    }

    WorldKey world() {
        return world;
    }

    boolean isHidden() {
        return hidden;
    }

    /** The latest teleport, if there has been one. */
    @Nullable
    Teleport teleport() {
        return teleport;
    }

    long goneNs() {
        return goneNs;
    }
}
