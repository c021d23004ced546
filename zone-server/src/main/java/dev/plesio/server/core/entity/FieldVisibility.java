package dev.plesio.server.core.entity;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import java.io.IOException;

/** Applies the {@code seen_by} option, which says who may see each field of a game's state. */
public final class FieldVisibility {
    private FieldVisibility() {}

    /** Copies from an encoded state the fields that the audience may see. A field without the option is hidden. */
    static ByteString filter(Descriptor type, byte[] state, Audience audience) {
        byte[] shown = new byte[state.length];
        int length = 0;
        CodedInputStream in = CodedInputStream.newInstance(state);
        try {
            for (int start = 0; !in.isAtEnd(); start = in.getTotalBytesRead()) {
                int tag = in.readTag();
                in.skipField(tag);
                FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
                if (field != null && isVisible(of(field), audience)) {
                    System.arraycopy(state, start, shown, length, in.getTotalBytesRead() - start);
                    length += in.getTotalBytesRead() - start;
                }
            }
        } catch (IOException e) {
            throw new IllegalStateException("protobuf cannot read the state that it wrote", e);
        }
        return ByteString.copyFrom(shown, 0, length);
    }

    private static boolean isVisible(Audience seenBy, Audience audience) {
        return seenBy == Audience.ALL || seenBy == audience;
    }

    public static Audience of(FieldDescriptor field) {
        return field.getOptions().getExtension(Options.field).getSeenBy();
    }
}
