package dev.plesio.cli.bots;

import dev.plesio.bots.Plan;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.DurationOption;
import dev.plesio.cli.options.SettingsOptions;
import dev.plesio.cli.options.UrlOption;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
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
        description = "Load-tests a running server with bots, and reports what they saw.",
        sortOptions = false,
        footer = {
            "%nFrom the settings, bots use only the server's address, the game, its 3D levels and login.key.",
            "Without login.key they log in as guests.",
            "%nExample:",
            "  plesio bots --count 200 --duration 30s --behaviour border --latency 150 --jitter 50"
        })
public final class BotsCommand implements Callable<Integer> {
    private static final int DEFAULT_COUNT = 100;

    @Option(
            names = "--url",
            paramLabel = "URL",
            split = ",",
            converter = UrlOption.class,
            description = "The nodes to connect to, which are assigned to the bots in turn."
                    + " Default: gateway.host and gateway.port of the settings, or "
                    + Plan.DEFAULT_URL + ".")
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

    @Option(
            names = "--game",
            paramLabel = "NAME_OR_JAR",
            description = "The game whose script the bots run: a jar, arena, sandbox, or none to only walk."
                    + " Default: arena, or none with --trace, world.map or world.size.")
    @Nullable
    String game;

    @Option(
            names = "--map",
            paramLabel = "FILE",
            description = "The server's 3D level, which bots need to walk in it. Default: the game's own.")
    @Nullable
    Path map;

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    CommandSpec spec;

    @Override
    public Integer call() {
        List<String> assignments = new ArrayList<>(settings.assignments);
        if (game != null) {
            assignments.add("game=" + game);
        }
        if (map != null) {
            assignments.add("world.map=" + map);
        }
        NetworkSettings network = NetworkSettings.read(settings.values(assignments));
        if (bots.trace != null) {
            settings.addDefault(assignments, "game", "none");
        }
        List<URI> servers = urls == null ? List.of(playUrl(network.scheme(), network.gateway())) : urls;
        BotConsole console = bots.console(spec.commandLine());
        return console.run(bots.plan(servers, count, DEFAULT_COUNT, duration, settings, assignments));
    }

    /** A gateway that listens on every address is reached on loopback. */
    static URI playUrl(String scheme, Endpoint gateway) {
        if (gateway.port() == 0) {
            throw new BadInput("gateway.port is 0, which does not say where the server is. Give --url");
        }
        String host = gateway.host().equals("0.0.0.0") ? "127.0.0.1" : gateway.host();
        try {
            return new URI(
                    scheme, null, host.matches("[0:]*:[0:]*") ? "::1" : host, gateway.port(), "/play", null, null);
        } catch (URISyntaxException e) {
            throw new BadInput("gateway.host must be an IP address or a host name, but is \"" + host + "\"");
        }
    }
}
