package dev.plesio.bots.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plesio.bots.bench.load.ColyseusDriver;
import dev.plesio.bots.bench.load.Load;
import dev.plesio.bots.bench.load.LoadGenerator;
import dev.plesio.bots.bench.load.LoadSpec;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Colyseus server that Plesio is compared with. It scales positions to the square, so each load needs a new
 * process.
 */
final class ColyseusServer implements BenchServer {
    private final Path folder;
    private final CoreAssignment cores;
    private final String variant;
    private @Nullable Process server;
    private @Nullable Process probes;

    /** @param variant {@code tuned} or {@code idiomatic} */
    ColyseusServer(Path folder, CoreAssignment cores, String variant) {
        this.folder = folder;
        this.cores = cores;
        this.variant = variant;
    }

    @Override
    public Load open(LoadSpec spec) throws BenchException {
        // On one core, the collector's helper threads would only take turns with it.
        Process started = Subprocesses.start(cores.onServerCore(List.of(
                "node",
                "--single-threaded-gc",
                "--max-semi-space-size=16",
                folder.resolve("server.mjs").toString(),
                variant,
                Double.toString(spec.sideM()))));
        server = started;
        URI url = URI.create("http://127.0.0.1:" + Subprocesses.portOf(started, "the peer"));
        Process watching =
                Subprocesses.start(List.of("node", folder.resolve("probes.mjs").toString(), url.toString()));
        probes = watching;
        return new LoadGenerator(spec, new ColyseusDriver(url, started.inputReader(UTF_8), watching));
    }

    @Override
    public List<Long> pids() {
        return Stream.ofNullable(server).map(Process::pid).toList();
    }

    @Override
    public List<Long> probePids() {
        return Stream.ofNullable(probes).map(Process::pid).toList();
    }

    @Override
    public void close() {
        Stream.ofNullable(probes).forEach(Subprocesses::stop);
        Stream.ofNullable(server).forEach(Subprocesses::stop);
        probes = null;
        server = null;
    }
}
