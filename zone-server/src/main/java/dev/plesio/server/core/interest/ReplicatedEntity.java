package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Track;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.replication.Replica;
import java.util.Arrays;
import java.util.List;

/** A {@link WorldReplica}'s copy of one entity, with the list of the views that have it. */
final class ReplicatedEntity extends Replica {
    private final Views views;

    /**
     * Two numbers for each viewer: its number in {@link Views}, and the handle by which its client knows this entity.
     */
    private int[] viewers = {};

    private int viewerCount;

    final StateVersions state;
    ToReplica.Entry entry;
    Track track;
    private long lastLocalEvent;

    /** Its slot in the {@link SpatialGrid}. */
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

    /** Returns the viewer's index in the list, which {@link #removeViewer} needs. */
    int addViewer(int view, int handle) {
        if (2 * viewerCount == viewers.length) {
            viewers = Arrays.copyOf(viewers, 2 * (viewerCount + viewerCount / 2 + 8));
        }
        viewers[2 * viewerCount] = view;
        viewers[2 * viewerCount + 1] = handle;
        return viewerCount++;
    }

    /** Moves the last viewer into the gap. That takes constant time, and in a crowd an entity has thousands. */
    void removeViewer(int index) {
        if (index < --viewerCount) {
            System.arraycopy(viewers, 2 * viewerCount, viewers, 2 * index, 2);
            viewAt(index).setViewerIndex(handleAt(index), index);
        }
    }

    boolean isViewed() {
        return viewerCount > 0;
    }

    /** Removes the entity from the view of each player who may no longer see it. */
    void restrictTo(Visibility visibility, long nowMs) {
        for (int index = viewerCount - 1; index >= 0; index--) {
            if (!visibility.includes(viewAt(index).selfId())) {
                viewAt(index).remove(handleAt(index), nowMs);
            }
        }
    }

    void markDirty(int parts, long sinceMs) {
        for (int index = 0; index < viewerCount; index++) {
            viewAt(index).markDirty(handleAt(index), slot, parts, sinceMs);
        }
    }

    /**
     * An entry repeats its entity's latest events in case of loss, so only those with a higher sequence number are new.
     */
    void queueNewEvents(List<LocalEvent> events) {
        for (LocalEvent event : events) {
            if (event.clientMessage().number() > lastLocalEvent) {
                lastLocalEvent = event.clientMessage().number();
                for (int index = 0; index < viewerCount; index++) {
                    viewAt(index).queueEvent(this, event);
                }
            }
        }
    }

    private View viewAt(int index) {
        return views.get(viewers[2 * index]);
    }

    private int handleAt(int index) {
        return viewers[2 * index + 1];
    }
}
