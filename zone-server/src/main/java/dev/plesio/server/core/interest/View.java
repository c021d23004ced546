package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.ZoneRange;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Interest management for one client: which entities it sees, and which of their changes it has yet to be sent. An
 * entity enters at the view radius, and leaves a margin further out. Only an entity's newest motion is ever sent, so a
 * slow client gets fewer updates and never a backlog.
 */
public final class View {
    private static final long SCAN_EVERY_MS = 200;

    /** A view with this many entities scans half as often, and one with twice as many or more a third as often. */
    private static final int CROWDED = 500;

    /** A change that must go first, such as the withdrawal of a peer's address, counts as dirty for this long. */
    private static final long URGENT_MS = 60_000;

    /** Unused budget adds up for this long, so that a view fills quickly after login. */
    private static final double BURST_S = 0.25;

    /**
     * A packet's header and ping. Anything more that comes before the view's part is reliable messages for the client.
     */
    private static final int HEADER_BYTES = 64;

    private final InterestSet interestSet;
    private final long selfId;
    private final int number;
    private final WorldKey key;
    private final WorldInfo world;
    private final WorldReplica replica;
    private final Counters counters;
    private final TokenBucket budget;
    private final LongConsumer onPending;
    /** The handles that the next packet removes from the client. Some may be from its views of other worlds. */
    private final IntArrayList leaves = new IntArrayList();

    private final LocalEventQueue eventQueue;
    private final ConnectionInfo.@Nullable Peer ownPeer;
    private Visibility ownVisibility;
    private Track ownTrack;
    private double scannedFromX = Double.NaN;
    private double scannedFromY;
    private ZoneRange zones;

    private long pendingSinceMs = StateMachine.NEVER;
    private long scanMs;
    private int unchargedBytes;

    /**
     * Opens a view around a player's avatar.
     *
     * @param onPending is given {@link #pendingSinceMs} whenever that becomes earlier
     */
    public View(
            ToConnection.Status status, WorldReplica replica, Counters counters, LongConsumer onPending, long nowMs) {
        this.onPending = onPending;
        this.selfId = status.entity().id();
        this.key = status.entity().zone().world();
        this.world = replica.world();
        this.replica = replica;
        this.interestSet = replica.newInterestSet();
        this.counters = counters;
        this.eventQueue = new LocalEventQueue(world.viewBudgetBytesPerS(), counters);
        this.ownPeer = status.entity().gameplay().connectionInfo().peer();
        this.budget = new TokenBucket(world.viewBudgetBytesPerS(), world.viewBudgetBytesPerS() * BURST_S, nowMs);
        this.ownVisibility = status.entity().gameplay().visibility();
        this.ownTrack = status.entity().track(world);
        this.zones = status.zones();
        this.scanMs = nowMs;
        this.number = replica.add(this);
        replica.retain(zones, nowMs);
    }

    public WorldKey world() {
        return key;
    }

    /**
     * Closes this view, and returns one of another world. Its first packet removes this view's entities from the
     * client.
     */
    public View moveTo(ToConnection.Status status, WorldReplica other, long nowMs) {
        close(nowMs);
        View next = new View(status, other, counters, onPending, nowMs);
        next.leaves.addAll(leaves);
        interestSet.takeRemoved(next.leaves);
        return next;
    }

    /** Keeps the view centred on the player's avatar, within one world. */
    public void follow(ToConnection.Status status, long nowMs) {
        ownTrack = status.entity().track(world);
        if (!status.entity().gameplay().visibility().equals(ownVisibility)) {
            changeOwnVisibility(status.entity().gameplay().visibility(), nowMs);
        }
        if (!status.zones().equals(zones)) {
            replica.retain(status.zones(), nowMs);
            replica.release(zones, nowMs);
            zones = status.zones();
        }
    }

    /** Looks for entities that have entered or left, a few times a second. */
    public void scanIfDue(long nowMs) {
        if (nowMs < scanMs) {
            return;
        }
        long everyMs = SCAN_EVERY_MS * Math.min(3, 1 + interestSet.handleCount() / CROWDED);
        // Each view has its own offset in the period. Otherwise one long pause would make all scan at the same moment.
        scanMs = nowMs + everyMs - Math.floorMod(nowMs + selfId, everyMs);
        Vec3 centre = ownTrack.positionAt(replica.placedAtMs());
        scannedFromX = centre.x();
        scannedFromY = centre.y();
        double outerM = world.viewRadiusM() + world.viewMarginM();
        if (interestSet.scan(scannedFromX, scannedFromY, world.viewRadiusM(), outerM, entity -> add(entity, nowMs))) {
            notePending(nowMs);
        }
    }

    /** The time of the oldest change that the client has not been sent, or {@link StateMachine#NEVER}. */
    public long pendingSinceMs() {
        return pendingSinceMs;
    }

