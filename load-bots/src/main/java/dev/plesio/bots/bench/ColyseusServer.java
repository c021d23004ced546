package dev.plesio.bots.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plesio.bots.bench.load.ColyseusDriver;
import dev.plesio.bots.bench.load.ProtocolDriver;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The peer. Its positions are scaled to the square, so each load has a process of its own. */
final class ColyseusServer implements Server {
    private final Path folder;
    private final Cores cores;
    private final String variant;
    private @Nullable Process server;
    private @Nullable Process probes;

    /** @param variant {@code tuned} or {@code idiomatic} */
    ColyseusServer(Path folder, Cores cores, String variant) {
        this.folder = folder;
        this.cores = cores;
        this.variant = variant;
    }

    @Override
    public ProtocolDriver open(double sideM) throws BenchException {
        // On one core, the collector's helper threads would only take turns with it.
        Process started = Programs.start(cores.onServerCore(List.of(
                "node",
                "--single-threaded-gc",
                "--max-semi-space-size=16",
                folder.resolve("server.mjs").toString(),
                variant,
                Double.toString(sideM))));
        server = started;
        URI url = URI.create("http://127.0.0.1:" + Programs.portOf(started, "the peer"));
        Process watching =
                Programs.start(List.of("node", folder.resolve("probes.mjs").toString(), url.toString()));
        probes = watching;
        return new ColyseusDriver(url, started.inputReader(UTF_8), watching);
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
        Stream.ofNullable(probes).forEach(Programs::stop);
        Stream.ofNullable(server).forEach(Programs::stop);
        probes = null;
        server = null;
    }
}
