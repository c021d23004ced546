package dev.plesio.server.core.rules.query;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Surroundings;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ClientAction;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers a rule's spatial queries: with positions as the zone has them now, or rewound to what one player saw. */
public final class SpatialQueries implements Surroundings {
    /** What lag compensation needs to know of a player's screen at the time of its action. */
    public record RewoundView(long player, long timeMs, long lagMs, List<ClientAction.SeenTarget> seenTargets) {}

    /** An entity as a query found it. */
    private record Found(GameDefinition game, Ghost ghost, Track track, Vec3 position, long timeMs) implements Entity {
        @Override
        public long id() {
            return ghost.id();
        }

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
        public String toString() {
            return game.kinds().get(ghost.kind()).name() + " " + id() + " at " + position;
        }
    }

    private static final int ANY_KIND = -1;

    private final GameDefinition game;
    private final ZoneEnvironment environment;
    private final long self;
    private final @Nullable Vec3 origin;
    private final @Nullable RewoundView rewoundView;
    private final long nowMs;

    /**
     * Queries for one run of a rule.
     *
     * @param self the entity that the rule runs for, which no query finds
     * @param origin what the query range is measured from, or null to find all that the zone knows of
     */
    public SpatialQueries(
            GameDefinition game,
            ZoneEnvironment environment,
            long self,
            @Nullable Vec3 origin,
            @Nullable RewoundView rewoundView,
            long nowMs) {
        this.game = game;
        this.environment = environment;
        this.self = self;
        this.origin = origin;
        this.rewoundView = rewoundView;
        this.nowMs = nowMs;
    }

    @Override
    public Optional<Entity> find(long id) {
        EntityHistory history = environment.index().find(id);
        return history == null ? Optional.empty() : Optional.ofNullable(resolve(history));
    }

    @Override
    public List<Entity> near(Vec3 centre, double radiusM) {
        return near(ANY_KIND, centre, radiusM);
    }

    @Override
    public List<Entity> near(Class<? extends Message> kind, Vec3 centre, double radiusM) {
        return near(game.kinds().of(kind).number(), centre, radiusM);
    }

    private List<Entity> near(int kind, Vec3 centre, double radiusM) {
        List<Entity> found = within(kind, centre, checkRadius(radiusM));
        found.sort(Comparator.comparingDouble(entity -> entity.position().groundDistanceTo(centre)));
        return found;
    }

    @Override
    public List<Entity> along(Vec3 from, Vec3 to, double radiusM) {
        double wall = environment.world().terrain().from(from).firstWall(from, to);
        return passing(from, wall < 1 ? from.towards(to, wall) : to, checkRadius(radiusM));
    }

    /** Like {@link #along}, but walls do not stop it. */
    public List<Entity> passing(Vec3 from, Vec3 to, double radiusM) {
        List<Entity> found = within(ANY_KIND, from.towards(to, 0.5), from.groundDistanceTo(to) / 2 + radiusM);
        found.removeIf(entity ->
                from.towards(to, nearestOn(from, to, entity.position())).groundDistanceTo(entity.position()) > radiusM);
        found.sort(Comparator.comparingDouble(entity -> entity.position().groundDistanceTo(from)));
        return found;
    }

    private List<Entity> within(int kind, Vec3 centre, double radiusM) {
        List<Entity> found = new ArrayList<>(0);
        List<EntityHistory> histories = environment.index().all();
        for (int i = 0; i < histories.size(); i++) {
            EntityHistory history = histories.get(i);
            if ((kind == ANY_KIND || history.kind() == kind)
                    && (rewoundView != null || history.mayBeWithin(radiusM, centre, nowMs))) {
                Entity entity = resolve(history);
                if (entity != null && entity.position().groundDistanceTo(centre) <= radiusM) {
                    found.add(entity);
                }
            }
        }
        return found;
    }

    /**
     * An entity out of range is left out even if this zone owns it, so that no rule can tell where a zone border is.
     */
    private @Nullable Entity resolve(EntityHistory history) {
        Ghost ghost = history.ghost;
        if (ghost.id() == self
                || history.hasExpired(nowMs)
                || (rewoundView != null && !ghost.visibility().includes(rewoundView.player))) {
            return null;
        }
        Vec3 position = rewoundView == null ? history.track().positionAt(nowMs) : rewind(history, rewoundView);
        if (origin != null && origin.groundDistanceTo(position) > environment.rangeM()) {
            return null;
        }
        return new Found(game, ghost, history.track(), position, nowMs);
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
    private static double nearestOn(Vec3 from, Vec3 to, Vec3 point) {
        Vec3 segment = to.minus(from);
        double squared = segment.x() * segment.x() + segment.y() * segment.y();
        double along = (point.x() - from.x()) * segment.x() + (point.y() - from.y()) * segment.y();
        return squared == 0 ? 0 : Math.max(0, Math.min(1, along / squared));
    }
}
