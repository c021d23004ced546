package dev.plesio.protocol.motion;

import dev.plesio.protocol.gravity.Flight.Ceiling;
import dev.plesio.protocol.gravity.Lift;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.level.Support;
import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * Follows a mover along one track, and checks that it is never higher than jumps and gravity explain. Whenever it has a
 * floor it might jump, so each floor renews its {@link Ceiling}. Floors are looked for only when the track is about to
 * pass the ceiling, which on level ground is about once a second.
 */
final class GravityCheck {
    static final long NEVER = Long.MAX_VALUE;

    /** How far a mover may be from a floor and still stand on it. It covers the dead reckoning threshold. */
    static final double FLOOR_TOLERANCE_M = 0.35;

    /** How much higher than a jump a mover may get. */
    static final double PEAK_TOLERANCE_M = 0.5;

    /** How late a fall may begin. It covers clock error, and engines that allow a jump just after a ledge. */
    static final int FALL_TOLERANCE_MS = 250;

    /** No slope launches a mover faster than this many times its speed over the ground. Godot's cliffs come close. */
    static final double MAX_LAUNCH_SLOPE = 2.5;

    private static final int CHECK_STEP_MS = 100;
    private static final int SEARCH_STEP_MS = 40;

    private final LevelGeometry geometry;
    private final Physics physics;
    private final Lift lift;
    private final Track track;
    private final @Nullable Box platform;

    private Ceiling ceiling;

    /** Floors up to this time have been counted. */
    private long searchedMs;

    private @Nullable Support lastFloor;

    GravityCheck(LevelGeometry geometry, Lift lift, Track track, Ceiling ceiling, @Nullable Box platform) {
        this.geometry = geometry;
        this.physics = geometry.physics();
        this.lift = lift;
        this.track = track;
        this.platform = platform;
        this.ceiling = ceiling;
        this.searchedMs = track.motion().timeMs() - 1;
    }

    Ceiling ceiling() {
        return ceiling;
    }

    /** The latest floor that was found on the track. */
    @Nullable
    Support lastFloor() {
        return lastFloor;
    }

    boolean allows(Vec3 feet, long timeMs) {
        return feet.z() <= ceiling.at(timeMs, physics.gravity());
    }

    /** The last time before the track first passes the ceiling, or {@link #NEVER} if it does not by this time. */
    long explainedUntil(long endMs) {
        for (long fromMs = track.motion().timeMs(); fromMs < endMs; ) {
            // Once the track has stopped, only the end can be worse.
            long timeMs = fromMs >= track.stopMs() ? endMs : Math.min(endMs, fromMs + CHECK_STEP_MS);
            Vec3 feet = track.positionAt(timeMs);
            if (!allows(feet, timeMs)) {
                findLastFloor(timeMs);
                if (!allows(feet, timeMs)) {
                    return fromMs;
                }
            }
            fromMs = timeMs;
        }
        return NEVER;
    }

    /** Searches the track back from a time, and renews the ceiling from the first floor that it finds. */
    void findLastFloor(long fromMs) {
        Support steep = null;
        long steepMs = 0;
        for (long timeMs = fromMs; timeMs > searchedMs; timeMs = Math.min(timeMs - SEARCH_STEP_MS, track.stopMs())) {
            Support support = supportAt(track.positionAt(timeMs), timeMs, platform);
            if (support != null && support.walkable()) {
                lastFloor = support;
                renew(support, timeMs);
                break;
            }
            if (support != null && steep == null) {
                steep = support;
                steepMs = timeMs;
            }
        }
        if (steep != null) {
            renew(steep, steepMs);
        }
        searchedMs = Math.max(searchedMs, fromMs);
    }

    /** To a mover that may fly or swim, the air or the water is a floor. */
    @Nullable
    Support supportAt(Vec3 feet, long timeMs, @Nullable Box formerPlatform) {
        Support support = geometry.supportAt(feet, FLOOR_TOLERANCE_M, formerPlatform);
        return (support == null || !support.walkable()) && lift.holds(feet, timeMs)
                ? new Support(feet.z(), true, false, 0, null)
                : support;
    }

    void renew(Support support, long timeMs) {
        if (!support.walkable()) {
            // A cliff holds a mover that presses against it, but gives it no height.
            if (timeMs + FALL_TOLERANCE_MS > ceiling.fallFromMs()) {
                ceiling = new Ceiling(
                        Math.min(ceiling.peakM(), support.z() + PEAK_TOLERANCE_M), timeMs + FALL_TOLERANCE_MS);
            }
            return;
        }
        double launch = launchSpeed(support.slope());
        double peakM = support.z() + launch * launch / (2 * physics.gravity()) + PEAK_TOLERANCE_M;
        long fallFromMs = timeMs + (long) (1000 * launch / physics.gravity()) + FALL_TOLERANCE_MS;
        // A mover that a ramp has launched may pass a ledge while it still rises faster than a jump.
        ceiling = fallFromMs >= ceiling.fallFromMs()
                ? new Ceiling(peakM, fallFromMs)
                : new Ceiling(Math.max(peakM, ceiling.peakM()), ceiling.fallFromMs());
    }

    /** An engine turns some of the speed that runs into a slope upwards, on top of a jump or without one. */
    private double launchSpeed(double slope) {
        double speed = track.rules().maxSpeed();
        double deflected = slope >= 1 ? speed / 2 : speed * slope / (1 + slope * slope);
        return Math.max(physics.jumpSpeed() + deflected, speed * Math.min(slope, MAX_LAUNCH_SLOPE));
    }
}
