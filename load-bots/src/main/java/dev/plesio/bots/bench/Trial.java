package dev.plesio.bots.bench;

import dev.plesio.bots.bench.load.LoadGenerator;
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
 * How one load is measured: players log in, the server warms up, and then it is watched.
 *
 * @param warmUp the longest that one process may take to compile its code
 */
record Trial(Workload workload, int serverCore, Duration warmUp, Duration duration) {
    /** Half of what a node takes by default. */
    private static final double LOGINS_PER_S = 250;

    private static final Duration LOGIN_GRACE = Duration.ofSeconds(20);

    /** A join's logins are offered over this long, which leaves the last a second to get in. */
    private static final double SURGE_S = 9;

    /** Enough to make a server's code hot, and few enough for it to carry them while that code is cold. */
    private static final int FIRST_IN_FIELD = 1_000;

    private static final int FIRST_IN_CROWD = 400;

    private static final Duration SETTLING = Duration.ofSeconds(5);

    /** A view of thousands fills at the pace of its budget. */
    private static final Duration FILLING = Duration.ofSeconds(12);

    private static final Duration COMPILER_SAMPLE = Duration.ofSeconds(3);
    private static final double IDLE_COMPILER_CORES = 0.03;

    LoadResult run(Server server, int players) throws BenchException {
        LoadSpec spec = workload.cast(players);
        try (LoadGenerator load = new LoadGenerator(spec, server.open(spec.sideM()))) {
            LoadResult result = workload == Workload.JOIN ? join(server, load, spec) : play(server, load, spec);
            server.finish(load);
            return result;
        } catch (UncheckedIOException e) {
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

    private LoadResult play(Server server, LoadGenerator load, LoadSpec spec) throws BenchException {
        int first = Math.min(spec.players(), workload == Workload.CROWD ? FIRST_IN_CROWD : FIRST_IN_FIELD);
        Duration patience = warmUp.multipliedBy(server.pids().size());
        long startNs = System.nanoTime();
        // Nodes that share the core with their compilers may put logins off as overloaded, for as long as those work.
        if (load.admit(first, LOGINS_PER_S, loginTime(first).plus(patience))) {
            Duration overdue = Duration.ofNanos(System.nanoTime() - startNs).minus(loginTime(first));
            patience = awaitCompilers(server, load, overdue.isNegative() ? patience : patience.minus(overdue));
            if (load.admit(spec.players(), LOGINS_PER_S, loginTime(spec.players() - first))) {
                Duration settling = workload == Workload.CROWD ? FILLING : SETTLING;
                load.runFor(settling.compareTo(warmUp) < 0 ? settling : warmUp);
                awaitCompilers(server, load, patience);
            }
        }
        return watch(server, load, spec, () -> load.runFor(duration));
    }

    private LoadResult join(Server server, LoadGenerator load, LoadSpec spec) throws BenchException {
        int residents = spec.probesAmong();
        int logins = spec.players() - residents;
        load.admit(residents, LOGINS_PER_S, loginTime(residents));
        awaitCompilers(server, load, warmUp);
        return watch(server, load, spec, () -> load.admit(spec.players(), logins / SURGE_S, loginTime(logins)));
    }

    private LoadResult watch(Server server, LoadGenerator load, LoadSpec spec, Runnable play) throws BenchException {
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
        OptionalDouble grownBytes = heapStats.isEmpty() ? OptionalDouble.empty() : weigh(heapStats.get(), load);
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

    /** Plays on meanwhile, so that nothing piles up in the server. Empty if a node has died, which its players show. */
    private static OptionalDouble weigh(HeapStats heapStats, LoadGenerator load) {
        FutureTask<Long> weighing = new FutureTask<>(heapStats::grownBytes);
        Thread thread = new Thread(weighing, "plesio-weigh");
        thread.setDaemon(true);
        thread.start();
        try {
            return load.runUntil(weighing::isDone, LOGIN_GRACE)
                    ? OptionalDouble.of((double) weighing.get())
                    : OptionalDouble.empty();
        } catch (ExecutionException | InterruptedException e) {
            return OptionalDouble.empty();
        }
    }

    /** Plays until the compilers have all but stopped, and returns what is left of the patience. */
    private static Duration awaitCompilers(Server server, LoadGenerator load, Duration patience) {
        Duration left = patience;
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

    private static long generatorCpuMs(Server server) {
        return ProcessStats.cpuMs(ProcessHandle.current().pid()) + sum(server.probePids(), ProcessStats::cpuMs);
    }

    private static long sum(List<Long> pids, ToLongFunction<Long> figure) {
        return pids.stream().mapToLong(figure).sum();
    }
}
