package dev.plesio.client.internal.session;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.peers.PeerToPeer;
import dev.plesio.client.internal.peers.Peers;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Collection;
import java.util.Collections;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The entities in view. It applies each packet's arrivals, motions, states and departures, which name an entity by a
 * small handle that is valid on one connection only.
 *
 * <p>When a connection is lost its replicas become <em>stale</em>: they are still drawn, so that a quick resume does
 * not make them flicker, and they are removed unless the new connection announces them again.
 *
 * @param <R> the replica that the game sees
 */
public final class ReplicaTable<R> implements PeerToPeer.View {

    /** Makes and changes replicas, and tells the game. The calls that tell the game may close the table. */
    public interface Updater<R> {
        /** Makes a replica without telling the game. The state is null if the entity has none. */
        R create(
                long id,
                Motion motion,
                Wire.@Nullable State state,
                WorldInfo world,
                MessageRegistry registry,
                long receivedNanos);

        long idOf(R replica);

        Vec3 positionOf(R replica);

        void appeared(R replica);

        void move(R replica, Motion motion, Terrain terrain, long receivedNanos);

        void changeState(R replica, Wire.State state, MessageRegistry registry);

        /** The state is not partial. */
        void changeSeat(R replica, Wire.State whole);

        /** Gives a solid entity's replica its box, without telling the game. */
        void setSolid(R replica, Solid solid);

        void vanished(R replica);
    }
    /** How long stale replicas wait after a resume for the first of them to be announced again. */
    public static final long REBUILD_MS = 1_000;

    /**
     * How long they wait after each further one. The server scans a view at least every 600 ms, so the rest have left.
     */
    private static final long PAUSE_MS = 650;

    /** Set in the id of each entity that is not a player. */
    private static final long NOT_A_PLAYER = 1L << 62;

    private final Peers peers;

    private final FrameClock time;
    private final Updater<R> updater;
    private final Int2ObjectMap<R> byHandle = new Int2ObjectOpenHashMap<>();
    private final Long2ObjectMap<R> byId = new Long2ObjectOpenHashMap<>();

    private final Long2ObjectMap<R> stale = new Long2ObjectOpenHashMap<>();

    private final Collection<R> all = Collections.unmodifiableCollection(byId.values());

    private int players;
    private long staleUntilMs;
    private boolean closed;

    public ReplicaTable(FrameClock time, Peers peers, Updater<R> updater) {
        this.peers = peers;
        this.time = time;
        this.updater = updater;
    }

    public Collection<R> all() {
        return all;
    }

    @Override
    public Vec3 positionOf(long id) {
        return updater.positionOf(Objects.requireNonNull(byId.get(id)));
    }

    @Override
    public int playerCount() {
        return players;
    }

    public @Nullable R find(long id) {
        return byId.get(id);
    }

    public void apply(
            ServerFrame frame, WorldInfo world, MessageRegistry registry, long frameTimeMs, long receivedNanos) {
        for (int i = 0; i < frame.getLeavesCount(); i++) {
            remove(frame.getLeaves(i));
        }
        // Seats come first, since they say whose motions these are.
        for (int i = 0; i < frame.getStatesCount(); i++) {
            R replica = frame.getStates(i).getPartial()
                    ? null
                    : byHandle.get(frame.getStates(i).getHandle());
            if (replica != null) {
                updater.changeSeat(replica, frame.getStates(i));
            }
        }
        MotionRecords.read(frame, frameTimeMs, (handle, motion) -> {
            R replica = byHandle.get(handle);
            if (replica != null) {
                updater.move(replica, motion, world.terrain(), receivedNanos);
                return;
            }
            for (Wire.Arrival arrival : frame.getArrivalsList()) {
                if (arrival.getHandle() == handle) {
                    arrive(arrival, frame, motion, world, registry, receivedNanos);
                    // Ignore a second arrival with this handle: the first one's replica could never be removed.
                    return;
                }
            }
        });
        for (int i = 0; i < frame.getStatesCount(); i++) {
            changeState(frame.getStates(i), registry);
        }
        for (int i = 0; i < frame.getPeersCount(); i++) {
            R replica = byHandle.get(frame.getPeers(i).getHandle());
            if (replica != null) {
                peers.put(updater.idOf(replica), frame.getPeers(i), time.worldMs());
            }
        }
    }

    /** Marks every replica stale. Those that have not been announced again after this long will be removed. */
    public void markStale(long forMs) {
        for (R replica : byHandle.values()) {
            stale.put(updater.idOf(replica), replica);
            peers.remove(updater.idOf(replica), time.worldMs());
        }
        byHandle.clear();
        staleUntilMs = time.now().steadyMs() + forMs;
    }

    /**
     * Removes the stale replicas beyond their view radius. A new view has no hysteresis margin, so they will not return.
     */
    public void dropStaleBeyond(ToDoubleFunction<R> radiusM, Vec3 centre) {
        for (long id : stale.keySet().toLongArray()) {
            R replica = stale.get(id);
            if (replica != null
                    && updater.positionOf(replica).groundDistanceTo(centre) > radiusM.applyAsDouble(replica)) {
                forget(stale.remove(id));
            }
        }
    }

    public boolean hasStale() {
        return !stale.isEmpty();
    }

    public void dropStaleIfDue() {
        if (!stale.isEmpty() && time.now().steadyMs() >= staleUntilMs) {
            dropStale();
        }
    }

    public void dropStale() {
        for (long id : stale.keySet().toLongArray()) {
            forget(stale.remove(id));
        }
    }

    /** Removes all replicas for good. The listener may cause this in the middle of a packet, by closing the client. */
    public void close() {
        closed = true;
        for (int handle : byHandle.keySet().toIntArray()) {
            remove(handle);
        }
        dropStale();
    }

    private void arrive(
            Wire.Arrival arrival,
            ServerFrame frame,
            Motion motion,
            WorldInfo world,
            MessageRegistry registry,
            long receivedNanos) {
        Wire.State initial = null;
        for (Wire.State state : frame.getStatesList()) {
            if (state.getHandle() == arrival.getHandle()) {
                initial = state;
            }
        }
        R known = stale.remove(arrival.getId());
        if (known != null) {
            byHandle.put(arrival.getHandle(), known);
            staleUntilMs = time.now().steadyMs() + PAUSE_MS;
            updater.changeSeat(known, initial == null ? Wire.State.getDefaultInstance() : initial);
            updater.move(known, motion, world.terrain(), receivedNanos);
        } else if (!closed) {
            add(arrival.getHandle(), updater.create(arrival.getId(), motion, initial, world, registry, receivedNanos));
        }
    }

    private void changeState(Wire.State state, MessageRegistry registry) {
        R replica = byHandle.get(state.getHandle());
        if (replica != null) {
            updater.changeState(replica, state, registry);
        }
    }

    private boolean isPlayer(R replica) {
        return (updater.idOf(replica) & NOT_A_PLAYER) == 0;
    }

    private void add(int handle, R replica) {
        byHandle.put(handle, replica);
        byId.put(updater.idOf(replica), replica);
        players += isPlayer(replica) ? 1 : 0;
        updater.appeared(replica);
    }

    private void remove(int handle) {
        forget(byHandle.remove(handle));
    }

    private void forget(@Nullable R replica) {
        if (replica != null) {
            byId.remove(updater.idOf(replica));
            players -= isPlayer(replica) ? 1 : 0;
            peers.remove(updater.idOf(replica), time.worldMs());
            updater.vanished(replica);
        }
    }
}
