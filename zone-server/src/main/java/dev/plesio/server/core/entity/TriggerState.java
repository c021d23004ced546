package dev.plesio.server.core.entity;

import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which periodic, place and touch triggers have fired for an entity. It is handed off with the entity, so the next zone
 * neither repeats nor misses one.
 *
 * @param periodsMs the time up to which its periodic rules have run, or zero
 * @param position where it was when places and touches were last checked
 * @param teleported whether it was teleported to that position, and places have not been checked since
 */
public record TriggerState(
        long periodsMs, @Nullable Vec3 position, boolean teleported, List<Inside> places, List<Long> touching) {
    public static final TriggerState NONE = new TriggerState(0, null, false, List.of(), List.of());

    /** A place that contains the entity, as an index into the map's places. */
    public record Inside(String map, int index) {}
}
