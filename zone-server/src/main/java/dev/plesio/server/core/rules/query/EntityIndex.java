package dev.plesio.server.core.rules.query;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.Ghost;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entities that one zone's rules can find: its residents, and the ghosts of its neighbours'. */
public final class EntityIndex {
    /** A ghost that has left one zone is held for this long, in case the next reports it. */
    private static final long HANDOFF_HOLD_MS = 3_000;

    private final Long2ObjectMap<EntityHistory> byId = new Long2ObjectOpenHashMap<>();

    /** Queries run through this, which is quicker than through a hash table. */
    private final List<EntityHistory> all = new ArrayList<>();

    private final ZoneKey own;
    private final long memoryMs;

    /** Motions are remembered for {@code memoryMs} after their end. */
    public EntityIndex(ZoneKey own, long memoryMs) {
        this.own = own;
        this.memoryMs = memoryMs;
    }

    /** Takes news of an entity from the zone that has it. The highest epoch wins. */
    public void put(Ghost ghost, ZoneKey source, WorldInfo world, long nowMs) {
        EntityHistory history = byId.get(ghost.id());
        if (history == null) {
            history = new EntityHistory(ghost, world, nowMs);
            history.slot = all.size();
            all.add(history);
            byId.put(ghost.id(), history);
        } else if (source.equals(own) || (!own.equals(history.source) && ghost.epoch() >= history.ghost.epoch())) {
            history.update(ghost, world, nowMs, nowMs - memoryMs);
        } else {
            return;
        }
        history.source = source;
        history.expiryMs = Long.MAX_VALUE;
    }

    /** A zone no longer has the entity that it had with this epoch. */
    public void depart(long id, long epoch, ZoneKey source, boolean handedOver, long nowMs) {
        EntityHistory history = byId.get(id);
        if (history == null || history.ghost.epoch() > epoch || (own.equals(history.source) && !source.equals(own))) {
            return;
        }
        if (handedOver) {
            history.source = null;
            history.expiryMs = nowMs + HANDOFF_HOLD_MS;
        } else {
            remove(history);
        }
    }

    /** Gives up on a neighbour's ghosts at a time, unless it reports them again. */
    public void doubt(ZoneKey source, long expiryMs) {
        for (EntityHistory history : all) {
            if (source.equals(history.source)) {
                history.source = null;
                history.expiryMs = expiryMs;
            }
        }
    }

    /** Frees the ghosts that have expired. Queries pass over them even before. */
    public void tidy(long nowMs) {
        for (int slot = all.size() - 1; slot >= 0; slot--) {
            if (all.get(slot).expiryMs <= nowMs) {
                remove(all.get(slot));
            }
        }
    }

    @Nullable
    EntityHistory find(long id) {
        return byId.get(id);
    }

    List<EntityHistory> all() {
        return all;
    }

    private void remove(EntityHistory history) {
        byId.remove(history.ghost.id());
        EntityHistory last = all.remove(all.size() - 1);
        if (history.slot < all.size()) {
            last.slot = history.slot;
            all.set(last.slot, last);
        }
    }
}
