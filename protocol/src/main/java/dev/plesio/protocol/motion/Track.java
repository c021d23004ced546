package dev.plesio.protocol.motion;

import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * Extrapolates a {@link Motion} (dead reckoning): {@code P0 + V·t + ½·A·t²}, or an arc if V and A turn with the body.
 * The sender, the server and every observer use this class, so they agree on where an entity is.
 *
 * <p>The entity is never faster than the maximum speed. It stops at the first wall, at the end of a walk, or when its
 * next heartbeat is overdue. Except on an arc, an entity that accelerates to the maximum speed continues in a straight
 * line. Immutable.
 *
 * <p>Solids come and go, and not everyone knows the same ones, so they do not stop a track. Instead, whoever makes a
 * motion calls {@link #stoppedBySolids}, which puts the stop into the motion. The same goes for the triangles of a
 * 3D level, where a stop also ends a climb or a fall.
 */
public final class Track {
    private static final double WALL_GAP_M = 0.01;

    /** A parabola is tested against walls as chords of at most this many tiles. */
    private static final double CHORD_TILES = 0.5;

    private final Motion motion;
    private final MotionRules rules;
    private final Terrain terrain;
    private final Vec3 velocity;
    private final Vec3 acceleration;
    private final @Nullable Arc arc;
    /** How long the motion is extrapolated. */
    private final int lifeMs;
    /** How long the path is curved. After that it is straight. */
    private final double curveS;
    /** When a wall or the end of the motion stops the entity. */
    private final double stopS;

    public Track(Motion motion, MotionRules baseRules, Terrain ground) {
        this.motion = motion;
        this.rules = baseRules.withMaxSpeed(motion.maxSpeed()).on(ground);
        this.terrain = ground.from(motion.position());
        this.velocity = rules.clamp(inWorldAxes(motion, motion.velocity()));
        this.acceleration = inWorldAxes(motion, motion.acceleration());
        this.lifeMs = motion.walkMs() > 0 ? Math.min(motion.walkMs(), rules.horizonMs()) : rules.horizonMs();
        this.arc = followsArc(motion) ? new Arc(motion, rules, lifeMs / 1000.0) : null;
        this.curveS = arc != null ? lifeMs / 1000.0 : Math.min(secondsToMaxSpeed(), lifeMs / 1000.0);
        this.stopS = motion.stopMs() > 0 ? Math.min(secondsToStop(), (motion.stopMs() - 1) / 1000.0) : secondsToStop();
    }

    public Motion motion() {
        return motion;
    }

    /** The rules at this motion's maximum speed. */
    public MotionRules rules() {
        return rules;
    }

    /** The terrain as a mover at this motion's start finds it. See {@link Terrain#from}. */
    public Terrain terrain() {
        return terrain;
    }

    /** Whether it moves over the ground at one velocity until it stops. */
    public boolean isStraight() {
        return curveS == 0;
    }

    /** The world time at which movement over the ground stops, and in a level all movement. */
    public long stopMs() {
        return motion.timeMs() + Math.min(lifeMs, (long) Math.ceil(stopS * 1000));
    }

    /** The position at a world time. Before the motion's own time, that is the motion's position. */
    public Vec3 positionAt(long timeMs) {
        double elapsedS = secondsLivedAt(timeMs);
        double movingS = Math.min(elapsedS, stopS);
        Vec3 point = pointAt(movingS, heightAt(terrain.isLevel() ? movingS : elapsedS));
        return movingS < curveS && arc == null ? keptOutOfWalls(point, movingS) : point;
    }

    /** The orientation at a world time. A wall stops the entity, but not its turning. */
    public Orientation orientationAt(long timeMs) {
        return isZero(motion.angularVelocity())
                ? motion.orientation()
                : motion.orientation().turned(motion.angularVelocity(), secondsLivedAt(timeMs));
    }

    /** The velocity over the ground at a world time. */
    public Vec3 velocityAt(long timeMs) {
        double elapsedS = Math.max(0, timeMs - motion.timeMs()) / 1000.0;
        if (elapsedS >= stopS) {
            return Vec3.ZERO;
        }
        if (arc != null) {
            Vec3 turned = arc.velocityAt(elapsedS);
            return Vec3.of(turned.x(), turned.y());
        }
        Vec3 gained = acceleration.times(Math.min(elapsedS, curveS));
        return Vec3.of(velocity.x() + gained.x(), velocity.y() + gained.y());
    }

    /** The remainder of this motion, as a motion that starts at a later time. */
    public Motion from(long timeMs) {
        double seconds = Math.min(secondsLivedAt(timeMs), curveS);
        Vec3 overGround = velocityAt(timeMs);
        double climb = velocity.z() + acceleration.z() * secondsLivedAt(timeMs);
        return new Motion(
                timeMs,
                positionAt(timeMs),
                arc != null
                        ? motion.velocity().plus(motion.acceleration().times(seconds))
                        : new Vec3(overGround.x(), overGround.y(), climb),
                arc != null ? motion.acceleration() : acceleration,
                orientationAt(timeMs),
                motion.angularVelocity(),
                arc != null,
                0,
                motion.maxSpeed(),
                motion.stopMs() > 0 ? (int) Math.max(1, motion.stopMs() - (timeMs - motion.timeMs())) : 0);
    }

    /** This track, with a {@link Motion#stopMs} if it would run into one of its terrain's solids or triangles. */
    public Track stoppedBySolids() {
        int hitMs;
        if (terrain.isLevel()) {
            hitMs = terrain.hasTriangles() ? LevelSweep.hitMs(this, LevelGeometry.of(terrain)) : 0;
        } else {
            hitMs = terrain.solids().isEmpty() ? 0 : SolidSweep.hitMs(this);
        }
        return hitMs == 0 ? this : new Track(motion.withStopMs(hitMs), rules, terrain);
    }

    private static Vec3 inWorldAxes(Motion motion, Vec3 rate) {
        return motion.inBodyAxes() ? motion.orientation().toWorld(rate) : rate;
    }

    private static boolean followsArc(Motion motion) {
        return motion.inBodyAxes()
                && !isZero(motion.angularVelocity())
                && !(isZero(motion.velocity()) && isZero(motion.acceleration()));
    }

    private static boolean isZero(Vec3 rate) {
        return rate.x() == 0 && rate.y() == 0 && rate.z() == 0;
    }

    private double secondsLivedAt(long timeMs) {
        return Math.max(0, Math.min(timeMs - motion.timeMs(), lifeMs)) / 1000.0;
    }

    private Vec3 pointAt(double seconds, double height) {
        if (arc != null) {
            Vec3 point = arc.pointAt(seconds);
            return new Vec3(point.x(), point.y(), height);
        }
        double curved = Math.min(seconds, curveS);
        double gain = curved * (seconds - curved / 2);
        return new Vec3(
                motion.position().x() + velocity.x() * seconds + acceleration.x() * gain,
                motion.position().y() + velocity.y() * seconds + acceleration.y() * gain,
                height);
    }

    private double heightAt(double seconds) {
        double reach = rules.maxClimb() * seconds;
        double rise = (velocity.z() + acceleration.z() * seconds / 2) * seconds;
        double height = arc != null
                ? arc.pointAt(seconds).z()
                : motion.position().z() + Math.max(-rules.maxFall() * seconds, Math.min(reach, rise));
        Level level = terrain.level();
        return level == null
                ? Math.max(0, Math.min(rules.maxHeightM(), height))
                : Math.max(level.lowM(), Math.min(level.highM(), height));
    }

    /** Only the chords are known to be clear, and the curve may bulge from its chord into a wall. */
    private Vec3 keptOutOfWalls(Vec3 point, double seconds) {
        double startS = Math.floor(seconds / chordS()) * chordS();
        double endS = Math.min(startS + chordS(), curveS);
        Vec3 onChord =
                pointAt(startS, point.z()).towards(pointAt(endS, point.z()), (seconds - startS) / (endS - startS));
        return terrain.with(Solids.NONE).isClear(onChord, point) ? point : onChord;
    }

    private double chordS() {
        return arc != null ? arc.stepS() : CHORD_TILES * terrain.tileSizeM() / rules.maxSpeed();
    }

    /** The later root of |V + A·t| = maximum speed. */
    private double secondsToMaxSpeed() {
        Vec3 a = acceleration;
        double aa = a.x() * a.x() + a.y() * a.y();
        if (aa == 0) {
            return 0;
        }
        double va = velocity.x() * a.x() + velocity.y() * a.y();
        double spare = rules.maxSpeed() * rules.maxSpeed() - velocity.x() * velocity.x() - velocity.y() * velocity.y();
        return (Math.sqrt(va * va + aa * Math.max(0, spare)) - va) / aa;
    }

    private double secondsToStop() {
        if (curveS == 0 && velocity.x() == 0 && velocity.y() == 0) {
            return terrain.isLevel() && (velocity.z() != 0 || acceleration.z() != 0) ? lifeMs / 1000.0 : 0;
        }
        double horizonS = lifeMs / 1000.0;
        Terrain walls = terrain.with(Solids.NONE);
        double startS = 0;
        Vec3 start = motion.position();
        for (int chord = 1; startS < horizonS; chord++) {
            double endS = startS < curveS ? Math.min(chord * chordS(), curveS) : horizonS;
            Vec3 end = pointAt(endS, 0);
            double wall = walls.firstWall(start, end);
            if (wall != Double.POSITIVE_INFINITY) {
                double length = start.groundDistanceTo(end);
                return length == 0 ? startS : startS + (endS - startS) * Math.max(0, wall - WALL_GAP_M / length);
            }
            startS = endS;
            start = end;
        }
        return horizonS;
    }
}
