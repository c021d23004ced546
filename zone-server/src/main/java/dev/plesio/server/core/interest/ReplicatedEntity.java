package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Track;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.replication.Replica;
import java.util.Arrays;
import java.util.List;

/** A mirror's copy of one entity, and the views that have it in sight. */
final class ReplicatedEntity extends Replica {
    private final Views views;

    /** Each viewer's number, and the handle that it knows this entity by. */
    private int[] viewers = {};

    private int viewerCount;

    final StateVersions state;
    ToReplica.Entry entry;
    Track track;
    private long lastLocalEvent;

    /** Its place in the mirror's {@link SpatialGrid}. */
    int slot;

    ReplicatedEntity(ToReplica.Entry entry, Track track, Views views) {
        super(entry.id());
        this.views = views;
        this.entry = entry;
        this.track = track;
        this.state = new StateVersions(entry.state());
        entry.events()
                .forEach(earlier -> lastLocalEvent = earlier.clientMessage().number());
    }

    /** Returns the viewer's place among the others. */
    int addViewer(int view, int handle) {
        if (2 * viewerCount == viewers.length) {
            viewers = Arrays.copyOf(viewers, 2 * (viewerCount + viewerCount / 2 + 8));
        }
        viewers[2 * viewerCount] = view;
        viewers[2 * viewerCount + 1] = handle;
        return viewerCount++;
    }

    /** In constant time, since in a crowd every entity has thousands: the last viewer takes this one's place. */
    void removeViewer(int place) {
        if (place < --viewerCount) {
            System.arraycopy(viewers, 2 * viewerCount, viewers, 2 * place, 2);
            viewerAt(place).interestSet.setPlaceAmongViewers(handleAt(place), place);
        }
    }

    boolean isViewed() {
        return viewerCount > 0;
    }

    /** Leaves the views of those who may no longer see it. */
    void hide(Visibility visibility, long nowMs) {
        for (int place = viewerCount - 1; place >= 0; place--) {
            if (!visibility.includes(viewerAt(place).selfId)) {
                viewerAt(place).lose(handleAt(place), nowMs);
            }
        }
    }

    void oweViewers(int parts, long sinceMs) {
        for (int place = 0; place < viewerCount; place++) {
            viewerAt(place).owe(handleAt(place), slot, parts, sinceMs);
        }
    }

    /** Lets the viewers hear those that are new. */
    void utter(List<LocalEvent> events) {
        for (LocalEvent event : events) {
            if (event.clientMessage().number() > lastLocalEvent) {
                lastLocalEvent = event.clientMessage().number();
                for (int place = 0; place < viewerCount; place++) {
                    viewerAt(place).hear(this, event);
                }
            }
        }
    }

    private View viewerAt(int place) {
        return views.get(viewers[2 * place]);
    }

    private int handleAt(int place) {
        return viewers[2 * place + 1];
    }
}
