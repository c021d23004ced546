package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.rules.solids.Doors;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The terrain patches, such as closed doors, that rules have put on one zone's tiles, and those of its neighbours.
 * Each change is passed on to the zone's neighbours, rules and entities.
 *
 * <p>A zone's patches are <em>known</em> once it has run its start rules and loaded its save. Until then the patches
 * that it last had are <em>assumed</em>, so that a zone's restart does not open its doors for a moment.
 */
public final class TerrainPatches extends ZonePart {
    static final int MAX_PATCHES = Doors.MAX_PER_ZONE;

    /** A zone whose persistent doors take longer than this to load is a wall to its neighbours until they have. */
    private static final long CLOSE_AFTER_MS = 1_000;

    /** One zone's patches. While they are not known, {@code assumed} holds what the zone last had. */
    private record ZonePatches(List<Patch> patches, boolean known, List<Patch> assumed) {
        static final ZonePatches UNKNOWN = new ZonePatches(List.of(), false, List.of());
    }

    static final class State {
        private final Map<ZoneKey, ZonePatches> byZone = new LinkedHashMap<>();
    }

    private final State state;
    private final GhostPublisher ghostPublisher;
    private final OwnedEntities entities;

    /** While the zone loads, when it is to become a wall. A zone that migrates meanwhile starts the wait again. */
    private transient long closeMs = StateMachine.NEVER;

    /** Whether it has become that wall. */
    private transient boolean closed;

    TerrainPatches(State state, ZoneServices services, GhostPublisher ghostPublisher, OwnedEntities entities) {
        super(services);
        this.state = state;
        this.ghostPublisher = ghostPublisher;
        this.entities = entities;
        environment.setDoors(zone -> of(zone).patches);
    }

    /** The zone has started, or has migrated while it was running. */
    void startLoading(long nowMs) {
        if (!of(key).known) {
            closeMs = nowMs + CLOSE_AFTER_MS;
        }
    }

    /** Its start rules have run, and its save is loaded. */
    void finishLoading(long nowMs) {
        if (closed || closeMs != StateMachine.NEVER) {
            closed = false;
            closeMs = StateMachine.NEVER;
            set(key, of(key).patches, true, nowMs);
        }
    }

    void wake(long nowMs) {
        if (closeMs <= nowMs) {
            closed = true;
            closeMs = StateMachine.NEVER;
            publish(false, nowMs);
        }
    }

    long dueMs() {
        return closeMs;
    }

    void sleep(long nowMs) {
        closed = false;
        closeMs = StateMachine.NEVER;
        state.byZone.remove(key);
        publish(false, nowMs);
    }

    public void forgetNeighbours(long nowMs) {
        if (state.byZone.keySet().removeIf(zone -> !zone.equals(key))) {
            publish(false, nowMs);
        }
    }

    /** Puts a patch on the zone's own tiles, in place of any on the same tiles. Returns false at the limit. */
    public boolean patch(Patch patch, long nowMs) {
        List<Patch> own = Doors.with(of(key).patches, patch, world().terrain());
        if (own == null) {
            counters.count(Counters.Event.PATCHES_REFUSED);
            return false;
        }
        set(key, own, of(key).known, nowMs);
        return true;
    }

    /** Takes all of a zone's patches, and whether that zone has finished loading them. */
    public void set(ZoneKey zone, List<Patch> patches, boolean known, long nowMs) {
        ZonePatches old = of(zone);
        if (known != old.known || !patches.equals(old.patches)) {
            List<Patch> assumed = known ? List.of() : old.known ? old.patches : old.assumed;
            state.byZone.put(zone, new ZonePatches(patches, known, assumed));
            publish(!old.known, nowMs);
        }
    }

    /** Assumes the patches that an arriving avatar carries, for each zone of which nothing is known or assumed yet. */
    public void assume(List<Patch> carried, long nowMs) {
        if (carried.isEmpty()) {
            return;
        }
        Map<ZoneKey, List<Patch>> byOwner = carried.stream().collect(Collectors.groupingBy(this::ownerOf));
        for (ZoneKey zone : zonesAround()) {
            ZonePatches old = of(zone);
            if (byOwner.containsKey(zone) && !old.known && old.assumed.isEmpty()) {
                state.byZone.put(zone, new ZonePatches(old.patches, false, List.copyOf(byOwner.get(zone))));
            }
        }
        publish(false, nowMs);
    }

    /** Whether the zone has run its start rules and loaded its save. */
    public boolean isKnown() {
        return of(key).known;
    }

    /** The zones in view of a position whose patches are not known yet, among this one and its neighbours. */
    public List<ZoneKey> unknownAround(Vec3 position) {
        return zonesAround().stream()
                .filter(zone -> !of(zone).known && world().grid().roomIn(zone, position) >= -world().viewRadiusM())
                .toList();
    }

    /**
     * Passes on whatever has changed, which after a migration is everything. Every zone orders the patches row by row,
     * so that all agree where two overlap.
     *
     * @param discovered whether the patches were there all along, and have only now become known
     */
    void publish(boolean discovered, long nowMs) {
        ghostPublisher.setPatches(closed ? List.of(closure()) : of(key).patches, closed || of(key).known);
        List<Patch> near = zonesAround().stream()
                .map(this::of)
                .flatMap(zone -> Stream.concat(zone.patches.stream(), zone.assumed.stream()))
                .filter(this::isNear)
                .toList();
        if (!near.equals(world().terrain().patches())) {
            environment.setPatches(near);
            entities.onPatchesChanged(discovered, nowMs);
        }
    }

    private ZonePatches of(ZoneKey zone) {
        return state.byZone.getOrDefault(zone, ZonePatches.UNKNOWN);
    }

    /** One patch that blocks all of this zone. */
    private Patch closure() {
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

    public ZoneKey ownerOf(Patch patch) {
        return world().grid().zoneAt(centreOf(patch)).in(key.world());
    }

    private Vec3 centreOf(Patch patch) {
        return Vec3.of(patch.x() + patch.width() / 2.0, patch.y() + patch.height() / 2.0)
                .times(world().terrain().tileSizeM());
    }

    /** Whether a player in this zone could see or reach it. */
    private boolean isNear(Patch patch) {
        double halfM =
                Math.max(patch.width(), patch.height()) * world().terrain().tileSizeM() / 2;
        return world().grid().roomIn(key, centreOf(patch)) >= -(world().viewRadiusM() + world().viewMarginM() + halfM);
    }
}
