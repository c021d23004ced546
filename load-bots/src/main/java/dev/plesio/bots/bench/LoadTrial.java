package dev.plesio.bots.bench;

import dev.plesio.bots.PlanException;
import dev.plesio.bots.bench.load.Load;
import dev.plesio.bots.bench.load.LoadSpec;
import dev.plesio.bots.bench.load.Observed;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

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

    /** Servers that are compared are held to a stricter limit: 3% of the core would be a tenth of what each uses. */
    private static final Duration COMPARED_COMPILER_SAMPLE = Duration.ofSeconds(9);

    private static final double COMPARED_IDLE_COMPILER_CORES = 0.01;

    /** The servers that share the core during a trial, and where their loads wait for each other. */
    private record Company(List<BenchServer> servers, Phaser phaser) {
        /** Every stage of a trial has a time limit of its own, so this one only has to be longer. */
        private static final Duration MAX_WAIT = Duration.ofDays(1);

        Company(List<BenchServer> servers) {
            this(servers, new Phaser(servers.size()));
        }

        /** Runs the load until every other has come as far, or has ended. */
        void awaitOthers(Load load) {
            int phase = phaser.arrive();
            load.runUntil(() -> phaser.getPhase() != phase, MAX_WAIT);
        }

        List<Long> pids() {
            return servers.stream().flatMap(server -> server.pids().stream()).toList();
        }
    }

    LoadResult run(BenchServer server, int players) throws BenchException {
        return runTogether(List.of(server), players).get(0);
    }

    /**
     * Puts the same load on each server, and measures all of them in the same seconds. A change in the machine's speed
     * then slows them alike.
     */
    List<LoadResult> runTogether(List<BenchServer> servers, int players) throws BenchException {
        LoadSpec spec = workload.loadSpec(players);
        Company company = new Company(servers);
        List<Load> loads = new ArrayList<>();
        try {
            for (BenchServer server : servers) {
                loads.add(server.open(spec));
            }
            List<LoadResult> results = runEach(company, loads, spec);
            for (int i = 0; i < servers.size(); i++) {
                servers.get(i).finish(loads.get(i));
            }
            return results;
        } catch (UncheckedIOException | PlanException e) {
            throw new BenchException(String.valueOf(e.getMessage()), e);
        } finally {
            loads.forEach(Load::close);
        }
    }

    /** Runs each load on a thread of its own, and waits for all of them even if one fails. */
    private List<LoadResult> runEach(Company company, List<Load> loads, LoadSpec spec) throws BenchException {
        List<Callable<LoadResult>> runs = IntStream.range(0, loads.size())
                .<Callable<LoadResult>>mapToObj(i -> () -> runOne(company, company.servers.get(i), loads.get(i), spec))
                .toList();
        ExecutorService threads = Executors.newCachedThreadPool(LoadTrial::daemonThread);
        try {
            List<LoadResult> results = new ArrayList<>();
            for (Future<LoadResult> run : threads.invokeAll(runs)) {
                results.add(run.get());
            }
            return results;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof BenchException refusal) {
                throw refusal;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BenchException("interrupted", e);
        } finally {
            threads.shutdown();
        }
    }

    private LoadResult runOne(Company company, BenchServer server, Load load, LoadSpec spec) throws BenchException {
        try {
            return workload == Workload.JOIN ? join(company, server, load, spec) : play(company, server, load, spec);
        } finally {
            company.phaser.arriveAndDeregister();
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

    private LoadResult play(Company company, BenchServer server, Load load, LoadSpec spec) throws BenchException {
        int first = Math.min(
                spec.players(),
                workload == Workload.CROWD || workload == Workload.GAME ? FIRST_IN_CROWD_OR_GAME : FIRST_IN_FIELD);
        Duration timeLeft = warmUp.multipliedBy(company.pids().size());
        long startNs = System.nanoTime();
        // A node shares its core with its JIT, and may defer logins as overloaded for as long as that is busy.
        if (load.admit(first, LOGINS_PER_S, loginTime(first).plus(timeLeft))) {
            Duration overdue = Duration.ofNanos(System.nanoTime() - startNs).minus(loginTime(first));
            timeLeft = awaitCompilers(company, load, overdue.isNegative() ? timeLeft : timeLeft.minus(overdue));
            if (load.admit(spec.players(), LOGINS_PER_S, loginTime(spec.players() - first))) {
                Duration settling = workload == Workload.CROWD ? FILLING : SETTLING;
                load.runFor(settling.compareTo(warmUp) < 0 ? settling : warmUp);
                awaitCompilers(company, load, timeLeft);
            }
        }
        return measure(company, server, load, spec, () -> load.runFor(duration));
    }

    private LoadResult join(Company company, BenchServer server, Load load, LoadSpec spec) throws BenchException {
        int initial = spec.probesAmong();
        int logins = spec.players() - initial;
        load.admit(initial, LOGINS_PER_S, loginTime(initial));
        awaitCompilers(company, load, warmUp);
        return measure(
                company, server, load, spec, () -> load.admit(spec.players(), logins / SURGE_S, loginTime(logins)));
    }

    private LoadResult measure(Company company, BenchServer server, Load load, LoadSpec spec, Runnable play)
            throws BenchException {
        company.awaitOthers(load);
        Optional<HeapStats> heapStats = server.heapStats();
        if (heapStats.isPresent()) {
            heapStats.get().forgetPauses();
        }
        long serverMs = sum(server.pids(), ProcessStats::cpuMs);
        long companyMs = sum(company.pids(), ProcessStats::cpuMs);
        long generatorMs = generatorCpuMs(server);
        long idleMs = ProcessStats.idleMs(serverCore);
        long startNs = System.nanoTime();
        load.begin();
        play.run();
        double elapsedMs = (System.nanoTime() - startNs) / 1e6;
        double serverCores = (sum(server.pids(), ProcessStats::cpuMs) - serverMs) / elapsedMs;
        double generatorCores = (generatorCpuMs(server) - generatorMs) / elapsedMs;
        double companyCores = (sum(company.pids(), ProcessStats::cpuMs) - companyMs) / elapsedMs;
        double stolenCores = Math.max(0, 1 - companyCores - (ProcessStats.idleMs(serverCore) - idleMs) / elapsedMs);
        Observed observed = load.end();
        long residentBytes = sum(server.pids(), ProcessStats::residentBytes);
        OptionalDouble pauseMs = heapStats.isEmpty()
                ? OptionalDouble.empty()
                : OptionalDouble.of(heapStats.get().longestPauseMs());
        // Measuring a heap takes the core for a full collection.
        company.awaitOthers(load);
        OptionalDouble grownBytes = heapStats.isEmpty() ? OptionalDouble.empty() : measureHeap(heapStats.get(), load);
        company.awaitOthers(load);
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
        daemonThread(measuring).start();
        try {
            return load.runUntil(measuring::isDone, LOGIN_GRACE)
                    ? OptionalDouble.of((double) measuring.get())
                    : OptionalDouble.empty();
        } catch (ExecutionException | InterruptedException e) {
            return OptionalDouble.empty();
        }
    }

    /** Runs the load until the JIT is nearly idle, and returns what is left of the time limit. */
    private static Duration awaitCompilers(Company company, Load load, Duration timeLeft) {
        boolean compared = company.servers.size() > 1;
        Duration sample = compared ? COMPARED_COMPILER_SAMPLE : COMPILER_SAMPLE;
        double idleCores = compared ? COMPARED_IDLE_COMPILER_CORES : IDLE_COMPILER_CORES;
        Duration left = timeLeft;
        while (left.compareTo(sample) >= 0) {
            long beforeMs = sum(company.pids(), ProcessStats::compilerMs);
            load.runFor(sample);
            left = left.minus(sample);
            if (sum(company.pids(), ProcessStats::compilerMs) - beforeMs <= idleCores * sample.toMillis()) {
                break;
            }
        }
        return left;
    }

    private static Thread daemonThread(Runnable task) {
        Thread thread = new Thread(task, "plesio-trial");
        thread.setDaemon(true);
        return thread;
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
