package dev.plesio.protocol.motion;

import dev.plesio.protocol.gravity.Flight;
import dev.plesio.protocol.gravity.Flight.Ceiling;
import dev.plesio.protocol.gravity.Lift;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.level.Support;
import dev.plesio.protocol.motion.Verifier.Verdict;
import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Verifier}'s checks that only a 3D level has: a body's centre passes through nothing, and it is no higher
 * than jumps and gravity explain.
 *
 * <p>A client extrapolates without triangles, and corrects its motion before that is off by its body's radius. A cheat
 * might not. So each accepted motion is given the time at which it would meet the level or begin to hover, and everyone
 * stops it there. Immutable.
 */
public final class LevelVerifier {
    /** The path to a claimed position may leave the track this much earlier, to get round a corner that it has clipped. */
    private static final List<Integer> TURN_EARLIER_MS = List.of(0, 100, 250);

    private final MotionRules rules;
    private final Terrain terrain;
    private final LevelGeometry geometry;
    private final Physics physics;
    private final Lift lift;

    /** All of the terrain's solids count as floors and stop new motions, even those that are too new to refuse a move. */
    public LevelVerifier(MotionRules rules, Terrain terrain, Lift lift) {
        this.rules = rules;
        this.terrain = terrain.solids().isEmpty()
                ? terrain
                : terrain.with(terrain.solids().asOf(Long.MAX_VALUE));
        this.geometry = LevelGeometry.of(this.terrain);
        this.physics = geometry.physics();
        this.lift = lift;
    }

    /** Whether a mover that has kept to its track until a time is then higher than it can be. */
    public boolean hovers(VerifierState state, Track track, long timeMs) {
        Flight flight = flightOf(state, timeMs);
        Box platform = timeMs <= track.motion().timeMs() + rules.horizonMs() ? flight.platform() : null;
        return new GravityCheck(geometry, lift, track, flight.ceiling(), platform).explainedUntil(timeMs)
                != GravityCheck.NEVER;
    }

    /**
     * Puts a mover that the server has stopped on the floor under it, or else where it last stood. If it were left in
     * the air, it could hover there by being refused again and again.
     *
     * @param last its state before it was stopped
     */
    public VerifierState putDown(VerifierState last, VerifierState stopped) {
        Motion motion = stopped.motion();
        long timeMs = motion.timeMs();
        Flight flight = flightOf(last, timeMs);
        Vec3 start = last.motion().position();
        // Rounding can carry a track that grazes a wall to its other side.
        Vec3 feet = geometry.sweep(start, motion.position()) > 1 ? motion.position() : start;
        Vec3 floor = new Vec3(feet.x(), feet.y(), geometry.surfaceUnder(physics.centreOf(feet)));
        Support ledge =
                floor.z() < feet.z() - GravityCheck.FLOOR_TOLERANCE_M ? geometry.supportAt(feet, 0, null) : null;
        boolean held = lift.holds(feet, timeMs) || (ledge != null && ledge.walkable());
        boolean lost = !held && floor.z() == Double.NEGATIVE_INFINITY;
        Vec3 place = lost ? flight.stoodAt() : held || geometry.sweep(feet, floor) <= 1 ? feet : floor;
        Motion standing = Motion.standing(timeMs, place)
                .withOrientation(motion.orientation())
                .withWalkMs(motion.walkMs())
                .withMaxSpeed(motion.maxSpeed())
                .rounded();
        double topM = lost || held ? place.z() : Math.max(feet.z(), flight.airborne() ? flight.topM() : feet.z());
        Ceiling ceiling = new Ceiling(place.z() + GravityCheck.PEAK_TOLERANCE_M, timeMs);
        return stopped.with(standing).with(new Flight(ceiling, topM, topM > place.z(), flight.stoodAt(), null));
    }

    /** Null if a body can get from the track to the claimed position on this terrain. */
    static @Nullable Refusal checkWalls(Terrain ground, Track track, long timeMs, Vec3 claimed) {
        LevelGeometry walls = LevelGeometry.of(ground);
        for (int earlierMs : TURN_EARLIER_MS) {
            Vec3 from = track.positionAt(Math.min(timeMs, track.stopMs()) - earlierMs);
            if (walls.sweep(from, claimed) > 1
                    || isClearVia(walls, from, new Vec3(from.x(), from.y(), claimed.z()), claimed)
                    || isClearVia(walls, from, new Vec3(claimed.x(), claimed.y(), from.z()), claimed)) {
                return null;
            }
        }
        Vec3 from = track.positionAt(timeMs);
        return walls.sweep(from, new Vec3(claimed.x(), claimed.y(), from.z())) > 1
                ? Refusal.REFUSAL_THROUGH_FLOOR
                : Refusal.REFUSAL_THROUGH_WALL;
    }

