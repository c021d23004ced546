package dev.plesio.server.core.rules.query;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.ReplicaTable;
import dev.plesio.server.core.rules.solids.SolidIndex;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entities that one zone's rules can find: those that it owns, and ghosts from its neighbours. Between neighbours
 * the highest epoch wins. No neighbour overrules the zone about an entity that it owns.
 */
public final class EntityIndex {
    /** How long an entity that has left one zone waits for the next zone to report it. */
    private static final long HANDOFF_HOLD_MS = 3_000;

    private final ZoneKey own;
    private final Bounds area;
    private final long historyMs;
    private final SolidIndex solids;

    /**
     * Has no tombstones, since a ghost that went out of range comes back with the same epoch. After a migration it is
     * filled again from the zone's entities and the neighbours' snapshots.
     */
    private final transient ReplicaTable<EntityHistory> entities =
            new ReplicaTable<>(0, (removed, nowMs) -> unfile(removed));

    /** The same without the solid ones, which have no past. Null if there has never been a solid one. */
    private transient @Nullable Set<EntityHistory> movable;

    /** Built by the first search, so a zone whose rules make none does not keep it up. */
    private transient @Nullable EntityGrid grid;

    /** The time of the grid's last search. */
    private transient long searchedMs;

    /**
     * @param area the square in which the zone's rules can find entities
     * @param historyMs how long a motion is kept for lag compensation after the next has replaced it
     */
    public EntityIndex(ZoneKey own, Bounds area, long historyMs, SolidIndex solids) {
        this.solids = solids;
        this.own = own;
        this.area = area;
        this.historyMs = historyMs;
    }

    /** Adds or updates an entity, as the zone that owns it reports it. */
    public void put(Ghost ghost, ZoneKey source, WorldInfo world, long nowMs) {
        EntityHistory history = entities.find(ghost.id());
        boolean changed = true;
        if (history == null) {
            history = new EntityHistory(ghost, world, nowMs);
        } else if (source.equals(own) || (!history.isFrom(own) && entities.accepts(ghost.id(), ghost.epoch()))) {
            changed = history.update(ghost, world, nowMs, nowMs - historyMs);
        } else {
            return;
        }
        entities.put(history, ghost.epoch(), source);
        if (solids.put(ghost)) {
            if (movable == null) {
                movable = new LinkedHashSet<>(entities.all());
                movable.remove(history);
            }
        } else if (movable != null) {
            movable.add(history);
        }
        if (changed && grid != null) {
            grid.put(history);
        }
    }

    /** Adds an NPC that a rule has just spawned, so that the next rule finds it before its zone has reported it. */
    public void expect(Ghost ghost, ZoneKey owner, WorldInfo world, long nowMs) {
        put(ghost, owner, world, nowMs);
        depart(new Departure(ghost.id(), ghost.epoch(), true), owner, nowMs);
    }

    public void depart(Departure departure, ZoneKey source, long nowMs) {
        EntityHistory history = entities.find(departure.id());
        if (history != null && (source.equals(own) || !history.isFrom(own))) {
            entities.depart(departure, HANDOFF_HOLD_MS, nowMs);
        }
    }

    /** Lets a neighbour's ghosts expire at a time, except those that are reported again before then. */
    public void holdAllFrom(ZoneKey source, long expiryMs) {
        entities.holdAllFrom(source, expiryMs);
    }

    /** Frees the ghosts that have expired. Queries skip them even before that. */
    public void expire(long nowMs) {
        entities.expire(nowMs);
    }

    @Nullable
    EntityHistory find(long id) {
        return entities.find(id);
    }

    /** Visits every entity of a kind that is in a box now, and some others. */
    void search(int kind, Bounds box, long nowMs, Consumer<EntityHistory> visitor) {
        if (grid == null) {
            grid = new EntityGrid(area);
            searchedMs = StateMachine.NEVER;
        }
        if (nowMs < searchedMs) {
            // The grid is new, or the node's clock was set back.
            entities.all().forEach(grid::put);
        }
        searchedMs = nowMs;
        grid.search(kind, box, nowMs, visitor);
    }

    /** Visits every entity of a kind that lag compensation may put into a box. */
    void searchPast(int kind, Bounds box, Consumer<EntityHistory> visitor) {
        for (EntityHistory history : movable == null ? entities.all() : movable) {
            if (history.is(kind) && history.pastBounds().overlaps(box)) {
                visitor.accept(history);
            }
        }
        if (movable != null) {
            Box area = Box.around(Vec3.of(box.minX(), box.minY()), Vec3.of(box.maxX(), box.maxY()), 0);
            solids.in(area).forEach(solid -> visitor.accept(Objects.requireNonNull(entities.find(solid.id()))));
        }
    }

    private void unfile(EntityHistory removed) {
        solids.remove(removed.id);
        if (movable != null) {
            movable.remove(removed);
        }
        if (grid != null) {
            grid.remove(removed);
        }
    }
}
