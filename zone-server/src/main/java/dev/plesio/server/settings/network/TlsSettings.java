package dev.plesio.server.settings.network;

import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingValues;
import dev.plesio.server.tls.ClusterTls;
import dev.plesio.server.tls.Identity;
import dev.plesio.server.tls.KeyFileException;
import dev.plesio.server.tls.Renewable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A node's certificates, read and checked. Each is empty where the port is not encrypted. */
public record TlsSettings(Optional<Renewable<Identity>> gateway, Optional<ClusterTls> cluster) {
    static final List<String> GATEWAY_KEYS = List.of("gateway.tls.certificate", "gateway.tls.key");
    static final List<String> CLUSTER_KEYS = List.of("cluster.tls.certificate", "cluster.tls.key", "cluster.tls.ca");

    private interface Reader<T> {
        T read(List<Path> files) throws KeyFileException;
    }

    public static TlsSettings read(SettingValues values, String clusterHost) {
        return new TlsSettings(
                read(values, GATEWAY_KEYS, files -> Identity.renewable(files.get(0), files.get(1))),
                read(
                        values,
                        CLUSTER_KEYS,
                        files -> new ClusterTls(files.get(0), files.get(1), files.get(2), clusterHost)));
    }

    /**
     * Whether these keys are set. Setting only some of them is an error, so that a mistake never silently turns TLS
     * off.
     */
    static boolean areSet(SettingValues values, List<String> keys) {
        List<String> given = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        for (String key : keys) {
            (values.text(key).isBlank() ? missing : given).add(key);
        }
        if (!given.isEmpty() && !missing.isEmpty()) {
            throw new SettingsException(given.get(0) + " is set, so set " + String.join(" and ", missing) + " too");
        }
        return missing.isEmpty();
    }

    public static boolean isPath(String key, String value) {
        return (GATEWAY_KEYS.contains(key) || CLUSTER_KEYS.contains(key)) && !isPem(value);
    }

    private static boolean isPem(String value) {
        return value.contains("-----BEGIN");
    }

    private static <T> Optional<T> read(SettingValues values, List<String> keys, Reader<T> reader) {
        if (!areSet(values, keys)) {
            return Optional.empty();
        }
        List<Path> files = new ArrayList<>();
        for (String key : keys) {
            if (isPem(values.text(key))) {
                throw new SettingsException(key + " must be the path of a file, and not its contents");
            }
            files.add(values.path(key));
        }
        try {
            return Optional.of(reader.read(files));
        } catch (KeyFileException e) {
            throw new SettingsException(keys.get(files.indexOf(e.file())) + ": " + e.getMessage(), e);
        }
    }
}
