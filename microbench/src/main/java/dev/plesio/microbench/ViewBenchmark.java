package dev.plesio.microbench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One second of a gateway's views, without the sockets. So 100 ms for that is a tenth of a core. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // Set by JMH.
public class ViewBenchmark {
    private static final int FILLING_S = 10;

    @Param({"field", "crowd"})
    public String workload;

    private ViewWorkload audience;

    @Setup
    public void fill() {
        audience = workload.equals("field") ? new ViewWorkload(4_000, 770) : new ViewWorkload(2_500, 35);
        for (int second = 0; second < FILLING_S; second++) {
            audience.runSecond();
        }
    }

    @Benchmark
    public long second() {
        return audience.runSecond();
    }
}
