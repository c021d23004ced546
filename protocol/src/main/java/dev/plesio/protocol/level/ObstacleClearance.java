package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.function.BiPredicate;

/** Tests whether a walker passes the doors and solid entities on a short leg. The navigation mesh knows of neither. */
final class ObstacleClearance implements BiPredicate<Vec3, Vec3> {
    private final Terrain doors;
    private final Physics physics;
    private final Vec3 start;

    /** A walker may leave whatever has closed on it at its start. */
    ObstacleClearance(Terrain obstacles, Physics physics, Vec3 start) {
        this.doors = obstacles.from(start);
        this.physics = physics;
        this.start = start;
    }

    @Override
    public boolean test(Vec3 from, Vec3 to) {
        if (!doors.isClear(from, to)) {
            return false;
        }
        // Less than the radius, so that the search's steps find a gap that a body only just fits.
        double marginM = physics.bodyRadiusM() / 2;
        for (Solid solid : doors.solids().blockingIn(Box.around(from, to, marginM))) {
            Bounds3 box = blockedFeet(solid.box(), 0);
            boolean near = blockedFeet(solid.box(), marginM).entry(start, start) == 0;
            if (box.entry(start, start) > 0 && (near ? box : blockedFeet(solid.box(), marginM)).entry(from, to) <= 1) {
                return false;
            }
        }
        return true;
    }

    /** Where the feet of a body that touches a box are. A box that is no higher than a step is walked over. */
    private Bounds3 blockedFeet(Box box, double marginM) {
        return new Bounds3(
                box.low().x() - marginM,
                box.low().y() - marginM,
                box.low().z() - physics.bodyHeightM(),
                box.high().x() + marginM,
                box.high().y() + marginM,
                box.high().z() - physics.stepM() / 2);
    }
}
