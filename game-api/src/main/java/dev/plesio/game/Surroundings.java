package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;

/**
 * Spatial queries for the other entities within the {@linkplain Rules#queryRange query range}, whichever zone or node
 * owns them. Distances include height in a 3D level, and ignore it on tiles.
 *
 * <p>An entity across a zone border is a ghost, which is up to one tick old, or older while the cluster loses messages.
 * An NPC that a rule spawns is found from the next rule on.
 */
public interface Surroundings {
    /** The entity with this id, if it is in range. */
    Optional<Entity> find(long id);

    /** The entities within a radius, nearest first. */
    List<Entity> near(Vec3 centre, double radiusM);

    /** The entities of one kind within a radius, nearest first. */
    List<Entity> near(Class<? extends Message> kind, Vec3 centre, double radiusM);

    /** The entities within a radius of a ray, in the order in which it passes them. The ray ends at the first wall. If that is a solid entity, it comes last. */
    List<Entity> along(Vec3 from, Vec3 to, double radiusM);
}
