package dev.plesio.server.core.rules.runtime;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.rules.solids.SolidShape;
import dev.plesio.server.core.rules.solids.Spots;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The solid entities that one run of a rule has spawned, and the room that is left beside them. This is only what the
 * zone can tell at once. Where another zone has a say, its {@code Placements} decide once the rule has returned.
 */
final class SolidDrafts {
    private final Terrain terrain;
    private final @Nullable EntityDraft subject;
    private final Spots spots = new Spots();

    SolidDrafts(Terrain terrain, @Nullable EntityDraft subject) {
        this.terrain = terrain;
        this.subject = subject;
    }

    /** Notes that one has been spawned, turned or removed. */
    void update(NpcDraft spawned, SolidShape shape) {
        if (spawned.phase == GameplayState.Phase.REMOVED) {
            spots.remove(spawned.id());
        } else {
            spots.put(new Solid(spawned.id(), shape.boxAt(spawned.track.motion()), false, 0));
        }
    }

    /** The id of an entity in a box's way, other than {@code self}. One that the rule has removed leaves room. */
    OptionalLong inTheWayOf(Box box, long self) {
        Box space = Spots.spaceOf(box, terrain);
        long removed = subject != null && subject.phase == GameplayState.Phase.REMOVED ? subject.id() : self;
        return Stream.concat(terrain.solids().in(space).stream(), spots.solids().in(space).stream())
                .mapToLong(Solid::id)
                .filter(id -> id != self && id != removed)
                .findFirst();
    }

    /** Throws if one of these is solid and has no room. */
    void requireRoom(List<NpcDraft> spawned) {
        for (NpcDraft npc : spawned) {
            SolidShape shape = npc.kind().shape();
            if (shape != null && npc.phase != GameplayState.Phase.REMOVED) {
                inTheWayOf(shape.boxAt(npc.track.motion()), npc.id()).ifPresent(other -> {
                    throw new IllegalStateException(
                            "cannot spawn a " + npc.kind().name() + " at " + npc.position() + ", since the entity "
                                    + other + " is in its way. Ask Zone.hasRoomFor first.");
                });
            }
        }
    }
}
