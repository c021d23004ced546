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
 * What one client has been told, and what it is still owed. An entity enters at the view radius and leaves a margin
 * further out. Only its newest motion is ever sent, so a slow client gets fewer updates and never a backlog.
 */
public final class View {
    private static final long SCAN_EVERY_MS = 200;

    /** A view looks around half as often with this many in it, and a third as often with twice as many or more. */
    private static final int CROWDED = 500;

    /** How overdue it counts to withdraw a peer. */
    private static final long URGENT_MS = 60_000;

    /** The budget may be saved up for this long, so that a view fills quickly after login. */
    private static final double BURST_S = 0.25;

    /** Handle and age of a record, and what announcing an entity adds. */
    private static final int RECORD_OVERHEAD_BYTES = 4;

    private static final int ARRIVAL_BYTES = 14;
    private static final int PEER_BYTES = 40;

    /** A frame's header and ping. More than this ahead of the view's own part is addressed to the client. */
    private static final int HEADER_BYTES = 64;

    final InterestSet interestSet;
    final long selfId;

    private final int number;
    private final WorldKey key;
    private final WorldInfo world;
    private final WorldReplica replica;
    private final Counters counters;
    private final TokenBucket budget;
    private final LongConsumer onPending;
    private final IntArrayList ended = new IntArrayList();

    /** The handles that the client still has from views of other worlds. */
    private final IntArrayList leftBehind = new IntArrayList();

    private final LocalEventQueue eventQueue;
    private final ConnectionInfo.@Nullable Peer ownPeer;
    private Visibility ownVisibility;
    private Track self;
    private double scannedFromX = Double.NaN;
    private double scannedFromY;
    private ZoneRange zones;

    private long pendingSinceMs = StateMachine.NEVER;
    private long scanMs;
    private int unchargedBytes;

    /** @param onPending is given {@link #pendingSinceMs} whenever that becomes earlier */
    public View(
            ToConnection.Status status, WorldReplica replica, Counters counters, LongConsumer onPending, long nowMs) {
        this.onPending = onPending;
        this.selfId = status.entity().id();
        this.key = status.entity().zone().world();
        this.world = replica.world();
        this.replica = replica;
        this.interestSet = new InterestSet(replica.grid());
        this.counters = counters;
        this.eventQueue = new LocalEventQueue(world.viewBudgetBytesPerS(), counters);
        this.ownPeer = status.entity().gameplay().connectionInfo().peer();
        this.budget = new TokenBucket(world.viewBudgetBytesPerS(), world.viewBudgetBytesPerS() * BURST_S, nowMs);
        this.ownVisibility = status.entity().gameplay().visibility();
        this.self = status.entity().track(world);
        this.zones = status.zones();
        this.scanMs = nowMs;
        this.number = replica.views().add(this);
        replica.retain(zones, nowMs);
    }

    public WorldKey world() {
        return key;
    }

    /** Closes this view, and returns one of another world. Its first frame takes all of this one from the client. */
    public View moveTo(ToConnection.Status status, WorldReplica other, long nowMs) {
        close(nowMs);
        View next = new View(status, other, counters, onPending, nowMs);
        next.leftBehind.addAll(leftBehind);
        for (int i = 0; i < ended.size(); i++) {
            if (!interestSet.isPending(ended.getInt(i), InterestSet.ARRIVAL)) {
                next.leftBehind.add(ended.getInt(i));
            }
        }
        return next;
    }

    /** Moves the view along with its avatar, within its world. */
    public void follow(ToConnection.Status status, long nowMs) {
        self = status.entity().track(world);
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
        long everyMs = SCAN_EVERY_MS * Math.min(3, 1 + interestSet.handles() / CROWDED);
        // Each view keeps a phase of its own, or one long pause would leave them all scanning at the same moment.
        scanMs = nowMs + everyMs - Math.floorMod(nowMs + selfId, everyMs);
        Vec3 centre = self.positionAt(replica.placedAtMs());
        scannedFromX = centre.x();
        scannedFromY = centre.y();
        double outerM = world.viewRadiusM() + world.viewMarginM();
        SpatialGrid grid = replica.grid();
        grid.beginSearch();
        for (int handle = 0; handle < interestSet.handles(); handle++) {
            int slot = interestSet.slot(handle);
            if (slot == SpatialGrid.NONE) {
                continue;
            }
            grid.skip(slot);
            if (grid.distanceSquared(slot, centre.x(), centre.y()) > outerM * outerM) {
                lose(handle, nowMs);
            }
        }
        grid.forEachWithin(centre.x(), centre.y(), world.viewRadiusM(), entity -> begin(entity, nowMs));
    }

