package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.WorldKey;

/**
 * An entity, as far as rules read and change it.
 *
 * @param displaced whether the rule that made this has teleported or pushed it
 */
public record RuleEntity(long id, WorldKey world, Track track, GameplayState gameplay, boolean displaced) {
    public RuleEntity with(GameplayState changed) {
        return new RuleEntity(id, world, track, changed, displaced);
    }
}
