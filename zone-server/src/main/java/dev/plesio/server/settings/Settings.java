package dev.plesio.server.settings;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.server.core.rules.definition.MapRegistry;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.Credentials;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.settings.game.GameCode;
import dev.plesio.server.settings.game.RulesFingerprint;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.network.TlsSettings;
import dev.plesio.server.settings.source.SettingValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node needs in order to start, already checked.
 *
 * @param rulesFingerprint the same on nodes that have the same jar of the game, and the same settings for it
 * @param pekko what the settings file says under {@code pekko}, which overrides Plesio's own set-up of it
 * @param warnings oddities in the maps, and settings that are allowed but unsafe
 */
public record Settings(
        WorldConfig worldConfig,
        NetworkSettings network,
        TlsSettings tls,
        StoreSettings store,
        Credentials credentials,
        String rulesFingerprint,
        Config pekko,
        List<String> warnings) {
    private static final String BIND_PORT = "pekko.remote.artery.bind.port";
    private static final String SOURCE_HOST = "pekko.remote.artery.advanced.tcp.outbound-client-hostname";

    /** Reads all that a node needs, from the same sources as {@link SettingValues}. */
    public static Settings read(@Nullable Path file, List<String> assignments) {
        return read(new SettingValues(file, assignments), null);
    }

    /** Reads the defaults and the assignments, for a simulation. */
    public static Settings readStaged(List<String> assignments, SimulationOverrides overrides) {
        return read(new SettingValues(null, assignments), overrides);
    }

    private static Settings read(SettingValues values, @Nullable SimulationOverrides overrides) {
        NetworkSettings network = NetworkSettings.read(values);
        StoreSettings store = StoreSettings.read(values);
        Credentials credentials = LoginSettings.credentials(values);
        NetworkSettings.refuseUnguardedPorts(values);
        TlsSettings tls = TlsSettings.read(values, network.cluster().host());
        List<String> warnings = new ArrayList<>();
        LoginSettings.warnOfOpenTokens(values, network, warnings::add);
        WorldConfig worldConfig = WorldSettings.read(values, overrides, warnings::add);
        Config pekko = relay(values, network.cluster()).withFallback(values.pekko());
        String fingerprint = RulesFingerprint.of(values);
        return new Settings(worldConfig, network, tls, store, credentials, fingerprint, pekko, List.copyOf(warnings));
    }

    /** Pekko's settings for a node that others reach through a relay or a forwarded port. */
    private static Config relay(SettingValues values, Endpoint cluster) {
        Map<String, Object> pekko = new HashMap<>();
        int bindPort = values.count("cluster.bind-port", 0, 65_535);
        if (bindPort != 0) {
            if (cluster.port() == 0) {
                throw values.wrong("cluster.port", "the port that leads to cluster.bind-port");
            }
            pekko.put(BIND_PORT, bindPort);
        }
        if (!values.text("cluster.source-host").isBlank()) {
            pekko.put(SOURCE_HOST, values.address("cluster.source-host").getHostAddress());
        }
        return ConfigFactory.parseMap(pekko);
    }

    /**
     * Where this node listens for other nodes. With a relay in between, this differs from the address that they use.
     */
    public Endpoint clusterListener() {
        return pekko.hasPath(BIND_PORT) ? network.cluster().withPort(pekko.getInt(BIND_PORT)) : network.cluster();
    }

    /** Reads only the options for parsing maps. */
    public static MapOptions readMapOptions(@Nullable Path file, List<String> assignments) {
        return MapSettings.options(new SettingValues(file, assignments));
    }

    /** Reads only the world, with its game and maps. */
    public static WorldConfig readWorld(@Nullable Path file, List<String> assignments) {
        return WorldSettings.read(new SettingValues(file, assignments), null, warning -> {});
    }

    /** Reads only the game's code, for commands that run its bot scripts. */
    public static GameCode readGame(@Nullable Path file, List<String> assignments) {
        return GameCode.find(new SettingValues(file, assignments));
    }

    /** Reads only the store's location. */
    public static StoreSettings readStore(@Nullable Path file, List<String> assignments) {
        return StoreSettings.read(new SettingValues(file, assignments));
    }

    /** Reads the world, and returns those of its maps that are 3D levels, by name. */
    public static Map<String, Level> readLevels(@Nullable Path file, List<String> assignments) {
        Map<String, Level> levels = new HashMap<>();
        for (MapRegistry.GameMap map : readWorld(file, assignments).maps().gameMaps()) {
            if (map.terrain().level() != null) {
                levels.put(map.name(), map.terrain().level());
            }
        }
        return levels;
    }
}
