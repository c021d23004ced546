package dev.plesio.server.core.zone.lasting;

import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.persistence.NpcSaves;
import dev.plesio.server.saves.v1.Saves;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a lasting NPC from coming back inside a wall that is newer than its save. One that was in a wall or a door when
 * it was saved, such as a torch or the door's own leaf, stays there. None stays inside a solid entity, since any
 * player may have built that over it.
 */
final class Footings {
    /** An NPC with no open ground within this many tiles stays where it is. */
    static final int MAX_STEP_TILES = 32;

    private Footings() {}

    /**
     * What an NPC stands clear of.
     *
     * @param now its row, with the footing that the map gives it
     * @param before its last row, if it has one
     * @param withDoors the terrain around it, or null if the zone that saves it does not know that
     */
    static Saves.Zone.Footing of(Saves.Zone.Npc now, Saves.Zone.@Nullable Npc before, @Nullable Terrain withDoors) {
        if (withDoors != null) {
            return withDoors.isOpen(NpcSaves.positionOf(now.getPose()))
                    ? Saves.Zone.Footing.FOOTING_OPEN
                    : now.getFooting();
        }
        if (before == null) {
            return now.getFooting();
        }
        if (NpcSaves.positionOf(before.getPose()).equals(NpcSaves.positionOf(now.getPose()))) {
            return before.getFooting();
        }
        // It has moved, which it does on open ground.
        return Saves.Zone.Footing.FOOTING_OPEN;
    }

    /** Whether a solid entity, and nothing else, blocks a position. */
    static boolean isInSolid(Terrain terrain, Vec3 position) {
        return !terrain.isOpen(position) && terrain.with(Solids.NONE).isOpen(position);
    }

    /** The position itself if it is open, or else the centre of the nearest open tile. */
    static Vec3 nearestOpen(Terrain terrain, Vec3 position) {
        if (terrain.isOpen(position)) {
            return position;
        }
        Tile from = terrain.tileOf(position);
        Vec3 nearest = position;
        double nearestM = Double.POSITIVE_INFINITY;
        for (int ring = 0; ring <= MAX_STEP_TILES && (ring - 1) * terrain.tileSizeM() < nearestM; ring++) {
            for (int y = -ring; y <= ring; y++) {
                for (int x = -ring; x <= ring; x += Math.abs(y) == ring ? 1 : 2 * ring) {
                    Vec3 centre = terrain.centreOf(new Tile(from.x() + x, from.y() + y));
                    Vec3 candidate = new Vec3(centre.x(), centre.y(), position.z());
                    if (candidate.groundDistanceTo(position) < nearestM && terrain.isOpen(candidate)) {
                        nearest = candidate;
                        nearestM = candidate.groundDistanceTo(position);
                    }
                }
            }
        }
        return nearest;
    }
}
