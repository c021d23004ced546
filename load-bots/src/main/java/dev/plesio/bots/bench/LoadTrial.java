package dev.plesio.bots.bench;

import dev.plesio.bots.PlanException;
import dev.plesio.bots.bench.load.Load;
import dev.plesio.bots.bench.load.LoadSpec;
import dev.plesio.bots.bench.load.Observed;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.ToLongFunction;

/**
 * Measures one load: the players log in, the server warms up, and then the measurements are taken.
 *
 * @param warmUp the longest that one process may take to compile its code
 */
record LoadTrial(Workload workload, int serverCore, Duration warmUp, Duration duration) {
    /** Half of a node's default limit. */
    private static final double LOGINS_PER_S = 250;

    private static final Duration LOGIN_GRACE = Duration.ofSeconds(20);

    /** The {@code join} workload spreads its logins over this long, which leaves the last one a second to enter. */
    private static final double SURGE_S = 9;

    /** The first players: enough to trigger the JIT, and few enough for a server to hold before it has compiled. */
    private static final int FIRST_IN_FIELD = 1_000;

    private static final int FIRST_IN_CROWD_OR_GAME = 400;

    private static final Duration SETTLING = Duration.ofSeconds(5);

    /** How long a view of thousands takes to fill, at the rate of its bandwidth budget. */
    private static final Duration FILLING = Duration.ofSeconds(12);

    private static final Duration COMPILER_SAMPLE = Duration.ofSeconds(3);
    private static final double IDLE_COMPILER_CORES = 0.03;

    LoadResult run(BenchServer server, int players) throws BenchException {
        LoadSpec spec = workload.loadSpec(players);
        try (Load load = server.open(spec)) {
            LoadResult result = workload == Workload.JOIN ? join(server, load, spec) : play(server, load, spec);
            server.finish(load);
            return result;
        } catch (UncheckedIOException | PlanException e) {
            throw new BenchException(String.valueOf(e.getMessage()), e);
        }
    }

    /** The longest that {@link #run} takes on one process, short of starting it. */
    Duration longest(int players) {
        return loginTime(players)
                .plus(LOGIN_GRACE)
                .plus(warmUp)
                .plus(FILLING)
                .plus(duration)
                .plusSeconds(20);
    }

    private LoadResult play(BenchServer server, Load load, LoadSpec spec) throws BenchException {
        int first = Math.min(
                spec.players(),
                workload == Workload.CROWD || workload == Workload.GAME ? FIRST_IN_CROWD_OR_GAME : FIRST_IN_FIELD);
        Duration timeLeft = warmUp.multipliedBy(server.pids().size());
        long startNs = System.nanoTime();
        // A node shares its core with its JIT, and may defer logins as overloaded for as long as that is busy.
        if (load.admit(first, LOGINS_PER_S, loginTime(first).plus(timeLeft))) {
            Duration overdue = Duration.ofNanos(System.nanoTime() - startNs).minus(loginTime(first));
            timeLeft = awaitCompilers(server, load, overdue.isNegative() ? timeLeft : timeLeft.minus(overdue));
            if (load.admit(spec.players(), LOGINS_PER_S, loginTime(spec.players() - first))) {
                Duration settling = workload == Workload.CROWD ? FILLING : SETTLING;
                load.runFor(settling.compareTo(warmUp) < 0 ? settling : warmUp);
                awaitCompilers(server, load, timeLeft);
            }
        }
        return measure(server, load, spec, () -> load.runFor(duration));
    }

    private LoadResult join(BenchServer server, Load load, LoadSpec spec) throws BenchException {
        int initial = spec.probesAmong();
        int logins = spec.players() - initial;
        load.admit(initial, LOGINS_PER_S, loginTime(initial));
        awaitCompilers(server, load, warmUp);
        return measure(server, load, spec, () -> load.admit(spec.players(), logins / SURGE_S, loginTime(logins)));
    }

    private LoadResult measure(BenchServer server, Load load, LoadSpec spec, Runnable play) throws BenchException {
        Optional<HeapStats> heapStats = server.heapStats();
        if (heapStats.isPresent()) {
            heapStats.get().forgetPauses();
        }
        long serverMs = sum(server.pids(), ProcessStats::cpuMs);
        long generatorMs = generatorCpuMs(server);
        long idleMs = ProcessStats.idleMs(serverCore);
        long startNs = System.nanoTime();
        load.begin();
        play.run();
        double elapsedMs = (System.nanoTime() - startNs) / 1e6;
        double serverCores = (sum(server.pids(), ProcessStats::cpuMs) - serverMs) / elapsedMs;
        double generatorCores = (generatorCpuMs(server) - generatorMs) / elapsedMs;
        double stolenCores = Math.max(0, 1 - serverCores - (ProcessStats.idleMs(serverCore) - idleMs) / elapsedMs);
        Observed observed = load.end();
        long residentBytes = sum(server.pids(), ProcessStats::residentBytes);
        OptionalDouble pauseMs = heapStats.isEmpty()
                ? OptionalDouble.empty()
                : OptionalDouble.of(heapStats.get().longestPauseMs());
        OptionalDouble grownBytes = heapStats.isEmpty() ? OptionalDouble.empty() : measureHeap(heapStats.get(), load);
        return new LoadResult(
                workload,
                spec.players(),
                elapsedMs / 1_000,
                observed,
                serverCores,
                stolenCores,
                generatorCores,
                residentBytes,
                grownBytes,
                pauseMs);
    }

    /**
     * Measures the heap while the load keeps running, so that no backlog builds up in the server. Empty if a node has
     * died, which the count of connected players shows.
     */
    private static OptionalDouble measureHeap(HeapStats heapStats, Load load) {
        FutureTask<Long> measuring = new FutureTask<>(heapStats::grownBytes);
        Thread thread = new Thread(measuring, "plesio-heap-size");
        thread.setDaemon(true);
        thread.start();
        try {
            return load.runUntil(measuring::isDone, LOGIN_GRACE)
                    ? OptionalDouble.of((double) measuring.get())
                    : OptionalDouble.empty();
        } catch (ExecutionException | InterruptedException e) {
            return OptionalDouble.empty();
        }
    }

    /** Runs the load until the JIT is nearly idle, and returns what is left of the time limit. */
    private static Duration awaitCompilers(BenchServer server, Load load, Duration timeLeft) {
        Duration left = timeLeft;
        while (left.compareTo(COMPILER_SAMPLE) >= 0) {
            long beforeMs = sum(server.pids(), ProcessStats::compilerMs);
            load.runFor(COMPILER_SAMPLE);
            left = left.minus(COMPILER_SAMPLE);
            if (sum(server.pids(), ProcessStats::compilerMs) - beforeMs
                    <= IDLE_COMPILER_CORES * COMPILER_SAMPLE.toMillis()) {
                break;
            }
        }
        return left;
    }

    private static Duration loginTime(int players) {
        return LOGIN_GRACE.plusMillis(Math.round(players * 1_000 / LOGINS_PER_S));
    }

    private static long generatorCpuMs(BenchServer server) {
        return ProcessStats.cpuMs(ProcessHandle.current().pid()) + sum(server.probePids(), ProcessStats::cpuMs);
    }

    private static long sum(List<Long> pids, ToLongFunction<Long> figure) {
        return pids.stream().mapToLong(figure).sum();
    }
}
