package dev.plesio.bots.bench;

import dev.plesio.bots.Plan;
import dev.plesio.bots.bench.load.GameLoad;
import dev.plesio.bots.bench.load.Load;
import dev.plesio.bots.bench.load.LoadGenerator;
import dev.plesio.bots.bench.load.LoadSpec;
import dev.plesio.bots.bench.load.PlesioDriver;
import dev.plesio.bots.bench.load.TrialCertificate;
import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.bots.cluster.LocalNode;
import dev.plesio.client.net.Trust;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Plesio's nodes, all on the one core. They stay up between loads, so that the JIT compiles their code only once. */
final class PlesioServer implements BenchServer {
    /** Room for the largest field. */
    static final int DEFAULT_WORLD_M = 2_048;

    private static final int ZONE_M = 128;

    private final Launch launch;
    private final Optional<TrialCertificate> certificate;
    private final CoreAssignment cores;
    private final int nodes;
    private final int worldM;
    private @Nullable LocalCluster cluster;
    private @Nullable HeapStats heapStats;

    PlesioServer(Launch launch, Optional<TrialCertificate> certificate, CoreAssignment cores, int nodes, int worldM) {
        this.certificate = certificate;
        this.launch = launch;
        this.cores = cores;
        this.nodes = nodes;
        this.worldM = worldM;
    }

    /**
     * In a larger world the square is moved to the middle by whole zones, so that it covers the same number of them.
     */
    @Override
    public Load open(LoadSpec spec) throws BenchException {
        LocalCluster running = cluster == null ? start() : cluster;
        if (launch.scripts().isPresent()) {
            return new GameLoad(Plan.builder()
                    .urls(running.playUrls())
                    .count(spec.players())
                    .scripts(launch.scripts().get())
                    .trust(certificate.map(TrialCertificate::trust).orElse(Trust.system()))
                    .namePrefix(UUID.randomUUID().toString().substring(0, 8))
                    .build());
        }
        int originM = (worldM - DEFAULT_WORLD_M) / 2 / ZONE_M * ZONE_M;
        return new LoadGenerator(spec, new PlesioDriver(running.playUrls(), Vec3.of(originM, originM), certificate));
    }

    @Override
    public List<Long> pids() {
        return cluster == null
                ? List.of()
                : cluster.nodes().stream().map(LocalNode::pid).toList();
    }

    @Override
    public Optional<HeapStats> heapStats() {
        return Optional.ofNullable(heapStats);
    }

    /** Avatars that did not log out would linger into the next load. */
    @Override
    public void finish(Load load) {
        if (!load.logOutAll()) {
            close();
        }
    }

    @Override
    public void close() {
        if (cluster != null) {
            cluster.close();
        }
        cluster = null;
        heapStats = null;
    }

    private LocalCluster start() throws BenchException {
        List<String> command = new ArrayList<>(launch.command());
        command.addAll(1, HeapStats.jvmOptions(launch.scratch()));
        List<String> settings = new ArrayList<>(launch.settings());
        if (nodes > 1) {
            // The nodes take turns on one core, and measuring a heap stops one. The user's own setting comes later.
            settings.add(0, "cluster.allowed-pause=10s");
        }
        if (launch.scripts().isEmpty()) {
            settings.addAll(List.of("game=none", "world.size=" + worldM));
        }
        certificate.ifPresent(own ->
                settings.addAll(List.of("gateway.tls.certificate=" + own.file(), "gateway.tls.key=" + own.file())));
        settings.addAll(List.of("world.free-spawn=true", "gateway.port=0", "admin.port=0", "cluster.port=0"));
        if (!launch.keepsStore()) {
            settings.add(
                    "store.data=" + launch.scratch().resolve(UUID.randomUUID().toString()));
        }
        try {
            LocalCluster started = LocalCluster.start(cores.onServerCore(command), settings, node -> List.of(), nodes);
            cluster = started;
            heapStats = new HeapStats(launch.scratch(), pids());
            return started;
        } catch (ClusterException e) {
            throw new BenchException("cannot start Plesio: " + e.getMessage(), e);
        }
    }
}
