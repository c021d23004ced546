package dev.plesio.client.internal.avatar;

import dev.plesio.client.internal.clock.FrameClock;
import dev.plesio.client.internal.net.CommandSender;
import dev.plesio.client.internal.session.CurrentWorld;
import dev.plesio.protocol.motion.KinematicState;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Moves the avatar, and decides when to send a motion. The game controls the avatar through {@link #moveTo}, except
 * while the server does: during a push or a ride as a passenger, during a requested walk, and while the server is silent.
 *
 * <p>{@link MotionSender} says when dead reckoning needs a new motion, {@link CatchUpMotions} fills in slow frames, and
 * {@link WalkRequests} asks for server-made motions. {@link dev.plesio.client.Avatar} documents the calls that a game
 * makes, and checks their arguments.
 */
public final class AvatarMover {

    /** Receives each motion that is sent. */
    public interface SentListener {
        void sent(long command, Motion motion);
    }
    /** A safety margin for when a motion is backdated as far as the server accepts. */
    private static final long AGE_RESERVE_MS = 100;

    private final FrameClock time;
    private final MotionSender sender;
    private final CatchUpMotions catchUp;
    private final Facing facing = new Facing();
    private final WalkRequests walks;

    private Vec3 position;
    private Vec3 velocity = Vec3.ZERO;
    private Vec3 acceleration = Vec3.ZERO;
    private long placedAtWorldMs;
    private long placedAtNs;
    private boolean placedThisFrame;
    private boolean held;
    private boolean pushed;
    private boolean carried;

    /**
     * True until the game's first move after the server placed the avatar. That move may span time in which the game
     * had no control.
     */
    private boolean takingOver;

    public AvatarMover(
            Wire.Entered entered, CurrentWorld world, CommandSender commands, FrameClock time, SentListener listener) {
        this.time = time;
        this.sender = new MotionSender(world, entered, commands, listener);
        this.walks = new WalkRequests(sender, commands);
        this.catchUp = new CatchUpMotions(sender);
        this.position = snapToExtrapolated();
        this.pushed = isServerMotionRunning();
    }

    public Vec3 position() {
        return position;
    }

    public Vec3 velocity() {
        return velocity;
    }

    /** The movement rules, with the maximum speed that applies now. */
    public MotionRules rules() {
        return sender.rules();
    }

    public boolean isPushed() {
        return pushed;
    }

    public boolean isHeld() {
        return held;
    }

    public Orientation orientation() {
        return facing.orientation();
    }

    public long walkTo(Vec3 goal, double speed) {
        return walks.request(goal, speed);
    }

    public List<Motion> unverified() {
        return sender.unverified();
    }

    public void face(Orientation newOrientation) {
        face(newOrientation, facing.rateTo(newOrientation, time.frameSeconds()));
    }

    public void face(Orientation newOrientation, Vec3 angularVelocity) {
        if (!held) {
            facing.turn(newOrientation, angularVelocity);
        }
    }

    public void moveTo(Vec3 newPosition) {
        moveTo(newPosition, rateOfChange(position, newPosition, velocity));
    }

    public void moveTo(Vec3 newPosition, Vec3 newVelocity) {
        Vec3 clamped = sender.rules().clamp(newVelocity);
        moveTo(newPosition, clamped, rateOfChange(velocity, clamped, Vec3.ZERO));
    }

    public void moveTo(Vec3 newPosition, Vec3 newVelocity, Vec3 newAcceleration) {
        if (held || pushed || !walks.release()) {
            return;
        }
        echoConstraints();
        long nowMs = time.worldMs();
        velocity = sender.rules().clamp(newVelocity);
        acceleration = newAcceleration;
        Vec3 reached = newPosition;
        long earliestMs = earliestMs();
        // If a ping was answered during this game frame, the frame's time is too old. The next frame sends.
        if (earliestMs <= nowMs && sender.isDue(nowMs, newPosition, facing.orientation())) {
            if (!sender.canStartAt(sender.extrapolated(), nowMs, newPosition)) {
                boolean guessed = takingOver || placedAtWorldMs < earliestMs;
                reached = catchUp.send(startOfGap(earliestMs), nowMs, newPosition, guessed);
            }
            send(nowMs, reached);
        }
        position = reached;
        placed();
    }

    /** Replaces the world's rules for this avatar, from its next move on. */
    public void setRules(MotionRules rules) {
        sender.setRules(rules);
    }

    /** Stops the avatar if the game did not move it during the frame that is ending. */
    public void endFrame(long frameLengthMs) {
        if (!placedThisFrame && !walks.isActive() && frameLengthMs < maxBackdateMs()) {
            moveTo(position, Vec3.ZERO, Vec3.ZERO);
        }
        placedThisFrame = false;
        facing.endFrame();
    }

    /** Puts the avatar on the server's motion, after a refused move, a teleport or a push. */
    public void correct(Wire.Correction correction) {
        sender.correct(correction);
        walks.cancel();
        position = snapToExtrapolated();
        pushed = isServerMotionRunning();
    }

    /** Has the avatar follow its carrier's motion as it would a push, or with null ends that. */
    public void carry(@Nullable Motion motion) {
        carried = motion != null;
        if (motion != null) {
            sender.follow(motion);
            position = snapToExtrapolated();
            pushed = true;
        }
    }

    /** Applies a verdict and returns it, if it answers a walk. A cancelled walk's verdict becomes a refusal. */
    public Optional<Wire.Verdict> applyWalkVerdict(Wire.Verdict verdict) {
        Optional<Wire.Verdict> answer = walks.answer(verdict);
        if (answer.filter(Wire.Verdict::hasMotion).isPresent()) {
            sender.follow(MotionCodec.read(verdict.getMotion()));
            position = snapToExtrapolated();
            pushed = carried;
        }
        return answer;
    }

    /** Called on each frame. Follows a push or a walk, and echoes new movement constraints. */
    public void update() {
        if (pushed || walks.isActive()) {
            position = snapToExtrapolated();
            velocity = sender.extrapolated().velocityAt(time.worldMs());
            pushed = pushed && isServerMotionRunning();
        }
        if (!pushed) {
            walks.renewIfDue(time.worldMs());
            echoConstraints();
        }
    }

    /**
     * Holds the avatar still while the server is silent, or has yet to send the solids around it. The stop is sent, in
     * case the server still receives.
     */
    public void setHeld(boolean hold) {
        if (hold && !held && !pushed && !walks.isActive() && !velocity.equals(Vec3.ZERO)) {
            velocity = Vec3.ZERO;
            acceleration = Vec3.ZERO;
            boolean missedFrames = placedAtWorldMs < earliestMs();
            position = missedFrames ? sender.extrapolated().positionAt(time.worldMs()) : position;
            send(missedFrames ? time.worldMs() : placedAtWorldMs, position);
        }
        held = hold;
    }

    /** World time has stepped back by this much. */
    public void stepBack(long ms) {
        if (placedAtWorldMs > time.worldMs()) {
            placedAtWorldMs -= ms;
        }
        if (sender.extrapolated().motion().timeMs() > time.worldMs()) {
            sender.backdate(ms);
        }
    }

    /** Stops the avatar for good, after a disconnect. */
    public void holdStill() {
        held = true;
        pushed = false;
        velocity = Vec3.ZERO;
    }

    /** Returns control to the game after a resume. */
    public void resume() {
        held = false;
    }

    /** Forgets the moves up to this sequence number, which the server has processed. */
    public void acknowledge(long command) {
        sender.acknowledge(command);
    }

    /** The number of the last correction. */
    public long lastCorrection() {
        return sender.echo();
    }

    /** The walks up to this sequence number that have had no verdict, oldest first. */
    public List<Long> unansweredWalks(long command) {
        return walks.unanswered(command);
    }

    /**
     * Acknowledges new movement constraints with a motion that starts at the last frame's position. The whole of this
     * frame then falls under the new constraints, as the game's own step does, however long the frame is.
     */
    private void echoConstraints() {
        long earliestMs = earliestMs();
        if (!sender.hasUnechoedConstraints() || earliestMs > time.worldMs()) {
            return;
        }
        Motion start = startOfGap(earliestMs);
        velocity = placedAtWorldMs < earliestMs ? Vec3.ZERO : sender.rules().clamp(velocity);
        send(start.timeMs(), start.position());
    }

    private void send(long timeMs, Vec3 at) {
        KinematicState state =
                new KinematicState(at, velocity, acceleration, facing.orientation(), facing.angularVelocity());
        sender.add(state.toMotion(timeMs, sender.rules().model()));
        sender.flush();
    }

    /** Whether the current motion was made by the server and has not ended yet. */
    private boolean isServerMotionRunning() {
        Motion motion = sender.extrapolated().motion();
        return carried || time.worldMs() < motion.timeMs() + motion.walkMs();
    }

    /** Resets the avatar's movement to the extrapolated motion, and returns the extrapolated position. */
    private Vec3 snapToExtrapolated() {
        Motion motion = sender.extrapolated().motion();
        time.notBefore(motion.timeMs());
        velocity = Vec3.ZERO;
        acceleration = Vec3.ZERO;
        takingOver = true;
        boolean comesToRest = motion.walkMs() > 0
                || (motion.velocity().equals(Vec3.ZERO) && motion.acceleration().equals(Vec3.ZERO));
        long restsFromMs = comesToRest ? motion.timeMs() + motion.walkMs() : time.worldMs();
        placedAtWorldMs = Math.min(time.worldMs(), Math.max(time.worldBeforeMs(), restsFromMs));
        placedAtNs = time.now().steadyNs();
        facing.reset(sender.extrapolated().orientationAt(time.worldMs()));
        return sender.extrapolated().positionAt(time.worldMs());
    }

    private void placed() {
        placedAtWorldMs = time.worldMs();
        placedAtNs = time.now().steadyNs();
        placedThisFrame = true;
        takingOver = false;
        facing.moved();
    }

    /** Where catching up starts: the last frame's position or, if that is too old, an extrapolated one. */
    private Motion startOfGap(long earliestMs) {
        return placedAtWorldMs >= earliestMs
                ? Motion.standing(placedAtWorldMs, position)
                : Motion.standing(earliestMs, sender.extrapolated().positionAt(earliestMs));
    }

    /** The earliest timestamp that the server would accept. */
    private long earliestMs() {
        return Math.max(time.worldMs() - maxBackdateMs(), sender.earliestStampMs(time));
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
