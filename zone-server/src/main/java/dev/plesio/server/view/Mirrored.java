package dev.plesio.server.view;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.world.Machine;
import dev.plesio.server.world.ToMirror;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mirror's copy of one entity, and the views that have it in sight. */
final class Mirrored {
    final long id;
    final List<Sighting> sightings = new ArrayList<>();

    ToMirror.Entry entry;
    Track track;

    /** Null while the entity is between zones. */
    @Nullable
    ZoneKey zone;

    /** When to give up waiting for its new zone. */
    long expiryMs = Machine.NEVER;

    /** Its place in the mirror's {@link Grid}. */
    int slot;

    Mirrored(ToMirror.Entry entry, Track track) {
        this.id = entry.id();
        this.entry = entry;
        this.track = track;
    }

    void addSighting(Sighting sighting) {
        sighting.indexInEntity = sightings.size();
        sightings.add(sighting);
    }

    /** In constant time, since in a crowd every entity has thousands. */
    void removeSighting(Sighting sighting) {
        Sighting last = sightings.remove(sightings.size() - 1);
        if (last != sighting) {
            last.indexInEntity = sighting.indexInEntity;
            sightings.set(sighting.indexInEntity, last);
        }
    }
}
