package dev.plesio.server.core.rules.solids;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one zone's list of terrain patches short. Each avatar near them carries the list, and its client is sent all of
 * it at every change, so it has a limit. Solid entities are for anything more numerous.
 */
public final class Doors {
    /** How many a zone may have that differ from its map. */
    public static final int MAX_PER_ZONE = 256;

    /** Up to this length the list keeps the doors that open nothing, so that clients can draw them as open. */
    private static final int SHORT_LIST = 64;

    private Doors() {}

    /**
     * A zone's patches with a new one, in place of any on the same tiles. A long list loses those that open nothing.
     *
     * @param terrain the map, with the patches in and near the zone
     * @return null if that would be too many
     */
    public static @Nullable List<Patch> with(List<Patch> own, Patch patch, Terrain terrain) {
        List<Patch> changed = new ArrayList<>(own);
        changed.removeIf(old -> old.opened().equals(patch.opened()));
        changed.add(patch);
        if (changed.size() > SHORT_LIST) {
            Terrain map = terrain.with(List.of());
            Set<Patch> replaced = new HashSet<>(own);
            List<Patch> closed = Stream.concat(
                            changed.stream(), terrain.patches().stream().filter(other -> !replaced.contains(other)))
                    .filter(Patch::blocked)
                    .toList();
            changed.removeIf(each -> !each.blocked()
                    && !coversWall(each, map)
                    && closed.stream().noneMatch(other -> overlap(each, other)));
        }
        return changed.size() > MAX_PER_ZONE ? null : List.copyOf(changed);
    }

    private static boolean overlap(Patch one, Patch other) {
        return one.x() < other.x() + other.width()
                && other.x() < one.x() + one.width()
                && one.y() < other.y() + other.height()
                && other.y() < one.y() + one.height();
    }

    private static boolean coversWall(Patch patch, Terrain map) {
        return IntStream.range(0, patch.width() * patch.height())
                .anyMatch(i -> map.isBlocked(patch.x() + i % patch.width(), patch.y() + i / patch.width()));
    }
}
