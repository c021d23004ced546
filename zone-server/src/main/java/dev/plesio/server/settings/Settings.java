package dev.plesio.server.settings;

import com.typesafe.config.Config;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.session.login.Credentials;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.settings.game.GameCode;
import dev.plesio.server.settings.game.RulesFingerprint;
import dev.plesio.server.settings.network.AdvertisedAddress;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.network.TlsSettings;
import dev.plesio.server.settings.source.SettingSources;
import dev.plesio.server.settings.source.SettingValues;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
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
    /** Longer than a run of bots, which may log in again at any time during the run. */
    private static final Duration SIGNER_VALIDITY = Duration.ofDays(7);

    /**
     * Reads the defaults, then the file, then the assignments. A later value replaces an earlier one.
     *
     * @param assignments each as {@code KEY=VALUE}, the key without {@code plesio.}
     */
    public static Settings read(@Nullable Path file, List<String> assignments) {
        return read(new SettingSources(file, assignments), null);
    }

    /** Reads the defaults and the assignments, for a simulation. */
    public static Settings readStaged(List<String> assignments, SimulationOverrides overrides) {
        return read(new SettingSources(null, assignments), overrides);
    }

    private static Settings read(SettingSources sources, @Nullable SimulationOverrides overrides) {
        SettingValues values = sources.values();
        NetworkSettings network = NetworkSettings.read(values);
        StoreSettings store = StoreSettings.read(values);
        Credentials credentials = LoginSettings.credentials(values);
        NetworkSettings.refuseUnguardedPorts(values);
        TlsSettings tls = TlsSettings.read(values, network.cluster().host());
        List<String> warnings = new ArrayList<>();
        LoginSettings.warnOfOpenTokens(values, network, warnings::add);
        WorldConfig worldConfig = WorldSettings.read(sources, overrides, warnings::add);
        Config pekko = AdvertisedAddress.read(values, network.cluster()).withFallback(sources.pekko());
        return new Settings(
                worldConfig,
                network,
                tls,
                store,
                credentials,
                RulesFingerprint.of(sources),
                pekko,
                List.copyOf(warnings));
    }

    /**
     * Where this node listens for other nodes. With a relay in between, this differs from the address that they use.
     */
    public Endpoint clusterListener() {
        return pekko.hasPath(AdvertisedAddress.BIND_PORT)
                ? network.cluster().withPort(pekko.getInt(AdvertisedAddress.BIND_PORT))
                : network.cluster();
    }

    public Settings withPekko(Config overrides) {
        return new Settings(worldConfig, network, tls, store, credentials, rulesFingerprint, overrides, warnings);
    }

    /** Reads only the options for parsing maps. */
    public static MapOptions readMapOptions(@Nullable Path file, List<String> assignments) {
        return MapSettings.options(values(file, assignments));
    }

    /** Reads only the world, with its game and maps. */
    public static WorldConfig readWorld(@Nullable Path file, List<String> assignments) {
        return WorldSettings.read(new SettingSources(file, assignments), null, warning -> {});
    }

    /** Reads only the game's code, for commands that run its bot scripts. */
    public static GameCode readGame(@Nullable Path file, List<String> assignments) {
        return GameCode.find(values(file, assignments));
    }

    /**
     * Reads only a node's addresses, for commands that connect to it. Only {@link #read} checks that they are
     * protected.
     */
    public static NetworkSettings readNetwork(@Nullable Path file, List<String> assignments) {
        return NetworkSettings.read(values(file, assignments));
    }

    /** Reads only the store's location. */
    public static StoreSettings readStore(@Nullable Path file, List<String> assignments) {
        return StoreSettings.read(values(file, assignments));
    }

    /** A thread-safe function that signs a token for an account, or empty without {@code login.key}. */
    public static Optional<UnaryOperator<String>> readSigner(@Nullable Path file, List<String> assignments) {
        return LoginSettings.signer(values(file, assignments))
                .map(signer -> account -> signer.sign(account, Instant.now().plus(SIGNER_VALIDITY), Map.of()));
    }

    /** Signs one token that a node with these settings would accept. */
    public static String signToken(
            @Nullable Path file, List<String> assignments, String account, Instant expiry, Map<String, Object> claims) {
        return LoginSettings.sign(values(file, assignments), account, expiry, claims);
    }

    /** Whether the file or an assignment sets a key, for a command that has a default of its own. */
    public static boolean isGiven(@Nullable Path file, List<String> assignments, String key) {
        return values(file, assignments).isGiven(key);
    }

    private static SettingValues values(@Nullable Path file, List<String> assignments) {
        return new SettingSources(file, assignments).values();
    }
}
