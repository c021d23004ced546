package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;

/**
 * The parameters of movement and dead reckoning. The server sends them to each client, so both extrapolate alike.
 *
 * @param model what senders put into a motion
 * @param maxSpeed over the ground, in metres a second
 * @param maxClimb upwards, in metres a second
 * @param maxHeightM on tiles, height runs from zero to this
 * @param thresholdM a sender sends a motion when the extrapolated position is this far from the real one
 * @param heartbeatMs a sender sends a motion at least this often
 * @param predictionErrorMs an observer applies a motion younger than this directly, and smooths an older one
 * @param smoothingTimeMs how long that smoothing takes
 * @param allowanceMs the movement tolerance: how far a mover may get ahead, as travel time at its maximum speed
 * @param maxAgeMs a move that is older than this on arrival is refused
 * @param turnThresholdRad a sender also sends a motion when the extrapolated orientation is this far from the real one.
 *     Zero turns that off.
 * @param allowanceM the movement tolerance as a distance
 * @param maxFall downwards, in metres a second
 */
public record MotionRules(
        Model model,
        double maxSpeed,
        double maxClimb,
        double maxHeightM,
        double thresholdM,
        int heartbeatMs,
        int predictionErrorMs,
        int smoothingTimeMs,
        int allowanceMs,
        int maxAgeMs,
        double turnThresholdRad,
        double allowanceM,
        double maxFall) {
    /** Three degrees: the turn threshold of IEEE 1278 (DIS), for kinds of entity that want one. */
    public static final double USUAL_TURN_THRESHOLD_RAD = Math.toRadians(3);

    /** How overdue a heartbeat may be before extrapolation stops. */
    private static final int HEARTBEAT_GRACE_MS = 1_000;

    /** In a level, extrapolation may be off by at most this share of a body's radius, so it clips no corner. */
    private static final double THRESHOLD_RADII = 0.75;

    /** Rules that limit a descent as they do a climb. */
    public MotionRules(
            Model model,
            double maxSpeed,
            double maxClimb,
            double maxHeightM,
            double thresholdM,
            int heartbeatMs,
            int predictionErrorMs,
            int smoothingTimeMs,
            int allowanceMs,
            int maxAgeMs,
            double turnThresholdRad,
            double allowanceM) {
        this(
                model,
                maxSpeed,
                maxClimb,
                maxHeightM,
                thresholdM,
                heartbeatMs,
                predictionErrorMs,
                smoothingTimeMs,
                allowanceMs,
                maxAgeMs,
                turnThresholdRad,
                allowanceM,
                maxClimb);
    }

    /** Rules whose allowance is {@code allowanceMs} of travel at the maximum speed. */
    public MotionRules(
            Model model,
            double maxSpeed,
            double maxClimb,
            double maxHeightM,
            double thresholdM,
            int heartbeatMs,
            int predictionErrorMs,
            int smoothingTimeMs,
            int allowanceMs,
            int maxAgeMs,
            double turnThresholdRad) {
        this(
                model,
                maxSpeed,
                maxClimb,
                maxHeightM,
                thresholdM,
                heartbeatMs,
                predictionErrorMs,
                smoothingTimeMs,
                allowanceMs,
                maxAgeMs,
                turnThresholdRad,
                maxSpeed * allowanceMs / 1000);
    }

    /** Rules without a turn threshold. */
    public MotionRules(
            Model model,
            double maxSpeed,
            double maxClimb,
            double maxHeightM,
            double thresholdM,
            int heartbeatMs,
            int predictionErrorMs,
            int smoothingTimeMs,
            int allowanceMs,
            int maxAgeMs) {
        this(
                model,
                maxSpeed,
                maxClimb,
                maxHeightM,
                thresholdM,
                heartbeatMs,
                predictionErrorMs,
                smoothingTimeMs,
                allowanceMs,
                maxAgeMs,
                0);
    }

    /** These rules with another dead-reckoning model and thresholds. */
    public MotionRules withReckoning(Model newModel, double newThresholdM, double newTurnThresholdRad) {
        return new MotionRules(
                newModel,
                maxSpeed,
                maxClimb,
                maxHeightM,
                newThresholdM,
                heartbeatMs,
                predictionErrorMs,
                smoothingTimeMs,
                allowanceMs,
                maxAgeMs,
                newTurnThresholdRad,
                allowanceM,
                maxFall);
    }

    /**
     * These rules at another maximum speed; zero changes nothing. The allowance grows with the speed but never shrinks,
     * because the threshold that it must cover does not.
     */
    public MotionRules withMaxSpeed(double newMaxSpeed) {
        if (newMaxSpeed <= 0 || newMaxSpeed == maxSpeed) {
            return this;
        }
        return new MotionRules(
                model,
                newMaxSpeed,
                maxClimb,
                maxHeightM,
                thresholdM,
                heartbeatMs,
                predictionErrorMs,
                smoothingTimeMs,
                allowanceMs,
                maxAgeMs,
                turnThresholdRad,
                Math.max(allowanceM, newMaxSpeed * allowanceMs / 1000),
                maxFall);
    }

    /** These rules as they apply on a terrain. A 3D level lets a mover fall faster, and caps the threshold. */
    public MotionRules on(Terrain terrain) {
        Level level = terrain.level();
        if (level == null) {
            return this;
        }
        double threshold = Math.min(
                thresholdM,
                Math.min(
                        Level.MAX_THRESHOLD_M, THRESHOLD_RADII * level.physics().bodyRadiusM()));
        return new MotionRules(
                model,
                maxSpeed,
                maxClimb,
                maxHeightM,
                threshold,
                heartbeatMs,
                predictionErrorMs,
                smoothingTimeMs,
                allowanceMs,
                maxAgeMs,
                turnThresholdRad,
                allowanceM,
                Level.MAX_FALL_SPEED);
    }

    public double climbAllowanceM() {
        return maxClimb * allowanceMs / 1000;
    }

    /** Extrapolation ends this long after a motion. */
    public int horizonMs() {
        return heartbeatMs + HEARTBEAT_GRACE_MS;
    }

    /** The given velocity, slowed to the maximum speed and climb where it is faster. */
    public Vec3 clamp(Vec3 velocity) {
        double speed = velocity.groundLength();
        if (speed <= maxSpeed && velocity.z() <= maxClimb && velocity.z() >= -maxFall) {
            return velocity;
        }
        double factor = speed > maxSpeed ? maxSpeed / speed : 1;
        return new Vec3(
                velocity.x() * factor, velocity.y() * factor, Math.max(-maxFall, Math.min(maxClimb, velocity.z())));
    }
}
