package dev.plesio.server.core.persistence.store;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.saves.v1.Saves;
import java.util.List;
import java.util.stream.Stream;

/** A rectangle on the ground, in metres, with its low edges and without its high ones. */
public record Area(double minX, double minY, double maxX, double maxY) {
    /** The square of a zone. */
    public static Area of(ZoneKey zone, double zoneSizeM) {
        return new Area(
                zone.column() * zoneSizeM,
                zone.row() * zoneSizeM,
                (zone.column() + 1) * zoneSizeM,
                (zone.row() + 1) * zoneSizeM);
    }

    public static Area of(Saves.Zone.Area saved) {
        return new Area(saved.getMinX(), saved.getMinY(), saved.getMaxX(), saved.getMaxY());
    }

    public Saves.Zone.Area toSave() {
        return Saves.Zone.Area.newBuilder()
                .setMinX(minX)
                .setMinY(minY)
                .setMaxX(maxX)
                .setMaxY(maxY)
                .build();
    }

    public boolean contains(Vec3 position) {
        return minX <= position.x() && position.x() < maxX && minY <= position.y() && position.y() < maxY;
    }

    public Area grownBy(double metres) {
        return new Area(minX - metres, minY - metres, maxX + metres, maxY + metres);
    }

    public boolean overlaps(Area other) {
        return !within(other).isEmpty();
    }

    /** The part that both have. */
    public Area within(Area other) {
        return new Area(
                Math.max(minX, other.minX),
                Math.max(minY, other.minY),
                Math.min(maxX, other.maxX),
                Math.min(maxY, other.maxY));
    }

    /** Up to four rectangles that cover what is left without the other. */
    public List<Area> minus(Area other) {
        Area cut = within(other);
        return cut.isEmpty()
                ? List.of(this)
                : Stream.of(
                                new Area(minX, minY, maxX, cut.minY),
                                new Area(minX, cut.maxY, maxX, maxY),
                                new Area(minX, cut.minY, cut.minX, cut.maxY),
                                new Area(cut.maxX, cut.minY, maxX, cut.maxY))
                        .filter(rest -> !rest.isEmpty())
                        .toList();
    }

    public boolean isCoveredBy(List<Area> others) {
        List<Area> left = List.of(this);
        for (Area other : others) {
            left = left.stream().flatMap(part -> part.minus(other).stream()).toList();
        }
        return left.isEmpty();
    }

    /** The grids of two zone sizes may miss a shared edge by a rounding error. */
    private boolean isEmpty() {
        return Math.min(maxX - minX, maxY - minY) < 1e-6;
    }
}
