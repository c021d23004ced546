package dev.plesio.protocol.wire;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Footing;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.v1.Wire;

/** The {@code Footing} message. */
public final class Footings {
    private Footings() {}

    public static Wire.Footing write(Footing footing) {
        Wire.Footing.Builder message = Wire.Footing.newBuilder()
                .setNumber(footing.number())
                .setMaxSpeedCmPerS(Centimetres.of(footing.maxSpeed()));
        for (Patch patch : footing.patches()) {
            message.addPatches(Wire.Patch.newBuilder()
                    .setX(patch.x())
                    .setY(patch.y())
                    .setWidth(patch.width())
                    .setHeight(patch.height())
                    .setBlocked(patch.blocked()));
        }
        return message.build();
    }

    public static Footing read(Wire.Footing message) {
        return new Footing(
                message.getNumber(),
                Centimetres.toMetres(Math.max(0, message.getMaxSpeedCmPerS())),
                message.getPatchesList().stream()
                        .map(patch -> new Patch(
                                patch.getX(), patch.getY(), patch.getWidth(), patch.getHeight(), patch.getBlocked()))
                        .toList());
    }
}
