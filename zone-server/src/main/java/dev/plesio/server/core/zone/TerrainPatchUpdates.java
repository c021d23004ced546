package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import java.util.List;

/**
 * Passes each change of one zone's {@link TerrainPatches} (its doors) on to its rules, subscribers, neighbours and
 * entities.
 */
public final class TerrainPatchUpdates extends ZonePart {
    /**
     * A zone whose persistent doors take longer than this to load is a wall to its neighbours until they have loaded.
     */
    private static final long CLOSE_AFTER_MS = 1_000;

    private final TerrainPatches terrainPatches;
    private final DeltaPublisher deltas;
    private final GhostPublisher ghostPublisher;
    private final OwnedEntities entities;
    private final EntityTicker ticker;
    private final EntityUpdater updater;

    /** Whether the zone has loaded its own patches. After a migration, {@link #resume} looks this up. */
    private transient boolean known;

    /** Whether it is a wall to its neighbours. A zone that migrates while it loads starts the wait again. */
    private transient boolean closed;

    /** When it becomes that wall. */
    private transient long closeMs = StateMachine.NEVER;

    TerrainPatchUpdates(
            ZoneServices services,
            TerrainPatches terrainPatches,
            DeltaPublisher deltas,
            GhostPublisher ghostPublisher,
            OwnedEntities entities,
            EntityTicker ticker,
            EntityUpdater updater) {
        super(services);
        this.terrainPatches = terrainPatches;
        this.deltas = deltas;
        this.ghostPublisher = ghostPublisher;
        this.entities = entities;
        this.ticker = ticker;
        this.updater = updater;
    }

    /** The zone has started, and its doors are yet to be known. */
    void start(long nowMs) {
        closeMs = nowMs + CLOSE_AFTER_MS;
    }

    /** Its start rules have run, and its save is loaded. */
    void finishStart(long nowMs) {
        if (!known) {
            known = true;
            closed = false;
            closeMs = StateMachine.NEVER;
            set(key, terrainPatches.own(), true, nowMs);
        }
    }

    void wake(long nowMs) {
        if (closeMs <= nowMs) {
            closed = true;
            closeMs = StateMachine.NEVER;
            tellNeighbours();
        }
    }

    long dueMs() {
        return closeMs;
    }

    void sleep(long nowMs) {
        known = false;
        closed = false;
        closeMs = StateMachine.NEVER;
        terrainPatches.forgetOwn();
        publish(false, nowMs);
    }

    void forgetNeighbours(long nowMs) {
        if (terrainPatches.forgetNeighbours()) {
            publish(false, nowMs);
        }
    }

    /** Puts one patch on the zone's own tiles. */
    void patch(Patch patch, long nowMs) {
        set(key, terrainPatches.ownWith(patch), known, nowMs);
    }

    /** Takes all of a zone's patches, and whether that zone has finished loading them. */
    public void set(ZoneKey zone, List<Patch> patches, boolean areKnown, long nowMs) {
        boolean discovered = !terrainPatches.areKnown(zone);
        if (terrainPatches.set(zone, patches, areKnown)) {
            publish(discovered, nowMs);
        }
    }

    /** Uses the doors that an arriving avatar brings, until their own zones have reported them. */
    public void assume(EntityState entity, long nowMs) {
        if (terrainPatches.assume(entity.constraintHistory().newest().patches())) {
            publish(false, nowMs);
        }
    }

    /** After a migration, passes on the patches that came along. */
    void resume(long nowMs) {
        known = terrainPatches.areKnown(key);
        publish(false, nowMs);
    }

    /**
     * Players are offered new movement constraints, and NPCs search for their paths again. A door that was there all
     * along, and has only now been discovered, applies at once, without the usual grace period.
     */
    private void publish(boolean discovered, long nowMs) {
        tellNeighbours();
        List<Patch> near = terrainPatches.near();
        if (near.equals(world().terrain().patches())) {
            return;
        }
        environment.setPatches(near);
        deltas.setPatches(near);
        entities.dueBy(nowMs + 1);
        for (OwnedEntity owned : List.copyOf(entities.all())) {
            EntityState entity = owned.entity;
            if (entity.isNpc()) {
                ticker.apply(owned, ruleEntity -> ruleRunner.repath(ruleEntity, nowMs), nowMs);
            } else {
                EntityState told =
                        discovered ? updater.imposeConstraints(entity, nowMs) : updater.offerConstraints(entity, nowMs);
                entities.change(owned, told, nowMs, nowMs);
                entities.report(owned, nowMs);
            }
        }
    }

    private void tellNeighbours() {
        ghostPublisher.setPatches(closed ? List.of(terrainPatches.closure()) : terrainPatches.own(), known || closed);
    }
}
