package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.session.ReplicaTable;
import dev.plesio.client.smoothing.DrawnPath;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WorldInfo;
import org.jspecify.annotations.Nullable;

/** Another entity in view, as this client should draw it: extrapolated to the current frame, and smoothed. */
public final class Replica {
    private final long id;
    private final FrameClock time;
    /** Updated in place, so that a new motion leaves no new long-lived object. {@link DrawnPath} says why. */
    private final DrawnPath path;

    private long receivedNanos;
    private State state = State.NONE;

    private Replica(long id, FrameClock time, WorldInfo world, Motion motion, long receivedNanos) {
        this.id = id;
        this.time = time;
        this.path = new DrawnPath(motion, world.rules(), world.terrain());
        this.receivedNanos = receivedNanos;
    }

    public long id() {
        return id;
    }

    /** Where to draw the entity on this frame. */
    public Vec3 position() {
        return path.positionAt(time.worldMs());
    }

    /** How fast the drawn position moves over the ground on this frame, for animation. */
    public Vec3 velocity() {
        Vec3 velocity = path.velocityAt(time.worldMs());
        return Vec3.of(velocity.x(), velocity.y());
    }

    /** The fields of its state that anyone may see. */
    public State state() {
        return state;
    }

    /** The orientation to draw on this frame. After a late update it catches up by the shortest turn. */
    public Orientation orientation() {
        return path.orientationAt(time.worldMs());
    }

    /** The newest motion from the server, unsmoothed. */
    public Motion motion() {
        return path.motion();
    }

    /** When that motion was received, on the clock of {@link Client#frameNanos}. */
    public long receivedNanos() {
        return receivedNanos;
    }

    void stopSmoothing() {
        path.follow(path.motion(), time.worldMs(), Smoother.SNAP);
    }

    /** Applies the server's updates to replicas, and tells the listener. */
    static final class Updater implements ReplicaTable.Updater<Replica> {
        private final FrameClock time;
        private final Listener listener;
        private Smoother smoother = Smoother.DEFAULT;

        Updater(FrameClock time, Listener listener) {
            this.time = time;
            this.listener = listener;
        }

        void setSmoother(Smoother chosen) {
            smoother = chosen;
        }

        @Override
        public Replica create(
                long id,
                Motion motion,
                Wire.@Nullable State state,
                WorldInfo world,
                MessageRegistry registry,
                long receivedNanos) {
            Replica replica = new Replica(id, time, world, motion, receivedNanos);
            if (state != null) {
                replica.state = State.of(state, registry);
            }
            return replica;
        }

        @Override
        public long idOf(Replica replica) {
            return replica.id;
        }

        @Override
        public Vec3 positionOf(Replica replica) {
            return replica.position();
        }

        @Override
        public void appeared(Replica replica) {
            listener.onAppeared(replica);
        }

        @Override
        public void move(Replica replica, Motion motion, Terrain terrain, long receivedNanos) {
            replica.path.follow(motion, terrain, time.worldMs(), smoother);
            replica.receivedNanos = receivedNanos;
            listener.onMoved(replica);
        }

        @Override
        public void changeState(Replica replica, Wire.State update, MessageRegistry registry) {
            State state = replica.state.after(update, registry);
            if (!state.equals(replica.state)) {
                replica.state = state;
                listener.onStateChanged(replica);
            }
        }

        @Override
        public void vanished(Replica replica) {
            listener.onVanished(replica);
        }
    }
}
