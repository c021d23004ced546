package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.runtime.Counters;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the changes of one {@link View} into packets, within the client's byte budget. Only an entity's newest motion is
 * ever sent, so a slow client gets fewer updates and never a backlog.
 *
 * <p>If the budget does not cover all changes, the nearest get a share of it. The rest goes to all entities in turn, so
 * none waits for ever. Neither step looks at every entity, which is what keeps a crowd cheap.
 */
final class ViewWriter {
    /** Unused budget adds up for this long, so that a view fills quickly after login. */
    private static final double BURST_S = 0.25;

    private static final double SHARE_OF_NEAREST = 1 / 3.0;

    /** A packet's header and ping. Anything more that comes before the view's part is reliable messages for the client. */
    private static final int HEADER_BYTES = 64;

    /** A record's handle and age. This and the next two estimate the size of a change. */
    private static final int RECORD_OVERHEAD_BYTES = 4;

    private static final int ARRIVAL_BYTES = 14;
    private static final int PEER_BYTES = 40;

    private static final int USUAL_CHANGE_BYTES = 12;

    /** Some of the nearest changes are not for this client, such as those of its own avatar. */
    private static final int SPARE_CANDIDATES = 16;

    private final EntitySlots slots;
    private final SpatialGrid grid;
    private final InterestSet interestSet;
    private final Counters counters;

    private final TokenBucket budget;
    private final LocalEventQueue eventQueue;
    private final ConnectionInfo.@Nullable Peer ownPeer;

    /** The handles that the next packet removes from the client. Some may be from its views of other worlds. */
    private final IntArrayList leaves = new IntArrayList();

    private Visibility ownVisibility;
    private Visibility ownVisibilitySent;

    /** The replica's {@link EntitySlots#changeCount} at the last packet. */
    private long changeCount;

    /** Whether the last packet had no room for all changes. */
    private boolean isBehind;

    private int nextInTurn;
    private int unchargedBytes;

    ViewWriter(
            EntitySlots slots,
            SpatialGrid grid,
            InterestSet interestSet,
            int bytesPerS,
            Counters counters,
            GameplayState own,
            long nowMs) {
        this.slots = slots;
        this.grid = grid;
        this.interestSet = interestSet;
        this.counters = counters;
        this.budget = new TokenBucket(bytesPerS, bytesPerS * BURST_S, nowMs);
        this.eventQueue = new LocalEventQueue(bytesPerS, counters);
        this.ownPeer = own.connectionInfo().peer();
        this.ownVisibility = own.visibility();
        this.ownVisibilitySent = ownVisibility;
    }

    void remove(int handle) {
        if (interestSet.isAnnounced(handle)) {
            leaves.add(handle);
        }
        interestSet.remove(handle);
    }

    /** Has another view's first packet remove all of this one's entities from the client. */
    void removeAll(ViewWriter successor) {
        for (int handle = 0; handle < interestSet.handleCount(); handle++) {
            if (interestSet.slot(handle) != EntitySlots.NONE) {
                remove(handle);
            }
        }
        successor.leaves.addAll(leaves);
    }

    void queue(LocalEvent event, double distanceM) {
        eventQueue.add(event, distanceM);
    }

    /**
     * Returns whether a packet must follow at once. A peer-to-peer message would give a hidden player away, so its client
     * must stop sending to those it hides from.
     */
    boolean setOwnVisibility(Visibility visibility) {
        ownVisibility = visibility;
        return ownPeer != null && !visibility.equals(ownVisibilitySent);
    }

    /**
     * Returns whether all changes fitted. Local events get only half of the budget if motions need the rest.
     *
     * <p>Reliable messages that are in the packet already cannot be dropped. They are charged at most half of the budget,
     * since a flood of them would otherwise freeze the view.
     */
    boolean write(FrameWriter frame, Consumer<ClientMessage> writeEvent, Track ownTrack, long nowMs) {
        int reliableBytes = frame.size();
        writeLeavesAndPeers(frame);
        IntArrayList changed = isBehind ? null : interestSet.findChanges();
        double changedBytes = allowedBytes(nowMs) + reliableBytes;
        if (changed != null) {
            changedBytes = estimateBytes(changed, changedBytes);
        }
        if (budget.available(nowMs) > changedBytes + HEADER_BYTES) {
            eventQueue.clearExcess();
        }
        unchargedBytes = reliableBytes <= HEADER_BYTES
                ? 0
                : (int) Math.max(0, reliableBytes - Math.max(0, allowedBytes(nowMs)) / 2);
        double room = allowedBytes(nowMs) + unchargedBytes - frame.size();
        boolean fits = changedBytes + eventQueue.bytes() <= room;
        int droppedBytes = eventQueue.bytes() + frame.size();
        eventQueue.drain(Math.max(room / 2, room - changedBytes), nowMs, writeEvent);
        droppedBytes -= frame.size();

        if (changed != null && fits) {
            for (int i = 0; i < changed.size(); i++) {
                writeEntity(changed.getInt(i), frame);
            }
        } else {
            double limit = allowedBytes(nowMs) + unchargedBytes;
            writeNearestUntil(frame.size() + SHARE_OF_NEAREST * (limit - frame.size()), ownTrack, frame);
            isBehind = !writeInTurnUntil(limit, frame);
            if (isBehind || droppedBytes > 0) {
                counters.count(Counters.Event.BUDGET_BOUND_FRAMES);
            }
        }
        changeCount = slots.changeCount();
        return !isBehind;
    }

