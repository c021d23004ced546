package dev.plesio.client.internal.net;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.io.IOException;

/**
 * Estimates the memory that a packet will take once parsed, without parsing it. Its length is no guide, because two
 * bytes on the wire can become a whole object. Unknown fields count nothing, as the parser discards them.
 */
final class FrameSizeEstimate {
    private static final int FRAME_BYTES = 256;
    private static final int OBJECT_BYTES = 64;

    private FrameSizeEstimate() {}

    static long of(byte[] frame) throws IOException {
        return FRAME_BYTES + ofFields(CodedInputStream.newInstance(frame), ServerFrame.getDescriptor());
    }

    /** No wire message contains itself, so the recursion is bounded. */
    private static long ofFields(CodedInputStream in, Descriptor type) throws IOException {
        long bytes = 0;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            if (field == null || WireFormat.getTagWireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                in.skipField(tag);
                bytes += field != null && field.isRepeated() ? Long.BYTES : 0;
            } else if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                int outer = in.pushLimit(in.readRawVarint32());
                bytes += OBJECT_BYTES + ofFields(in, field.getMessageType());
                in.popLimit(outer);
            } else {
                int length = in.readRawVarint32();
                in.skipRawBytes(length);
                bytes += OBJECT_BYTES + (long) length * (field.isPackable() ? Integer.BYTES : Character.BYTES);
            }
        }
        return bytes;
    }
}
