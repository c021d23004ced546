package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.riding.Placement;
import dev.plesio.server.core.entity.riding.Riding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The movement that rules have set for an entity: its speed limit, a push, an NPC's path, and its rides.
 *
 * @param maxSpeed in metres per second, or zero to use the speed of its kind
 * @param pushedUntilMs when the last push ends
 * @param waypoints the rest of an NPC's path
 * @param legEndMs when the NPC reaches the first waypoint
 * @param flying whether the NPC goes in a straight line, and so needs no new path when a door closes
 * @param permits null unless a rule has let a player fly or swim
 */
public record Locomotion(
        double maxSpeed,
        long pushedUntilMs,
        List<Vec3> waypoints,
        long legEndMs,
        boolean flying,
        Riding riding,
        @Nullable LiftPermits permits) {
    public static final Locomotion STILL = new Locomotion(0, 0, List.of(), Long.MAX_VALUE, false, Riding.NONE, null);

    /** The speed of an entity that cannot move. It is the lowest speed on the wire, where zero means the default. */
    public static final double IMMOBILE = 0.01;

    private static final double MAX_SPEED = 1_000;

    /** A client subscribes to every zone along its motion, so this bounds its subscriptions. */
    private static final int MAX_ZONES_ALONG_TRACK = 16;

    /** Rounds a speed to the precision of the wire. */
    public static double speed(double metresPerSecond) {
        return Math.max(IMMOBILE, Centimetres.toMetres(Centimetres.of(metresPerSecond)));
    }

    public static double speedLimit(WorldInfo world) {
        return Math.min(
                MAX_SPEED,
                Math.floor(MAX_ZONES_ALONG_TRACK
                        * world.grid().zoneSizeM()
                        * 1000
                        / world.rules().horizonMs()));
    }

    /** The maximum speed: that of the carrier that it drives, or the one that a rule has set, or else its kind's. */
    public double speedOr(double ofKind) {
        Placement.Control control = riding.placement().control();
        return control != null ? control.maxSpeed() : maxSpeed == 0 ? ofKind : maxSpeed;
    }

    /** When an NPC with this motion needs a new one: at the next waypoint or heartbeat. */
    public long dueMs(Motion motion, MotionRules rules) {
        return legEndMs == Long.MAX_VALUE ? legEndMs : Math.min(legEndMs, motion.timeMs() + rules.heartbeatMs());
    }

    /** Whether an NPC has waypoints left. One that is under way has some, so the list need not be read. */
    public boolean hasPath() {
        return legEndMs != Long.MAX_VALUE || !waypoints.isEmpty();
    }

    public Locomotion withMaxSpeed(double newMaxSpeed) {
        return new Locomotion(newMaxSpeed, pushedUntilMs, waypoints, legEndMs, flying, riding, permits);
    }

    public Locomotion with(Riding newRiding) {
        return new Locomotion(maxSpeed, pushedUntilMs, waypoints, legEndMs, flying, newRiding, permits);
    }

    public Locomotion with(LiftPermits newPermits) {
        return new Locomotion(maxSpeed, pushedUntilMs, waypoints, legEndMs, flying, riding, newPermits);
    }

    public Locomotion withPath(List<Vec3> path, long endMs, boolean straight) {
        return new Locomotion(maxSpeed, 0, List.copyOf(path), endMs, straight, riding, permits);
    }

    /** Drops the path. The entity stands still once any push has ended at {@code untilMs}. */
    public Locomotion halted(long untilMs) {
        return new Locomotion(maxSpeed, untilMs, List.of(), Long.MAX_VALUE, false, riding, permits);
    }
}
