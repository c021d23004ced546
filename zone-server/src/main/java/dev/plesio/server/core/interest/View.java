package dev.plesio.server.core.interest;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.interest.solids.SolidReplica;
import dev.plesio.server.core.interest.solids.SolidView;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.ZoneRange;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Interest management for one client: which entities it sees, and since when a change of theirs has been waiting. An
 * entity enters at its kind's view radius, and leaves a margin further out. {@link ViewWriter} puts the changes into packets.
 */
public final class View {
    private static final long SCAN_EVERY_MS = 200;

    /** A view with this many entities scans half as often, and one with twice as many or more a third as often. */
    private static final int CROWDED = 500;

    private final long selfId;
    private final WorldKey key;
    private final WorldReplica replica;
    private final WorldInfo world;
    private final EntitySlots slots;
    private final SpatialGrid grid;
    private final ReplicaEventLog events;
    private final InterestSet interestSet;
    private final ViewWriter writer;
    private final LongConsumer onPending;

    /** Null in a game without solid kinds. */
    private @Nullable SolidView solids;

    /** Of the last packet's bytes, those that have a budget of their own. */
    private int solidBytes;

    private Track ownTrack;
    private ZoneRange zones;
    private double scannedFromX = Double.NaN;
    private double scannedFromY;
    private long scanMs;
    private long eventPosition;
    private long writtenMs;
    private long pendingSinceMs = StateMachine.NEVER;

    /** See {@link WorldReplica#openView}. */
    View(
            ToConnection.Status status,
            WorldReplica replica,
            WorldInfo world,
            EntitySlots slots,
            SpatialGrid grid,
            ReplicaEventLog events,
            InterestSet interestSet,
            ViewWriter writer,
            LongConsumer onPending,
            long nowMs) {
        this.selfId = status.entity().id();
        this.key = status.entity().zone().world();
        this.replica = replica;
        this.world = world;
        this.slots = slots;
        this.grid = grid;
        this.events = events;
        this.interestSet = interestSet;
        this.writer = writer;
        this.onPending = onPending;
        this.ownTrack = status.entity().track(world);
        this.zones = status.zones();
        this.scanMs = nowMs;
        this.eventPosition = events.end();
    }

    public WorldKey world() {
        return key;
    }

    /** Closes this view, and returns one of another world. Its first packet removes this view's entities from the client. */
    public View moveTo(ToConnection.Status status, WorldReplica other, long nowMs) {
        close(nowMs);
        View next = other.openView(status, onPending, nowMs);
        writer.removeAll(next.writer);
        return next;
    }

    /** Keeps the view centred on the player's avatar, within one world. */
    public void follow(ToConnection.Status status, long nowMs) {
        ownTrack = status.entity().track(world);
        if (writer.setOwnVisibility(status.entity().gameplay().visibility())) {
            notePending(0);
            requestPull(0);
        }
        if (!status.zones().equals(zones)) {
            replica.retain(status.zones(), nowMs);
            replica.release(zones, nowMs);
            zones = status.zones();
        }
        followWithSolids(nowMs);
    }

    /**
     * Reads the replica's new events. Call it regularly, also while the client is not reading, since the replica keeps
     * each event until all views have read it.
     */
    public void readEvents(long nowMs) {
        for (long end = events.end(); eventPosition < end; eventPosition++) {
            read(events.get(eventPosition), nowMs);
        }
    }

    /** The time of the oldest change that is known to be unsent, or {@link StateMachine#NEVER}. */
    public long pendingSinceMs() {
        return pendingSinceMs;
    }

    /** Looks for changes that the client has not been sent, and returns the new {@link #pendingSinceMs}. */
    public long pull(long nowMs) {
        // Decided before the events are read, since a change may be older than any of them.
        boolean wasIdle = pendingSinceMs == StateMachine.NEVER;
        readEvents(nowMs);
        if (wasIdle) {
            IntArrayList changed = interestSet.findChanges();
            for (int i = 0; i < changed.size(); i++) {
                notePending(unsentSinceMs(changed.getInt(i)));
            }
        }
        // A scan normally runs just before a packet, so that what it finds needs none of its own.
        if (pendingSinceMs == StateMachine.NEVER || nowMs >= scanMs + SCAN_EVERY_MS / 2) {
            scanIfDue(nowMs);
        }
        return pendingSinceMs;
    }

    /**
     * Adds the unsent changes to a packet, as far as the byte budget allows.
     *
     * @param writeEvent adds a local event to the packet
     */
    public void writeTo(FrameWriter frame, Consumer<ClientMessage> writeEvent, long nowMs) {
        readEvents(nowMs);
        scanIfDue(nowMs);
        // What did not fit waits for a whole latency target again, so that packets stay few and full.
        pendingSinceMs = writer.write(frame, writeEvent, ownTrack, nowMs) ? StateMachine.NEVER : nowMs;
        writtenMs = nowMs;
        if (solids != null) {
            solidBytes = solids.write(frame, nowMs);
        }
    }

    /** Takes the size of a packet that was sent from the budget. */
    public void charge(int bytes, long nowMs) {
        writer.charge(bytes - solidBytes, nowMs);
    }

