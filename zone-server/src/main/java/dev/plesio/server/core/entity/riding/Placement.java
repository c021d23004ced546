package dev.plesio.server.core.entity.riding;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a carrier has put its rider.
 *
 * @param carriers the carrier, that one's carrier and so on. The last is the root, which rides nothing.
 * @param offset from the root's position to the seat, in the root's axes
 * @param control null unless the rider's client moves the root
 */
public record Placement(
        List<Long> carriers, Vec3 offset, @Nullable Control control) {
    public static final Placement NONE = new Placement(List.of(), Vec3.ZERO, null);

    /**
     * What a driver moves by.
     *
     * @param number the carrier's {@link Riding#control}
     * @param kind the number of the carrier's kind
     */
    public record Control(long number, int kind, double maxSpeed) {}

    /** From the position of a rider's track to its seat, in the world's axes. */
    public Vec3 offsetAt(Track track, long timeMs) {
        return carriers.isEmpty() ? Vec3.ZERO : track.orientationAt(timeMs).toWorld(offset);
    }

    /** Where an entity with this track is: at its seat, if it has one. */
    public Vec3 positionAt(Track track, long timeMs) {
        Vec3 position = track.positionAt(timeMs);
        return carriers.isEmpty() ? position : position.plus(offsetAt(track, timeMs));
    }

    /** Zero for a passenger. */
    public long controlNumber() {
        return control == null ? 0 : control.number;
    }
}
