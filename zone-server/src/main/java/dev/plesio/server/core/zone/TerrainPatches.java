package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The terrain patches, such as closed doors, that rules have put on one zone's tiles, and those of its neighbours.
 *
 * <p>A zone's patches are <em>known</em> once it has run its start rules and loaded its save. Until then the patches
 * that it last had are <em>assumed</em>, so that a zone's restart does not open its doors for a moment.
 */
public final class TerrainPatches extends ZonePart {
    static final int MAX_PATCHES = 64;

    /** Every zone puts patches into this order, so that all agree where two overlap. */
    private static final Comparator<ZoneKey> ORDER =
            Comparator.comparingInt(ZoneKey::row).thenComparingInt(ZoneKey::column);

    /** One zone's patches. While they are not known, {@code assumed} holds what the zone last had. */
    private record ZonePatches(ZoneKey zone, List<Patch> patches, boolean known, List<Patch> assumed) {}

    public static final class State {
        private final Map<ZoneKey, ZonePatches> byZone = new LinkedHashMap<>();
    }

    private final State state;

    TerrainPatches(State state, ZoneServices services) {
        super(services);
        this.state = state;
    }

    List<Patch> own() {
        return of(key).patches;
    }

    /** This zone's patches with one more, which replaces any on the same tiles. At the limit, it is not added. */
    List<Patch> ownWith(Patch patch) {
        List<Patch> others = own().stream()
                .filter(old -> !old.opened().equals(patch.opened()))
                .toList();
        if (others.size() == MAX_PATCHES) {
            counters.count(Counters.Event.PATCHES_REFUSED);
            return others;
        }
        return Stream.concat(others.stream(), Stream.of(patch)).toList();
    }

    /** One patch that blocks all of this zone. */
    Patch closure() {
        Terrain terrain = world().terrain();
        double sizeM = world().grid().zoneSizeM();
        Tile low = terrain.tileOf(Vec3.of(key.column() * sizeM, key.row() * sizeM));
        Tile high = terrain.tileOf(Vec3.of((key.column() + 1) * sizeM, (key.row() + 1) * sizeM));
        int x = Math.max(low.x(), terrain.minX());
        int y = Math.max(low.y(), terrain.minY());
        return new Patch(
                x,
                y,
                Math.max(1, Math.min(high.x(), terrain.minX() + terrain.width()) - x),
                Math.max(1, Math.min(high.y(), terrain.minY() + terrain.height()) - y),
                true);
    }

    /** Records the patches that a zone reports, and returns whether that is a change. */
    boolean set(ZoneKey zone, List<Patch> patches, boolean known) {
        ZonePatches old = of(zone);
        if (known && old.known && old.patches.equals(patches)) {
            return false;
        }
        List<Patch> assumed = known ? List.of() : old.known ? old.patches : old.assumed;
        return put(new ZonePatches(zone, patches, known, assumed));
    }

    /**
     * Assumes the patches that an arriving avatar carries, for each zone of which nothing is known or assumed yet.
     * Returns whether that is a change.
     */
    boolean assume(List<Patch> patches) {
        boolean changed = false;
        for (Patch patch : patches) {
            ZoneKey zone = ownerOf(patch);
            ZonePatches old = of(zone);
            if (isAdjacent(zone) && !old.known && old.assumed.isEmpty()) {
                List<Patch> ofZone = patches.stream()
                        .filter(other -> ownerOf(other).equals(zone))
                        .toList();
                changed |= put(new ZonePatches(zone, old.patches, false, ofZone));
            }
        }
        return changed;
    }

    /** For a zone that falls asleep. */
    void forgetOwn() {
        state.byZone.remove(key);
    }

    /** For a zone that no longer subscribes to its neighbours. Returns whether that is a change. */
    boolean forgetNeighbours() {
        return state.byZone.keySet().removeIf(zone -> !zone.equals(key));
    }

    boolean areKnown(ZoneKey zone) {
        return of(zone).known;
    }

    /** The zones in view of a position whose patches are not known yet, among this one and its neighbours. */
    public List<ZoneKey> unknownAround(Vec3 position) {
        Stream.Builder<ZoneKey> around = Stream.builder();
        ZoneRange.around(key, world()).forEach(around);
        return around.build()
                .filter(zone -> !areKnown(zone) && world().grid().roomIn(zone, position) >= -world().viewRadiusM())
                .toList();
    }

    /** The patches that a player in this zone could see or reach. */
    List<Patch> near() {
        return state.byZone.values().stream()
                .sorted(Comparator.comparing(ZonePatches::zone, ORDER))
                .flatMap(zone -> Stream.concat(zone.patches.stream(), zone.assumed.stream()))
                .filter(this::isNear)
                .toList();
    }

    private ZonePatches of(ZoneKey zone) {
        ZonePatches patches = state.byZone.get(zone);
        return patches != null ? patches : new ZonePatches(zone, List.of(), false, List.of());
    }

    private boolean put(ZonePatches patches) {
        return !Objects.equals(state.byZone.put(patches.zone, patches), patches);
    }

    private boolean isAdjacent(ZoneKey zone) {
        return Math.abs(zone.column() - key.column()) <= 1 && Math.abs(zone.row() - key.row()) <= 1;
    }

    private ZoneKey ownerOf(Patch patch) {
        return world().grid().zoneAt(centreOf(patch)).in(key.world());
    }

    private Vec3 centreOf(Patch patch) {
        return Vec3.of(patch.x() + patch.width() / 2.0, patch.y() + patch.height() / 2.0)
                .times(world().terrain().tileSizeM());
    }

    private boolean isNear(Patch patch) {
        double halfM =
                Math.max(patch.width(), patch.height()) * world().terrain().tileSizeM() / 2;
        return world().grid().roomIn(key, centreOf(patch)) >= -(world().viewRadiusM() + world().viewMarginM() + halfM);
    }
}
