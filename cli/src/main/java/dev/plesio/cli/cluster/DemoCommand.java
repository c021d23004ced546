package dev.plesio.cli.cluster;

import dev.plesio.bots.BotRun;
import dev.plesio.bots.Plan;
import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.cli.bots.BotConsole;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.DurationOption;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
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
        description = "Starts a local cluster with bots, and shows live figures and a report.",
        sortOptions = false,
        footer = {
            "%nThe store is temporary unless you give --data or --store.",
            "The demo sets world.free-spawn, and with --sync mesh also sync.mesh.",
            "The first node uses the default ports if they are free. The others use any free ports.",
            "The nodes end with the demo, even if it is killed.",
            "%nExample:",
            "  plesio demo --nodes 3 --bots 300 --duration 30s --behaviour route"
        })
public final class DemoCommand implements Callable<Integer> {
    @Option(names = "--nodes", paramLabel = "N", description = "How many server processes. Default: 2.")
    int nodes = 2;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "How long to run after the ramp, such as 30s or 5m. Default: until Ctrl-C.")
    @Nullable
    Duration duration;

    @Mixin
    LocalOptions local = new LocalOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        Plan plan = local.plan(duration);
        BotConsole console = local.bots.console(spec.commandLine());
        PrintWriter err = spec.commandLine().getErr();
        ManagedCluster own = new ManagedCluster(local.server, local.assignments());
        LocalCluster cluster;
        try {
            cluster = own.start(nodes, node -> List.of(), err);
        } catch (ClusterException e) {
            own.end();
            throw new BadInput(e);
        }
        err.println("The bots are joining." + (plan.duration().isEmpty() ? " Ctrl-C stops, and reports." : ""));
        return console.run(() -> BotRun.start(plan.withUrls(cluster.playUrls())), own::withNodes, own::end);
    }
}
