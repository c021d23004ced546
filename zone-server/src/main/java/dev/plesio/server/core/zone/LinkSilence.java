package dev.plesio.server.core.zone;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.MovementConstraintHistory;
import dev.plesio.server.core.runtime.StateMachine;

/**
 * Stops the avatar of a client that has fallen silent. The client does the same, so both agree on the place: where the
 * avatar is {@code maxAgeMs} after the last ping that the client answered.
 *
 * <p>Otherwise the motion would be extrapolated to its horizon, which may be seconds before or after that time. So just
 * before the earlier of the two, the zone publishes a {@linkplain VerifierState#stopping stopping motion} that ends at
 * the agreed time. The zone withdraws it if the client comes back while its moves are still recent enough to be
 * accepted. Otherwise the stop becomes final.
 */
final class LinkSilence {
    /** Observers must have the stopping motion before the one that it replaces has ended. */
    private static final long LEAD_MS = 200;

    /**
     * Client and server may disagree by this much on when the last ping was answered, since a ping or a pong may be
     * lost.
     */
    private static final long UNCERTAINTY_MS = 600;

    private LinkSilence() {}

    /** When {@link #advance} next has something to do. The track is the one that observers extrapolate. */
    static long dueMs(EntityState entity, Track track, long nowMs) {
        Motion stopping = entity.verifierState().stopping();
        if (stopping != null) {
            long endMs = stopping.timeMs() + stopping.walkMs();
            return !isSilent(entity) && nowMs < endMs - UNCERTAINTY_MS ? nowMs : endMs + UNCERTAINTY_MS;
        }
        Motion motion = entity.motion();
        if (!isSilent(entity) || motion.walkMs() > 0 || entity.riding().isPassenger()) {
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
            return isSilent(entity)
                    ? finish(entity, world, nowMs)
                    : entity.with(verifierState.withStopping(null)).revised();
        }
        long fromMs = Math.max(verifierState.motion().timeMs(), beginMs(entity, track));
        long lengthMs = Math.min(endMs(entity, track) - fromMs, track.rules().horizonMs());
        Motion stopping = Motion.walking(fromMs, track.positionAt(fromMs), track.velocityAt(fromMs))
                .withOrientation(track.orientationAt(fromMs))
                .withMaxSpeed(verifierState.motion().maxSpeed())
                .withWalkMs((int) lengthMs)
                .rounded();
        if (world.terrain().isLevel()) {
            // The track was checked against gravity only as far as it goes.
            stopping = track.from(fromMs)
                    .withWalkMs((int) Math.min(lengthMs, track.stopMs() - fromMs))
                    .rounded();
        }
        return entity.with(verifierState.withStopping(
                        world.track(stopping).stoppedBySolids().motion()))
                .revised();
    }

    /**
     * Puts the avatar where its stopping motion ends. The client receives this as a teleport, so it does not count as a
     * refused move.
     */
    static EntityState finish(EntityState entity, WorldInfo world, long nowMs) {
        Track track = entity.track(world);
        long timeMs = Math.max(nowMs, entity.verifierState().finalMs());
        Vec3 end = track.positionAt(timeMs);
        MovementConstraintHistory constraintHistory = entity.constraintHistory().applyAll();
        Motion standing = InstantMotion.at(timeMs, end)
                .withOrientation(track.orientationAt(timeMs))
                .withMaxSpeed(constraintHistory.applied().maxSpeed())
                .rounded();
        VerifierState stopped = entity.verifierState().correctedTo(standing);
        return entity.revised().moved(entity.zone(), stopped, constraintHistory, EntityState.Correction.BY_GAME);
    }

    private static boolean isSilent(EntityState entity) {
        return entity.gameplay().connectionInfo().isSilent();
    }

    private static long beginMs(EntityState entity, Track track) {
        long horizonMs = track.motion().timeMs() + track.rules().horizonMs();
        return Math.min(endMs(entity, track), horizonMs) - LEAD_MS;
    }

    private static long endMs(EntityState entity, Track track) {
        return entity.gameplay().connectionInfo().silentSinceMs()
                + track.rules().maxAgeMs();
    }
}
