package dev.plesio.server.core.entity;

import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an entity's rules have been told so far, so that the next zone tells them nothing twice and misses nothing.
 *
 * @param periodsMs the time up to which its periodic rules have run, or zero
 * @param position where places and touches were last looked for
 * @param teleported whether a teleport has put it at that position, and its places have yet to be looked for
 */
public record TriggerState(
        long periodsMs, @Nullable Vec3 position, boolean teleported, List<Inside> places, List<Long> touching) {
    public static final TriggerState NONE = new TriggerState(0, null, false, List.of(), List.of());

    /** A place that the entity is in, by its index among those of its map. */
    public record Inside(String map, int index) {}
}
