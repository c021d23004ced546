package dev.plesio.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Compares the hand-written encoding with the generated protobuf code. */
class FramesTest {
    private static final long NOW_MS = 60L * 24 * 3_600_000;

    private final FrameWriter writer = new FrameWriter();

    @Test
    void generatedParserReadsEveryField() throws IOException {
        ServerFrame ping = ServerFrame.newBuilder()
                .setPing(Wire.Ping.newBuilder().setNumber(7))
                .build();
        writer.begin(NOW_MS, -NOW_MS);
        writer.timeModified(0);
        writer.merge(ping.toByteArray());
        writer.settled(1L << 40);
        writer.leave(0);
        writer.leave(70_000);
        writer.arrival(300, 0x8102030405060708L);
        write(300, new Motion(NOW_MS + 2, new Vec3(1, 2, 5), new Vec3(3, 4, 6), new Vec3(7, 8, -9)));

        assertThat(ServerFrame.parseFrom(writer.finish()))
                .isEqualTo(ping.toBuilder()
                        .setTimeStepMs(-NOW_MS)
                        .setTimeModifiedMs(0)
                        .setSettled(1L << 40)
                        .addAllLeaves(List.of(0, 70_000))
                        .addArrivals(Wire.Arrival.newBuilder().setHandle(300).setId(0x8102030405060708L))
                        .addAllMotions(List.of(300, -2, 511, 100, 200, 300, 400, 500, 600, 700, 800, -900))
                        .build());
    }

    @Test
    void rotationAndWalkTakeTheBitsThatTheSchemaGivesThem() throws IOException {
        writer.begin(NOW_MS, 0);
        write(
                1,
                new Motion(
                        NOW_MS,
                        Vec3.ZERO,
                        Vec3.ZERO,
                        Vec3.ZERO,
                        new Orientation(0.1, 0.2, 0.3),
                        new Vec3(4, 5, 6),
                        true,
                        77));

        assertThat(ServerFrame.parseFrom(writer.finish()).getMotionsList())
                .containsExactly(1, 0, 0xFF << 9, 300, 6_000, 77, 1, 200, 100, 4_000, 5_000);
    }

    @Test
    void nextFrameKeepsNothingOfTheLast() throws IOException {
        writer.begin(NOW_MS, 1);
        writer.settled(5);
        writer.leave(1);
        write(2, Motion.standing(NOW_MS, Vec3.ZERO));
        writer.finish();

        writer.begin(NOW_MS, 50);

        assertThat(ServerFrame.parseFrom(writer.finish()))
                .isEqualTo(ServerFrame.newBuilder().setTimeStepMs(50).build());
    }

    @Test
    void workedExampleInTheManualIsWhatTheWriterWrites() throws IOException {
        writer.begin(NOW_MS, 50);
        write(3, Motion.walking(NOW_MS - 40, Vec3.of(120.5, 64), Vec3.of(3, -4)));

        String bytes = HexFormat.ofDelimiter(" ")
                .formatHex(ByteString.copyFrom(writer.finish()).toByteArray());

        assertThat(bytes).isEqualTo("08 64 52 0c 06 50 1e a4 bc 01 80 64 d8 04 9f 06");
        assertThat(Path.of(System.getProperty("plesio.root"), "docs", "reference", "wire.md"))
                .content(StandardCharsets.UTF_8)
                .contains(bytes);
    }

    @Property(tries = 100, seed = "5")
    void motionsCrossTheWireAsTheirSenderRoundedThem(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Map<Integer, Motion> rounded = new HashMap<>();
        writer.begin(NOW_MS, 0);
        for (int handle = random.nextInt(200); handle >= 0; handle--) {
            Vec3 angles = vector(random, Math.PI);
            Motion motion = new Motion(
                    NOW_MS - random.nextInt(10_000),
                    vector(random, 1e7),
                    vector(random, 10),
                    vector(random, 100),
                    new Orientation(angles.x(), angles.y(), angles.z()),
                    vector(random, 5),
                    random.nextBoolean(),
                    random.nextInt(2) * random.nextInt(6_000));
            write(handle, motion);
            rounded.put(handle, motion.rounded());

            assertThat(MotionCodec.read(
                            Wire.Motion.parseFrom(MotionCodec.write(motion).toByteArray())))
                    .isEqualTo(motion.rounded());
            assertThat(MotionRecords.decodeBody(motion.timeMs(), MotionRecords.encodeBody(motion)))
                    .isEqualTo(motion.rounded());
        }

        assertThat(read(ServerFrame.parseFrom(writer.finish()))).isEqualTo(rounded);
    }

    @Test
    void everyCentimetreIsExactAHundredKilometresOut() throws IOException {
        for (int cm = 10_000_000; cm < 10_001_000; cm++) {
            Motion far = Motion.standing(NOW_MS, Vec3.of(cm / 100.0, -cm / 100.0));
            writer.begin(NOW_MS, 0);
            write(1, far);

            assertThat(read(ServerFrame.parseFrom(writer.finish()))).containsEntry(1, far);
            assertThat(MotionCodec.write(far).getPosition().getY()).isEqualTo(-cm);
        }
    }

    @Test
    void walkerTakesAtMostSixteenBytesWithinTenKilometres() {
        writer.begin(NOW_MS, 0);
        int header = writer.size();

        write(8_000, Motion.walking(NOW_MS - 6_000, Vec3.of(10_000, -10_000), Vec3.of(-4.24, 4.24)));

        assertThat(writer.size() - header).isLessThanOrEqualTo(16);
    }

    @Test
    void ageTooLargeForTheWireDoesNotWrapIntoTheFuture() throws IOException {
        writer.begin(NOW_MS, 0);
        write(1, Motion.standing(NOW_MS - (1L << 31) - 5, Vec3.ZERO));

        assertThat(ServerFrame.parseFrom(writer.finish()).getMotions(1)).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void valuesOfUnknownBitsAreSkipped() {
        ServerFrame frame = records(1, 0, 1 | 1 << 25 | 1 << 31, 100, 77, 88, 2, 0, 2, 300);

        assertThat(read(frame))
                .isEqualTo(
                        Map.of(1, Motion.standing(NOW_MS, Vec3.of(1, 0)), 2, Motion.standing(NOW_MS, Vec3.of(0, 3))));
    }

    @Test
    void recordThatIsCutShortIsRefused() {
        for (ServerFrame frame : List.of(records(1), records(1, 0), records(1, 0, 3, 100), records(1, 0, 1 << 18))) {
            assertThatIllegalArgumentException().isThrownBy(() -> read(frame)).withMessageContaining("cut short");
        }
    }

    private void write(int handle, Motion motion) {
        byte[] body = MotionRecords.encodeBody(motion);
        writer.motion(handle, motion.timeMs(), body, body.length);
    }

    private static ServerFrame records(Integer... numbers) {
        return ServerFrame.newBuilder().addAllMotions(List.of(numbers)).build();
    }

    private static Map<Integer, Motion> read(ServerFrame frame) {
        Map<Integer, Motion> motions = new HashMap<>();
        MotionRecords.read(frame, NOW_MS, motions::put);
        return motions;
    }

    private static Vec3 vector(Random random, double limit) {
        double[] axes = random.doubles(3, -limit, limit)
                .map(axis -> random.nextBoolean() ? 0 : axis)
                .toArray();
        return new Vec3(axes[0], axes[1], axes[2]);
    }
}