    /** Since when the client has been waiting for something, or {@link StateMachine#NEVER}. */
    public long pendingSinceMs() {
        return pendingSinceMs;
    }

    /**
     * Adds what is owed to a frame. If the budget does not cover it all, the near and the long unsent go first, and
     * local messages take no more than half of it from motions that need it. What is in the frame already cannot be
     * dropped, so it is charged only up to half of the budget, or a flood of it would freeze the view.
     *
     * @param clientMessages adds a local message to the frame
     */
    public void writeTo(FrameWriter frame, Consumer<ClientMessage> clientMessages, long nowMs) {
        int addressedBytes = frame.size();
        DirtyList pending = interestSet.dirty;
        writeLeaves(frame);
        int pendingBytes = pendingBytes(allowedBytes(nowMs) + addressedBytes);
        if (budget.available(nowMs) > pendingBytes + HEADER_BYTES) {
            eventQueue.clearDebt();
        }
        unchargedBytes = addressedBytes <= HEADER_BYTES
                ? 0
                : (int) Math.max(0, addressedBytes - Math.max(0, allowedBytes(nowMs)) / 2);
        double room = allowedBytes(nowMs) + unchargedBytes - frame.size();
        if (pendingBytes + eventQueue.bytes() > room) {
            counters.count(Counters.Event.BUDGET_BOUND_FRAMES);
            replica.updatePriority().sort(pending, replica.grid(), self.positionAt(replica.placedAtMs()), nowMs);
        }
        eventQueue.drain(Math.max(room / 2, room - pendingBytes), nowMs, clientMessages);
        double available = allowedBytes(nowMs) + unchargedBytes;
        int sent = 0;
        while (sent < pending.size() && frame.size() < available) {
            send(pending.handle(sent), replica.grid().entityIn(pending.slot(sent)).entry, frame);
            sent++;
        }
        pending.removeFirst(sent);
        // What did not fit waits a whole latency target, so that frames stay few and full.
        pendingSinceMs = pending.size() == 0 ? StateMachine.NEVER : nowMs;
    }

    /** Charges a frame that went to the client against the budget. */
    public void charge(int bytes, long nowMs) {
        budget.take(bytes - unchargedBytes, nowMs);
        unchargedBytes = 0;
    }

    public void close(long nowMs) {
        for (int handle = 0; handle < interestSet.handles(); handle++) {
            if (!interestSet.hasEnded(handle)) {
                lose(handle, nowMs);
            }
        }
        replica.views().remove(number);
        replica.release(zones, nowMs);
    }

    /** Takes in a new entity between two scans, unless those have stopped because the client is not reading. */
    void notice(ReplicatedEntity entity, long nowMs) {
        double squared = replica.grid().distanceSquared(entity.slot, scannedFromX, scannedFromY);
        if (nowMs < scanMs + SCAN_EVERY_MS && squared <= world.viewRadiusM() * world.viewRadiusM()) {
            begin(entity, nowMs);
        }
    }

    void owe(int handle, int slot, int parts, long sinceMs) {
        int wanted = ownPeer == null ? parts & ~InterestSet.PEER : parts;
        if (wanted != 0 && interestSet.owe(handle, slot, wanted, sinceMs)) {
            oweSince(sinceMs);
        }
    }

    void hear(ReplicatedEntity speaker, LocalEvent event) {
        if (!event.reached().contains(selfId)) {
            eventQueue.hear(event, Math.sqrt(replica.grid().distanceSquared(speaker.slot, scannedFromX, scannedFromY)));
            oweSince(event.clientMessage().sentMs());
        }
    }

    void lose(int handle, long nowMs) {
        interestSet.end(handle);
        ended.add(handle);
        oweSince(nowMs);
    }

