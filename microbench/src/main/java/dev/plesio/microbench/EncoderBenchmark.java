package dev.plesio.microbench;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.wire.FrameWriter;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The encoding that a zone does once for each move, and that a gateway does for each packet. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class EncoderBenchmark {
    private static final int MOTIONS = 1_024;
    private static final int RECORDS_PER_FRAME = 100;

    private final Motion[] motions = new Motion[MOTIONS];
    private final byte[][] bodies = new byte[MOTIONS][];
    private final FrameWriter writer = new FrameWriter();
    private int turn;

    public EncoderBenchmark() {
        WorldInfo world = FlatWorlds.of(1_024);
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < MOTIONS; i++) {
            motions[i] = FlatWorlds.walk(world, FlatWorlds.anywhere(world, random), i, random);
            bodies[i] = MotionRecords.encodeBody(motions[i]);
        }
    }

    @Benchmark
    public byte[] motion() {
        return MotionRecords.encodeBody(motions[next()]);
    }

    @Benchmark
    public ByteBuffer frameOfAHundred() {
        writer.begin(MOTIONS, 50);
        for (int record = 0; record < RECORDS_PER_FRAME; record++) {
            int index = next();
            writer.motion(index, motions[index].timeMs(), bodies[index], bodies[index].length);
        }
        return writer.finish();
    }

    private int next() {
        turn = (turn + 1) % MOTIONS;
        return turn;
    }
}
