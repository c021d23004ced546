package dev.plesio.cli.bots;

import dev.plesio.bots.Behaviour;
import dev.plesio.bots.Plan;
import dev.plesio.bots.PlanException;
import dev.plesio.bots.SyncMode;
import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.trace.TraceException;
import dev.plesio.bots.trace.TraceReader;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.DelayOption;
import dev.plesio.cli.options.DurationOption;
import dev.plesio.cli.options.SettingsOptions;
import dev.plesio.client.net.Trust;
import dev.plesio.server.settings.LoginSettings;
import dev.plesio.server.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * The options of every command that runs bots. Each command adds its own for the count, the duration and the servers.
 */
public final class BotOptions {
    @Option(
            names = "--ramp",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description =
                    "The time over which the bots log in. Default: 1s for every 100 bots, from 2s to 30s; for chaos, 12s.")
    public @Nullable Duration ramp;

    @Option(
            names = "--behaviour",
            paramLabel = "NAME",
            description = "How the bots move: wander (the default), route, crowd or border.")
    @Nullable
    Behaviour behaviour;

    @Option(
            names = "--trace",
            paramLabel = "FILE",
            description =
                    "Replay a CSV file of t,id,x,y, and z in a 3D level, with one bot per id. It sets the count and the default duration."
                            + " Not with --behaviour, --churn or --sync verified.")
    public @Nullable Path trace;

    @Option(
            names = "--sync",
            paramLabel = "MODE",
            description =
                    "How the bots synchronise with the server: predictive (the default), verified, adaptive or mesh.")
    public SyncMode sync = SyncMode.PREDICTIVE;

    @Option(
            names = "--block-udp",
            description = "With --sync mesh, drop every packet between peers, as a firewall would.")
    boolean blockUdp;

    @Option(
            names = "--latency",
            paramLabel = "MS",
            converter = DelayOption.class,
            description = "Delay every packet by this much, in each direction. Default: 0.")
    int latencyMs;

    @Option(
            names = "--jitter",
            paramLabel = "MS",
            converter = DelayOption.class,
            description = "Vary that delay at random by up to this much, up or down. Default: 0.")
    int jitterMs;

    @Option(
            names = "--cheat",
            paramLabel = "KIND",
            description = "Make one bot in ten cheat: speed, teleport, wall, clock, backdate, or in a 3D level fly.")
    @Nullable
    Cheat cheat;

    @Option(
            names = "--churn",
            paramLabel = "TIME",
            converter = DurationOption.class,
            description = "Log each bot out after this long on average, and in again. Default: never.")
    @Nullable
    Duration churn;

    @Option(names = "--seed", paramLabel = "N", description = "The seed for the bots' paths and choices. Default: 1.")
    long seed = 1;

    @Option(
            names = "--name-prefix",
            paramLabel = "TEXT",
            description =
                    "The bots log in as TEXT-0, TEXT-1 and so on. Simultaneous runs on one server need different prefixes."
                            + " Default: " + Plan.DEFAULT_NAME_PREFIX + ".")
    String namePrefix = Plan.DEFAULT_NAME_PREFIX;

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description =
                    "For wss://, trust only the certificate authorities in this PEM file. Default: the public ones.")
    @Nullable
    Path ca;

    @Option(
            names = "--report",
            paramLabel = "FILE.html",
            description = "Also write the report as a web page with plots.")
    @Nullable
    Path report;

    @Option(names = "--json", description = "Print the report as one JSON object.")
    boolean json;

    /** Creates the console for the run. It refuses an unwritable report file, so call this before starting anything. */
    public BotConsole console(CommandLine command) {
        return new BotConsole(command, json, ReportFile.checked(report, trace));
    }

    /**
     * The plan that these options describe. A null count or duration was not given: a trace then decides it, and
     * without one there are {@code defaultCount} bots, which run until stopped. The settings give the game and the key.
     */
    public Plan plan(
            List<URI> urls,
            @Nullable Integer count,
            int defaultCount,
            @Nullable Duration duration,
            SettingsOptions settings,
            List<String> assignments) {
        try {
            return Plan.builder()
                    .urls(urls)
                    .trust(trust())
                    .count(count == null && trace == null ? Integer.valueOf(defaultCount) : count)
                    .duration(duration)
                    .ramp(ramp)
                    .behaviour(behaviour)
                    .trace(trace == null ? null : TraceReader.read(trace))
                    .scripts(settings.botScripts(assignments))
                    .namePrefix(namePrefix)
                    .signer(LoginSettings.signer(settings.values(assignments)).orElse(null))
                    .sync(sync)
                    .blockUdp(blockUdp)
                    .latency(Duration.ofMillis(latencyMs))
                    .jitter(Duration.ofMillis(jitterMs))
                    .cheat(cheat)
                    .churn(churn)
                    .seed(seed)
                    .levels(
                            settings.file == null && assignments.isEmpty()
                                    ? Map.of()
                                    : Settings.readLevels(settings.file, assignments))
                    .build();
        } catch (PlanException | TraceException e) {
            throw new BadInput(e);
        }
    }

    private Trust trust() {
        try {
            return ca == null ? Trust.system() : Trust.only(ca);
        } catch (NoSuchFileException e) {
            throw new BadInput("--ca " + ca + " does not exist");
        } catch (AccessDeniedException e) {
            throw new BadInput("--ca " + ca + " may not be read by this user");
        } catch (IOException e) {
            throw new BadInput("cannot use --ca " + ca + ": " + e.getMessage());
        }
    }
}
