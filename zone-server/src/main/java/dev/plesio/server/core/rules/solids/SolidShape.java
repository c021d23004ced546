package dev.plesio.server.core.rules.solids;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.SolidCodec;
import dev.plesio.server.core.entity.CachedMessage;
import dev.plesio.server.core.rules.definition.DefinitionException;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The box of a solid kind.
 *
 * @param prototype the default instance of the kind's state
 * @param size the box's width, depth and height, in centimetres
 * @param openField the field of the state that says whether it lets everything pass
 */
public record SolidShape(
        Message prototype, Wire.Vector size, @Nullable FieldDescriptor openField) {
    /** Throws a {@link DefinitionException} if a side is out of range. */
    public static SolidShape of(Message prototype, double widthM, double depthM, double heightM) {
        if (!DoubleStream.of(widthM, depthM, heightM).allMatch(side -> side >= 0.01 && side <= Solid.MAX_SIDE_M)) {
            throw new DefinitionException(
                    "the box of " + prototype.getDescriptorForType().getFullName() + " is " + widthM + " by " + depthM
                            + " by " + heightM + " m, but each side must be from 0.01 to " + Solid.MAX_SIDE_M + " m");
        }
        Wire.Vector size = Wire.Vector.newBuilder()
                .setX(Centimetres.of(widthM))
                .setY(Centimetres.of(depthM))
                .setZ(Centimetres.of(heightM))
                .build();
        return new SolidShape(prototype, size, null);
    }

    /** Throws a {@link DefinitionException} if the state has no such field, or it is not one bool. */
    public SolidShape openWhen(String name) {
        FieldDescriptor field = prototype.getDescriptorForType().findFieldByName(name);
        if (field == null || field.isRepeated() || field.getType() != FieldDescriptor.Type.BOOL) {
            throw new DefinitionException(
                    prototype.getDescriptorForType().getFullName() + " has no bool field " + name + " to open it");
        }
        return new SolidShape(prototype, size, field);
    }

    /** The box of an entity that stands like this. */
    public Box boxAt(Motion pose) {
        return SolidCodec.boxOf(pose, size);
    }

    /** How far the box reaches from its entity's position along either axis of the ground. */
    public double reachM() {
        return Centimetres.toMetres(Math.max(size.getX(), size.getY()) + 1) / 2;
    }

    public boolean isOpen(CachedMessage state) {
        return openField != null && (Boolean) state.as(prototype.getClass()).getField(openField);
    }
}
