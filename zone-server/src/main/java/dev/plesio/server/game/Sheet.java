package dev.plesio.server.game;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import dev.plesio.protocol.v1.Wire;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An entity's state, encoded once for each audience.
 *
 * @param kind counts from 1; zero is no state
 * @param whole the game's message
 * @param forOwner a {@code State} with the fields that its owner may see
 * @param forAll a {@code State} with the fields that anyone may see
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to, and shared by all recipients.
public record Sheet(int kind, byte[] whole, byte[] forOwner, byte[] forAll) {
    public static final Sheet BLANK = new Sheet(0, new byte[0], new byte[0], new byte[0]);

    static final int MAX_BYTES = 4_096;

    static Sheet of(int kind, Message state) {
        if (state.getSerializedSize() > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "a state has at most " + MAX_BYTES + " bytes, and this one has " + state.getSerializedSize());
        }
        return new Sheet(
                kind,
                state.toByteArray(),
                visible(kind, state, EnumSet.of(Audience.OWNER, Audience.ALL)),
                visible(kind, state, EnumSet.of(Audience.ALL)));
    }

    /** A field is sent whole, so a message inside it must not expect to hide some of its own. */
    static void check(Descriptor state) {
        for (FieldDescriptor field : state.getFields()) {
            checkInside(field, field, new HashSet<>());
        }
    }

    public Wire.State ownersView() {
        return parse(forOwner);
    }

    public Wire.State publicView() {
        return parse(forAll);
    }

    /** Starts from nothing, so that a field is hidden unless its option says otherwise, unknown fields included. */
    private static byte[] visible(int kind, Message state, Set<Audience> audiences) {
        Message.Builder shown = state.newBuilderForType();
        state.getAllFields().forEach((field, value) -> {
            if (audiences.contains(audienceOf(field))) {
                shown.setField(field, value);
            }
        });
        return Wire.State.newBuilder()
                .setKind(kind)
                .setFields(shown.buildPartial().toByteString())
                .build()
                .toByteArray();
    }

    private static void checkInside(FieldDescriptor outer, FieldDescriptor field, Set<Descriptor> seen) {
        if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE || !seen.add(field.getMessageType())) {
            return;
        }
        List<FieldDescriptor> parts = field.getMessageType().getFields();
        boolean hasOptions = parts.stream().anyMatch(part -> part.getOptions().hasExtension(Options.field));
        for (FieldDescriptor part : parts) {
            if (hasOptions && audienceOf(part).compareTo(audienceOf(outer)) < 0) {
                throw new DefinitionException(part.getFullName() + " is seen by " + audienceOf(part) + ", but lies in "
                        + outer.getFullName() + ", which is sent whole to " + audienceOf(outer));
            }
            checkInside(outer, part, seen);
        }
    }

    private static Audience audienceOf(FieldDescriptor field) {
        return field.getOptions().getExtension(Options.field).getSeenBy();
    }

    private static Wire.State parse(byte[] bytes) {
        try {
            return Wire.State.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("a sheet does not hold a State", e);
        }
    }
}
