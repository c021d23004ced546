package dev.plesio.bots.bench;

import dev.plesio.bots.bench.load.ProtocolDriver;
import dev.plesio.bots.bench.load.SilentDriver;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs {@link BareWriter} as a server. */
final class FloorServer implements Server {
    private final Cores cores;
    private @Nullable Process process;

    FloorServer(Cores cores) {
        this.cores = cores;
    }

    @Override
    public ProtocolDriver open(double sideM) throws BenchException {
        Process started = Programs.start(cores.onServerCore(List.of(
                Programs.ofJdk("java"), "-cp", System.getProperty("java.class.path"), BareWriter.class.getName())));
        process = started;
        return new SilentDriver(URI.create("ws://127.0.0.1:" + Programs.portOf(started, "the bare writer") + "/"));
    }

    @Override
    public List<Long> pids() {
        return Stream.ofNullable(process).map(Process::pid).toList();
    }

    @Override
    public void close() {
        Stream.ofNullable(process).forEach(Programs::stop);
        process = null;
    }
}
