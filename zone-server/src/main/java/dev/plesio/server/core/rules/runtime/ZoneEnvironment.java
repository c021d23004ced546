package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Entity;
import dev.plesio.protocol.terrain.Geometry;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.rules.query.Bounds;
import dev.plesio.server.core.rules.query.EntityIndex;
import dev.plesio.server.core.rules.solids.SolidIndex;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.worldstate.WorldStateGate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The parts of a zone that its rules use: terrain, maps, nearby entities, path finding and randomness. */
public final class ZoneEnvironment {

    /** Under a millisecond of searching. */
    static final int MAX_SEARCHED_TILES = 10_000;

    private final ZoneKey key;
    final WorldConfig config;
    final WorldStateGate worldStates;

    /** Seeded anew on each node. */
    final transient RandomGenerator random;

    final NpcIds ids;
    private final EntityIndex index;
    private final SolidIndex solids;
    private final double rangeM;
    private final double ghostRangeM;

    /** The doors of this zone and its neighbours. Set with the patches. */
    private transient Function<ZoneKey, List<Patch>> doors = zone -> List.of();

    /** Gets its patches from the zone's {@code TerrainPatches}, also after a migration. */
    private transient WorldInfo world;

    /** A cache. */
    private transient @Nullable Geometry geometry;

    /** A copy of what {@code ZoneActivation} keeps. */
    private transient long startedMs;

    /** Asks the zone's {@code SpawnedNpcs}, which sets it when it is made. */
    private transient LongPredicate roomForNpc = nowMs -> true;

    public ZoneEnvironment(ZoneKey key, WorldConfig config, WorldStateGate worldStates, long nowMs) {
        this.worldStates = worldStates;
        this.key = key;
        this.config = config;
        this.world = config.info(key.world());
        this.ids = new NpcIds(key, world);
        this.rangeM = config.game().rangeM(world);

        this.ghostRangeM = config.game().ghostRangeM(world);
        this.solids = new SolidIndex(
                config.game(), changed -> setTerrain(world.terrain().with(changed)));
        long historyMs = 2L * config.maxRewindMs()
                + config.latencyTargetMs()
                + 2L * world.rules().smoothingTimeMs();
        this.index = new EntityIndex(key, queryAreaOf(key), historyMs, solids);
        this.random = new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32);
    }

    public ZoneKey key() {
        return key;
    }

    /** The zone that spawned an NPC, and has its tracker. */
    public ZoneKey trackerOf(long npc) {
        return ids.trackerOf(npc);
    }

    /** Whether the zone has anything to load and save. */
    public boolean hasSaves() {
        return config.game().persistence().isInZones() && !key.world().isInstance();
    }

    /** Whether an entity is an NPC that is saved. */
    public boolean lasts(EntityState entity) {
        return entity.isNpc()
                && lasts(config.game()
                        .kinds()
                        .get(entity.gameplay().encodedState().kind()));
    }

    /** The same for an NPC as a rule sees it. */
    boolean lasts(Entity npc) {
        return config.game().kinds().declared().stream()
                .anyMatch(kind -> lasts(kind) && npc.is(kind.prototype().getClass()));
    }

    private boolean lasts(KindRules kind) {
        return hasSaves() && config.game().persistence().has(kind);
    }

    /** Whether the zone and its node are below their limits of NPCs, at a time. */
    boolean hasRoomForNpc(long nowMs) {
        return roomForNpc.test(nowMs);
    }

    public void setRoomForNpc(LongPredicate hasRoom) {
        roomForNpc = hasRoom;
    }

    /** When the zone's game last started. */
    public long startedMs() {
        return startedMs;
    }

    public void setStartedMs(long timeMs) {
        startedMs = timeMs;
    }

    /** Whether rules can query other entities at all, or the zone needs the solid ones. */
    public boolean hasQueries() {
        return ghostRangeM > 0;
    }

    /** The range of spatial queries, in metres. */
    public double rangeM() {
        return rangeM;
    }

    /** The square in which a zone's entities can find others. */
    public Bounds queryAreaOf(ZoneKey zone) {
        double sizeM = world.grid().zoneSizeM();
        Vec3 centre = Vec3.of((zone.column() + 0.5) * sizeM, (zone.row() + 0.5) * sizeM);
        return Bounds.around(centre, centre, sizeM / 2 + ZoneGrid.HANDOFF_MARGIN_M + ghostRangeM);
    }

    public EntityIndex index() {
        return index;
    }

    /** The zone's world, including the terrain patches (doors) and the solids in and near the zone. */
    public WorldInfo world() {
        return world;
    }

    public void setPatches(List<Patch> patches) {
        setTerrain(world.terrain().with(patches));
    }

    public void setDoors(Function<ZoneKey, List<Patch>> byZone) {
        doors = byZone;
    }

    List<Patch> doorsOf(ZoneKey zone) {
        return doors.apply(zone);
    }

    /** An NPC that a rule has spawned here. A solid one belongs to the zone that it stands in, without any margin. */
    public EntityState newNpc(RuleEntity npc, long nowMs) {
        boolean isSolid = config.game().kinds().shapeOf(npc.gameplay()) != null;
        ZoneKey near =
                isSolid ? world.grid().zoneAt(npc.track().motion().position()).in(key.world()) : key;
        return EntityState.ofNpc(npc, nowMs, near, world);
    }

    public SolidIndex solids() {
        return solids;
    }

    private void setTerrain(Terrain terrain) {
        world = world.on(terrain);
        geometry = null;
    }

    /** The geometry of {@link #world}. */
    Geometry geometry() {
        if (geometry == null) {
            geometry = world.terrain().geometry();
        }
        return geometry;
    }
}
