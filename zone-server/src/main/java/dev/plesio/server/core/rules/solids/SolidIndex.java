package dev.plesio.server.core.rules.solids;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.rules.definition.GameDefinition;
import java.util.List;
import java.util.function.Consumer;

/**
 * The boxes of the solid entities that one zone knows: its own, and its neighbours' ghosts. The zone's {@code EntityIndex}
 * keeps it in step with those.
 */
public final class SolidIndex {
    private final GameDefinition game;
    private final Consumer<Solids> onChange;

    /** Filled again with the entities after a migration. */
    private final transient Spots spots = new Spots();

    /** Whether any has begun to block since {@link #takeHasNew}. An NPC checks its path after a migration anyway. */
    private transient boolean hasNew;

    public SolidIndex(GameDefinition game, Consumer<Solids> onChange) {
        this.game = game;
        this.onChange = onChange;
    }

    /** Whether any has begun to block since the last call. */
    public boolean takeHasNew() {
        boolean had = hasNew;
        hasNew = false;
        return had;
    }

    /** Returns false for an entity that is not solid. A solid's motion is as old as its box has blocked. */
    public boolean put(Ghost ghost) {
        SolidShape shape = game.kinds().get(ghost.kind()).shape();
        if (shape == null) {
            return false;
        }
        Motion pose = ghost.motion();
        Solid solid = new Solid(ghost.id(), shape.boxAt(pose), shape.isOpen(ghost.state()), pose.timeMs());
        if (spots.put(solid)) {
            hasNew |= !solid.open();
            onChange.accept(spots.solids());
        }
        return true;
    }

    public List<Solid> in(Box area) {
        return spots.solids().in(area);
    }

    public void remove(long id) {
        if (spots.remove(id)) {
            onChange.accept(spots.solids());
        }
    }
}
