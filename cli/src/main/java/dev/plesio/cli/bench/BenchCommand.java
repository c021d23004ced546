package dev.plesio.cli.bench;

import dev.plesio.bots.bench.Bench;
import dev.plesio.bots.bench.BenchException;
import dev.plesio.bots.bench.BenchPlan;
import dev.plesio.bots.bench.BenchReport;
import dev.plesio.bots.bench.Launch;
import dev.plesio.bots.bench.Workload;
import dev.plesio.cli.Main;
import dev.plesio.cli.cluster.NodeJvm;
import dev.plesio.cli.cluster.ScratchFolder;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.DurationOption;
import dev.plesio.cli.options.SettingsOptions;
import dev.plesio.cli.options.StoreOptions;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.network.NetworkSettings;
import java.io.PrintWriter;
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
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code plesio bench}. */
@Command(
        name = "bench",
        description = "Measures how many players a node holds on one core. Needs Linux, a JDK and two cores.",
        sortOptions = false,
        footer = {
            "%nThe store is temporary unless you give --data or --store.",
            "%nExample:",
            "  plesio bench field --players 1000 --peer"
        })
public final class BenchCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "WORKLOAD",
            description = {
                "field: each player sees 50 others.",
                "crowd: everyone sees everyone.",
                "scale: the field with few players and many, on three nodes, and in a world of 100 km.",
                "join: many players log in to a field within 10 s.",
                "game: a game's own bots play it.",
                "floor: only socket writes, without a server."
            })
    Workload workload = Workload.FIELD;

    @Option(
            names = "--players",
            paramLabel = "N",
            split = ",",
            description =
                    "The player counts to measure, up to the first that is not held. By default, field, crowd and game"
                            + " search for the capacity, within 15 minutes, and the others use 3000.")
    List<Integer> players = new ArrayList<>();

    @Option(names = "--peer", description = "Measure Colyseus too, tuned and idiomatic. Needs Node.js 24.")
    boolean peer;

    @Option(names = "--tls", description = "Connect the players with TLS, using a temporary certificate.")
    boolean tls;

    @Option(
            names = "--game",
            paramLabel = "NAME_OR_JAR",
            description = "The game of the game workload. Default: arena.")
    @Nullable
    String game;

    @Option(
            names = "--warm-up",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "The longest wait for the JIT compiler to finish. Default: 60s.")
    Duration warmUp = Duration.ofSeconds(60);

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "How long each load is measured. Default: 20s.")
    Duration duration = Duration.ofSeconds(20);

    @Option(names = "--json", description = "Print the report as one JSON object.")
    boolean json;

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Mixin
    StoreOptions store = new StoreOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        List<String> given = new ArrayList<>(settings.assignments);
        given.addAll(store.assignments());
        if (game != null && workload != Workload.GAME) {
            throw new BadInput("--game needs the workload game: plesio bench game --game " + game);
        }
        if (game != null) {
            given.add("game=" + game);
        }
        Settings.read(settings.file, given);
        if (!tls && NetworkSettings.read(settings.values(given)).scheme().equals("wss")) {
            throw new BadInput("the bots do not trust gateway.tls.certificate. Give --tls, which replaces it");
        }
        boolean keepsStore = settings.values(given).isGiven("store.data")
                || !Settings.readStore(settings.file, given).url().isEmpty();
        Path scratch = ScratchFolder.create();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> ScratchFolder.remove(scratch.toFile())));
        List<String> command = NodeJvm.oneCoreServerCommand();
        if (settings.file != null) {
            command.add("--config=" + settings.file);
        }
        if (!keepsStore) {
            command.add("--scratch=" + scratch);
        }
        PrintWriter err = spec.commandLine().getErr();
        try {
            BenchReport report = Bench.run(
                    new BenchPlan(workload, players, peer, warmUp, duration),
                    new Launch(
                            command,
                            given,
                            scratch,
                            keepsStore,
                            tls,
                            workload == Workload.GAME ? Optional.of(settings.botScripts(given)) : Optional.empty()),
                    err::println);
            PrintWriter out = spec.commandLine().getOut();
            out.print(json ? report.json().toPrettyString() + System.lineSeparator() : report.text());
            out.flush();
            return report.failures().isEmpty() ? 0 : Main.FAILED;
        } catch (BenchException e) {
            throw new BadInput(e);
        }
    }
}
