package dev.plesio.server.game;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.WorldKey;

/**
 * An entity, as far as rules read and change it.
 *
 * @param displaced whether the rule that made this has teleported or pushed it
 */
public record Body(long id, WorldKey world, Track track, Persona persona, boolean displaced) {
    Body with(Persona changed) {
        return new Body(id, world, track, changed, displaced);
    }
}
