package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;

/**
 * How an entity really moves at one instant. A {@link Model} selects the parts that are sent.
 *
 * @param velocity in the world's axes
 * @param acceleration in the world's axes
 * @param angularVelocity radians a second about the body's own axes
 */
public record KinematicState(
        Vec3 position, Vec3 velocity, Vec3 acceleration, Orientation orientation, Vec3 angularVelocity) {
    /**
     * The motion to send under a model, not yet rounded. A sudden stop or turn within a short frame gives a huge rate,
     * which is scaled down to what the {@link Verifier} accepts.
     */
    public Motion toMotion(long timeMs, Model model) {
        Orientation facing = orientation.wrapped();
        Vec3 spin = model.rotates() ? capped(angularVelocity, Verifier.MAX_ANGULAR_VELOCITY) : Vec3.ZERO;
        Vec3 sentVelocity = model == Model.STATIC ? Vec3.ZERO : velocity;
        Vec3 sentAcceleration = model.isSecondOrder() ? capped(acceleration, Verifier.MAX_ACCELERATION) : Vec3.ZERO;
        if (model.inBodyAxes()) {
            sentVelocity = facing.toBody(sentVelocity);
            if (model.isSecondOrder()) {
                // The turning of the axes already bends the path by ω × V, so only the rest is sent.
                sentAcceleration = capped(
                        facing.toBody(sentAcceleration).minus(spin.cross(sentVelocity)), Verifier.MAX_ACCELERATION);
            }
        }
        return new Motion(timeMs, position, sentVelocity, sentAcceleration, facing, spin, model.inBodyAxes(), 0);
    }

    private static Vec3 capped(Vec3 rate, double limit) {
        double largest = Math.max(Math.abs(rate.x()), Math.max(Math.abs(rate.y()), Math.abs(rate.z())));
        return largest <= limit ? rate : rate.times(Math.nextDown(limit / largest));
    }
}
