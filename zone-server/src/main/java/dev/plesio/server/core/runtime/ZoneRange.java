package dev.plesio.server.core.runtime;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.function.Consumer;

/**
 * A rectangle of zones, both corners included. A player's local list (its area of interest) is the one that may hold
 * something in view.
 */
public record ZoneRange(ZoneKey low, ZoneKey high) {
    private static final int TRACK_SAMPLES = 8;

    /** Zones join the list this far ahead of need, which gives their snapshots time to arrive. */
    private static final double LOOKAHEAD_S = 1;

    /** The zones in view from anywhere that a motion leads, so the list holds until the next motion. */
    public static ZoneRange along(Track track, WorldKey key, WorldInfo world) {
        Motion motion = track.motion();
        double minX = Double.POSITIVE_INFINITY;
        double minY = Double.POSITIVE_INFINITY;
        double maxX = Double.NEGATIVE_INFINITY;
        double maxY = Double.NEGATIVE_INFINITY;
        for (int i = 0; i <= TRACK_SAMPLES; i++) {
            Vec3 point = track.positionAt(motion.timeMs() + (track.stopMs() - motion.timeMs()) * i / TRACK_SAMPLES);
            minX = Math.min(minX, point.x());
            minY = Math.min(minY, point.y());
            maxX = Math.max(maxX, point.x());
            maxY = Math.max(maxY, point.y());
        }
        double reach = world.viewRadiusM()
                + world.viewMarginM()
                + ZoneGrid.HANDOFF_MARGIN_M
                + track.rules().maxSpeed() * LOOKAHEAD_S;
        Vec3 low = world.terrain().low();
        Vec3 high = world.terrain().high();
        return new ZoneRange(
                world.grid()
                        .zoneAt(Vec3.of(Math.max(low.x(), minX - reach), Math.max(low.y(), minY - reach)))
                        .in(key),
                world.grid()
                        .zoneAt(Vec3.of(
                                Math.min(Math.nextDown(high.x()), maxX + reach),
                                Math.min(Math.nextDown(high.y()), maxY + reach)))
                        .in(key));
    }

    /** A zone and its neighbours, within a world's first and last zone. */
    public static ZoneRange around(ZoneKey zone, WorldInfo world) {
        return new ZoneRange(zone, zone).grownBy(1, world);
    }

    /** With this many more zones on each side, within a world's first and last zone. */
    public ZoneRange grownBy(int zones, WorldInfo world) {
        ZoneKey first = world.firstZone();
        ZoneKey last = world.lastZone();
        return new ZoneRange(
                low.at(Math.max(first.column(), low.column() - zones), Math.max(first.row(), low.row() - zones)),
                low.at(Math.min(last.column(), high.column() + zones), Math.min(last.row(), high.row() + zones)));
    }

    public void forEach(Consumer<ZoneKey> action) {
        for (int row = low.row(); row <= high.row(); row++) {
            for (int column = low.column(); column <= high.column(); column++) {
                action.accept(low.at(column, row));
            }
        }
    }
}