    void charge(int bytes, long nowMs) {
        budget.take(bytes - unchargedBytes, nowMs);
        unchargedBytes = 0;
    }

    private double allowedBytes(long nowMs) {
        return budget.available(nowMs) + eventQueue.excessBytes(nowMs);
    }

    private void writeLeavesAndPeers(FrameWriter frame) {
        for (int i = 0; i < leaves.size(); i++) {
            frame.leave(leaves.getInt(i));
        }
        leaves.clear();
        if (ownPeer == null || ownVisibility.equals(ownVisibilitySent)) {
            return;
        }
        for (int handle = 0; handle < interestSet.handleCount(); handle++) {
            if (interestSet.slot(handle) != EntitySlots.NONE && interestSet.isAnnounced(handle)) {
                ReplicatedEntity entity = slots.entity(interestSet.slot(handle));
                if (entity.peer != null && ownVisibility.includes(entity.id) != ownVisibilitySent.includes(entity.id)) {
                    writePeer(handle, entity, ownPeer, frame);
                }
            }
        }
        ownVisibilitySent = ownVisibility;
    }

    /** It stops counting once it is past {@code enough}. */
    private int estimateBytes(IntArrayList changed, double enough) {
        int bytes = 0;
        for (int i = 0; i < changed.size() && bytes <= enough; i++) {
            int handle = changed.getInt(i);
            ReplicatedEntity entity = slots.entity(interestSet.slot(handle));
            byte[] state = unsentState(handle, entity);
            bytes += (interestSet.isAnnounced(handle) ? 0 : ARRIVAL_BYTES)
                    + (isUnsent(handle, entity.motionVersion) ? RECORD_OVERHEAD_BYTES + entity.motionBytes() : 0)
                    + (state == null ? 0 : RECORD_OVERHEAD_BYTES + state.length)
                    + (hasUnsentPeer(handle, entity) ? PEER_BYTES : 0);
        }
        return bytes;
    }

    /** In a crowd most entities are waiting for their turn, so only those that have changed since the last packet compete. */
    private void writeNearestUntil(double limit, Track ownTrack, FrameWriter frame) {
        IntArrayList candidates =
                isBehind ? interestSet.findSlotsChangedSince(changeCount) : interestSet.findChangedSlots();
        Vec3 centre = ownTrack.positionAt(grid.placedAtMs());
        grid.sortNearestFirst(candidates, centre.x(), centre.y());
        candidates.size((int) Math.min(
                candidates.size(), Math.max(0, limit - frame.size()) / USUAL_CHANGE_BYTES + SPARE_CANDIDATES));
        interestSet.toChangedHandles(candidates);
        for (int i = 0; i < candidates.size() && frame.size() < limit; i++) {
            // An entity that has changed twice is listed twice.
            if (interestSet.isChanged(candidates.getInt(i))) {
                writeEntity(candidates.getInt(i), frame);
            }
        }
    }

    /** Continues through the handles from where the last packet stopped. Returns whether it got all the way round. */
    private boolean writeInTurnUntil(double limit, FrameWriter frame) {
        for (int left = interestSet.handleCount(); left > 0; left--, nextInTurn++) {
            if (nextInTurn >= interestSet.handleCount()) {
                nextInTurn = 0;
            }
            if (interestSet.isChanged(nextInTurn)) {
                if (frame.size() >= limit) {
                    return false;
                }
                writeEntity(nextInTurn, frame);
            }
        }
        return true;
    }

    private void writeEntity(int handle, FrameWriter frame) {
        ReplicatedEntity entity = slots.entity(interestSet.slot(handle));
        if (!interestSet.isAnnounced(handle)) {
            frame.arrival(handle, entity.id);
        }
        if (isUnsent(handle, entity.motionVersion)) {
            entity.writeMotion(handle, frame);
        }
        byte[] state = unsentState(handle, entity);
        if (state != null) {
            frame.state(handle, state);
        }
        if (ownPeer != null && hasUnsentPeer(handle, entity)) {
            writePeer(handle, entity, ownPeer, frame);
        }
        interestSet.markSent(handle);
    }

    private boolean isUnsent(int handle, int versionOfPart) {
        return !interestSet.isAnnounced(handle) || versionOfPart - interestSet.sentVersion(handle) > 0;
    }

    private byte @Nullable [] unsentState(int handle, ReplicatedEntity entity) {
        if (!interestSet.isAnnounced(handle)) {
            return entity.state.isEmpty() ? null : entity.state.whole();
        }
        return isUnsent(handle, entity.stateVersion) ? entity.state.since(interestSet.sentVersion(handle)) : null;
    }

    private boolean hasUnsentPeer(int handle, ReplicatedEntity entity) {
        return ownPeer != null
                && (interestSet.isAnnounced(handle) ? isUnsent(handle, entity.peerVersion) : peerOf(entity) != null);
    }

    private ConnectionInfo.@Nullable Peer peerOf(ReplicatedEntity entity) {
        return ownVisibility.includes(entity.id) ? entity.peer : null;
    }

    private void writePeer(int handle, ReplicatedEntity entity, ConnectionInfo.Peer own, FrameWriter frame) {
        ConnectionInfo.Peer other = peerOf(entity);
        Wire.Peer.Builder peer = other == null ? Wire.Peer.newBuilder() : other.introduceTo(own);
        frame.add(ServerFrame.PEERS_FIELD_NUMBER, peer.setHandle(handle).build());
    }
}
