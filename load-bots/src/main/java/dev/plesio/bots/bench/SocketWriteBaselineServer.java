package dev.plesio.bots.bench;

import dev.plesio.bots.bench.load.Load;
import dev.plesio.bots.bench.load.LoadGenerator;
import dev.plesio.bots.bench.load.LoadSpec;
import dev.plesio.bots.bench.load.SilentDriver;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@link SocketWriteBaseline} in its own process, in place of a game server, for the {@code floor} workload. */
final class SocketWriteBaselineServer implements BenchServer {
    private final CoreAssignment cores;
    private @Nullable Process process;

    SocketWriteBaselineServer(CoreAssignment cores) {
        this.cores = cores;
    }

    @Override
    public Load open(LoadSpec spec) throws BenchException {
        Process started = Subprocesses.start(cores.onServerCore(List.of(
                Subprocesses.ofJdk("java"),
                "-cp",
                System.getProperty("java.class.path"),
                SocketWriteBaseline.class.getName())));
        process = started;
        return new LoadGenerator(
                spec,
                new SilentDriver(URI.create(
                        "ws://127.0.0.1:" + Subprocesses.portOf(started, "the socket write baseline") + "/")));
    }

    @Override
    public List<Long> pids() {
        return Stream.ofNullable(process).map(Process::pid).toList();
    }

    @Override
    public void close() {
        Stream.ofNullable(process).forEach(Subprocesses::stop);
        process = null;
    }
}
