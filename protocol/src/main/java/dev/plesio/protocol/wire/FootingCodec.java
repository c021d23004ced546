package dev.plesio.protocol.wire;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.MovementConstraints;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.v1.Wire;

/** Converts {@link MovementConstraints} to and from the wire's {@code Footing} message. */
public final class FootingCodec {
    private FootingCodec() {}

    public static Wire.Footing write(MovementConstraints constraints) {
        Wire.Footing.Builder message = Wire.Footing.newBuilder()
                .setNumber(constraints.number())
                .setMaxSpeedCmPerS(Centimetres.of(constraints.maxSpeed()));
        for (Patch patch : constraints.patches()) {
            message.addPatches(Wire.Patch.newBuilder()
                    .setX(patch.x())
                    .setY(patch.y())
                    .setWidth(patch.width())
                    .setHeight(patch.height())
                    .setBlocked(patch.blocked()));
        }
        return message.build();
    }

    public static MovementConstraints read(Wire.Footing message) {
        return new MovementConstraints(
                message.getNumber(),
                Centimetres.toMetres(Math.max(0, message.getMaxSpeedCmPerS())),
                message.getPatchesList().stream()
                        .map(patch -> new Patch(
                                patch.getX(), patch.getY(), patch.getWidth(), patch.getHeight(), patch.getBlocked()))
                        .toList());
    }
}
