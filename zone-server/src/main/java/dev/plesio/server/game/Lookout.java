package dev.plesio.server.game;

import com.google.protobuf.Message;
import dev.plesio.game.Entity;
import dev.plesio.game.Surroundings;
import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers a rule's queries: from the zone's own knowledge, or as one player's screen had things. */
final class Lookout implements Surroundings {
    /** What one player was looking at when it acted. */
    record Screen(long player, long timeMs, long lagMs, List<Saying.Aim> aims) {}

    /** An entity as a query found it. */
    private record Found(Gameplay game, Likeness likeness, Track track, Vec3 position, long timeMs) implements Entity {
        @Override
        public long id() {
            return likeness.id();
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
            return game.kindOf(kind).number == likeness.kind();
        }

        @Override
        public <S extends Message> S state(Class<S> kind) {
            return game.read(kind, likeness.kind(), likeness.state());
        }

        @Override
        public Visibility visibility() {
            return likeness.visibility();
        }

        @Override
        public String toString() {
            return game.kind(likeness.kind()).name() + " " + id() + " at " + position;
        }
    }

    private static final int ANY_KIND = -1;

    private final Gameplay game;
    private final Stage stage;
    private final long self;
    private final @Nullable Vec3 standpoint;
    private final @Nullable Screen screen;
    private final long nowMs;

    /** Without a standpoint, all that the zone knows of is in range. */
    Lookout(Gameplay game, Stage stage, long self, @Nullable Vec3 standpoint, @Nullable Screen screen, long nowMs) {
        this.game = game;
        this.stage = stage;
        this.self = self;
        this.standpoint = standpoint;
        this.screen = screen;
        this.nowMs = nowMs;
    }

    @Override
    public Optional<Entity> find(long id) {
        Figure figure = stage.figures.find(id);
        return figure == null ? Optional.empty() : Optional.ofNullable(look(figure));
    }

    @Override
    public List<Entity> near(Vec3 centre, double radiusM) {
        return near(ANY_KIND, centre, radiusM);
    }

    @Override
    public List<Entity> near(Class<? extends Message> kind, Vec3 centre, double radiusM) {
        return near(game.kindOf(kind).number, centre, radiusM);
    }

    private List<Entity> near(int kind, Vec3 centre, double radiusM) {
        List<Entity> found = within(kind, centre, checked(radiusM));
        found.sort(Comparator.comparingDouble(entity -> entity.position().groundDistanceTo(centre)));
        return found;
    }

    @Override
    public List<Entity> along(Vec3 from, Vec3 to, double radiusM) {
        double wall = stage.world().terrain().from(from).firstWall(from, to);
        return passing(from, wall < 1 ? from.towards(to, wall) : to, checked(radiusM));
    }

    /** As {@link #along}, but heeding no wall. */
    List<Entity> passing(Vec3 from, Vec3 to, double radiusM) {
        List<Entity> found = within(ANY_KIND, from.towards(to, 0.5), from.groundDistanceTo(to) / 2 + radiusM);
        found.removeIf(entity ->
                from.towards(to, nearestOn(from, to, entity.position())).groundDistanceTo(entity.position()) > radiusM);
        found.sort(Comparator.comparingDouble(entity -> entity.position().groundDistanceTo(from)));
        return found;
    }

    private List<Entity> within(int kind, Vec3 centre, double radiusM) {
        List<Entity> found = new ArrayList<>(0);
        List<Figure> figures = stage.figures.all();
        for (int i = 0; i < figures.size(); i++) {
            Figure figure = figures.get(i);
            if ((kind == ANY_KIND || figure.kind() == kind)
                    && (screen != null || figure.mayBeWithin(radiusM, centre, nowMs))) {
                Entity entity = look(figure);
                if (entity != null && entity.position().groundDistanceTo(centre) <= radiusM) {
                    found.add(entity);
                }
            }
        }
        return found;
    }

    /** What is out of range is left out even if this zone has it, so that no rule can tell where a border is. */
    private @Nullable Entity look(Figure figure) {
        Likeness likeness = figure.likeness;
        if (likeness.id() == self
                || figure.expiryMs <= nowMs
                || (screen != null && !likeness.visibility().includes(screen.player))) {
            return null;
        }
        Vec3 position = screen == null ? figure.track().positionAt(nowMs) : drawn(figure, screen);
        if (standpoint != null && standpoint.groundDistanceTo(position) > stage.rangeM) {
            return null;
        }
        return new Found(game, likeness, figure.track(), position, nowMs);
    }

    private static Vec3 drawn(Figure figure, Screen screen) {
        for (Saying.Aim aim : screen.aims) {
            if (aim.id() == figure.likeness.id()) {
                return figure.believe(aim.position(), screen.timeMs, screen.lagMs);
            }
        }
        return figure.drawnAt(screen.timeMs, screen.lagMs);
    }

    private double checked(double radiusM) {
        if (!(radiusM >= 0 && radiusM <= stage.rangeM)) {
            throw new IllegalArgumentException(
                    "a radius of " + radiusM + " m is not within the query range, " + stage.rangeM + " m");
        }
        return radiusM;
    }

    /** The fraction of a straight way at which it is nearest to a point. */
    private static double nearestOn(Vec3 from, Vec3 to, Vec3 point) {
        Vec3 way = to.minus(from);
        double squared = way.x() * way.x() + way.y() * way.y();
        double along = (point.x() - from.x()) * way.x() + (point.y() - from.y()) * way.y();
        return squared == 0 ? 0 : Math.max(0, Math.min(1, along / squared));
    }
}
