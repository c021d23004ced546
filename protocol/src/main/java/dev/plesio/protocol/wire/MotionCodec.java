package dev.plesio.protocol.wire;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Milliradians;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;

/** Converts motions and positions to and from the wire's {@code Motion} and {@code Vector} messages. */
public final class MotionCodec {
    private MotionCodec() {}

    public static Wire.Motion write(Motion motion) {
        Wire.Motion.Builder message =
                Wire.Motion.newBuilder().setTimeMs(motion.timeMs()).setPosition(writePosition(motion.position()));
        if (!motion.velocity().equals(Vec3.ZERO)) {
            message.setVelocity(writeRate(motion.velocity()));
        }
        if (!motion.acceleration().equals(Vec3.ZERO)) {
            message.setAcceleration(writeRate(motion.acceleration()));
        }
        Orientation orientation = motion.orientation();
        if (!orientation.equals(Orientation.ZERO)) {
            message.setOrientation(writeAngles(orientation.roll(), orientation.pitch(), orientation.yaw()));
        }
        Vec3 spin = motion.angularVelocity();
        if (!spin.equals(Vec3.ZERO)) {
            message.setAngularVelocity(writeAngles(spin.x(), spin.y(), spin.z()));
        }
        return message.setInBodyAxes(motion.inBodyAxes())
                .setWalkMs(motion.walkMs())
                .setStopMs(motion.stopMs())
                .setMaxSpeedCmPerS(Centimetres.of(motion.maxSpeed()))
                .build();
    }

    public static Motion read(Wire.Motion message) {
        Wire.Vector angles = message.getOrientation();
        Wire.Vector spin = message.getAngularVelocity();
        return new Motion(
                message.getTimeMs(),
                read(message.getPosition()),
                read(message.getVelocity()),
                read(message.getAcceleration()),
                Milliradians.toOrientation(angles.getX(), angles.getY(), angles.getZ()),
                Milliradians.toAngularVelocity(spin.getX(), spin.getY(), spin.getZ()),
                message.getInBodyAxes(),
                message.getWalkMs(),
                Centimetres.toMetres(message.getMaxSpeedCmPerS()),
                message.getStopMs());
    }

    public static Wire.Vector writePosition(Vec3 position) {
        return vector(
                Centimetres.ofPosition(position.x()),
                Centimetres.ofPosition(position.y()),
                Centimetres.ofPosition(position.z()));
    }

    public static Vec3 read(Wire.Vector vector) {
        return Centimetres.toMetres(vector.getX(), vector.getY(), vector.getZ());
    }

    private static Wire.Vector writeRate(Vec3 rate) {
        return vector(Centimetres.of(rate.x()), Centimetres.of(rate.y()), Centimetres.of(rate.z()));
    }

    private static Wire.Vector writeAngles(double x, double y, double z) {
        return vector(Milliradians.of(x), Milliradians.of(y), Milliradians.of(z));
    }

    private static Wire.Vector vector(int x, int y, int z) {
        return Wire.Vector.newBuilder().setX(x).setY(y).setZ(z).build();
    }
}
