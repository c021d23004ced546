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
 * @param viewRadiusM other entities come into view at this distance
 * @param viewMarginM they leave the view only this much further out (hysteresis)
 * @param viewBudgetBytesPerS the most bandwidth that the server spends on one client's view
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

    /** The same world with another terrain. */
    public WorldInfo on(Terrain ground) {
        return new WorldInfo(ground, rules, grid, viewRadiusM, viewMarginM, viewBudgetBytesPerS, freeSpawn);
    }

    /** Extrapolates a motion in this world. */
    public Track track(Motion motion) {
        return new Track(motion, rules, terrain);
    }

    /** The zone that contains the terrain's lowest corner. Its key names the main world. */
    public ZoneKey firstZone() {
        return grid.zoneAt(terrain.low());
    }

    /** The zone that contains the terrain's highest corner. */
    public ZoneKey lastZone() {
        return grid.zoneAt(Vec3.of(
                Math.nextDown(terrain.high().x()), Math.nextDown(terrain.high().y())));
    }
}
