package dev.plesio.server.view;

import dev.plesio.protocol.terrain.Vec3;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Finds the entities near a point, by square cells. */
final class Grid {
    private final double cellM;
    private final Long2ObjectMap<List<Mirrored>> cells = new Long2ObjectOpenHashMap<>();

    Grid(double cellM) {
        this.cellM = cellM;
    }

    /** Empties the grid. Cells that were in use keep their lists, as they will likely be filled again. */
    void clear() {
        cells.values().removeIf(List::isEmpty);
        cells.values().forEach(List::clear);
    }

    void add(Mirrored entity) {
        cells.computeIfAbsent(key(indexAt(entity.x), indexAt(entity.y)), unused -> new ArrayList<>())
                .add(entity);
    }

    void forEachWithin(Vec3 centre, double radiusM, Consumer<Mirrored> action) {
        for (int row = indexAt(centre.y() - radiusM); row <= indexAt(centre.y() + radiusM); row++) {
            for (int column = indexAt(centre.x() - radiusM); column <= indexAt(centre.x() + radiusM); column++) {
                List<Mirrored> cell = cells.getOrDefault(key(column, row), List.of());
                for (int i = 0; i < cell.size(); i++) {
                    Mirrored entity = cell.get(i);
                    if (!entity.gone && entity.distanceSquaredTo(centre) <= radiusM * radiusM) {
                        action.accept(entity);
                    }
                }
            }
        }
    }

    private int indexAt(double metres) {
        return (int) Math.floor(metres / cellM);
    }

    private static long key(int column, int row) {
        return (long) column << 32 | Integer.toUnsignedLong(row);
    }
}
