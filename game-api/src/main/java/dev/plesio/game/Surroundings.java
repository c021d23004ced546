package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;

/**
 * The other entities within the {@linkplain Rules#queryRange range} of the one that a rule runs for, whichever zone or
 * node has them. News from across a border is up to a tick old. Distances are as seen from above.
 */
public interface Surroundings {
    Optional<Entity> find(long id);

    /** Those within a radius, nearest first. */
    List<Entity> near(Vec3 centre, double radiusM);

    /** The same, of one kind. */
    List<Entity> near(Class<? extends Message> kind, Vec3 centre, double radiusM);

    /** Those within a radius of a straight line, in the order in which it meets them. It ends at the first wall. */
    List<Entity> along(Vec3 from, Vec3 to, double radiusM);
}