    /**
     * Checks the height of a move that has passed all other checks. If it passes, the verdict's state is {@code next}
     * with its flight and its motion's stop.
     */
    Verdict checkHeight(VerifierState last, Track lastTrack, VerifierState next) {
        Motion move = next.motion();
        long timeMs = move.timeMs();
        Vec3 feet = move.position();
        Flight flight = flightOf(last, timeMs);
        GravityCheck past = new GravityCheck(geometry, lift, lastTrack, flight.ceiling(), flight.platform());
        // Until its stop, the track was checked when it was accepted.
        boolean hovered = timeMs > lastTrack.stopMs() && past.explainedUntil(timeMs) != GravityCheck.NEVER;
        Support support = past.supportAt(feet, timeMs, null);
        boolean stands = support != null && support.walkable();
        if (!stands || !past.allows(feet, timeMs)) {
            past.findLastFloor(timeMs);
        }
        if (support != null && !stands) {
            past.renew(support, timeMs);
        }
        if (hovered || !past.allows(feet, timeMs)) {
            boolean rose = feet.z() > last.motion().position().z() + GravityCheck.FLOOR_TOLERANCE_M / 2;
            return new Verdict(last, rose ? Refusal.REFUSAL_JUMP_IN_AIR : Refusal.REFUSAL_HOVERING);
        }
        if (support != null && stands) {
            past.renew(support, timeMs);
        }
        Support floor = stands ? support : past.lastFloor();
        Fall fall = lift.holds(feet, timeMs)
                ? new Fall(feet.z(), false, 0)
                : fall(flight, last.motion(), move, floor, stands);
        return new Verdict(
                next.stoppedAs(stopped(move, past.ceiling(), terrain))
                        .with(new Flight(
                                past.ceiling(),
                                fall.topM,
                                fall.airborne,
                                support != null && support.underFeet() ? feet : flight.stoodAt(),
                                support == null ? null : support.platform())),
                null,
                fall.landingSpeed);
    }

    /** Why a move is too far from its track. If the track was stopped, the mover has gone on through what stopped it. */
    Refusal explainGap(VerifierState last, Track track, VerifierState next) {
        Motion move = next.motion();
        if (track.motion().stopMs() == 0 || move.timeMs() <= track.stopMs()) {
            return Refusal.REFUSAL_JUMP;
        }
        Refusal cause = checkWalls(track.terrain(), track, move.timeMs(), move.position());
        return cause != null
                ? cause
                : Objects.requireNonNullElse(checkHeight(last, track, next).refusal(), Refusal.REFUSAL_JUMP);
    }

    private record Fall(double topM, boolean airborne, double landingSpeed) {}

    /**
     * Follows a fall from one move to the next. Its speed comes from its height and not from the client's velocity, so
     * a cheat cannot land softly.
     *
     * @param floor the last that the mover has touched since the move before
     */
    private Fall fall(Flight flight, Motion before, Motion move, @Nullable Support floor, boolean stands) {
        double z = move.position().z();
        double dropM = before.position().z() - z;
        boolean plunged = dropM > physics.stepM() + 2 * before.position().groundDistanceTo(move.position());
        if (!flight.airborne() && !plunged) {
            return new Fall(stands ? z : Math.max(z, floor == null ? z + dropM : floor.z()), !stands, 0);
        }
        double topM = Math.max(z, flight.topM());
        double speed = floor == null ? 0 : flight.speedAt(floor.z(), physics.gravity());
        // A mover that only brushes a ledge goes on falling.
        boolean falling = move.velocity().z() < -speed / 2 && (dropM > 0 || !stands);
        if (floor == null || falling) {
            return new Fall(topM, true, 0);
        }
        return new Fall(z, !stands, flight.topM() - floor.z() > physics.stepM() ? speed : 0);
    }

    /** A mover's track as its client sees it, which may not have heard yet of the solid that has stopped it. */
    Track withoutNewSolids(VerifierState last, Track track, long timeMs) {
        return track.terrain().solids().isEmpty() || track.motion().stopMs() == 0 || timeMs <= track.stopMs()
                ? track
                : new Track(
                        stopped(track.motion(), flightOf(last, timeMs).ceiling(), track.terrain()),
                        rules,
                        track.terrain());
    }

    /** The motion, ending where it would meet the level or begin to hover. */
    private Motion stopped(Motion move, Ceiling ceiling, Terrain walls) {
        Track track = new Track(move.withStopMs(0), rules, walls).stoppedBySolids();
        long explainedMs = new GravityCheck(geometry, lift, track, ceiling, null).explainedUntil(track.stopMs());
        return explainedMs == GravityCheck.NEVER
                ? track.motion()
                : move.withStopMs(1 + (int) (explainedMs - move.timeMs()));
    }

    /** A mover that the server has placed in the air begins to fall with its first move, or when that is overdue. */
    private Flight flightOf(VerifierState state, long timeMs) {
        if (state.flight() != null) {
            return state.flight();
        }
        Motion placed = state.motion();
        Vec3 feet = placed.position();
        long fromMs = Math.min(timeMs, placed.timeMs() + placed.walkMs() + rules.maxAgeMs());
        Ceiling ceiling =
                new Ceiling(feet.z() + GravityCheck.PEAK_TOLERANCE_M, fromMs + GravityCheck.FALL_TOLERANCE_MS);
        return new Flight(ceiling, feet.z(), false, feet, null);
    }

    private static boolean isClearVia(LevelGeometry walls, Vec3 from, Vec3 turn, Vec3 to) {
        return walls.sweep(from, turn) > 1 && walls.sweep(turn, to) > 1;
    }
}
