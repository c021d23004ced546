package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.List;

/**
 * How the rules have an entity move.
 *
 * @param maxSpeed zero for its kind's
 * @param pushedUntilMs when the last push ends
 * @param waypoints where an NPC has yet to go
 * @param legEndMs when it reaches the first of those
 * @param flying whether it goes straight, and does not look for a way round a door that closes
 */
public record Locomotion(double maxSpeed, long pushedUntilMs, List<Vec3> waypoints, long legEndMs, boolean flying) {
    public static final Locomotion STILL = new Locomotion(0, 0, List.of(), Long.MAX_VALUE, false);

    /** The least that the wire can say. It stands for no speed at all. */
    public static final double ROOTED = 0.01;

    private static final double MAX_SPEED = 1_000;

    /** A client's local list covers all zones along its motion. */
    private static final int MAX_ZONES_ALONG_TRACK = 16;

    /** A speed as clients can be told it. */
    public static double speed(double metresPerSecond) {
        return Math.max(ROOTED, Centimetres.toMetres(Centimetres.of(metresPerSecond)));
    }

    public static double speedLimit(WorldInfo world) {
        return Math.min(
                MAX_SPEED,
                Math.floor(MAX_ZONES_ALONG_TRACK
                        * world.grid().zoneSizeM()
                        * 1000
                        / world.rules().horizonMs()));
    }

    /** When an NPC with this motion needs its next. */
    public long dueMs(Motion motion, MotionRules rules) {
        return legEndMs == Long.MAX_VALUE ? legEndMs : Math.min(legEndMs, motion.timeMs() + rules.heartbeatMs());
    }

    public Locomotion at(double newMaxSpeed) {
        return new Locomotion(newMaxSpeed, pushedUntilMs, waypoints, legEndMs, flying);
    }

    public Locomotion along(List<Vec3> way, long endMs, boolean straight) {
        return new Locomotion(maxSpeed, 0, List.copyOf(way), endMs, straight);
    }

    /** Standing, once any push until then is over. */
    public Locomotion halted(long untilMs) {
        return new Locomotion(maxSpeed, untilMs, List.of(), Long.MAX_VALUE, false);
    }
}
