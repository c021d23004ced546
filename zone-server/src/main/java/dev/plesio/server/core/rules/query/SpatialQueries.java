package dev.plesio.server.core.rules.query;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Ride;
import dev.plesio.game.Surroundings;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers a rule's spatial queries: with positions as the zone has them now, or rewound to what one player saw.
 *
 * @param self the entity that the rule runs for, which no query finds
 * @param origin what the query range is measured from, or null to find all that the zone knows of
 */
public record SpatialQueries(
        GameDefinition game,
        ZoneEnvironment environment,
        long self,
        @Nullable Vec3 origin,
        @Nullable RewoundView rewoundView,
        long nowMs)
        implements Surroundings {
    /** What lag compensation needs to know of a player's screen at the time of its action. */
    public record RewoundView(long player, long timeMs, long lagMs, List<ClientAction.SeenTarget> seenTargets) {}

    /** An entity as a query found it, at a distance from where the query starts. */
    private record Found(
            GameDefinition game, long id, Ghost ghost, Track track, Vec3 position, long timeMs, double distanceM)
            implements Entity {

        @Override
        public boolean isPlayer() {
            return !NpcIds.isNpc(id());
        }

        @Override
        public Vec3 velocity() {
            return track.velocityAt(timeMs);
        }

        @Override
        public Orientation orientation() {
            return track.orientationAt(timeMs);
        }

        @Override
        public double distanceTo(Entity other) {
            return distance(track.terrain(), position, other.position());
        }

        @Override
        public boolean is(Class<? extends Message> kind) {
            return game.kinds().of(kind).number() == ghost.kind();
        }

        @Override
        public <S extends Message> S state(Class<S> kind) {
            return game.kinds().decode(kind, ghost.kind(), ghost.state());
        }

        @Override
        public Visibility visibility() {
            return ghost.visibility();
        }

        @Override
        public Optional<Ride> riding() {
            return ghost.riding().ride();
        }

        @Override
        public List<Ride> riders() {
            return ghost.riding().riderRides();
        }

        @Override
        public String toString() {
            return game.kinds().get(ghost.kind()).name() + " " + id() + " at " + position;
        }
    }

    /** Covers the rounding of a box's edges, and of positions between two points. */
    private static final double ROUNDING_M = 1e-6;

    /** A distance as rules measure it: with height in a 3D level, and without on tiles. */
    public static double distance(Terrain terrain, Vec3 from, Vec3 to) {
        return terrain.isLevel() ? from.distanceTo(to) : from.groundDistanceTo(to);
    }

    @Override
    public Optional<Entity> find(long id) {
        EntityHistory history = environment.index().find(id);
        if (history == null || !isVisible(history)) {
            return Optional.empty();
        }
        Vec3 position = positionOf(history);
        return isInRange(position) ? Optional.of(found(history, position, 0)) : Optional.empty();
    }

    @Override
    public List<Entity> near(Vec3 centre, double radiusM) {
        return within(EntityGrid.ANY_KIND, centre, centre, checkRadius(radiusM));
    }

    @Override
    public List<Entity> near(Class<? extends Message> kind, Vec3 centre, double radiusM) {
        return within(game.kinds().of(kind).number(), centre, centre, checkRadius(radiusM));
    }

    @Override
    public List<Entity> along(Vec3 from, Vec3 to, double radiusM) {
        Terrain terrain = environment.world().terrain().from(from);
        double wall = terrain.geometry().sweep(from, to);
        Vec3 end = wall < 1 ? from.towards(to, wall) : to;
        List<Entity> found = passing(from, end, checkRadius(radiusM));
        if (wall > 0 && wall <= 1 && !terrain.solids().isEmpty()) {
            Vec3 inside = from.towards(to, wall + ROUNDING_M / from.distanceTo(to));
            for (Solid hit : terrain.solids().blockingIn(terrain.bodyAt(inside))) {
                found.removeIf(entity -> entity.id() == hit.id());
                find(hit.id()).ifPresent(found::add);
            }
        }
        return found;
    }

    /** Like {@link #along}, but walls do not stop it. */
    public List<Entity> passing(Vec3 from, Vec3 to, double radiusM) {
        return within(EntityGrid.ANY_KIND, from, to, radiusM);
    }

    /** The entities within a radius of a line segment, nearest to its start first, and then by id. */
    private List<Entity> within(int kind, Vec3 from, Vec3 to, double radiusM) {
        List<Entity> found = new ArrayList<>();
        Terrain terrain = environment.world().terrain();
        Consumer<EntityHistory> test = history -> {
            if (history.is(kind) && isVisible(history)) {
                Vec3 position = positionOf(history);
                if (distance(terrain, from.towards(to, nearestOn(from, to, position, terrain.isLevel())), position)
                                <= radiusM
                        && isInRange(position)) {
                    found.add(found(history, position, distance(terrain, position, from)));
                }
            }
        };
        Bounds box = Bounds.around(from, to, radiusM + ROUNDING_M);
        if (rewoundView == null) {
            environment.index().search(kind, box, nowMs, test);
        } else {
            environment.index().searchPast(kind, box, test);
        }
        found.sort((one, other) -> nearestFirst((Found) one, (Found) other));
        return found;
    }

    private static int nearestFirst(Found one, Found other) {
        return one.distanceM == other.distanceM
                ? Long.compare(one.id, other.id)
                : one.distanceM < other.distanceM ? -1 : 1;
    }

    private boolean isVisible(EntityHistory history) {
        return history.id != self
                && !history.hasExpired(nowMs)
                && (rewoundView == null || history.ghost.visibility().includes(rewoundView.player));
    }

    private Vec3 positionOf(EntityHistory history) {
        return rewoundView == null ? history.positionAt(nowMs) : rewind(history, rewoundView);
    }

    /** An entity out of range is left out even if this zone owns it, so that no rule can tell where a zone border is. */
    private boolean isInRange(Vec3 position) {
        return origin == null || origin.groundDistanceTo(position) <= environment.rangeM();
    }

    private Found found(EntityHistory history, Vec3 position, double distanceM) {
        return new Found(game, history.id, history.ghost, history.track(), position, nowMs, distanceM);
    }

    private static Vec3 rewind(EntityHistory history, RewoundView rewoundView) {
        for (ClientAction.SeenTarget seenTarget : rewoundView.seenTargets) {
            if (seenTarget.id() == history.ghost.id()) {
                return history.clampClaim(seenTarget.position(), rewoundView.timeMs, rewoundView.lagMs);
            }
        }
        return history.drawnAt(rewoundView.timeMs, rewoundView.lagMs);
    }

    private double checkRadius(double radiusM) {
        if (!(radiusM >= 0 && radiusM <= environment.rangeM())) {
            throw new IllegalArgumentException(
                    "a radius of " + radiusM + " m is not within the query range, " + environment.rangeM() + " m");
        }
        return radiusM;
    }

    /** How far along a line segment its nearest point to {@code point} is, from 0 to 1. */
    private static double nearestOn(Vec3 from, Vec3 to, Vec3 point, boolean withHeight) {
        Vec3 segment = to.minus(from);
        double rise = withHeight ? segment.z() : 0;
        double squared = segment.x() * segment.x() + segment.y() * segment.y() + rise * rise;
        double along = (point.x() - from.x()) * segment.x()
                + (point.y() - from.y()) * segment.y()
                + (point.z() - from.z()) * rise;
        return squared == 0 ? 0 : Math.max(0, Math.min(1, along / squared));
    }
}
