package dev.plesio.server.core.rules.solids;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;

/** The boxes of some entities, by id and by position. */
public final class Spots {
    private final Long2ObjectMap<Solid> byId = new Long2ObjectOpenHashMap<>(0);
    private Solids solids = Solids.NONE;

    /** The space that a box keeps others out of. On tiles it blocks at any height, so none can be stacked. */
    public static Box spaceOf(Box box, Terrain terrain) {
        return terrain.isLevel() ? box : box.column();
    }

    public Solids solids() {
        return solids;
    }

    /** Adds or replaces one. Returns whether that has changed anything. */
    public boolean put(Solid solid) {
        Solid old = byId.put(solid.id(), solid);
        if (!solid.equals(old)) {
            solids = (old == null ? solids : solids.minus(old)).plus(solid);
        }
        return !solid.equals(old);
    }

    /** Returns whether there was one. */
    public boolean remove(long id) {
        Solid old = byId.remove(id);
        if (old != null) {
            solids = solids.minus(old);
        }
        return old != null;
    }
}
