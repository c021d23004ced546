package dev.plesio.cli.options;

import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.source.SettingValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that describe a node. Each is a short way to give one setting. */
public final class ServerOptions {
    @Mixin
    public SettingsOptions settings = new SettingsOptions();

    @Option(
            names = "--map",
            paramLabel = "FILE",
            description =
                    "The Tiled or Moving AI map, or the 3D level, to start on. Default: the game's own, or the built-in one.")
    @Nullable
    Path map;

    @Option(names = "--first-tile-walkable", description = "Make a tileset's first tile walkable in collision layers.")
    boolean firstTileWalkable;

    @Option(
            names = "--game",
            paramLabel = "NAME_OR_JAR",
            description = "A game's jar, arena, sandbox, or none for movement without rules."
                    + " Default: arena, or none with --map or world.size.")
    @Nullable
    String game;

    @Mixin
    StoreOptions store = new StoreOptions();

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "The port for clients. 0 takes any free port. Default: 7777.")
    @Nullable
    Integer port;

    @Option(
            names = "--admin-port",
            paramLabel = "PORT",
            description = "The port for the console and /metrics. Default: 7778.")
    @Nullable
    Integer adminPort;

    @Option(names = "--cluster-port", paramLabel = "PORT", description = "The port for other nodes. Default: 7355.")
    @Nullable
    Integer clusterPort;

    @Option(
            names = "--join",
            paramLabel = "HOST:PORT",
            split = ",",
            description = "The cluster ports of nodes to join. Default: start a new cluster.")
    List<String> join = new ArrayList<>();

    /** All options except {@code --config}, as {@code KEY=VALUE} assignments. */
    public List<String> assignments() {
        List<String> all = new ArrayList<>(settings.assignments);
        add(all, "world.map", map);
        add(all, "world.first-tile-walkable", firstTileWalkable ? true : null);
        add(all, "game", game);
        all.addAll(store.assignments());
        add(all, "gateway.port", port);
        add(all, "admin.port", adminPort);
        add(all, "cluster.port", clusterPort);
        add(all, "cluster.join", join.isEmpty() ? null : String.join(",", join));
        return all;
    }

    /** Checks the settings, and reads the maps. */
    public Settings read(List<String> assignments, boolean showWarnings) {
        Settings read = Settings.read(settings.file, assignments);
        if (showWarnings) {
            read.warnings().forEach(warning -> System.err.println("plesio: warning: " + warning));
        }
        return read;
    }

    public static NetworkSettings defaultNetwork() {
        return NetworkSettings.read(new SettingValues(null, List.of()));
    }

    private static void add(List<String> assignments, String key, @Nullable Object value) {
        if (value != null) {
            assignments.add(key + "=" + value);
        }
    }
}