    public void close(long nowMs) {
        replica.remove(selfId, this);
        replica.release(zones, nowMs);
        if (solids != null) {
            solids.close();
        }
    }

    /** Has the view also send the solid entities. */
    void watch(SolidReplica solidReplica, long nowMs) {
        solids = solidReplica.openView(
                key,
                new SolidView.Output() {
                    @Override
                    public void pending(long sinceMs) {
                        notePending(sinceMs);
                        onPending.accept(sinceMs);
                    }

                    @Override
                    public void queue(LocalEvent event, double distanceM) {
                        writer.queue(event, distanceM);
                        pending(event.clientMessage().sentMs());
                    }
                },
                nowMs);
        followWithSolids(nowMs);
    }

    private void followWithSolids(long nowMs) {
        if (solids != null) {
            solids.follow(ownTrack, nowMs);
        }
    }

    long eventPosition() {
        return eventPosition;
    }

    /** Has the view pulled in time for a change that was made at this time. */
    void requestPull(long sinceMs) {
        if (pendingSinceMs != StateMachine.NEVER) {
            notePending(sinceMs);
        }
        onPending.accept(sinceMs);
    }

    private void read(ReplicaEventLog.Event event, long nowMs) {
        int slot = event.slot();
        int handle = interestSet.handleOf(slot);
        if (handle == InterestSet.UNKNOWN) {
            // Scans stop while the client is not reading, and then nothing else enters the view either.
            if (event instanceof ReplicaEventLog.Spawned spawned
                    && nowMs < scanMs + SCAN_EVERY_MS
                    && distanceM(slot) <= slots.viewRadiusM(slot)
                    && spawned.visibility().includes(selfId)) {
                add(slot, spawned.sinceMs());
            }
        } else if (event instanceof ReplicaEventLog.Emitted emitted) {
            LocalEvent localEvent = emitted.localEvent();
            if (!localEvent.reached().contains(selfId)) {
                writer.queue(localEvent, distanceM(slot));
                notePending(localEvent.clientMessage().sentMs());
            }
        } else if (event instanceof ReplicaEventLog.Restricted restricted
                && !restricted.visibility().includes(selfId)) {
            remove(handle, restricted.sinceMs());
        }
    }

    /** Looks for entities that have entered or left, a few times a second. */
    private void scanIfDue(long nowMs) {
        if (nowMs < scanMs) {
            return;
        }
        long everyMs = SCAN_EVERY_MS * Math.min(3, 1 + interestSet.handleCount() / CROWDED);
        // Each view has its own offset in the period. Otherwise one long pause would make all scan at the same moment.
        scanMs = nowMs + everyMs - Math.floorMod(nowMs + selfId, everyMs);
        Vec3 centre = ownTrack.positionAt(grid.placedAtMs());
        scannedFromX = centre.x();
        scannedFromY = centre.y();
        removeDistant(nowMs);
        addNear(nowMs);
        followWithSolids(nowMs);
    }

    private void removeDistant(long nowMs) {
        double innerM = grid.shortestRadiusM() + world.viewMarginM();
        for (int handle = 0; handle < interestSet.handleCount(); handle++) {
            int slot = interestSet.slot(handle);
            if (slot != EntitySlots.NONE
                    && slots.distanceSquared(slot, scannedFromX, scannedFromY) > innerM * innerM
                    && distanceM(slot) > slots.viewRadiusM(slot) + world.viewMarginM()) {
                remove(handle, nowMs);
            }
        }
    }

    /** The nearest get the lowest handles, which are sent first if the budget does not cover them all. */
    private void addNear(long nowMs) {
        IntArrayList found = grid.findVisibleFrom(scannedFromX, scannedFromY);
        interestSet.removeKnownFrom(found);
        grid.sortNearestFirst(found, scannedFromX, scannedFromY);
        for (int i = 0; i < found.size(); i++) {
            ReplicatedEntity entity = slots.entity(found.getInt(i));
            if (entity.id != selfId && entity.visibility.includes(selfId)) {
                add(entity.slot, nowMs);
            }
        }
    }

    private void add(int slot, long sinceMs) {
        interestSet.add(slot);
        notePending(sinceMs);
    }

    private void remove(int handle, long sinceMs) {
        writer.remove(handle);
        notePending(sinceMs);
    }

    /** The time of an entity's oldest unsent change. It remembers two, and any earlier one came after the last packet. */
    private long unsentSinceMs(int handle) {
        int slot = interestSet.slot(handle);
        return switch ((slots.version(slot) - interestSet.sentVersion(handle)) / EntitySlots.VERSION_STEP) {
            case 1 -> slots.entity(slot).changedMs;
            case 2 -> Math.min(slots.entity(slot).changedMs, slots.entity(slot).previouslyChangedMs);
            default -> writtenMs;
        };
    }

    private double distanceM(int slot) {
        return Math.sqrt(slots.distanceSquared(slot, scannedFromX, scannedFromY));
    }

    private void notePending(long sinceMs) {
        pendingSinceMs = Math.min(pendingSinceMs, sinceMs);
    }
}
