package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.server.core.messages.LocalEvent;
import java.util.ArrayList;
import java.util.List;

/**
 * What has happened to a replica's entities that a version cannot show, in order. Each view reads on from its own
 * position in the log.
 */
final class ReplicaEventLog {
    sealed interface Event {
        int slot();
    }

    /** An NPC that must not wait for the views' next scans. A projectile may have landed by then. */
    record Spawned(int slot, Visibility visibility, long sinceMs) implements Event {}

    /** Only these players may see the entity from now on. If it is removed, that is nobody. */
    record Restricted(int slot, Visibility visibility, boolean isRemoved, long sinceMs) implements Event {}

    record Emitted(int slot, LocalEvent localEvent) implements Event {}

    private final List<Event> events = new ArrayList<>();
    private long start;

    void add(Event event) {
        events.add(event);
    }

    /** The position of the next event to be added. */
    long end() {
        return start + events.size();
    }

    Event get(long position) {
        return events.get((int) (position - start));
    }

    /** Forgets the events before a position that every view has reached, and frees the slots that they removed. */
    void trim(long position, EntitySlots slots) {
        List<Event> read = events.subList(0, (int) (position - start));
        for (Event event : read) {
            if (event instanceof Restricted restricted && restricted.isRemoved) {
                slots.release(event.slot());
            }
        }
        read.clear();
        start = position;
    }
}
