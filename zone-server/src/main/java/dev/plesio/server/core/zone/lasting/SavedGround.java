package dev.plesio.server.core.zone.lasting;

import dev.plesio.game.Rules;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.persistence.store.Area;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.zone.TerrainPatches;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import dev.plesio.server.saves.v1.Saves;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is saved of a zone's ground: its lasting doors, the first-start rules that have run on it, and its pin. */
final class SavedGround extends ZonePart {
    /** Opened doors count, since a saved one overrides the start rules. */
    static final int MAX_SAVED_DOORS = 16_384;

    static final class State {
        /** By the tiles that they cover, oldest first. */
        private final Map<Patch, Patch> doors = new LinkedHashMap<>();

        /** The rules that have run on the whole zone. */
        private final Set<String> firstStarts = new LinkedHashSet<>();

        /** Where each of the others has run under another zone size. */
        private final Map<String, List<Area>> startedAreas = new LinkedHashMap<>();

        /** Null until a rule or the store has said. */
        private @Nullable Boolean pinned;

        private final Set<Patch> unsavedDoors = new LinkedHashSet<>();
        private final List<String> unsavedFirstStarts = new ArrayList<>();
        private boolean unsavedPin;
    }

    private final State state;
    private final Area area;
    private final TerrainPatches terrainPatches;

    SavedGround(State state, ZoneServices services, Area area, TerrainPatches terrainPatches) {
        super(services);
        this.state = state;
        this.area = area;
        this.terrainPatches = terrainPatches;
    }

    /** Sets the doors. Those that rules have changed since the zone's actor started are newer than the store's. */
    void load(Result.AreaContents contents, long nowMs) {
        Map<Patch, Patch> newer = new LinkedHashMap<>(state.doors);
        state.doors.clear();
        contents.doors().stream().filter(this::isOwn).forEach(this::put);
        newer.values().forEach(this::put);
        state.doors.values().forEach(door -> terrainPatches.patch(door, nowMs));
        state.startedAreas.clear();
        for (Result.FirstStart started : contents.firstStarts()) {
            state.startedAreas
                    .computeIfAbsent(started.name(), name -> new ArrayList<>())
                    .add(started.area());
        }
    }

    Patch resolve(ActorMessage.TerrainChange terrainChange) {
        Patch patch = terrainChange.patch();
        return terrainChange.persistence() == ActorMessage.Persistence.DEFAULT
                ? state.doors.getOrDefault(patch.opened(), patch)
                : patch;
    }

    /** Returns whether there is something to write. */
    boolean saveDoor(ActorMessage.TerrainChange terrainChange) {
        Patch door = terrainChange.patch();
        if (state.doors.size() >= MAX_SAVED_DOORS && !state.doors.containsKey(door.opened())) {
            counters.overLimit(
                    Counters.Event.PATCHES_REFUSED,
                    ReliableEndpoint.senderOf(terrainChange),
                    "its door is not saved, since the zone has saved " + MAX_SAVED_DOORS);
            return false;
        }
        put(door);
        state.unsavedDoors.remove(door.opened());
        return state.unsavedDoors.add(door.opened());
    }

    /** Returns false if a rule has failed. */
    boolean runFirstStarts(boolean saves, long nowMs) {
        Vec3 low = world().terrain().low();
        Vec3 high = world().terrain().high();
        Area onMap = area.within(new Area(low.x(), low.y(), high.x(), high.y()));
        boolean succeeded = true;
        for (Map.Entry<String, Rules.ZoneRule> rule :
                config.game().persistence().firstStarts().entrySet()) {
            String name = rule.getKey();
            List<Area> done = state.startedAreas.getOrDefault(name, List.of());
            if (state.firstStarts.contains(name) || onMap.isCoveredBy(done)) {
                continue;
            }
            if (ruleRunner.runFirstStart(name, rule.getValue(), done, nowMs)) {
                state.firstStarts.add(name);
                if (saves) {
                    state.unsavedFirstStarts.add(name);
                }
            } else {
                succeeded = false;
            }
        }
        return succeeded;
    }

    boolean hasUnsavedFirstStarts() {
        return !state.unsavedFirstStarts.isEmpty();
    }

    List<String> firstStarts() {
        return List.copyOf(state.firstStarts);
    }

    void recoverFirstStarts(List<String> names) {
        state.firstStarts.addAll(names);
    }

    /** For an instance, in which they run at each start. */
    void forgetFirstStarts() {
        state.firstStarts.clear();
    }

    boolean knowsPin() {
        return state.pinned != null;
    }

    /** Returns whether the zone is pinned, and did not know. */
    boolean loadPin(Result.AreaContents contents) {
        boolean isNews = !knowsPin() && contents.pinned();
        if (isNews) {
            state.pinned = true;
        }
        return isNews;
    }

    /** Returns whether there is something to write. */
    boolean savePinned(boolean pinned) {
        state.unsavedPin |= !Objects.equals(state.pinned, pinned);
        state.pinned = pinned;
        return state.unsavedPin;
    }

    void takeChanges(Saves.Zone.Builder save) {
        for (Patch tiles : state.unsavedDoors) {
            save.addDoorsBuilder()
                    .setX(tiles.x())
                    .setY(tiles.y())
                    .setWidth(tiles.width())
                    .setHeight(tiles.height())
                    .setBlocked(Objects.requireNonNull(state.doors.get(tiles)).blocked());
        }
        save.addAllFirstStarts(state.unsavedFirstStarts);
        if (state.unsavedPin) {
            save.setPinned(Boolean.TRUE.equals(state.pinned));
        }
        state.unsavedDoors.clear();
        state.unsavedFirstStarts.clear();
        state.unsavedPin = false;
    }

    private void put(Patch door) {
        state.doors.remove(door.opened());
        state.doors.put(door.opened(), door);
    }

    private boolean isOwn(Patch door) {
        return terrainPatches.ownerOf(door).equals(key);
    }
}
