package dev.plesio.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.PeerPacket;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Recorded bytes keep their meaning. The conformance vectors cannot show that, since they are JSON. */
class WireCompatibilityTest {
    private static final Path FIELDS = Path.of(System.getProperty("plesio.root"), "compatibility/wire-fields.txt");
    private static final Path RECORD = FIELDS.resolveSibling("motion-record.txt");
    private static final HexFormat HEX = HexFormat.of();
    private static final Map<String, Descriptor> TYPES = new TreeMap<>();

    /** No two values are alike, so none can take another's place. */
    private static final Motion MOTION = new Motion(
            1_000,
            new Vec3(1, 2, 3),
            new Vec3(-4, 5, 6),
            new Vec3(7, -8, 9),
            new Orientation(0.125, 0.25, 0.375),
            new Vec3(0.5, 0.625, -0.75),
            true,
            1_234,
            11);

    @BeforeAll
    static void findTypes() throws IOException {
        List.of(ClientFrame.getDescriptor(), ServerFrame.getDescriptor(), PeerPacket.getDescriptor())
                .forEach(WireCompatibilityTest::add);
        if (Boolean.getBoolean("plesio.record")) {
            Files.write(FIELDS, sampleOfEveryField());
            Files.write(RECORD, List.of(HEX.formatHex(MotionRecords.encodeBody(MOTION))));
        }
    }

    @Test
    void recordedBytesOfEveryFieldDecodeAsTheyDid() throws IOException {
        assertThat(Files.readAllLines(FIELDS)).isNotEmpty().allSatisfy(line -> {
            String[] cells = line.split(" ", 3);
            assertThat(TYPES).containsKey(cells[0]);
            assertThat(line(DynamicMessage.parseFrom(TYPES.get(cells[0]), HEX.parseHex(cells[1]))))
                    .isEqualTo(line);
        });
    }

    @Test
    void recordedMotionRecordDecodesAsItDid() throws IOException {
        byte[] body = HEX.parseHex(Files.readString(RECORD).strip());

        assertThat(MotionRecords.decodeBody(MOTION.timeMs(), body)).isEqualTo(MOTION);
    }

    private static void add(Descriptor type) {
        if (TYPES.put(type.getFullName(), type) == null) {
            type.getFields().stream()
                    .filter(field -> field.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                    .forEach(field -> add(field.getMessageType()));
        }
    }

    private static List<String> sampleOfEveryField() {
        List<String> lines = new ArrayList<>();
        for (Descriptor type : TYPES.values()) {
            for (FieldDescriptor field : type.getFields()) {
                for (Object value : samples(field)) {
                    lines.add(line(DynamicMessage.newBuilder(type)
                            .setField(field, field.isRepeated() ? List.of(value, value) : value)
                            .build()));
                }
            }
        }
        return lines;
    }

    /** A number has its highest bit set, which each of protobuf's integer types writes or reads differently. */
    private static List<?> samples(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT -> List.of(-300);
            case LONG -> List.of(-5_000_000_000L);
            case FLOAT -> List.of(1.5f);
            case DOUBLE -> List.of(1.5);
            case BOOLEAN -> List.of(true);
            case STRING -> List.of("text");
            case BYTE_STRING -> List.of(ByteString.fromHex("00ff"));
            case MESSAGE -> List.of(DynamicMessage.getDefaultInstance(field.getMessageType()));
            case ENUM ->
                field.getEnumType().getValues().stream()
                        .filter(value -> value.getNumber() != 0)
                        .toList();
        };
    }

    private static String line(DynamicMessage message) {
        return message.getDescriptorForType().getFullName() + " " + HEX.formatHex(message.toByteArray()) + " "
                + TextFormat.printer().printToString(message).strip().replaceAll("\\s+", " ");
    }
}
