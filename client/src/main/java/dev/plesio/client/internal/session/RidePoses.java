package dev.plesio.client.internal.session;

import dev.plesio.protocol.message.Seat;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose movement each entity is drawn by. A rider takes that of its root, so the two never part, however late or
 * smoothed their motions are. A root that this client controls takes the avatar's predicted movement.
 */
public final class RidePoses {
    /** An entity's own movement on this frame, without any seat. */
    public interface Pose {
        Vec3 position();

        Vec3 velocity();

        Orientation orientation();

        default Vec3 positionOf(@Nullable Seat seat) {
            return seat == null ? position() : position().plus(orientation().toWorld(seat.offset()));
        }
    }

    private final LongFunction<@Nullable Pose> inView;
    private @Nullable Pose avatar;

    /** The entity whose movement this client predicts: its avatar, or the root that it controls. */
    private long predicted;

    public RidePoses(LongFunction<@Nullable Pose> inView) {
        this.inView = inView;
    }

    public void setAvatar(long id, Pose pose, @Nullable Seat seat) {
        avatar = pose;
        predicted = seat != null && seat.inControl() ? seat.root() : id;
    }

    /** A rider whose root is not in view keeps its own movement, which is a copy of the root's. */
    public Pose of(long id, Pose own, @Nullable Seat seat) {
        long root = seat == null ? id : seat.root();
        Pose pose = root == predicted ? avatar : seat == null ? own : inView.apply(root);
        return pose == null ? own : pose;
    }
}
