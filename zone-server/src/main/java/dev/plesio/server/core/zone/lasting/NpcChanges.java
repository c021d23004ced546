package dev.plesio.server.core.zone.lasting;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.persistence.NpcSaves;
import dev.plesio.server.core.zone.SpawnedNpcs;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import dev.plesio.server.saves.v1.Saves;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds which of the lasting NPCs that one zone tracks differ from their rows, so that only those are written. */
final class NpcChanges extends ZonePart {
    static final class State {
        /** The row of each lasting NPC that is in the world. */
        private final Long2ObjectMap<Row> rows = new Long2ObjectLinkedOpenHashMap<>();

        /** Those that may differ from their rows. */
        private final Set<Long> dirty = new LinkedHashSet<>();

        /** The last entries of those that have left the world, or no longer last. */
        private final Map<Long, Saves.Zone.Npc> left = new LinkedHashMap<>();
    }

    private static final class Row {
        /** What was last written, without its epoch and revision. Null if nothing was. */
        byte @Nullable [] written;

        // Of the last report. Most reports repeat them.
        long epoch;
        long revision;

        /** Where it stands, if that is in this zone, and whether the ground there was open when it was written. */
        @Nullable
        Vec3 position;

        boolean open;
    }

    private final State state;
    private final SpawnedNpcs spawnedNpcs;

    /** The terrain of the last step. After a migration the footings are checked again. */
    private transient @Nullable Terrain noted;

    /** The terrain for which they were last checked. */
    private transient @Nullable Terrain checked;

    NpcChanges(State state, ZoneServices services, SpawnedNpcs spawnedNpcs) {
        super(services);
        this.state = state;
        this.spawnedNpcs = spawnedNpcs;
    }

    boolean has(long id) {
        return state.rows.containsKey(id);
    }

    /** Whether the NPC has left, and its row does not say so yet. */
    boolean isLeaving(long id) {
        return state.left.containsKey(id);
    }

    /** An NPC has entered the world, from this row or without one. */
    void add(long id, Saves.Zone.@Nullable Npc stored) {
        Row row = new Row();
        row.written = stored == null
                ? null
                : stored.toBuilder()
                        .clearEpoch()
                        .clearRevision()
                        .clearAmendments()
                        .build()
                        .toByteArray();
        state.rows.put(id, row);
        state.dirty.add(id);
    }

    /** Takes an NPC's reported state, and returns whether its row may have to change. */
    boolean update(EntityState npc) {
        Row row = Objects.requireNonNull(state.rows.get(npc.id()));
        if (row.epoch != npc.epoch() || row.revision != npc.gameplay().revision()) {
            row.epoch = npc.epoch();
            row.revision = npc.gameplay().revision();
            state.dirty.add(npc.id());
            return true;
        }
        return false;
    }

    /** Returns whether a door or a solid has changed since the last call, and with it perhaps an NPC's footing. */
    @SuppressWarnings("ReferenceEquality") // A terrain is immutable.
    boolean noteTerrain() {
        Terrain before = noted;
        noted = world().terrain();
        return noted != before && !state.rows.isEmpty();
    }

    /** The NPC's zone has fallen asleep, and this is its last state. */
    void putToSleep(EntityState npc, long nowMs) {
        Saves.Zone.Npc changed = changeOf(npc, false, nowMs);
        state.rows.remove(npc.id());
        if (changed != null) {
            state.left.put(npc.id(), changed);
        }
    }

    void end(long id, Saves.Zone.Fate fate) {
        state.rows.remove(id);
        state.left.put(id, Saves.Zone.Npc.newBuilder().setId(id).setFate(fate).build());
    }

    /** @param knowsDoors whether the zone's own doors are in place */
    @SuppressWarnings("ReferenceEquality") // A terrain is immutable.
    void takeChanges(Saves.Zone.Builder save, boolean knowsDoors, long nowMs) {
        Terrain terrain = world().terrain();
        if (knowsDoors && terrain != checked) {
            checked = terrain;
            state.rows.forEach((id, row) -> {
                if (row.position != null && terrain.isOpen(row.position) != row.open) {
                    state.dirty.add(id);
                }
            });
        }
        save.addAllNpcs(state.left.values());
        state.left.clear();
        state.dirty.removeIf(id -> {
            EntityState npc = has(id) ? spawnedNpcs.find(id) : null;
            if (npc == null) {
                return true;
            }
            Optional.ofNullable(changeOf(npc, knowsDoors, nowMs)).ifPresent(save::addNpcs);
            // One that is under way moves without any report.
            return npc.track(world()).stopMs() <= nowMs
                    || npc.motion().velocity().equals(Vec3.ZERO);
        });
    }

    /** Null if the row has it already. */
    private Saves.Zone.@Nullable Npc changeOf(EntityState npc, boolean knowsDoors, long nowMs) {
        Row row = Objects.requireNonNull(state.rows.get(npc.id()));
        Saves.Zone.Npc now = NpcSaves.of(npc, config, nowMs);
        Saves.Zone.Npc before = row.written == null
                ? null
                : Prototypes.parse(Saves.Zone.Npc.class, ByteString.copyFrom(row.written))
                        .orElseThrow();
        boolean seesGround =
                knowsDoors && npc.zone().equals(key) && npc.gameplay().refs().placedMs() == 0;
        boolean isSolid = NpcSaves.isSolid(npc, config);
        Saves.Zone.Npc next = isSolid
                ? now
                : now.toBuilder()
                        .setFooting(Footings.of(now, before, seesGround ? world().terrain() : null))
                        .build();
        row.position = !isSolid && npc.zone().equals(key) ? NpcSaves.positionOf(next.getPose()) : null;
        row.open = next.getFooting() == Saves.Zone.Footing.FOOTING_OPEN;
        if (before != null && next.equals(before)) {
            return null;
        }
        row.written = next.toByteArray();
        return next.toBuilder()
                .setEpoch(npc.epoch())
                .setRevision(npc.gameplay().revision())
                .build();
    }
}
