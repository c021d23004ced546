package dev.plesio.cli;

import dev.plesio.bots.Plan;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code plesio bots}. */
@Command(
        name = "bots",
        description = "Loads a running server with bots, and reports what they saw.",
        sortOptions = false,
        footer = {"%nExample:", "  plesio bots --count 200 --duration 30s --behaviour border --latency 150 --jitter 50"
        })
final class BotsCommand implements Callable<Integer> {
    private static final int DEFAULT_COUNT = 100;

    @Option(
            names = "--url",
            paramLabel = "URL",
            split = ",",
            description = "The servers, which the bots take in turn. Default: " + Plan.DEFAULT_URL + ".")
    @Nullable
    List<URI> urls;

    @Option(names = "--count", paramLabel = "N", description = "How many bots. Default: " + DEFAULT_COUNT + ".")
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

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        List<URI> servers = urls == null ? List.of(URI.create(Plan.DEFAULT_URL)) : urls;
        return new BotConsole(spec.commandLine(), bots.json).run(bots.plan(servers, count, DEFAULT_COUNT, duration));
    }
}
