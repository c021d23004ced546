package dev.plesio.server.world;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.motion.Verified;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;

/**
 * Stops the avatar of a silent client where that client stops it: the max age after the last ping that it answered.
 *
 * <p>A motion alone would end at its horizon, which may be seconds sooner or later. So just before either, the zone
 * shows a {@linkplain Verified#stopping stopping motion} that ends at the agreed time. That is withdrawn if the client
 * is heard while its moves are still young enough, and otherwise becomes final.
 */
final class LinkSilence {
    /** Observers must have the stopping motion before the one that it replaces has ended. */
    private static final long LEAD_MS = 200;

    /** The two ends disagree on the last ping by up to this much, since it may have been lost in either direction. */
    private static final long UNCERTAINTY_MS = 600;

    private LinkSilence() {}

    /** When {@link #advance} next has something to do. The track is the one that the zone shows. */
    static long dueMs(Avatar avatar, Track track, long nowMs) {
        Motion stopping = avatar.verified().stopping();
        if (stopping != null) {
            long endMs = stopping.timeMs() + stopping.walkMs();
            return !isSilent(avatar) && nowMs < endMs - UNCERTAINTY_MS ? nowMs : endMs + UNCERTAINTY_MS;
        }
        Motion motion = avatar.motion();
        if (!isSilent(avatar) || motion.walkMs() > 0) {
            return Machine.NEVER;
        }
        long beginMs = beginMs(avatar, track);
        return motion.timeMs() < endMs(avatar, track) && track.stopMs() > Math.max(motion.timeMs(), beginMs)
                ? beginMs
                : Machine.NEVER;
    }

    /** Begins, withdraws or finishes the stop. */
    static Avatar advance(Avatar avatar, Track track, WorldInfo world, long nowMs) {
        Verified verified = avatar.verified();
        if (verified.stopping() != null) {
            return isSilent(avatar) ? finish(avatar, world, nowMs) : revised(avatar, verified.withStopping(null));
        }
        long fromMs = Math.max(verified.motion().timeMs(), beginMs(avatar, track));
        long lengthMs = Math.min(endMs(avatar, track) - fromMs, track.rules().horizonMs());
        Motion stopping = Motion.walking(fromMs, track.positionAt(fromMs), track.velocityAt(fromMs))
                .withOrientation(track.orientationAt(fromMs))
                .withMaxSpeed(verified.motion().maxSpeed())
                .withWalkMs((int) lengthMs)
                .rounded();
        return revised(avatar, verified.withStopping(stopping));
    }

    /** Puts the avatar where its stopping motion ends. The client is told as of a teleport, so no move is refused. */
    static Avatar finish(Avatar avatar, WorldInfo world, long nowMs) {
        Track track = avatar.track(world);
        long timeMs = Math.max(nowMs, avatar.verified().finalMs());
        Vec3 end = track.positionAt(timeMs);
        Footholds footholds = avatar.footholds().bindAll();
        Motion standing = Motion.standing(timeMs, end)
                .withOrientation(track.orientationAt(timeMs))
                .withMaxSpeed(footholds.bound().maxSpeed())
                .withWalkMs(1)
                .rounded();
        return avatar.with(avatar.persona().revised())
                .moved(avatar.zone(), avatar.verified().correctedTo(standing), footholds, Avatar.Pullback.BY_GAME);
    }

    private static boolean isSilent(Avatar avatar) {
        return avatar.persona().line().isSilent();
    }

    private static long beginMs(Avatar avatar, Track track) {
        return Math.min(
                        endMs(avatar, track),
                        track.motion().timeMs() + track.rules().horizonMs())
                - LEAD_MS;
    }

    private static long endMs(Avatar avatar, Track track) {
        return avatar.persona().line().silentSinceMs() + track.rules().maxAgeMs();
    }

    private static Avatar revised(Avatar avatar, Verified verified) {
        return avatar.with(avatar.persona().revised()).with(verified);
    }
}
