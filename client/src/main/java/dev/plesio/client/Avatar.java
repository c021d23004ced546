package dev.plesio.client;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.List;

/**
 * The entity that this client moves. A move shows at once and is verified later. The game says where the avatar is on
 * every frame, and a motion goes to the server only when the ghost that others extrapolate has strayed from that.
 */
public final class Avatar {
    /** Kept in hand when a late motion is dated as far back as the server accepts. */
    private static final long AGE_RESERVE_MS = 100;

    private final long id;
    private final WorldInfo world;
    private final FrameClock time;
    private final Sender sender;
    private final Bridge bridge;

    private Vec3 position;
    private Vec3 velocity = Vec3.ZERO;
    private long placedAtWorldMs;
    private long placedAtNs;
    private boolean placedThisFrame;
    private boolean held;

    Avatar(Wire.Entered entered, WorldInfo world, FrameClock time, Sender sender) {
        this.id = entered.getId();
        this.world = world;
        this.time = time;
        this.sender = sender;
        this.bridge = new Bridge(world, sender);
        this.position = adopt(Motions.read(entered.getMotion()));
    }

    /** The id that other clients know this avatar by. */
    public long id() {
        return id;
    }

    /** Where the avatar is. Start each frame's movement from here: a correction may have changed it. */
    public Vec3 position() {
        return position;
    }

    public Vec3 velocity() {
        return velocity;
    }

    /** The moves that were sent and have had no verdict yet, oldest first. */
    public List<Motion> unverified() {
        return sender.unverified();
    }

    /**
     * Says where the avatar is on this frame. Velocity and acceleration are worked out from earlier frames. On a frame
     * without a call, the avatar stands still.
     *
     * <p>After a frame so long that the server would no longer accept its start, or whose way round walls is too long
     * for its time, the avatar gets only as far as is legal; see {@link #position}.
     *
     * @throws IllegalArgumentException if a coordinate is NaN or infinite
     */
    public void moveTo(Vec3 newPosition) {
        moveTo(newPosition, rateOfChange(position, finite("position", newPosition), velocity));
    }

    /** The same, for a game that knows the avatar's velocity. */
    public void moveTo(Vec3 newPosition, Vec3 newVelocity) {
        Vec3 clamped = world.rules().clamp(finite("velocity", newVelocity));
        moveTo(newPosition, clamped, rateOfChange(velocity, clamped, Vec3.ZERO));
    }

    /** The same, for a game that knows the acceleration too. Only a second-order world uses it. */
    public void moveTo(Vec3 newPosition, Vec3 newVelocity, Vec3 acceleration) {
        finite("position", newPosition);
        finite("velocity", newVelocity);
        finite("acceleration", acceleration);
        if (held) {
            return;
        }
        long nowMs = time.worldMs();
        velocity = world.rules().clamp(newVelocity);
        Vec3 reached = newPosition;
        if (sender.isDue(nowMs, newPosition)) {
            if (!sender.canHop(sender.ghost(), nowMs, newPosition)) {
                reached = bridge.span(startOfGap(nowMs), nowMs, newPosition, nowMs - placedAtWorldMs > maxBackdateMs());
            }
            Vec3 sentAcceleration = world.rules().model() == Model.FVW ? bounded(acceleration) : Vec3.ZERO;
            sender.add(new Motion(nowMs, reached, velocity, sentAcceleration));
            sender.flush();
        }
        position = reached;
        placed();
    }

    void endFrame(long frameLengthMs) {
        if (!placedThisFrame && frameLengthMs < maxBackdateMs()) {
            moveTo(position, Vec3.ZERO, Vec3.ZERO);
        }
        placedThisFrame = false;
    }

    void settle(long command) {
        sender.settle(command);
    }

    void correct(Wire.Correction correction) {
        sender.correct(correction);
        position = adopt(Motions.read(correction.getMotion()));
    }

    void holdStill() {
        held = true;
        velocity = Vec3.ZERO;
    }

    static Vec3 finite(String name, Vec3 value) {
        if (!value.isFinite()) {
            throw new IllegalArgumentException("the " + name + " is not finite: " + value);
        }
        return value;
    }

    /** Takes the server's word for how the avatar moves, and returns where that has it now. */
    private Vec3 adopt(Motion motion) {
        time.notBefore(motion.timeMs());
        velocity = Vec3.ZERO;
        placedAtWorldMs = time.worldMs();
        placedAtNs = time.now().steadyNs();
        return sender.ghost().positionAt(time.worldMs());
    }

    private void placed() {
        placedAtWorldMs = time.worldMs();
        placedAtNs = time.now().steadyNs();
        placedThisFrame = true;
    }

    /** The last frame's place; or, if the server would find that too old, where the ghost had got to in time. */
    private Motion startOfGap(long nowMs) {
        long earliestMs = nowMs - maxBackdateMs();
        return placedAtWorldMs >= earliestMs
                ? Motion.standing(placedAtWorldMs, position)
                : Motion.standing(earliestMs, sender.ghost().positionAt(earliestMs));
    }

    private long maxBackdateMs() {
        return Math.max(world.rules().maxAgeMs() / 2, world.rules().maxAgeMs() - time.pingMs() - AGE_RESERVE_MS);
    }

    private Vec3 rateOfChange(Vec3 before, Vec3 after, Vec3 withinOneFrame) {
        long elapsedNs = time.now().steadyNs() - placedAtNs;
        return elapsedNs == 0 ? withinOneFrame : bounded(after.minus(before).times(1e9 / elapsedNs));
    }

    /** A sudden stop on a short frame is a huge acceleration, which the server would refuse as absurd. */
    private static Vec3 bounded(Vec3 rate) {
        double largest = Math.max(Math.abs(rate.x()), Math.max(Math.abs(rate.y()), Math.abs(rate.z())));
        if (!Double.isFinite(largest)) {
            return Vec3.ZERO;
        }
        return largest <= Verifier.MAX_ACCELERATION ? rate : rate.times(Verifier.MAX_ACCELERATION / largest);
    }
}