    /**
     * Adds what is dirty to a packet. If the byte budget does not cover it all, {@link UpdatePriority} picks what goes
     * first, and local events get only half of the budget if motions need the rest.
     *
     * <p>Reliable messages that are in the packet already cannot be dropped. They are charged at most half of the
     * budget, since a flood of them would otherwise freeze the view.
     *
     * @param writeEvent adds a local event to the packet
     */
    public void writeTo(FrameWriter frame, Consumer<ClientMessage> writeEvent, long nowMs) {
        int reliableBytes = frame.size();
        writeLeaves(frame);
        int dirtyBytes = interestSet.dirtyBytes(allowedBytes(nowMs) + reliableBytes);
        if (budget.available(nowMs) > dirtyBytes + HEADER_BYTES) {
            eventQueue.clearExcess();
        }
        unchargedBytes = reliableBytes <= HEADER_BYTES
                ? 0
                : (int) Math.max(0, reliableBytes - Math.max(0, allowedBytes(nowMs)) / 2);
        double room = allowedBytes(nowMs) + unchargedBytes - frame.size();
        if (dirtyBytes + eventQueue.bytes() > room) {
            counters.count(Counters.Event.BUDGET_BOUND_FRAMES);
            interestSet.sortDirtyByPriority(ownTrack.positionAt(replica.placedAtMs()), nowMs);
        }
        eventQueue.drain(Math.max(room / 2, room - dirtyBytes), nowMs, writeEvent);
        double available = allowedBytes(nowMs) + unchargedBytes;
        int sent = 0;
        while (sent < interestSet.dirtyCount() && frame.size() < available) {
            send(interestSet.dirtyHandle(sent), interestSet.dirtyEntry(sent), frame);
            sent++;
        }
        interestSet.markSent(sent);
        // What did not fit waits for a whole latency target again, so that packets stay few and full.
        pendingSinceMs = interestSet.dirtyCount() == 0 ? StateMachine.NEVER : nowMs;
    }

    /** Takes the size of a packet that was sent from the budget. */
    public void charge(int bytes, long nowMs) {
        budget.take(bytes - unchargedBytes, nowMs);
        unchargedBytes = 0;
    }

    public void close(long nowMs) {
        for (int handle = 0; handle < interestSet.handleCount(); handle++) {
            if (!interestSet.isRemoved(handle)) {
                remove(handle, nowMs);
            }
        }
        replica.remove(number);
        replica.release(zones, nowMs);
    }

    /** Adds a new entity between two scans, unless the scans have stopped because the client is not reading. */
    void addIfNear(ReplicatedEntity entity, long nowMs) {
        double squared = replica.distanceSquared(entity, scannedFromX, scannedFromY);
        if (nowMs < scanMs + SCAN_EVERY_MS && squared <= world.viewRadiusM() * world.viewRadiusM()) {
            add(entity, nowMs);
        }
    }

    void markDirty(int handle, int slot, int parts, long sinceMs) {
        int wanted = ownPeer == null ? parts & ~InterestSet.PEER : parts;
        if (wanted != 0 && interestSet.markDirty(handle, slot, wanted, sinceMs)) {
            notePending(sinceMs);
        }
    }

    void queueEvent(ReplicatedEntity source, LocalEvent event) {
        if (!event.reached().contains(selfId)) {
            eventQueue.add(event, Math.sqrt(replica.distanceSquared(source, scannedFromX, scannedFromY)));
            notePending(event.clientMessage().sentMs());
        }
    }

    void remove(int handle, long nowMs) {
        interestSet.remove(handle);

        notePending(nowMs);
    }

    long selfId() {
        return selfId;
    }

    void setViewerIndex(int handle, int index) {
        interestSet.setViewerIndex(handle, index);
    }

    private void notePending(long sinceMs) {
        if (sinceMs < pendingSinceMs) {
            pendingSinceMs = sinceMs;
            onPending.accept(sinceMs);
        }
    }

    /**
     * A peer-to-peer packet would give a hidden player away, so its client must at once stop sending to those it hides
     * from.
     */
    private void changeOwnVisibility(Visibility visibility, long nowMs) {
        for (int handle = 0; handle < interestSet.handleCount() && ownPeer != null; handle++) {
            if (!interestSet.isRemoved(handle)) {
                ReplicatedEntity entity = interestSet.entity(handle);
                if (entity.entry.peer() != null
                        && visibility.includes(entity.id) != ownVisibility.includes(entity.id)) {
                    markDirty(handle, entity.slot, InterestSet.PEER, nowMs - URGENT_MS);
                    notePending(0);
                }
            }
        }
        ownVisibility = visibility;
    }

    private ConnectionInfo.@Nullable Peer peerOf(ToReplica.Entry entry) {
        return ownVisibility.includes(entry.id()) ? entry.peer() : null;
    }

    private void add(ReplicatedEntity entity, long nowMs) {
        if (entity.id != selfId && entity.entry.visibility().includes(selfId)) {
            int parts = InterestSet.ARRIVAL
                    | InterestSet.MOTION
                    | (entity.entry.state().length == 0 ? 0 : InterestSet.STATE)
                    | (peerOf(entity.entry) == null ? 0 : InterestSet.PEER);
            markDirty(interestSet.add(entity, number), entity.slot, parts, nowMs);
        }
    }

    private double allowedBytes(long nowMs) {
        return budget.available(nowMs) + eventQueue.excessBytes(nowMs);
    }

    private void writeLeaves(FrameWriter frame) {
        interestSet.takeRemoved(leaves);
        for (int i = 0; i < leaves.size(); i++) {
            frame.leave(leaves.getInt(i));
        }
        leaves.clear();
    }

    private void send(int handle, ToReplica.Entry entry, FrameWriter frame) {
        if (interestSet.isDirty(handle, InterestSet.ARRIVAL)) {
            frame.arrival(handle, entry.id());
        }
        if (interestSet.isDirty(handle, InterestSet.MOTION)) {
            frame.motion(handle, entry.motionTimeMs(), entry.body());
        }
        if (interestSet.isDirty(handle, InterestSet.STATE)) {
            frame.state(handle, interestSet.unsentState(handle));
            interestSet.stateSent(handle);
        }
        if (interestSet.isDirty(handle, InterestSet.PEER) && ownPeer != null) {
            ConnectionInfo.Peer other = peerOf(entry);
            Wire.Peer.Builder peer = other == null ? Wire.Peer.newBuilder() : other.introduceTo(ownPeer);
            frame.merge(ServerFrame.newBuilder()
                    .addPeers(peer.setHandle(handle))
                    .build()
                    .toByteArray());
        }
    }
}
