package dev.plesio.server.game;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entities that one zone's rules can find: its residents, and the ghosts of its neighbours'. */
public final class Figures {
    /** A ghost that has left one zone is held for this long, in case the next reports it. */
    private static final long HANDOFF_HOLD_MS = 3_000;

    private final Long2ObjectMap<Figure> byId = new Long2ObjectOpenHashMap<>();

    /** Queries run through this, which is quicker than through a hash table. */
    private final List<Figure> all = new ArrayList<>();

    private final ZoneKey own;
    private final long memoryMs;

    /** Motions are remembered for {@code memoryMs} after their end. */
    public Figures(ZoneKey own, long memoryMs) {
        this.own = own;
        this.memoryMs = memoryMs;
    }

    /** Takes news of an entity from the zone that has it. The highest epoch wins. */
    public void put(Likeness likeness, ZoneKey source, WorldInfo world, long nowMs) {
        Figure figure = byId.get(likeness.id());
        if (figure == null) {
            figure = new Figure(likeness, world, nowMs);
            figure.slot = all.size();
            all.add(figure);
            byId.put(likeness.id(), figure);
        } else if (source.equals(own) || (!own.equals(figure.source) && likeness.epoch() >= figure.likeness.epoch())) {
            figure.update(likeness, world, nowMs, nowMs - memoryMs);
        } else {
            return;
        }
        figure.source = source;
        figure.expiryMs = Long.MAX_VALUE;
    }

    /** A zone no longer has the entity that it had with this epoch. */
    public void depart(long id, long epoch, ZoneKey source, boolean handedOver, long nowMs) {
        Figure figure = byId.get(id);
        if (figure == null || figure.likeness.epoch() > epoch || (own.equals(figure.source) && !source.equals(own))) {
            return;
        }
        if (handedOver) {
            figure.source = null;
            figure.expiryMs = nowMs + HANDOFF_HOLD_MS;
        } else {
            remove(figure);
        }
    }

    /** Gives up on a neighbour's ghosts at a time, unless it reports them again. */
    public void doubt(ZoneKey source, long expiryMs) {
        for (Figure figure : all) {
            if (source.equals(figure.source)) {
                figure.source = null;
                figure.expiryMs = expiryMs;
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
    Figure find(long id) {
        return byId.get(id);
    }

    List<Figure> all() {
        return all;
    }

    private void remove(Figure figure) {
        byId.remove(figure.likeness.id());
        Figure last = all.remove(all.size() - 1);
        if (figure.slot < all.size()) {
            last.slot = figure.slot;
            all.set(last.slot, last);
        }
    }
}
