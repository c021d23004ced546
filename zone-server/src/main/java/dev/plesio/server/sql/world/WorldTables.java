package dev.plesio.server.sql.world;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.saves.v1.Saves;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One batch's work on the tables of a world. It is made before the batch takes its locks, since it names some. */
public final class WorldTables {
    /** A zone owns an entity that is exactly on its margin, while an area leaves out its high edges. */
    private static final double MARGIN_M = ZoneGrid.HANDOFF_MARGIN_M + 0.01;

    private final SqlSession session;
    private final NpcTable npcs;
    private final Set<String> locks = new HashSet<>();
    private final Set<Owner> named = new HashSet<>();
    private final Set<Owner> holders = new HashSet<>();

    /** By identity, so that each save is parsed once. */
    private final IdentityHashMap<Request.Save, Saves.Zone> changes = new IdentityHashMap<>();

    public WorldTables(SqlSession session) {
        this.session = session;
        this.npcs = new NpcTable(session);
    }

    /** Notes the rows that a request names. The save is the one that it contains. */
    public void prepare(Request request, Request.@Nullable Save save) {
        if (save != null && save.owner().isArea()) {
            Saves.Zone saved = parse(save);
            WorldKey world = worldOf(save.owner());
            changes.put(save, saved);
            saved.getNpcsList().forEach(npc -> name(Owner.npc(world, npc.getId()), hasLeft(npc)));
            if (saved.hasPinned()) {
                locks.add("pins:" + world);
            }
        } else if (request instanceof Request.ReadNpcs read) {
            read.ids().forEach(id -> name(Owner.npc(read.world(), id), true));
        } else if (request instanceof Request.Transact transact) {
            NpcTable.namedBy(transact.transaction()).forEach(npc -> name(npc, false));
        }
    }

    /** The locks that the batch must take. They also cover the inventories of the NPCs. */
    public Set<String> locks() {
        return locks;
    }

    /** The NPCs whose inventories the batch must read. */
    public Set<Owner> holders() {
        return holders;
    }

    /** Reads the rows, once the locks are held. */
    public NpcTable load() throws SQLException {
        npcs.load(named);
        return npcs;
    }

    /** Writes a zone's changes, and returns the NPCs that have left the store with them. */
    public List<Owner> apply(Request.Save save) throws SQLException {
        Saves.Zone saved = changes.get(save);
        return saved == null ? List.of() : apply(worldOf(save.owner()), saved, save.timeMs());
    }

    public Result readArea(Request.ReadArea read) throws SQLException {
        npcs.write();
        GroundTables ground = new GroundTables(session, read.world());
        return new Result.AreaContents(
                npcs.positionsIn(read.world(), read.area().grownBy(MARGIN_M)),
                ground.doorsAround(read.area(), read.tileSizeM()),
                ground.firstStartsIn(read.area()),
                !ground.pinsIn(read.area()).isEmpty());
    }

    public Result readPins() throws SQLException {
        return new Result.Pins(GroundTables.allPins(session));
    }

    List<Owner> apply(WorldKey world, Saves.Zone saved, long timeMs) throws SQLException {
        List<Owner> left = new ArrayList<>();
        for (Saves.Zone.Npc npc : saved.getNpcsList()) {
            Owner owner = Owner.npc(world, npc.getId());
            npcs.save(owner, npc, timeMs);
            if (hasLeft(npc)) {
                left.add(owner);
            }
        }
        new GroundTables(session, world).save(saved, timeMs);
        return left;
    }

    /** A zone may write 20,000 NPCs at once, so all that one zone has spawned share a lock. */
    private void name(Owner npc, boolean withInventory) {
        named.add(npc);
        locks.add("npcs:" + npc.world() + "/" + NpcIds.originOf(npc.id()));
        if (withInventory) {
            holders.add(npc);
        }
    }

    private static boolean hasLeft(Saves.Zone.Npc npc) {
        return npc.getFate() != Saves.Zone.Fate.FATE_UNSPECIFIED;
    }

    private static WorldKey worldOf(Owner area) {
        return ZoneKey.parse(area.name()).world();
    }

    private static Saves.Zone parse(Request.Save save) {
        try {
            return Saves.Zone.parseFrom(save.data());
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("the save of " + save.owner().key() + " cannot be read", e);
        }
    }
}
