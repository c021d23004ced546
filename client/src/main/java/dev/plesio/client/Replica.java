package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.smoothing.DrawnPath;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;

/** Another entity, as this client draws it. */
public final class Replica {
    private final long id;
    private final FrameClock time;
    /** An update leaves no new object behind in a replica: {@link DrawnPath} says why. */
    private final DrawnPath path;

    private long receivedNanos;
    private State state = State.NONE;

    Replica(long id, FrameClock time, WorldInfo world, Motion motion, long receivedNanos) {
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

    /** Which way to face the entity on this frame. It catches up with late news by the shortest turn. */
    public Orientation orientation() {
        return path.orientationAt(time.worldMs());
    }

    /** The newest motion from the server. */
    public Motion motion() {
        return path.motion();
    }

    /** When that motion came off the network, on the clock of {@link Client#frameNanos}. */
    public long receivedNanos() {
        return receivedNanos;
    }

    void setState(State newState) {
        state = newState;
    }

    void follow(Motion motion, Terrain terrain, long newReceivedNanos, Smoother smoother) {
        path.follow(motion, terrain, time.worldMs(), smoother);
        receivedNanos = newReceivedNanos;
    }
}