    private void oweSince(long sinceMs) {
        if (sinceMs < pendingSinceMs) {
            pendingSinceMs = sinceMs;
            onPending.accept(sinceMs);
        }
    }

    /** A packet would give a hidden player away, so its client loses the peers that it is hidden from, at once. */
    private void changeOwnVisibility(Visibility visibility, long nowMs) {
        for (int handle = 0; handle < interestSet.handles() && ownPeer != null; handle++) {
            if (!interestSet.hasEnded(handle)) {
                ToReplica.Entry entry = interestSet.entity(handle).entry;
                if (entry.peer() != null && visibility.includes(entry.id()) != ownVisibility.includes(entry.id())) {
                    owe(handle, interestSet.slot(handle), InterestSet.PEER, nowMs - URGENT_MS);
                    oweSince(0);
                }
            }
        }
        ownVisibility = visibility;
    }

    private ConnectionInfo.@Nullable Peer peerOf(ToReplica.Entry entry) {
        return ownVisibility.includes(entry.id()) ? entry.peer() : null;
    }

    private void begin(ReplicatedEntity entity, long nowMs) {
        if (entity.id != selfId && entity.entry.visibility().includes(selfId)) {
            int parts = InterestSet.ARRIVAL
                    | InterestSet.MOTION
                    | (entity.entry.state().length == 0 ? 0 : InterestSet.STATE)
                    | (peerOf(entity.entry) == null ? 0 : InterestSet.PEER);
            owe(interestSet.begin(entity, number), entity.slot, parts, nowMs);
        }
    }

    private double allowedBytes(long nowMs) {
        return budget.available(nowMs) + eventQueue.debtBytes(nowMs);
    }

    private void writeLeaves(FrameWriter frame) {
        while (!leftBehind.isEmpty()) {
            frame.leave(leftBehind.popInt());
        }
        if (ended.isEmpty()) {
            return;
        }
        interestSet.dirty.removeHandles(interestSet::hasEnded);
        for (int i = 0; i < ended.size(); i++) {
            int handle = ended.getInt(i);
            if (!interestSet.isPending(handle, InterestSet.ARRIVAL)) {
                frame.leave(handle);
            }
            interestSet.free(handle);
        }
        ended.clear();
    }

    private void send(int handle, ToReplica.Entry entry, FrameWriter frame) {
        if (interestSet.isPending(handle, InterestSet.ARRIVAL)) {
            frame.arrival(handle, entry.id());
        }
        if (interestSet.isPending(handle, InterestSet.MOTION)) {
            frame.motion(handle, entry.motionTimeMs(), entry.body());
        }
        if (interestSet.isPending(handle, InterestSet.STATE)) {
            frame.state(handle, interestSet.statePending(handle));
            interestSet.stateSent(handle);
        }
        if (interestSet.isPending(handle, InterestSet.PEER) && ownPeer != null) {
            ConnectionInfo.Peer other = peerOf(entry);
            Wire.Peer.Builder peer = other == null ? Wire.Peer.newBuilder() : other.introduceTo(ownPeer);
            frame.merge(ServerFrame.newBuilder()
                    .addPeers(peer.setHandle(handle))
                    .build()
                    .toByteArray());
        }
        interestSet.settle(handle);
    }

    /** Counts no further than just past a number that no frame will reach. */
    private int pendingBytes(double enough) {
        DirtyList pending = interestSet.dirty;
        int bytes = 0;
        for (int i = 0; i < pending.size() && bytes <= enough; i++) {
            int handle = pending.handle(i);
            ToReplica.Entry entry = replica.grid().entityIn(pending.slot(i)).entry;
            bytes += (interestSet.isPending(handle, InterestSet.ARRIVAL) ? ARRIVAL_BYTES : 0)
                    + (interestSet.isPending(handle, InterestSet.MOTION)
                            ? RECORD_OVERHEAD_BYTES + entry.body().length
                            : 0)
                    + (interestSet.isPending(handle, InterestSet.STATE)
                            ? RECORD_OVERHEAD_BYTES + interestSet.statePending(handle).length
                            : 0)
                    + (interestSet.isPending(handle, InterestSet.PEER) ? PEER_BYTES : 0);
        }
        return bytes;
    }
}
