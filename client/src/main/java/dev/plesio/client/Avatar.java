package dev.plesio.client;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.protocol.motion.KinematicState;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.List;
import java.util.Optional;

/**
 * The entity that this client moves. A move shows at once and is verified later. The game says where the avatar is on
 * every frame, and a motion goes to the server only when the ghost that others extrapolate has strayed from that.
 */
public final class Avatar {
    /** Kept in hand when a late motion is dated as far back as the server accepts. */
    private static final long AGE_RESERVE_MS = 100;

    private final FrameClock time;
    private final MotionSender sender;
    private final CatchUpMotions catchUp;
    private final Facing facing = new Facing();
    private final WalkRequests walks;
    private final StatePrediction prediction;

    private long id;
    private Vec3 position;
    private Vec3 velocity = Vec3.ZERO;
    private Vec3 acceleration = Vec3.ZERO;
    private long placedAtWorldMs;
    private long placedAtNs;
    private boolean placedThisFrame;
    private boolean held;
    private boolean pushed;

    /** The game has not placed the avatar since the server did, so its step may span time that was not its own. */
    private boolean takingOver;

    Avatar(Wire.Entered entered, FrameClock time, MotionSender sender, WalkRequests walks, StatePrediction prediction) {
        this.walks = walks;
        this.prediction = prediction;
        this.id = entered.getId();
        this.time = time;
        this.sender = sender;
        this.catchUp = new CatchUpMotions(sender);
        this.position = adopt();
        this.pushed = isGhostBound();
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

    /** How fast the avatar may move over the ground on this frame, in metres a second. The rules may change it. */
    public double maxSpeed() {
        return sender.rules().maxSpeed();
    }

    /** Whether the rules are pushing the avatar. Until that ends, it follows the push and {@link #moveTo} does nothing. */
    public boolean isPushed() {
        return pushed;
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
     * over again, but does nothing while an answer is awaited. A correction, a teleport or a push ends the walk.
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
     * <p>After a frame so long that a ping was answered in it, or that began before a teleport or
     * the end of a push, or whose way round walls is too long for its time, the avatar gets only as far as is legal; see {@link #position}.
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
    public void moveTo(Vec3 newPosition, Vec3 newVelocity, Vec3 newAcceleration) {
        finite("position", newPosition);
        finite("velocity", newVelocity);
        finite("acceleration", newAcceleration);
        if (held || pushed || !walks.release()) {
            return;
        }
        echoFooting();
        long nowMs = time.worldMs();
        velocity = sender.rules().clamp(newVelocity);
        acceleration = newAcceleration;
        Vec3 reached = newPosition;
        long earliestMs = earliestMs();
        // If a ping was answered while the game was busy with this frame, the move is left to the next.
        if (earliestMs <= nowMs && sender.isDue(nowMs, newPosition, facing.orientation())) {
            if (!sender.canHop(sender.ghost(), nowMs, newPosition)) {
                boolean guessed = takingOver || placedAtWorldMs < earliestMs;
                reached = catchUp.span(startOfGap(earliestMs), nowMs, newPosition, guessed);
            }
            send(nowMs, reached);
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

    void correct(Wire.Correction correction) {
        sender.correct(correction);
        walks.overtake();
        position = adopt();
        pushed = isGhostBound();
    }

    /** Takes the answer to a walk, and returns it as it holds now. Empty if the verdict is not one. */
    Optional<Wire.Verdict> lead(Wire.Verdict verdict) {
        Optional<Wire.Verdict> answer = walks.answer(verdict);
        if (answer.filter(Wire.Verdict::hasMotion).isPresent()) {
            sender.follow(MotionCodec.read(verdict.getMotion()));
            position = adopt();
            pushed = false;
        }
        return answer;
    }

    /** Follows the server's motion where that leads the avatar, and answers a new footing. */
    void carryOn() {
        if (pushed || walks.isLeading()) {
            position = adopt();
            velocity = sender.ghost().velocityAt(time.worldMs());
            pushed = pushed && isGhostBound();
        }
        if (!pushed) {
            walks.renewIfDue(time.worldMs());
            echoFooting();
        }
    }

    /** Stops the avatar while the server is silent, and tells the server so in case that it still listens. */
    void setSilenced(boolean silenced) {
        if (silenced && !held && !pushed && !walks.isLeading() && !velocity.equals(Vec3.ZERO)) {
            velocity = Vec3.ZERO;
            acceleration = Vec3.ZERO;
            boolean missedFrames = placedAtWorldMs < earliestMs();
            position = missedFrames ? sender.ghost().positionAt(time.worldMs()) : position;
            send(missedFrames ? time.worldMs() : placedAtWorldMs, position);
        }
        held = silenced;
    }

    void holdStill() {
        held = true;
        pushed = false;
        velocity = Vec3.ZERO;
    }

    /** Gives the avatar back to the game. */
    void resume(Wire.Entered entered) {
        id = entered.getId();
        held = false;
        sender.settle(entered.getSettled());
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

    /**
     * Starts the ghost afresh from the last frame's truth. So all of this frame is on the new footing, as the game's own
     * step will be, however long the frame is.
     */
    private void echoFooting() {
        long earliestMs = earliestMs();
        if (!sender.owesFooting() || earliestMs > time.worldMs()) {
            return;
        }
        Motion start = startOfGap(earliestMs);
        velocity = placedAtWorldMs < earliestMs ? Vec3.ZERO : sender.rules().clamp(velocity);
        send(start.timeMs(), start.position());
    }

    private void send(long timeMs, Vec3 place) {
        KinematicState state =
                new KinematicState(place, velocity, acceleration, facing.orientation(), facing.angularVelocity());
        sender.add(state.toMotion(timeMs, sender.rules().model()));
        sender.flush();
    }

    /** Whether the ghost's motion is one of the server's that has yet to end. */
    private boolean isGhostBound() {
        Motion motion = sender.ghost().motion();
        return time.worldMs() < motion.timeMs() + motion.walkMs();
    }

    /** Takes the ghost's word for how the avatar moves, and returns where that has it now. */
    private Vec3 adopt() {
        Motion motion = sender.ghost().motion();
        time.notBefore(motion.timeMs());
        velocity = Vec3.ZERO;
        acceleration = Vec3.ZERO;
        takingOver = true;
        boolean comesToRest = motion.walkMs() > 0
                || (motion.velocity().equals(Vec3.ZERO) && motion.acceleration().equals(Vec3.ZERO));
        long restsFromMs = comesToRest ? motion.timeMs() + motion.walkMs() : time.worldMs();
        placedAtWorldMs = Math.min(time.worldMs(), Math.max(time.worldBeforeMs(), restsFromMs));
        placedAtNs = time.now().steadyNs();
        facing.reset(sender.ghost().orientationAt(time.worldMs()));
        return sender.ghost().positionAt(time.worldMs());
    }

    private void placed() {
        placedAtWorldMs = time.worldMs();
        placedAtNs = time.now().steadyNs();
        placedThisFrame = true;
        takingOver = false;
        facing.moved();
    }

    /** The last frame's place; or, if the server would find that too old, where the ghost had got to in time. */
    private Motion startOfGap(long earliestMs) {
        return placedAtWorldMs >= earliestMs
                ? Motion.standing(placedAtWorldMs, position)
                : Motion.standing(earliestMs, sender.ghost().positionAt(earliestMs));
    }

    /** The earliest stamp that the server would accept. */
    private long earliestMs() {
        return Math.max(time.worldMs() - maxBackdateMs(), sender.finalMs(time));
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
