package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.runtime.StateMachine;

/**
 * Stops the avatar of a client that has fallen silent, at the same place where that client stops it: where it is one
 * {@code maxAgeMs} after the last ping that the client answered.
 *
 * <p>Left alone, the motion would be extrapolated to its horizon, which may be seconds sooner or later. So just before
 * the earlier of the two times, the zone publishes a {@linkplain VerifierState#stopping stopping motion} that ends at
 * the agreed time. It is withdrawn if the client is heard again while its moves are still recent enough to be accepted,
 * and otherwise becomes final.
 */
final class LinkSilence {
    /** Observers must have the stopping motion before the one that it replaces has ended. */
    private static final long LEAD_MS = 200;

    /** The two ends disagree on the last ping by up to this much, since it may have been lost in either direction. */
    private static final long UNCERTAINTY_MS = 600;

    private LinkSilence() {}

    /** When {@link #advance} next has something to do. The track is the one that the zone shows. */
    static long dueMs(EntityState entity, Track track, long nowMs) {
        Motion stopping = entity.verifierState().stopping();
        if (stopping != null) {
            long endMs = stopping.timeMs() + stopping.walkMs();
            return !isSilent(entity) && nowMs < endMs - UNCERTAINTY_MS ? nowMs : endMs + UNCERTAINTY_MS;
        }
        Motion motion = entity.motion();
        if (!isSilent(entity) || motion.walkMs() > 0) {
            return StateMachine.NEVER;
        }
        long beginMs = beginMs(entity, track);
        return motion.timeMs() < endMs(entity, track) && track.stopMs() > Math.max(motion.timeMs(), beginMs)
                ? beginMs
                : StateMachine.NEVER;
    }

    /** Begins, withdraws or finishes the stop. */
    static EntityState advance(EntityState entity, Track track, WorldInfo world, long nowMs) {
        VerifierState verifierState = entity.verifierState();
        if (verifierState.stopping() != null) {
            return isSilent(entity) ? finish(entity, world, nowMs) : revised(entity, verifierState.withStopping(null));
        }
        long fromMs = Math.max(verifierState.motion().timeMs(), beginMs(entity, track));
        long lengthMs = Math.min(endMs(entity, track) - fromMs, track.rules().horizonMs());
        Motion stopping = Motion.walking(fromMs, track.positionAt(fromMs), track.velocityAt(fromMs))
                .withOrientation(track.orientationAt(fromMs))
                .withMaxSpeed(verifierState.motion().maxSpeed())
                .withWalkMs((int) lengthMs)
                .rounded();
        return revised(entity, verifierState.withStopping(stopping));
    }

    /** Puts the avatar where its stopping motion ends. The client is told as of a teleport, so no move is refused. */
    static EntityState finish(EntityState entity, WorldInfo world, long nowMs) {
        Track track = entity.track(world);
        long timeMs = Math.max(nowMs, entity.verifierState().finalMs());
        Vec3 end = track.positionAt(timeMs);
        MovementConstraintHistory constraintHistory = entity.constraintHistory().bindAll();
        Motion standing = Motion.standing(timeMs, end)
                .withOrientation(track.orientationAt(timeMs))
                .withMaxSpeed(constraintHistory.bound().maxSpeed())
                .withWalkMs(1)
                .rounded();
        return entity.with(entity.gameplay().revised())
                .moved(
                        entity.zone(),
                        entity.verifierState().correctedTo(standing),
                        constraintHistory,
                        EntityState.Correction.BY_GAME);
    }

    private static boolean isSilent(EntityState entity) {
        return entity.gameplay().connectionInfo().isSilent();
    }

    private static long beginMs(EntityState entity, Track track) {
        return Math.min(
                        endMs(entity, track),
                        track.motion().timeMs() + track.rules().horizonMs())
                - LEAD_MS;
    }

    private static long endMs(EntityState entity, Track track) {
        return entity.gameplay().connectionInfo().silentSinceMs()
                + track.rules().maxAgeMs();
    }

    private static EntityState revised(EntityState entity, VerifierState verifierState) {
        return entity.with(entity.gameplay().revised()).with(verifierState);
    }
}
