package dev.plesio.server.game;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Who may see which fields of a state, as its options say. */
final class Audiences {
    private Audiences() {}

    /**
     * Copies out of an encoded state the fields that an audience may see. So a field is hidden unless its
     * option says otherwise.
     */
    static ByteString filter(Descriptor type, byte[] state, Audience audience) {
        byte[] shown = new byte[state.length];
        int length = 0;
        CodedInputStream in = CodedInputStream.newInstance(state);
        try {
            for (int start = 0; !in.isAtEnd(); start = in.getTotalBytesRead()) {
                int tag = in.readTag();
                in.skipField(tag);
                FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
                if (field != null && reaches(of(field), audience)) {
                    System.arraycopy(state, start, shown, length, in.getTotalBytesRead() - start);
                    length += in.getTotalBytesRead() - start;
                }
            }
        } catch (IOException e) {
            throw new IllegalStateException("protobuf cannot read the state that it wrote", e);
        }
        return ByteString.copyFrom(shown, 0, length);
    }

    /** A field is sent whole, so a message inside it must not expect to hide some of its own. */
    static void check(Descriptor state) {
        for (FieldDescriptor field : state.getFields()) {
            checkInside(field, field, new HashSet<>());
        }
    }

    private static void checkInside(FieldDescriptor outer, FieldDescriptor field, Set<Descriptor> seen) {
        if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE || !seen.add(field.getMessageType())) {
            return;
        }
        List<FieldDescriptor> parts = field.getMessageType().getFields();
        boolean hasOptions = parts.stream().anyMatch(part -> part.getOptions().hasExtension(Options.field));
        for (FieldDescriptor part : parts) {
            if (hasOptions && of(part).compareTo(of(outer)) < 0) {
                throw new DefinitionException(part.getFullName() + " is seen by " + of(part) + ", but lies in "
                        + outer.getFullName() + ", which is sent whole to " + of(outer));
            }
            checkInside(outer, part, seen);
        }
    }

    private static boolean reaches(Audience seenBy, Audience audience) {
        return seenBy == Audience.ALL || seenBy == audience;
    }

    private static Audience of(FieldDescriptor field) {
        return field.getOptions().getExtension(Options.field).getSeenBy();
    }
}
