package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.motion.Motion;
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
import org.jspecify.annotations.Nullable;

/** The entities in view, by the handles that this connection knows them by. */
final class Replicas {
    /** How long a new view may take to begin bringing back the entities that the old one had. */
    static final long REBUILD_MS = 1_000;

    /** How long it may pause after that: a view scans at least every 600 ms. Any others have gone, and are drawn where they are not. */
    private static final long PAUSE_MS = 650;

    /** Set in the id of each entity that is not a player. */
    private static final long NOT_A_PLAYER = 1L << 62;

    final Peers peers = new Peers();

    private final FrameClock time;
    private final Listener listener;
    private final Int2ObjectMap<Replica> byHandle = new Int2ObjectOpenHashMap<>();
    private final Long2ObjectMap<Replica> byId = new Long2ObjectOpenHashMap<>();

    /** Those of a lost connection, by id. They are still drawn, so that a quick resume does not make them flicker. */
    private final Long2ObjectMap<Replica> stranded = new Long2ObjectOpenHashMap<>();

    private final Collection<Replica> all = Collections.unmodifiableCollection(byId.values());

    private Smoother smoother = Smoother.DEFAULT;
    private int players;
    private long strandedUntilMs;
    private boolean closed;

    Replicas(FrameClock time, Listener listener) {
        this.time = time;
        this.listener = listener;
    }

    void setSmoother(Smoother chosen) {
        smoother = chosen;
    }

    Collection<Replica> all() {
        return all;
    }

    int playerCount() {
        return players;
    }

    @Nullable
    Replica find(long id) {
        return byId.get(id);
    }

    void apply(ServerFrame frame, WorldInfo world, MessageRegistry registry, long frameTimeMs, long receivedNanos) {
        for (int i = 0; i < frame.getLeavesCount(); i++) {
            remove(frame.getLeaves(i));
        }
        MotionRecords.read(frame, frameTimeMs, (handle, motion) -> {
            Replica replica = byHandle.get(handle);
            if (replica != null) {
                replica.follow(motion, world.terrain(), receivedNanos, smoother);
                listener.onMoved(replica);
                return;
            }
            for (Wire.Arrival arrival : frame.getArrivalsList()) {
                if (arrival.getHandle() == handle) {
                    arrive(arrival, frame, motion, world, registry, receivedNanos);
                    // A second arrival with this handle would leave the first's replica without one, for good.
                    return;
                }
            }
        });
        for (int i = 0; i < frame.getStatesCount(); i++) {
            restate(frame.getStates(i), registry);
        }
        for (int i = 0; i < frame.getPeersCount(); i++) {
            Replica replica = byHandle.get(frame.getPeers(i).getHandle());
            if (replica != null) {
                peers.introduce(replica.id(), frame.getPeers(i), time.worldMs());
            }
        }
    }

    /** The handles mean nothing any more. Those that have not arrived again after this long will vanish. */
    void strand(long forMs) {
        for (Replica replica : byHandle.values()) {
            stranded.put(replica.id(), replica);
            peers.lose(replica.id(), time.worldMs());
        }
        byHandle.clear();
        strandedUntilMs = time.now().steadyMs() + forMs;
    }

    /** A new view begins without the margin, so whatever is beyond its radius will not arrive again. */
    void dropStrandedBeyond(double radiusM, Vec3 centre) {
        for (long id : stranded.keySet().toLongArray()) {
            Replica replica = stranded.get(id);
            if (replica != null && replica.position().groundDistanceTo(centre) > radiusM) {
                forget(stranded.remove(id));
            }
        }
    }

    boolean hasStranded() {
        return !stranded.isEmpty();
    }

    void dropStrandedIfDue() {
        if (!stranded.isEmpty() && time.now().steadyMs() >= strandedUntilMs) {
            dropStranded();
        }
    }

    void dropStranded() {
        for (long id : stranded.keySet().toLongArray()) {
            forget(stranded.remove(id));
        }
    }

    /** Removes all for good. The listener may cause this in the middle of a frame, by closing the client. */
    void close() {
        closed = true;
        for (int handle : byHandle.keySet().toIntArray()) {
            remove(handle);
        }
        dropStranded();
    }

    private void arrive(
            Wire.Arrival arrival,
            ServerFrame frame,
            Motion motion,
            WorldInfo world,
            MessageRegistry registry,
            long receivedNanos) {
        Replica known = stranded.remove(arrival.getId());
        if (known != null) {
            byHandle.put(arrival.getHandle(), known);
            strandedUntilMs = time.now().steadyMs() + PAUSE_MS;
            known.follow(motion, world.terrain(), receivedNanos, smoother);
            listener.onMoved(known);
        } else if (!closed) {
            Replica newcomer = new Replica(arrival.getId(), time, world, motion, receivedNanos);
            for (Wire.State state : frame.getStatesList()) {
                if (state.getHandle() == arrival.getHandle()) {
                    newcomer.setState(State.of(state, registry));
                }
            }
            add(arrival.getHandle(), newcomer);
        }
    }

    private void restate(Wire.State told, MessageRegistry registry) {
        Replica replica = byHandle.get(told.getHandle());
        if (replica == null) {
            return;
        }
        State state = replica.state().after(told, registry);
        if (!state.equals(replica.state())) {
            replica.setState(state);
            listener.onStateChanged(replica);
        }
    }

    private static boolean isPlayer(Replica replica) {
        return (replica.id() & NOT_A_PLAYER) == 0;
    }

    private void add(int handle, Replica replica) {
        byHandle.put(handle, replica);
        byId.put(replica.id(), replica);
        players += isPlayer(replica) ? 1 : 0;
        listener.onAppeared(replica);
    }

    private void remove(int handle) {
        forget(byHandle.remove(handle));
    }

    private void forget(@Nullable Replica replica) {
        if (replica != null) {
            byId.remove(replica.id());
            players -= isPlayer(replica) ? 1 : 0;
            peers.lose(replica.id(), time.worldMs());
            listener.onVanished(replica);
        }
    }
}
