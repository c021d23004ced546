package dev.plesio.server.core.entity;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import it.unimi.dsi.fastutil.HashCommon;

/**
 * Makes and decodes the ids of one world's NPCs. An id says which zone spawned the NPC and so tracks it. From the top,
 * its bits are: two that distinguish it from a player's id, that zone's column, its row, and a serial number.
 */
public final class NpcIds {
    private static final int SERIAL_BITS = 40;
    private static final int AXIS_BITS = 11;
    private static final int AXIS_ZONES = 1 << AXIS_BITS;
    private static final long NPC = 1L << 62;

    /** Serial numbers follow world time, so a restarted zone reuses none. They wrap around after two years. */
    private static final int SERIALS_PER_MS = 16;

    private final ZoneKey own;
    private final ZoneKey first;
    private final ZoneKey last;

    /** Not migrated. It catches up with world time, as after a restart. */
    private transient long serial;

    public NpcIds(ZoneKey own, WorldInfo world) {
        this.own = own;
        this.first = world.firstZone();
        this.last = world.lastZone();
    }

    public static boolean isNpc(long id) {
        return id >>> 62 == 1;
    }

    /** The same for all the NPCs that one zone has spawned. */
    public static long originOf(long id) {
        return id >>> SERIAL_BITS;
    }

    /**
     * The zone that tracks an NPC. A saved id may name a zone that the world no longer has, since its zones or its map
     * have changed size. It then wraps around, so that all zones still agree.
     */
    public ZoneKey trackerOf(long id) {
        int column = (int) (id >>> (SERIAL_BITS + AXIS_BITS) & (AXIS_ZONES - 1));
        int row = (int) (id >>> SERIAL_BITS & (AXIS_ZONES - 1));
        return own.at(
                first.column() + column % (last.column() - first.column() + 1),
                first.row() + row % (last.row() - first.row() + 1));
    }

    /**
     * Returns a new id. Each world has its own serial offset, so an id is unlikely to match an NPC of another world.
     */
    public long next(long nowMs) {
        long column = (long) own.column() - first.column();
        long row = (long) own.row() - first.row();
        if (column >= AXIS_ZONES || row >= AXIS_ZONES) {
            throw new IllegalStateException(
                    "NPCs can be spawned only within " + AXIS_ZONES + " zones of the map's first corner");
        }
        serial = Math.max(serial + 1, nowMs * SERIALS_PER_MS);
        long start = HashCommon.mix((long) own.world().toString().hashCode());
        return NPC
                | column << (SERIAL_BITS + AXIS_BITS)
                | row << SERIAL_BITS
                | ((serial + start) & ((1L << SERIAL_BITS) - 1));
    }
}
