package dev.plesio.server.core.rules.query;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.replication.Replica;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One entity that rules can find. It keeps its last few motions for lag compensation, which works out where a player's
 * client drew the entity at the time of an action.
 */
final class EntityHistory extends Replica {
    /** A connection's delay towards the client may exceed its delay towards the server by this much. */
    private static final long JITTER_MS = 100;

    /** One motion, and when this zone received it. Most ghosts are never queried, so the track is made on demand. */
    private static final class TimedTrack {
        final Motion motion;
        final long sinceMs;
        private final WorldInfo world;
        private @Nullable Track track;

        TimedTrack(Motion motion, WorldInfo world, long sinceMs) {
            this.motion = motion;
            this.world = world;
            this.sinceMs = sinceMs;
        }

        Track track() {
            if (track == null) {
                track = world.track(motion);
            }
            return track;
        }
    }

    /** Oldest first. The last is the current one. */
    private final List<TimedTrack> timedTracks = new ArrayList<>(2);

    Ghost ghost;

    // Copied from the ghost and its motion, so that a query can skip most entities without reading another object.
    private int kind;
    private double startX;
    private double startY;
    private long startMs;
    private double topSpeed;

    EntityHistory(Ghost ghost, WorldInfo world, long nowMs) {
        super(ghost.id());
        this.ghost = ghost;
        this.kind = ghost.kind();
        append(ghost.motion(), world, nowMs);
    }

    void update(Ghost newer, WorldInfo world, long nowMs, long forgetBeforeMs) {
        if (!newer.motion().equals(ghost.motion())) {
            while (timedTracks.size() > 1 && timedTracks.get(1).sinceMs < forgetBeforeMs) {
                timedTracks.remove(0);
            }
            if (isTeleport(newer.motion())) {
                // Otherwise a client could claim to have seen it anywhere between the two places.
                timedTracks.clear();
            }
            append(newer.motion(), world, nowMs);
        }
        ghost = newer;
        kind = newer.kind();
    }

    int kind() {
        return kind;
    }

    Track track() {
        return timedTracks.get(timedTracks.size() - 1).track();
    }

    /** A quick test, which is false only if the entity is surely further than this from the point. */
    boolean mayBeWithin(double distanceM, Vec3 point, long nowMs) {
        double reachM = distanceM + topSpeed * Math.max(0, nowMs - startMs) / 1000;
        return Math.abs(startX - point.x()) <= reachM && Math.abs(startY - point.y()) <= reachM;
    }

    /**
     * Where a client drew the entity, if it receives motions {@code lagMs} after this zone and smooths in the default
     * way.
     */
    Vec3 drawnAt(long timeMs, long lagMs) {
        return drawnAt(timedTracks.size() - 1, timeMs, lagMs);
    }

    private Vec3 drawnAt(int index, long timeMs, long lagMs) {
        TimedTrack timedTrack = timedTracks.get(index);
        long receivedMs = timedTrack.sinceMs + lagMs;
        long smoothingMs = timedTrack.world.rules().smoothingTimeMs();
        if (index > 0 && timeMs < receivedMs) {
            return drawnAt(index - 1, timeMs, lagMs);
        }
        if (index == 0 || timeMs >= receivedMs + smoothingMs || timedTrack.motion.walkMs() > 0) {
            return timedTrack.track().positionAt(timeMs);
        }
        return drawnAt(index - 1, receivedMs, lagMs)
                .towards(
                        timedTrack.track().positionAt(receivedMs + smoothingMs),
                        (double) (timeMs - receivedMs) / smoothingMs);
    }

    /**
     * The point nearest to a claimed position at which such a client can have drawn the entity. The server does not
     * know which motion the client had, nor how far it had smoothed. But it drew between the tracks of the motions that
     * it may have had, so the claim is clamped to the box around those.
     */
    Vec3 clampClaim(Vec3 claimed, long timeMs, long lagMs) {
        long smoothingMs = timedTracks.get(0).world.rules().smoothingTimeMs();
        int first = timedTracks.size() - 1;
        while (first > 0 && timedTracks.get(first).sinceMs > timeMs - lagMs - JITTER_MS - smoothingMs) {
            first--;
        }
        int last = timedTracks.size() - 1;
        while (last > first && timedTracks.get(last).sinceMs > timeMs + JITTER_MS) {
            last--;
        }
        long spreadMs = first == last ? 0 : smoothingMs;
        List<Vec3> points = timedTracks.subList(first, last + 1).stream()
                .flatMap(timedTrack -> LongStream.of(timeMs - spreadMs, timeMs, timeMs + spreadMs)
                        .mapToObj(timedTrack.track()::positionAt))
                .toList();
        return new Vec3(
                clampToRange(claimed, points, Vec3::x),
                clampToRange(claimed, points, Vec3::y),
                clampToRange(claimed, points, Vec3::z));
    }

    private static double clampToRange(Vec3 claimed, List<Vec3> points, ToDoubleFunction<Vec3> axis) {
        DoubleSummaryStatistics range = points.stream().mapToDouble(axis).summaryStatistics();
        return Math.max(range.getMin(), Math.min(range.getMax(), axis.applyAsDouble(claimed)));
    }

    private boolean isTeleport(Motion next) {
        return next.walkMs() > 0
                && track().positionAt(next.timeMs()).groundDistanceTo(next.position())
                        > track().rules().allowanceM();
    }

    private void append(Motion motion, WorldInfo world, long nowMs) {
        timedTracks.add(new TimedTrack(motion, world, nowMs));
        startX = motion.position().x();
        startY = motion.position().y();
        startMs = motion.timeMs();
        topSpeed = motion.isStraight()
                ? motion.velocity().groundLength()
                : Math.max(motion.maxSpeed(), world.rules().maxSpeed());
    }
}
