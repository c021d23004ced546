package dev.plesio.server.core.entity;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.StringValue;
import com.google.protobuf.UInt32Value;
import dev.plesio.server.sample.StateSamples.Numbered;
import org.junit.jupiter.api.Test;

class EncodedStateTest {
    @Test
    void valueOfAnotherTypeUnderAPublicFieldsNumberStaysHidden() throws Exception {

        ByteString number = UInt32Value.of(7).toByteString();
        ByteString both =
                number.concat(StringValue.of("an older version's secret").toByteString());

        EncodedState encodedState = EncodedState.of(1, Numbered.parseFrom(both));

        assertThat(encodedState.whole()).isEqualTo(both.toByteArray());
        assertThat(encodedState.publicView().getFields().toByteArray()).isEqualTo(number.toByteArray());
        assertThat(encodedState.ownersView().getFields().toByteArray()).isEqualTo(number.toByteArray());
    }
}
