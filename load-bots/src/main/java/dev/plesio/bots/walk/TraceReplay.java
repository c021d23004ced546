package dev.plesio.bots.walk;

import dev.plesio.bots.trace.Mover;
import dev.plesio.protocol.terrain.Vec3;

/** Follows one mover of a trace. It stands until the replay begins. If it is off the trace, it walks to rejoin it. */
public final class TraceReplay implements PathGenerator {
    private static final long STAND_NS = 1_000_000_000;
    private static final long NOT_BEGUN = Long.MAX_VALUE;

    private final Mover mover;
    private final BotMap map;
    private long beginNs = NOT_BEGUN;

    public TraceReplay(Mover mover, BotMap map) {
        this.mover = mover;
        this.map = map;
    }

    /** Sets the instant of the trace's time zero. */
    public void beginAt(long timeNs) {
        beginNs = timeNs;
    }

    @Override
    public Vec3 start() {
        return mover.position(0);
    }

    @Override
    public void extend(TimedPath.Builder walk) {
        int next = beginNs == NOT_BEGUN ? mover.size() : firstAfter(walk.endNs());
        if (next == mover.size()) {
            LevelWalk.land(map, walk);
            walk.standUntil(walk.endNs() + STAND_NS);
            return;
        }
        boolean onTrace =
                next > 0 && walk.endNs() == timeNs(next - 1) && walk.end().equals(mover.position(next - 1));
        // If a trace is too fast for the world, the user should see the corrections. If the game slowed the bot, not.
        onTrace &= map.maxSpeed() >= map.world().rules().maxSpeed() || canMeet(walk, next);
        while (!onTrace && next < mover.size() && !canMeet(walk, next)) {
            next++;
        }
        Vec3 meeting = mover.position(Math.min(next, mover.size() - 1));
        if (!onTrace && !map.isClear(walk.end(), meeting) && map.travel(walk, meeting)) {
            return;
        }
        if (next == mover.size()) {
            walk.walkTo(meeting, map.speed()).standUntil(timeNs(next - 1));
        } else {
            walk.arriveAt(timeNs(next), meeting);
        }
    }

    private boolean canMeet(TimedPath.Builder walk, int sample) {
        return walk.end().distanceTo(mover.position(sample)) <= map.speed() * (timeNs(sample) - walk.endNs()) / 1e9;
    }

    private int firstAfter(long instantNs) {
        int low = 0;
        int high = mover.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (timeNs(middle) > instantNs) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private long timeNs(int sample) {
        // A trace may span centuries, which nanoseconds in a long do not.
        return beginNs + Math.min(Math.round(mover.timeS(sample) * 1e9), Long.MAX_VALUE / 2);
    }
}
