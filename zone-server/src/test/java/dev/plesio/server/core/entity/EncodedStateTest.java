package dev.plesio.server.core.entity;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.StringValue;
import com.google.protobuf.UInt32Value;
import dev.plesio.protocol.options.Options;
import dev.plesio.protocol.options.Options.Field.Audience;
import org.junit.jupiter.api.Test;

class EncodedStateTest {
    @Test
    void valueOfAnotherTypeUnderAPublicFieldsNumberStaysHidden() throws Exception {
        Descriptor type = withOnePublicNumber();
        ByteString number = UInt32Value.of(7).toByteString();
        ByteString both =
                number.concat(StringValue.of("an older version's secret").toByteString());

        EncodedState encodedState = EncodedState.of(1, DynamicMessage.parseFrom(type, both));

        assertThat(encodedState.whole()).isEqualTo(both.toByteArray());
        assertThat(encodedState.publicView().getFields().toByteArray()).isEqualTo(number.toByteArray());
        assertThat(encodedState.ownersView().getFields().toByteArray()).isEqualTo(number.toByteArray());
    }

    private static Descriptor withOnePublicNumber() throws Exception {
        FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder().setName("state.proto");
        FieldDescriptorProto.Builder field = file.addMessageTypeBuilder()
                .setName("State")
                .addFieldBuilder()
                .setName("level")
                .setNumber(1)
                .setType(FieldDescriptorProto.Type.TYPE_UINT32);
        field.getOptionsBuilder()
                .setExtension(
                        Options.field,
                        field.getOptions().getExtension(Options.field).toBuilder()
                                .setSeenBy(Audience.ALL)
                                .build());
        return FileDescriptor.buildFrom(file.build(), new FileDescriptor[0]).findMessageTypeByName("State");
    }
}
