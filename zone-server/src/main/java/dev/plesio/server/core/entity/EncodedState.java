package dev.plesio.server.core.entity;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.options.Options.Field.Audience;
import dev.plesio.protocol.v1.Wire;
import java.util.Arrays;

/**
 * An entity's game state, encoded once for each audience so that sending it needs no more encoding.
 *
 * @param kind the number of the entity's kind, from 1; zero means that it has no state
 * @param message the game's message with all its fields
 * @param forOwner a wire {@code State} with the fields that the owning player may see
 * @param forAll a wire {@code State} with the fields that anyone may see
 */
@SuppressWarnings("ArrayRecordComponent") // The arrays are shared by all recipients, and never modified.
public record EncodedState(int kind, CachedMessage message, byte[] forOwner, byte[] forAll) {
    public static final EncodedState BLANK =
            new EncodedState(0, new CachedMessage(new byte[0]), new byte[0], new byte[0]);

    public static final int MAX_BYTES = 4_096;

    public static EncodedState of(int kind, Message state) {
        return BLANK.then(kind, state);
    }

    /** The state that follows this one, or this same object if it is no different. */
    public EncodedState then(int newKind, Message state) {
        if (state.getSerializedSize() > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "a state has at most " + MAX_BYTES + " bytes, and this one has " + state.getSerializedSize());
        }
        CachedMessage next = new CachedMessage(state);
        if (newKind == kind && Arrays.equals(next.bytes(), whole())) {
            return this;
        }
        // Drop unknown fields: after a game changes a field's type, an old secret value can have the number of a field
        // that is now public.
        byte[] known = state.getUnknownFields().isEmpty()
                ? next.bytes()
                : state.toBuilder()
                        .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                        .buildPartial()
                        .toByteArray();
        FieldVisibility fields = FieldVisibility.BY_TYPE.get(state.getClass());
        byte[] toAll = wrap(newKind, fields.filter(known, Audience.ALL));
        byte[] toOwner = fields.hasOwnerFields() ? wrap(newKind, fields.filter(known, Audience.OWNER)) : toAll;
        return new EncodedState(newKind, next, toOwner, toAll);
    }

    /** The encoded message with all its fields. */
    public byte[] whole() {
        return message.bytes();
    }

    public boolean isSameAs(EncodedState other) {
        return kind == other.kind && Arrays.equals(whole(), other.whole());
    }

    public Wire.State ownersView() {
        return parse(forOwner);
    }

    public Wire.State publicView() {
        return parse(forAll);
    }

    private static byte[] wrap(int kind, ByteString fields) {
        return Wire.State.newBuilder().setKind(kind).setFields(fields).build().toByteArray();
    }

    private static Wire.State parse(byte[] bytes) {
        return Prototypes.parse(Wire.State.class, UnsafeByteOperations.unsafeWrap(bytes))
                .orElseThrow();
    }
}
