package dev.plesio.client;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.motion.Truth;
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
    private final FrameClock time;
    private final Sender sender;
    private final Bridge bridge;
    private final Facing facing = new Facing();
    private final Walks walks;
    private final Prediction prediction;

    private Vec3 position;
    private Vec3 velocity = Vec3.ZERO;
    private long placedAtWorldMs;
    private long placedAtNs;
    private boolean placedThisFrame;
    private boolean held;

    Avatar(Wire.Entered entered, WorldInfo world, FrameClock time, Sender sender, Walks walks, Prediction prediction) {
        this.walks = walks;
        this.prediction = prediction;
        this.id = entered.getId();
        this.time = time;
        this.sender = sender;
        this.bridge = new Bridge(world.terrain(), sender);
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

    /** Which way the avatar faces. A correction may have changed this too. */
    public Orientation orientation() {
        return facing.orientation();
    }

    /** The fields of its state that its owner may see, with the effects of predicted actions that await a verdict. */
    public State state() {
        return prediction.state();
    }

    /** The same, as the server last told them. */
    public State confirmedState() {
        return prediction.confirmed();
    }

    /**
     * Asks the server to walk the avatar straight towards a place, as far as the first wall. Nothing changes until it
     * answers; from then on every screen has the avatar at the same place at the same instant. {@link #moveTo} takes
     * over again, but does nothing while an answer is awaited.
     *
     * @param speed in metres a second. Zero stops the avatar where the server has it.
     * @return the number that {@link Listener#onLed} or {@link Listener#onWalkRefused} will give
     * @throws IllegalArgumentException if the goal is outside the world, or the speed is negative
     */
    public long walkTo(Vec3 goal, double speed) {
        return walks.ask(finite("goal", goal), speed);
    }

    /** The moves that were sent and have had no verdict yet, oldest first. */
    public List<Motion> unverified() {
        return sender.unverified();
    }

    /**
     * Says which way the avatar faces on this frame. The angular velocity is worked out from the frame before. On a
     * frame without a call, the avatar does not turn. Call this before {@link #moveTo}, or others learn of it a frame
     * later.
     *
     * @throws IllegalArgumentException if an angle is NaN or infinite
     */
    public void face(Orientation newOrientation) {
        face(newOrientation, facing.rateTo(finite(newOrientation), time.frameSeconds()));
    }

    /** The same, for a game that knows the angular velocity: radians a second about the avatar's own axes. */
    public void face(Orientation newOrientation, Vec3 angularVelocity) {
        finite(newOrientation);
        finite("angular velocity", angularVelocity);
        if (!held) {
            facing.turn(newOrientation, angularVelocity);
        }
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

    /** The same, for a game that knows the avatar's velocity. It is in the world's axes, whatever the model. */
    public void moveTo(Vec3 newPosition, Vec3 newVelocity) {
        Vec3 clamped = sender.rules().clamp(finite("velocity", newVelocity));
        moveTo(newPosition, clamped, rateOfChange(velocity, clamped, Vec3.ZERO));
    }

    /** The same, for a game that knows the acceleration too. Only a second-order model uses it. */
    public void moveTo(Vec3 newPosition, Vec3 newVelocity, Vec3 acceleration) {
        finite("position", newPosition);
        finite("velocity", newVelocity);
        finite("acceleration", acceleration);
        if (held || !walks.release()) {
            return;
        }
        long nowMs = time.worldMs();
        velocity = sender.rules().clamp(newVelocity);
        Vec3 reached = newPosition;
        if (sender.isDue(nowMs, newPosition, facing.orientation())) {
            if (!sender.canHop(sender.ghost(), nowMs, newPosition)) {
                reached = bridge.span(startOfGap(nowMs), nowMs, newPosition, nowMs - placedAtWorldMs > maxBackdateMs());
            }
            Truth truth = new Truth(reached, velocity, acceleration, facing.orientation(), facing.angularVelocity());
            sender.add(truth.toMotion(nowMs, sender.rules().model()));
            sender.flush();
        }
        position = reached;
        placed();
    }

    /** Replaces the world's rules for this avatar, from its next move on. */
    void setRules(MotionRules rules) {
        sender.setRules(rules);
    }

    void endFrame(long frameLengthMs) {
        if (!placedThisFrame && !walks.isLeading() && frameLengthMs < maxBackdateMs()) {
            moveTo(position, Vec3.ZERO, Vec3.ZERO);
        }
        placedThisFrame = false;
        facing.endFrame();
    }

    void settle(long command) {
        sender.settle(command);
    }

    void correct(Wire.Correction correction) {
        sender.correct(correction);
        position = adopt(Motions.read(correction.getMotion()));
    }

    /** Takes the answer to a walk, and returns whether the verdict was one. */
    boolean lead(Wire.Verdict verdict) {
        boolean answered = walks.answer(verdict.getCommand());
        if (answered && verdict.hasMotion()) {
            Motion motion = Motions.read(verdict.getMotion());
            sender.follow(motion);
            position = adopt(motion);
        }
        return answered;
    }

    void keepWalking() {
        if (walks.isLeading() && !held) {
            position = adopt(sender.ghost().motion());
            velocity = sender.ghost().velocityAt(time.worldMs());
            walks.renewIfDue(sender.ghost().motion(), time.worldMs());
        }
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

    private static Orientation finite(Orientation orientation) {
        if (!orientation.isFinite()) {
            throw new IllegalArgumentException("the orientation is not finite: " + orientation);
        }
        return orientation;
    }

    /** Takes the server's word for how the avatar moves, and returns where that has it now. */
    private Vec3 adopt(Motion motion) {
        time.notBefore(motion.timeMs());
        velocity = Vec3.ZERO;
        placedAtWorldMs = time.worldMs();
        placedAtNs = time.now().steadyNs();
        facing.reset(sender.ghost().orientationAt(time.worldMs()));
        return sender.ghost().positionAt(time.worldMs());
    }

    private void placed() {
        placedAtWorldMs = time.worldMs();
        placedAtNs = time.now().steadyNs();
        placedThisFrame = true;
        facing.moved();
    }

    /** The last frame's place; or, if the server would find that too old, where the ghost had got to in time. */
    private Motion startOfGap(long nowMs) {
        long earliestMs = nowMs - maxBackdateMs();
        return placedAtWorldMs >= earliestMs
                ? Motion.standing(placedAtWorldMs, position)
                : Motion.standing(earliestMs, sender.ghost().positionAt(earliestMs));
    }

    private long maxBackdateMs() {
        return Math.max(sender.rules().maxAgeMs() / 2, sender.rules().maxAgeMs() - time.pingMs() - AGE_RESERVE_MS);
    }

    private Vec3 rateOfChange(Vec3 before, Vec3 after, Vec3 withinOneFrame) {
        long elapsedNs = time.now().steadyNs() - placedAtNs;
        if (elapsedNs == 0) {
            return withinOneFrame;
        }
        Vec3 rate = after.minus(before).times(1e9 / elapsedNs);
        return rate.isFinite() ? rate : Vec3.ZERO;
    }
}
