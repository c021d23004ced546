package dev.plesio.cli.cluster;

import dev.plesio.bots.Plan;
import dev.plesio.bots.SyncMode;
import dev.plesio.cli.bots.BotOptions;
import dev.plesio.cli.options.ServerOptions;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that runs bots on a cluster of its own. */
final class LocalOptions {
    private static final int DEFAULT_BOTS = 200;

    @Option(
            names = {"--bots", "--count"},
            paramLabel = "N",
            description = "How many bots. Default: " + DEFAULT_BOTS + ".")
    @Nullable
    Integer count;

    @Mixin
    BotOptions bots = new BotOptions();

    @Mixin
    ServerOptions server = new ServerOptions();

    /** The user's settings, plus those that the bots need. */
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

    /** The plan has a placeholder URL, which the caller replaces once the nodes have started. */
    Plan plan(@Nullable Duration duration) {
        return bots.plan(
                List.of(URI.create(Plan.DEFAULT_URL)), count, DEFAULT_BOTS, duration, server.settings, assignments());
    }
}
