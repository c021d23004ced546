package dev.plesio.server.core.rules.query;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.riding.Placement;
import dev.plesio.server.core.replication.Replica;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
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

        /** The motion before this one, until that is forgotten. */
        @Nullable
        TimedTrack previous;

        TimedTrack(Motion motion, WorldInfo world, long sinceMs, @Nullable TimedTrack previous) {
            this.previous = previous;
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

    private TimedTrack current;

    /** When old motions were last forgotten. That reads the whole list, so it is not done for every new one. */
    private long trimmedMs;

    Ghost ghost;

    EntityGrid.@Nullable Entry gridEntry;

    // Copied or derived from the above, so that a query reads no other object.
    int kind;
    private Placement placement;
    private @Nullable Track track;
    private @Nullable Bounds pastBounds;
    private long positionMs = Long.MIN_VALUE;
    private double x;
    private double y;
    private double z;

    EntityHistory(Ghost ghost, WorldInfo world, long nowMs) {
        super(ghost.id());
        this.ghost = ghost;
        this.kind = ghost.kind();
        this.placement = ghost.riding().placement();
        this.current = new TimedTrack(ghost.motion(), world, nowMs, null);
    }

    /** Returns whether its motion, its seat or its kind has changed. */
    boolean update(Ghost newer, WorldInfo world, long nowMs, long forgetBeforeMs) {
        boolean moved = !newer.motion().equals(current.motion);
        if (moved) {
            if (trimmedMs < forgetBeforeMs) {
                currentAt(forgetBeforeMs - 1).previous = null;
                trimmedMs = nowMs;
            }
            // After a teleport, a client could otherwise claim to have seen it anywhere between the two places.
            current = new TimedTrack(newer.motion(), world, nowMs, isTeleport(newer.motion()) ? null : current);
            track = null;
            pastBounds = null;
            positionMs = Long.MIN_VALUE;
        }
        boolean reseated = !newer.riding().placement().equals(placement);
        if (reseated) {
            placement = newer.riding().placement();
            pastBounds = null;
            positionMs = Long.MIN_VALUE;
        }
        boolean changed = moved || reseated || kind != newer.kind();
        ghost = newer;
        kind = newer.kind();
        return changed;
    }

    boolean is(int wantedKind) {
        return wantedKind == EntityGrid.ANY_KIND || wantedKind == kind;
    }

    Track track() {
        if (track == null) {
            track = current.track();
        }
        return track;
    }

    /** Remembers the last answer, since all queries of one tick ask for the same time. */
    Vec3 positionAt(long timeMs) {
        if (timeMs != positionMs) {
            Vec3 position = placement.positionAt(track(), timeMs);
            positionMs = timeMs;
            x = position.x();
            y = position.y();
            z = position.z();
        }
        return new Vec3(x, y, z);
    }

    /** Before the time that this returns, the entity is surely within this distance of where it is at {@code fromMs}. */
    long staysWithinUntil(double distanceM, long fromMs) {
        Motion motion = ghost.motion();
        WorldInfo world = current.world;
        boolean steady = motion.isStraight() && !motion.inBodyAxes();
        double speed = steady
                ? motion.velocity().groundLength()
                : Math.max(motion.maxSpeed(), world.rules().maxSpeed());
        speed += swingSpeed();
        // Beside a wall, a position jumps between a curve and its chord, which is half a tile long.
        double roomM = steady ? distanceM : distanceM - world.terrain().tileSizeM() / 2;
        return speed == 0 ? StateMachine.NEVER : fromMs + Math.max(1, (int) (roomM / speed * 1000));
    }

    /** Where it is at the start of its motion. */
    Vec3 start() {
        Motion motion = ghost.motion();
        return placement.carriers().isEmpty() ? motion.position() : positionAt(motion.timeMs());
    }

    /** Whether it stays where it is until its next motion. */
    boolean restsAt(long timeMs) {
        return timeMs
                >= (swingSpeed() == 0
                        ? track().stopMs()
                        : ghost.motion().timeMs() + track().rules().horizonMs());
    }

    /** The most that its carrier's turning adds to its speed. */
    private double swingSpeed() {
        return placement.carriers().isEmpty()
                ? 0
                : placement.offset().distanceTo(Vec3.ZERO)
                        * ghost.motion().angularVelocity().distanceTo(Vec3.ZERO);
    }

    /** A box around every position that {@link #drawnAt} and {@link #clampClaim} can return. */
    Bounds pastBounds() {
        if (pastBounds == null) {
            pastBounds = Bounds.of(track());
            for (TimedTrack earlier = current.previous; earlier != null; earlier = earlier.previous) {
                pastBounds = pastBounds.union(Bounds.of(earlier.track()));
            }
            pastBounds = pastBounds.withSeat(placement);
        }
        return pastBounds;
    }

    /**
     * Where a client drew the entity, if it receives motions {@code lagMs} after this zone and smooths in the default
     * way.
     */
    Vec3 drawnAt(long timeMs, long lagMs) {
        return drawnAt(current, timeMs, lagMs).plus(placement.offsetAt(track(), timeMs));
    }

    private static Vec3 drawnAt(TimedTrack timedTrack, long timeMs, long lagMs) {
        TimedTrack previous = timedTrack.previous;
        long receivedMs = timedTrack.sinceMs + lagMs;
        long smoothingMs = timedTrack.world.rules().smoothingTimeMs();
        if (previous != null && timeMs < receivedMs) {
            return drawnAt(previous, timeMs, lagMs);
        }
        if (previous == null || timeMs >= receivedMs + smoothingMs || timedTrack.motion.walkMs() > 0) {
            return timedTrack.track().positionAt(timeMs);
        }
        return drawnAt(previous, receivedMs, lagMs)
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
        long smoothingMs = current.world.rules().smoothingTimeMs();
        TimedTrack first = currentAt(timeMs - lagMs - JITTER_MS - smoothingMs);
        TimedTrack last = currentAt(Math.max(first.sinceMs, timeMs + JITTER_MS));
        long spreadMs = first == last ? 0 : smoothingMs;
        List<Vec3> points = new ArrayList<>();
        for (TimedTrack each = last; each != null; each = each == first ? null : each.previous) {
            points.add(placement.positionAt(each.track(), timeMs - spreadMs));
            points.add(placement.positionAt(each.track(), timeMs));
            points.add(placement.positionAt(each.track(), timeMs + spreadMs));
        }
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

    /** The last motion that this zone had received by a time, or else the oldest that it remembers. */
    private TimedTrack currentAt(long timeMs) {
        TimedTrack found = current;
        while (found.sinceMs > timeMs && found.previous != null) {
            found = found.previous;
        }
        return found;
    }
}
