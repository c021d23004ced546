package dev.plesio.microbench;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Verifier;
import dev.plesio.protocol.motion.VerifierState;
import dev.plesio.protocol.wire.WorldInfo;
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

/** Verifying one legal change of direction on flat ground. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class VerifierBenchmark {
    private static final int MOVES = 1_024;
    private static final long LEG_MS = 2_000;

    private final VerifierState[] before = new VerifierState[MOVES];
    private final Motion[] moves = new Motion[MOVES];
    private final Verifier verifier;
    private int turn;

    public VerifierBenchmark() {
        WorldInfo world = FlatWorlds.of(1_024);
        SplittableRandom random = new SplittableRandom(1);
        verifier = new Verifier(world.rules(), world.terrain());
        for (int i = 0; i < MOVES; i++) {
            Motion leg = FlatWorlds.walk(world, FlatWorlds.anywhere(world, random), 0, random);
            before[i] = VerifierState.fresh(leg, world.rules());
            moves[i] = FlatWorlds.walk(world, world.track(leg).positionAt(LEG_MS), LEG_MS, random);
            if (verifier.judge(before[i], moves[i], LEG_MS).refusal() != null) {
                throw new IllegalStateException("an honest move is refused, so this would measure the wrong path");
            }
        }
    }

    @Benchmark
    public Verifier.Verdict move() {
        turn = (turn + 1) % MOVES;
        return verifier.judge(before[turn], moves[turn], LEG_MS);
    }
}
