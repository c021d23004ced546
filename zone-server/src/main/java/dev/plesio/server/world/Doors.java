package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The patches that rules have put on one zone's tiles, and those of its neighbours that are near enough to matter. */
final class Doors {
    static final int MAX_PATCHES = 64;

    record Bag(ZoneKey zone, List<Patch> patches) {}

    private final ZoneKey key;
    private final WorldInfo world;
    private final Counters counters;

    /** Every zone puts patches into the same order, so that all agree where two overlap. */
    private final Map<ZoneKey, List<Patch>> byZone =
            new TreeMap<>(Comparator.comparingInt(ZoneKey::row).thenComparingInt(ZoneKey::column));

    Doors(ZoneKey key, WorldInfo world, Counters counters) {
        this.key = key;
        this.world = world;
        this.counters = counters;
    }

    List<Patch> own() {
        return byZone.getOrDefault(key, List.of());
    }

    /** This zone's patches with one more, which replaces any on the same tiles. */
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

    /** Returns whether that is a change. */
    boolean set(ZoneKey zone, List<Patch> patches) {
        return !patches.equals(Objects.requireNonNullElse(byZone.put(zone, patches), List.of()));
    }

    /** Those that a player in this zone could see or reach. */
    List<Patch> near() {
        return byZone.values().stream()
                .flatMap(List::stream)
                .filter(this::isNear)
                .toList();
    }

    private boolean isNear(Patch patch) {
        double tileM = world.terrain().tileSizeM();
        Vec3 centre = Vec3.of(patch.x() + patch.width() / 2.0, patch.y() + patch.height() / 2.0)
                .times(tileM);
        double reachM = world.viewRadiusM() + world.viewMarginM() + Math.max(patch.width(), patch.height()) * tileM / 2;
        return world.grid().roomIn(key, centre) >= -reachM;
    }

    List<Bag> pack() {
        return byZone.entrySet().stream()
                .map(zone -> new Bag(zone.getKey(), zone.getValue()))
                .toList();
    }
}
