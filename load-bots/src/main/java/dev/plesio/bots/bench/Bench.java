package dev.plesio.bots.bench;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.plesio.bots.bench.load.TrialCertificate;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** Runs a benchmark. All its servers run on the same core. */
public final class Bench {
    private static final Duration SEARCH_TIME = Duration.ofMinutes(15);
    private static final int WIDE_WORLD_M = 100_000;

    /** For a process's own files, and the sockets of logins under way. */
    private static final int SPARE_FILES = 600;

    private final BenchPlan plan;
    private final Launch launch;
    private final Optional<TrialCertificate> certificate;
    private final Consumer<String> progress;
    private final CoreAssignment cores;
    private final LoadTrial trial;
    private final long endNs = System.nanoTime() + SEARCH_TIME.toNanos();
    private final Map<String, List<LoadResult>> results = new LinkedHashMap<>();

    private Bench(BenchPlan plan, Launch launch, CoreAssignment cores, Consumer<String> progress)
            throws BenchException {
        this.certificate = launch.tls() ? Optional.of(makeCertificate(launch.scratch())) : Optional.empty();
        this.cores = cores;
        this.plan = plan;
        this.launch = launch;
        this.progress = progress;
        this.trial = new LoadTrial(plan.workload(), cores.server(), plan.warmUp(), plan.duration());
    }

    /** Runs the benchmark. It permanently moves this whole process off the servers' core. */
    public static BenchReport run(BenchPlan plan, Launch launch, Consumer<String> progress) throws BenchException {
        plan.check();
        if (launch.tls() && (plan.peer() || plan.workload() == Workload.FLOOR)) {
            throw new BenchException("--tls measures only Plesio, so it goes with neither --peer nor the floor");
        }
        Path peer = plan.peer() ? ColyseusInstaller.install(progress) : null;
        CoreAssignment cores = CoreAssignment.divide();
        Bench bench = new Bench(plan, launch, cores, progress);
        switch (plan.workload()) {
            case FLOOR -> bench.measure(BenchReport.FLOOR, new SocketWriteBaselineServer(cores), 0, 1);
            case SCALE -> bench.scale();
            default -> bench.measure(BenchReport.PLESIO, bench.plesio(1), 4, peer == null ? 1 : 0.5);
        }
        if (peer != null) {
            bench.measure(BenchReport.COLYSEUS_TUNED, new ColyseusServer(peer, cores, "tuned"), 2, 0.55);
            bench.measure(BenchReport.COLYSEUS_IDIOMATIC, new ColyseusServer(peer, cores, "idiomatic"), 1, 1);
        }
        return new BenchReport(plan, bench.results);
    }

    /**
     * Measures one server: at the plan's loads, or by a search for its capacity.
     *
     * @param startFactor the search's first load, as a multiple of the weakest server's
     * @param timeShare the fraction of the remaining search time that this server may use
     */
    private void measure(String name, BenchServer server, int startFactor, double timeShare) throws BenchException {
        try (server) {
            if (plan.searches()) {
                long nowNs = System.nanoTime();
                int first = startFactor
                        * switch (plan.workload()) {
                            case CROWD -> 500;
                            case GAME -> 175;
                            default -> launch.tls() ? 750 : 1_000;
                        };
                search(name, server, first, nowNs + (long) ((endNs - nowNs) * timeShare));
                return;
            }
            for (int players : plan.loads()) {
                if (!measure(name, server, players).held()) {
                    break;
                }
            }
        }
    }

    /**
     * Searches for the capacity. A load is started only if it would end within the server's share of the time when it
     * takes as long as the last one, and within the total time in the worst case.
     */
    private void search(String name, BenchServer server, int first, long shareEndNs) throws BenchException {
        CapacitySearch search = new CapacitySearch(first);
        long lastNs = 0;
        for (OptionalInt next = search.next(); next.isPresent(); next = search.next()) {
            long startNs = System.nanoTime();
            int players = next.getAsInt();
            if (lastNs > 0
                    && (startNs + lastNs > shareEndNs
                            || startNs + trial.longest(players).toNanos() > endNs)) {
                progress.accept(name + ": no time is left to search more closely");
                return;
            }
            search.note(players, measure(name, server, players).held());
            lastNs = System.nanoTime() - startNs;
        }
    }

    /** Three nodes share the one core here, so they and their baseline get a third of the players. */
    private void scale() throws BenchException {
        int players = plan.loads().get(0);
        try (BenchServer one = plesio(1)) {
            compareWithThreeNodes(one, players / 3);
            measure(BenchReport.FEW, one, players / 10);
            measure(BenchReport.PLESIO, one, players);
        }
        try (BenchServer wide = new PlesioServer(launch, certificate, cores, 1, WIDE_WORLD_M)) {
            measure(BenchReport.WIDE_WORLD, wide, players / 3);
        }
    }

    /** Two clusters cannot share a store, so on the user's own they are measured one after the other. */
    private void compareWithThreeNodes(BenchServer one, int players) throws BenchException {
        try (BenchServer three = plesio(3)) {
            if (launch.keepsStore()) {
                progress.accept("One node and three cannot share the given store, so they take turns.");
                measure(BenchReport.ONE_NODE, one, players);
                one.close();
                measure(BenchReport.THREE_NODES, three, players);
                return;
            }
            checkFiles(2 * players);
            progress.accept(BenchReport.ONE_NODE + " and " + BenchReport.THREE_NODES + ": measuring " + players
                    + " players on each...");
            List<LoadResult> both = trial.runTogether(List.of(one, three), players);
            record(BenchReport.ONE_NODE, both.get(0));
            record(BenchReport.THREE_NODES, both.get(1));
        }
    }

    private BenchServer plesio(int nodes) {
        return new PlesioServer(launch, certificate, cores, nodes, PlesioServer.DEFAULT_WORLD_M);
    }

    private LoadResult measure(String name, BenchServer server, int players) throws BenchException {
        checkFiles(plan.workload().loadSpec(players).players());
        progress.accept(name + ": measuring " + players + " players...");
        return record(name, trial.run(server, players));
    }

    private LoadResult record(String name, LoadResult result) {
        progress.accept(name + ", " + result.line());
        results.computeIfAbsent(name, unused -> new ArrayList<>()).add(result);
        return result;
    }

    private static void checkFiles(int sockets) throws BenchException {
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                && system.getMaxFileDescriptorCount() < sockets + SPARE_FILES) {
            throw new BenchException(sockets + " players need ulimit -n " + (sockets + SPARE_FILES) + ", and it is "
                    + system.getMaxFileDescriptorCount());
        }
    }

    private static TrialCertificate makeCertificate(Path folder) throws BenchException {
        Path store = folder.resolve("keys.p12");
        ProcessBuilder keytool = new ProcessBuilder(Subprocesses.ofJdk("keytool"));
        keytool.command().addAll(TrialCertificate.keytoolArguments(store));
        Subprocesses.output(keytool);
        try {
            return TrialCertificate.from(store);
        } catch (IOException | GeneralSecurityException e) {
            throw new BenchException("cannot make a certificate: " + e.getMessage(), e);
        }
    }
}
