package dev.plesio.cli.cluster;

import dev.plesio.bots.BotRun;
import dev.plesio.bots.Plan;
import dev.plesio.bots.PlanException;
import dev.plesio.bots.chaos.Chaos;
import dev.plesio.bots.chaos.Database;
import dev.plesio.bots.chaos.Fault;
import dev.plesio.bots.chaos.FaultPlan;
import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.bots.run.FaultInjection;
import dev.plesio.cli.bots.BotConsole;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.DurationOption;
import dev.plesio.server.settings.StoreSettings;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code plesio chaos}. */
@Command(
        name = "chaos",
        description = "Starts a local cluster with bots, injects a fault, and checks what the players saw.",
        sortOptions = false,
        footer = {
            "%nThe store is temporary unless you give --data or --store.",
            "%nExample:",
            "  plesio chaos --fault kill --bots 300",
            "  plesio chaos --fault rolling --game meadow-1.jar --new-game meadow-2.jar"
        })
public final class ChaosCommand implements Callable<Integer> {
    /** Gives new nodes time for JIT compilation. Otherwise their slowness would count as the outage. */
    private static final Duration RAMP = Duration.ofSeconds(12);

    @Option(
            names = "--fault",
            paramLabel = "KIND",
            description = "kill (the default), stop, pause, partition, blip, link, rolling, restart or store.")
    Fault fault = Fault.KILL;

    @Option(
            names = "--victim",
            paramLabel = "N",
            description =
                    "The node that fails, or restarts first. Default: 1, the oldest, which coordinates the shards.")
    @Nullable
    Integer victim;

    @Option(
            names = "--fault-after",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "How long after the ramp the fault comes. Default: 5s.")
    @Nullable
    Duration delay;

    @Option(
            names = "--fault-for",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description =
                    "How long a pause, partition, link or store fault lasts. Default: 10s; for a blip, 1s to 5s at random.")
    @Nullable
    Duration length;

    @Option(
            names = "--max-outage",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "Fail the run if any bot waits longer than this for its zone. Default: no limit.")
    @Nullable
    Duration maxOutage;

    @Option(
            names = "--new-game",
            paramLabel = "NAME_OR_JAR",
            description = "The game that nodes restart with, for rolling and restart. Default: the same.")
    @Nullable
    String newGame;

    @Option(names = "--nodes", paramLabel = "N", description = "How many server processes. Default: 3.")
    int nodes = 3;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "The minimum time to run after the ramp. Default: until 7s after the recovery.")
    @Nullable
    Duration duration;

    @Mixin
    LocalOptions local = new LocalOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        try {
            FaultPlan faultPlan =
                    FaultPlan.of(fault, nodes, victim, delay, length, maxOutage, newGame, new SplittableRandom());
            local.bots.ramp = Objects.requireNonNullElse(local.bots.ramp, RAMP);
            Plan plan = local.plan(duration);
            plan.requireTraders();
            List<String> assignments = new ArrayList<>(local.assignments());
            assignments.add("world.probes=true");
            if (newGame != null) {
                List<String> afterwards = new ArrayList<>(assignments);
                afterwards.addAll(faultPlan.newSettings());
                local.server.read(afterwards, false);
            }
            return run(faultPlan, plan, assignments);
        } catch (ClusterException | PlanException e) {
            throw new BadInput(e);
        }
    }

    private int run(FaultPlan faultPlan, Plan plan, List<String> assignments) throws ClusterException {
        BotConsole console = local.bots.console(spec.commandLine());
        PrintWriter err = spec.commandLine().getErr();
        ManagedCluster own = new ManagedCluster(local.server, assignments);
        StoreSettings store = own.store();
        try (Chaos chaos = new Chaos(faultPlan, () -> databaseOf(store))) {
            LocalCluster cluster = own.start(nodes, node -> withCredentials(chaos.settingsOf(node), store), err);
            err.println("The bots are joining.");
            FaultInjection faultInjection = chaos.of(cluster, own.adminToken(), console::announce);
            return console.run(
                    () -> BotRun.start(plan.withUrls(cluster.playUrls()), faultInjection), own::withNodes, own::end);
        } catch (ClusterException e) {
            own.end();
            throw e;
        }
    }

    private static Database databaseOf(StoreSettings store) throws ClusterException {
        return store.url().isEmpty() ? Database.sqlite(store.data()) : Database.postgres(store.url());
    }

    /** Passes the user and password separately, since the relay's URL lacks any that the store's URL had. */
    private static List<String> withCredentials(List<String> settings, StoreSettings store) {
        List<String> all = new ArrayList<>(settings);
        all.addAll(List.of("store.user=" + store.user(), "store.password=" + store.password()));
        return all;
    }
}
