package dev.plesio.server.view;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.mail.Utterance;
import dev.plesio.server.world.Machine;
import dev.plesio.server.world.ToMirror;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mirror's copy of one entity, and the views that have it in sight. */
final class Mirrored {
    final long id;
    private final List<View> viewers = new ArrayList<>();
    private final IntArrayList handles = new IntArrayList();

    final StateVersions state;
    ToMirror.Entry entry;
    Track track;
    private long lastUtterance;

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
        this.state = new StateVersions(entry.state());
        entry.utterances().forEach(earlier -> lastUtterance = earlier.letter().number());
    }

    /** Returns the viewer's place among the others. */
    int addViewer(View viewer, int handle) {
        viewers.add(viewer);
        handles.add(handle);
        return viewers.size() - 1;
    }

    /** In constant time, since in a crowd every entity has thousands: the last viewer takes this one's place. */
    void removeViewer(int place) {
        View last = viewers.remove(viewers.size() - 1);
        int lastHandle = handles.popInt();
        if (place < viewers.size()) {
            viewers.set(place, last);
            handles.set(place, lastHandle);
            last.sightings.setPlaceAmongViewers(lastHandle, place);
        }
    }

    boolean isViewed() {
        return !viewers.isEmpty();
    }

    /** Leaves the views of those who may no longer see it. */
    void hide(Visibility visibility, long nowMs) {
        for (int i = viewers.size() - 1; i >= 0; i--) {
            if (!visibility.includes(viewers.get(i).selfId)) {
                viewers.get(i).lose(handles.getInt(i), nowMs);
            }
        }
    }

    void oweViewers(int parts, long sinceMs) {
        for (int i = 0; i < viewers.size(); i++) {
            viewers.get(i).owe(handles.getInt(i), parts, sinceMs);
        }
    }

    /** Lets the viewers hear those that are new. */
    void utter(List<Utterance> utterances) {
        for (Utterance utterance : utterances) {
            if (utterance.letter().number() > lastUtterance) {
                lastUtterance = utterance.letter().number();
                viewers.forEach(viewer -> viewer.hear(this, utterance));
            }
        }
    }
}
