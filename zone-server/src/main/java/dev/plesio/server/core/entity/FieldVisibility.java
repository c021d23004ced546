package dev.plesio.server.core.entity;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.io.IOException;

/** Applies the {@code seen_by} option, which says who may see each field of a game's state. */
public final class FieldVisibility {
    static final ClassValue<FieldVisibility> BY_TYPE = new ClassValue<>() {
        @Override
        protected FieldVisibility computeValue(Class<?> type) {
            return new FieldVisibility(
                    Prototypes.of(type.asSubclass(Message.class)).getDescriptorForType());
        }
    };

    // Field numbers. Reading a field's option takes longer than encoding the field.
    private final IntSet forAll = new IntOpenHashSet();
    private final IntSet forOwner = new IntOpenHashSet();

    private FieldVisibility(Descriptor type) {
        for (FieldDescriptor field : type.getFields()) {
            if (of(field) == Audience.ALL) {
                forAll.add(field.getNumber());
            }
            if (of(field) == Audience.ALL || of(field) == Audience.OWNER) {
                forOwner.add(field.getNumber());
            }
        }
    }

    /** Whether the owner sees more than others do. */
    boolean hasOwnerFields() {
        return forOwner.size() > forAll.size();
    }

    /** The fields of an encoded state that the audience may see. A field without the option is hidden. */
    ByteString filter(byte[] state, Audience audience) {
        IntSet visible = audience == Audience.OWNER ? forOwner : forAll;
        ByteString shown = ByteString.EMPTY;
        CodedInputStream in = CodedInputStream.newInstance(state);
        // Visible fields that lie side by side are taken as one piece, which starts here.
        int from = 0;
        try {
            for (int start = 0; start < state.length; start = in.getTotalBytesRead()) {
                int tag = in.readTag();
                in.skipField(tag);
                if (!visible.contains(WireFormat.getTagFieldNumber(tag))) {
                    shown = plus(shown, state, from, start);
                    from = in.getTotalBytesRead();
                }
            }
        } catch (IOException e) {
            throw new IllegalStateException("protobuf cannot read the state that it wrote", e);
        }
        return plus(shown, state, from, state.length);
    }

    private static ByteString plus(ByteString shown, byte[] state, int from, int to) {
        return from == to ? shown : shown.concat(UnsafeByteOperations.unsafeWrap(state, from, to - from));
    }

    public static Audience of(FieldDescriptor field) {
        return field.getOptions().getExtension(Options.field).getSeenBy();
    }
}
