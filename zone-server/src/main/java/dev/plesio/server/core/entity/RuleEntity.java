package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.server.core.entity.riding.Riding;

/**
 * The part of an entity that rules can read and change.
 *
 * @param displaced whether the rule that produced this value teleported or pushed the entity
 */
public record RuleEntity(long id, WorldKey world, Track track, GameplayState gameplay, boolean displaced) {
    public RuleEntity with(GameplayState changed) {
        return new RuleEntity(id, world, track, changed, displaced);
    }

    public RuleEntity with(PendingTimers timers) {
        return with(gameplay.with(timers));
    }

    public RuleEntity with(PersistentRefs refs) {
        return with(gameplay.with(refs));
    }

    /** This same object if that changes nothing. */
    public RuleEntity with(Riding riding) {
        return riding.equals(gameplay.riding())
                ? this
                : with(gameplay.with(gameplay.locomotion().with(riding)));
    }

    public RuleEntity in(GameplayState.Phase phase) {
        return with(gameplay.in(phase));
    }
}
