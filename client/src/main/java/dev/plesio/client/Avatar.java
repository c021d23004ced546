package dev.plesio.client;

import dev.plesio.client.internal.avatar.AvatarMover;
import dev.plesio.client.internal.session.RidePoses;
import dev.plesio.client.internal.session.StatePrediction;
import dev.plesio.protocol.message.Seat;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The player's own entity. Its moves show at once and the server verifies them later (client-side prediction with
 * server correction).
 *
 * <p>On each frame, start from {@link #position}, keep to {@link #maxSpeed} and out of the walls of
 * {@link Client#world}, and call {@link #moveTo}. The library does no collision. It sends a motion only when the
 * position that others extrapolate has drifted too far from the real one (dead reckoning). Positions are in metres, and
 * velocities in metres a second.
 */
public final class Avatar {
    final AvatarMover mover;
    private final StatePrediction<State, Action> prediction;
    private final RidePoses poses;
    private final RidePoses.Pose ownPose = new OwnPose();
    private long id;
    private @Nullable Seat seat;

    Avatar(long id, AvatarMover mover, RidePoses poses, StatePrediction<State, Action> prediction) {
        this.id = id;
        this.mover = mover;
        this.prediction = prediction;
        this.poses = poses;
        poses.setAvatar(id, ownPose, null);
    }

    /** The id that other clients know this avatar by. */
    public long id() {
        return id;
    }

    /** Where the avatar is. Start each frame's movement from here: a correction may have changed it. */
    public Vec3 position() {
        return seat == null || seat.inControl() ? mover.position() : drawnPosition();
    }

    /** Where to draw the avatar. It differs from {@link #position} only for a driver, which is drawn at its seat. */
    public Vec3 drawnPosition() {
        return pose().positionOf(seat);
    }

    /**
     * The seat that the avatar has, if it rides. While it is {@linkplain Seat#inControl in control}, {@link #position},
     * {@link #maxSpeed}, {@link #moveTo}, {@link #face} and {@link #walkTo} are those of its carrier. A passenger counts
     * as {@linkplain #isPushed pushed}.
     */
    public Optional<Seat> seat() {
        return Optional.ofNullable(seat);
    }

    public Vec3 velocity() {
        return pose().velocity();
    }

    /** The avatar's maximum ground speed, in metres a second. The rules may change it, so read it on every frame. */
    public double maxSpeed() {
        return mover.rules().maxSpeed();
    }

    /**
     * Whether the rules are pushing the avatar, or it is a passenger. Until that ends, {@link #position} follows it, {@link #moveTo} does
     * nothing and {@link #walkTo} is refused.
     */
    public boolean isPushed() {
        return mover.isPushed();
    }

    /**
     * Whether the avatar must stand still, so that {@link #moveTo} does nothing: the server has been silent for too
     * long, or after a login or a teleport has yet to send the {@linkplain Client#solids solids} nearby.
     */
    public boolean isHeld() {
        return mover.isHeld();
    }

    /** Which way the avatar faces. A correction may have changed this too. */
    public Orientation orientation() {
        return pose().orientation();
    }

    /**
     * The fields of the avatar's state that its owner may see, including the effects of predicted actions that await a
     * verdict. See {@link Messages#predict}.
     */
    public State state() {
        return prediction.state();
    }

    /** The state as the server last sent it, without predicted actions. */
    public State confirmedState() {
        return prediction.confirmed();
    }

    /**
     * Asks the server to walk the avatar straight towards a goal, as far as the first wall (verified sync, or
     * server-authoritative movement). Call it once instead of {@link #moveTo}, and then only read {@link #position}.
     *
     * <p>Nothing moves until the server answers. From then on every client shows the avatar at the same position at the
     * same instant. A later {@link #moveTo} takes control back, but does nothing until the server has answered. A
     * correction, a teleport or a push ends the walk. If the avatar's speed or a door changes, or the walk outlasts one
     * motion, the library asks again with a new sequence number.
     *
     * @param speed in metres a second. Zero stops the avatar where the server has it.
     * @return the sequence number that {@link Listener#onLed} or {@link Listener#onWalkRefused} will report
     * @throws IllegalArgumentException if the goal is outside the world, or the speed is negative
     * @throws IllegalStateException in a 3D level, where the game's engine moves the avatar
     */
    public long walkTo(Vec3 goal, double speed) {
        return mover.walkTo(finite("goal", goal), speed);
    }

    /** The moves that the server has not acknowledged yet, oldest first. */
    public List<Motion> unverified() {
        return mover.unverified();
    }

    /**
     * Sets the avatar's orientation for this frame. The angular velocity is derived from the previous frame, and is
     * zero on a frame without a call. Call this before {@link #moveTo}, or it is sent a frame later.
     *
     * @throws IllegalArgumentException if an angle is NaN or infinite
     */
    public void face(Orientation newOrientation) {
        mover.face(finite(newOrientation));
    }

    /** The same, for a game that knows the angular velocity: radians a second about the avatar's own axes. */
    public void face(Orientation newOrientation, Vec3 angularVelocity) {
        mover.face(finite(newOrientation), finite("angular velocity", angularVelocity));
    }

    /**
     * Sets the avatar's position for this frame. Velocity and acceleration are derived from earlier frames. On a frame
     * without a call, the avatar stands still.
     *
     * <p>The avatar may stop short of the position, at the furthest point that the server would accept, so start the
     * next step from {@link #position}. That happens in three cases:
     *
     * <ul>
     *   <li>The game stalled, and the library answered a ping meanwhile. The server accepts no movement that is dated
     *       much before that answer.
     *   <li>The frame began before a teleport, or before the end of a push.
     *   <li>The path to the position leads round walls, and is too long to cover in the frame's time.
     * </ul>
     *
     * @throws IllegalArgumentException if a coordinate is NaN or infinite
     */
    public void moveTo(Vec3 newPosition) {
        mover.moveTo(finite("position", newPosition));
    }

    /** The same, for a game that knows the avatar's velocity. It is in the world's axes, whatever the model. */
    public void moveTo(Vec3 newPosition, Vec3 newVelocity) {
        mover.moveTo(finite("position", newPosition), finite("velocity", newVelocity));
    }

    /** The same, for a game that knows the acceleration too. Only a second-order model uses it. */
    public void moveTo(Vec3 newPosition, Vec3 newVelocity, Vec3 newAcceleration) {
        mover.moveTo(
                finite("position", newPosition),
                finite("velocity", newVelocity),
                finite("acceleration", newAcceleration));
    }

    void setId(long newId) {
        id = newId;
        setSeat(seat);
    }

    void setSeat(@Nullable Seat newSeat) {
        seat = newSeat;
        poses.setAvatar(id, ownPose, seat);
    }

    private RidePoses.Pose pose() {
        return poses.of(id, ownPose, seat);
    }

    private final class OwnPose implements RidePoses.Pose {
        @Override
        public Vec3 position() {
            return mover.position();
        }

        @Override
        public Vec3 velocity() {
            return mover.velocity();
        }

        @Override
        public Orientation orientation() {
            return mover.orientation();
        }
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
}
