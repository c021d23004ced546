package dev.plesio.client.internal.avatar;

import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;

/** The avatar's orientation and angular velocity, as the game sets them on each frame. */
final class Facing {
    private Orientation orientation = Orientation.ZERO;
    private Orientation atFrameStart = Orientation.ZERO;
    private Vec3 angularVelocity = Vec3.ZERO;
    private boolean awaitsMove;

    Orientation orientation() {
        return orientation;
    }

    Vec3 angularVelocity() {
        return angularVelocity;
    }

    /** The angular velocity that leads to an orientation within a frame of this length. */
    Vec3 rateTo(Orientation newOrientation, double frameSeconds) {
        return frameSeconds > 0 ? atFrameStart.angularVelocityTo(newOrientation, frameSeconds) : angularVelocity;
    }

    void turn(Orientation newOrientation, Vec3 newAngularVelocity) {
        orientation = newOrientation;
        angularVelocity = newAngularVelocity;
        awaitsMove = true;
    }

    void reset(Orientation newOrientation) {
        orientation = newOrientation;
        atFrameStart = newOrientation;
        angularVelocity = Vec3.ZERO;
    }

    void moved() {
        awaitsMove = false;
    }

    /** Resets the angular velocity, unless it was set after this frame's move and so has yet to be sent. */
    void endFrame() {
        atFrameStart = orientation;
        if (!awaitsMove) {
            angularVelocity = Vec3.ZERO;
        }
    }
}
