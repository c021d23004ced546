package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.session.ReplicaTable;
import dev.plesio.client.internal.session.RidePoses;
import dev.plesio.client.smoothing.DrawnPath;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.message.MessageRegistry;
import dev.plesio.protocol.message.Seat;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Another entity in view, as this client should draw it: extrapolated to the current frame, and smoothed. */
public final class Replica {
    private final long id;
    private final FrameClock time;
    /** Updated in place, so that a new motion leaves no new long-lived object. {@link DrawnPath} says why. */
    private final DrawnPath path;

    private final RidePoses poses;
    private final RidePoses.Pose ownPose = new OwnPose();

    private long receivedNanos;
    private @Nullable Seat seat;
    private @Nullable Solid solid;
    private State state = State.NONE;

    private Replica(long id, FrameClock time, RidePoses poses, WorldInfo world, Motion motion, long receivedNanos) {
        this.id = id;
        this.poses = poses;
        this.time = time;
        this.path = new DrawnPath(motion, world.rules(), world.terrain());
        this.receivedNanos = receivedNanos;
    }

    public long id() {
        return id;
    }

    /** Where to draw the entity on this frame. A rider is at its seat on the carrier as that is drawn. */
    public Vec3 position() {
        return pose().positionOf(seat);
    }

    /** How fast the drawn position moves over the ground on this frame, for animation. */
    public Vec3 velocity() {
        Vec3 velocity = pose().velocity();
        return Vec3.of(velocity.x(), velocity.y());
    }

    /** The fields of its state that anyone may see. */
    public State state() {
        return state;
    }

    /** The orientation to draw on this frame. After a late update it catches up by the shortest turn. */
    public Orientation orientation() {
        return pose().orientation();
    }

    /** The seat that it has, if it rides. */
    public Optional<Seat> seat() {
        return Optional.ofNullable(seat);
    }

    /** The box of a solid entity. See {@link Client#solids}. */
    public Optional<Solid> solid() {
        return Optional.ofNullable(solid);
    }

    /** The newest motion from the server, unsmoothed. A rider's is that of its root. */
    public Motion motion() {
        return path.motion();
    }

    /** When that motion was received, on the clock of {@link Client#frameNanos}. */
    public long receivedNanos() {
        return receivedNanos;
    }

    RidePoses.Pose ownPose() {
        return ownPose;
    }

    private RidePoses.Pose pose() {
        return poses.of(id, ownPose, seat);
    }

    private final class OwnPose implements RidePoses.Pose {
        @Override
        public Vec3 position() {
            return path.positionAt(time.worldMs());
        }

        @Override
        public Vec3 velocity() {
            return path.velocityAt(time.worldMs());
        }

        @Override
        public Orientation orientation() {
            return path.orientationAt(time.worldMs());
        }
    }

    void stopSmoothing() {
        path.follow(path.motion(), time.worldMs(), Smoother.SNAP);
    }

    /** Applies the server's updates to replicas, and tells the listener. */
    static final class Updater implements ReplicaTable.Updater<Replica> {
        private final FrameClock time;
        private final Listener listener;
        private final RidePoses poses;
        private Smoother smoother = Smoother.DEFAULT;

        Updater(FrameClock time, Listener listener, RidePoses poses) {
            this.poses = poses;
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
            Replica replica = new Replica(id, time, poses, world, motion, receivedNanos);
            if (state != null) {
                replica.state = State.of(state, registry);
                replica.seat = state.hasSeat() ? Seat.of(state.getSeat()) : null;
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
        public void changeSeat(Replica replica, Wire.State whole) {
            Seat seat = whole.hasSeat() ? Seat.of(whole.getSeat()) : null;
            if (!Objects.equals(seat, replica.seat)) {
                replica.seat = seat;
                listener.onSeatChanged(replica);
            }
        }

        @Override
        public void setSolid(Replica replica, Solid solid) {
            replica.solid = solid;
        }

        @Override
        public void vanished(Replica replica) {
            listener.onVanished(replica);
        }
    }
}
