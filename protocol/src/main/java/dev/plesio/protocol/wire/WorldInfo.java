package dev.plesio.protocol.wire;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;

/**
 * What a client is told about the world before it enters.
 *
 * @param viewRadiusM other entities are shown from this distance
 * @param viewMarginM and stay until they are this much further out
 * @param viewBudgetBytesPerS the most that the server spends on one client's view
 * @param freeSpawn whether a client may choose where it starts
 */
public record WorldInfo(
        Terrain terrain,
        MotionRules rules,
        ZoneGrid grid,
        double viewRadiusM,
        double viewMarginM,
        int viewBudgetBytesPerS,
        boolean freeSpawn) {

    /** The same on other ground. */
    public WorldInfo on(Terrain ground) {
        return new WorldInfo(ground, rules, grid, viewRadiusM, viewMarginM, viewBudgetBytesPerS, freeSpawn);
    }

    /** Where a motion leads in this world. */
    public Track track(Motion motion) {
        return new Track(motion, rules, terrain);
    }

    /** The zone, as of the main world, that holds the terrain's lowest corner. */
    public ZoneKey firstZone() {
        return grid.zoneAt(terrain.low());
    }

    /** And its highest. */
    public ZoneKey lastZone() {
        return grid.zoneAt(Vec3.of(
                Math.nextDown(terrain.high().x()), Math.nextDown(terrain.high().y())));
    }
}
