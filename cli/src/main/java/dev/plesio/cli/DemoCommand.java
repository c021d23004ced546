package dev.plesio.cli;

import dev.plesio.bots.Plan;
import dev.plesio.bots.SyncMode;
import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.server.settings.Endpoint;
import dev.plesio.server.settings.NetworkSettings;
import dev.plesio.server.settings.Settings;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code plesio demo}. */
@Command(
        name = "demo",
        description = "Starts a local cluster and bots in it, and shows what they experience.",
        sortOptions = false,
        footer = {
            "%nA demo keeps nothing unless it is given --data or --store.",
            "%nExample:",
            "  plesio demo --nodes 3 --bots 300 --duration 30s --behaviour route"
        })
final class DemoCommand implements Callable<Integer> {
    private static final int DEFAULT_BOTS = 200;

    @Option(names = "--nodes", paramLabel = "N", description = "How many server processes. Default: 2.")
    int nodes = 2;

    @Option(
            names = {"--bots", "--count"},
            paramLabel = "N",
            description = "How many bots. Default: " + DEFAULT_BOTS + ".")
    @Nullable
    Integer count;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "How long to run after the ramp, such as 30s or 5m. Default: until Ctrl-C.")
    @Nullable
    Duration duration;

    @Mixin
    BotOptions bots = new BotOptions();

    @Mixin
    ServerOptions server = new ServerOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        List<String> assignments = assignments();
        Plan plan = bots.plan(
                List.of(URI.create(Plan.DEFAULT_URL)), count, DEFAULT_BOTS, duration, server.settings, assignments);
        BotConsole console = bots.console(spec.commandLine());
        NetworkSettings network = server.read(assignments, true).network();
        NetworkSettings usual = ServerOptions.usualNetwork();
        anyPortIfTaken(assignments, "gateway.port", network.gateway(), usual.gateway());
        anyPortIfTaken(assignments, "admin.port", network.admin(), usual.admin());
        anyPortIfTaken(assignments, "cluster.port", network.cluster(), usual.cluster());

        Optional<Path> scratch = keepsItsStore(assignments) ? Optional.empty() : Optional.of(ScratchFolder.create());
        Runnable removeScratch = () -> scratch.ifPresent(folder -> ScratchFolder.remove(folder.toFile()));
        LocalCluster cluster;
        try {
            cluster = start(assignments, scratch);
        } catch (ClusterException e) {
            removeScratch.run();
            throw new BadInput(e);
        }
        PrintWriter err = spec.commandLine().getErr();
        err.println("Play at " + cluster.playUrls().get(0));
        for (int i = 0; i < nodes; i++) {
            err.printf(
                    "  node %d  %s  %s/api/node%n",
                    i + 1, cluster.playUrls().get(i), cluster.adminUrls().get(i));
        }
        err.println(
                plan.count() + " bots are joining." + (plan.duration().isEmpty() ? " Ctrl-C stops, and reports." : ""));
        return console.run(
                plan.withUrls(cluster.playUrls()),
                report -> report.with("nodes", cluster.nodesWithZones(network.adminToken())),
                () -> {
                    cluster.close();
                    removeScratch.run();
                });
    }

    /** The user's settings, and what the bots need besides. */
    List<String> assignments() {
        List<String> assignments = new ArrayList<>(List.of("world.free-spawn=true"));
        assignments.addAll(server.assignments());
        if (bots.trace != null) {
            server.settings.addDefault(assignments, "game", "none");
        }
        if (bots.sync == SyncMode.MESH) {
            server.settings.addDefault(assignments, "sync.mesh", "true");
        }
        return assignments;
    }

    private boolean keepsItsStore(List<String> assignments) {
        Path file = server.settings.file;
        return SettingsOptions.checked(() -> Settings.isGiven(file, assignments, "store.data")
                || !Settings.readStore(file, assignments).url().isEmpty());
    }

    private LocalCluster start(List<String> assignments, Optional<Path> scratch) throws ClusterException {
        List<String> command = NodeJvm.serverCommand(nodes);
        if (server.settings.file != null) {
            command.add("--config=" + server.settings.file);
        }
        scratch.ifPresent(folder -> command.addAll(List.of("--data=" + folder, "--scratch=" + folder)));
        LocalCluster.checkCount(nodes);
        spec.commandLine().getErr().println("Starting a cluster of " + nodes + "...");
        return LocalCluster.start(command, assignments, nodes);
    }

    /** A port that the user chose is kept, so that its being taken is reported. */
    private static void anyPortIfTaken(List<String> assignments, String key, Endpoint wanted, Endpoint usual) {
        if (wanted.port() == usual.port() && !LocalCluster.isFree(wanted.host(), wanted.port())) {
            assignments.add(key + "=0");
        }
    }
}
