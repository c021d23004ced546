package dev.plesio.server.settings.network;

import dev.plesio.server.settings.Capacity;
import dev.plesio.server.settings.LoginSettings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.source.SettingValues;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a node listens, and which nodes it joins. Listening beyond loopback is refused unless the port is protected.
 *
 * @param encrypted whether clients connect with {@code wss://}
 * @param adminToken empty for none
 * @param join empty to start a new cluster
 */
public record NetworkSettings(
        Endpoint gateway,
        PublicUrl publicUrl,
        int gatewayThreads,
        int maxConnections,
        Capacity capacity,
        boolean encrypted,
        Origins origins,
        Proxies proxies,
        Endpoint admin,
        String adminToken,
        Endpoint cluster,
        List<Endpoint> join,
        int joinTimeoutMs,
        int allowedPauseMs) {

    /** A zone addresses a node's gateway threads with a bit mask in one long. */
    private static final int MAX_THREADS = Long.SIZE;

    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[0-9a-fA-F:]+]|[\\w.-]+):(\\d{1,5})");

    /** Leaves the token out, so that it cannot reach a log. */
    @Override
    public String toString() {
        return "gateway " + gateway + ", admin " + admin + ", cluster " + cluster;
    }

    /** The scheme of the URL that clients connect to. */
    public String scheme() {
        return encrypted ? "wss" : "ws";
    }

    /** Does not check that the ports are protected: see {@link #refuseUnguardedPorts}. */
    public static NetworkSettings read(SettingValues values) {
        int threads = values.count("gateway.threads", 0, MAX_THREADS);
        int halfTheCores =
                Math.max(1, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() / 2));
        // Only a node uses these two, but every command that reads settings refuses a wrong value.
        LoginSettings.guests(values, true);
        values.flag("cluster.private-network");
        Endpoint gateway = endpoint(values, "gateway");
        PublicUrl publicUrl = PublicUrl.read(values, gateway);
        return new NetworkSettings(
                gateway,
                publicUrl,
                threads == 0 ? halfTheCores : threads,
                values.count("gateway.max-connections", 1, 1_000_000),
                Capacity.read(values),
                TlsSettings.areSet(values, TlsSettings.GATEWAY_KEYS),
                Origins.read(values, gateway, publicUrl),
                Proxies.read(values),
                endpoint(values, "admin"),
                adminToken(values),
                endpoint(values, "cluster"),
                join(values),
                values.millis("cluster.join-timeout", 1_000, 3_600_000),
                values.millis("cluster.allowed-pause", 500, 600_000));
    }

    /** Refuses ports that are exposed without protection. Only a node that is about to listen needs this check. */
    public static void refuseUnguardedPorts(SettingValues values) {
        if (!values.address("admin.host").isLoopbackAddress()
                && adminToken(values).isEmpty()) {
            throw new SettingsException("admin.host is not loopback, so set admin.token or PLESIO_ADMIN_TOKEN");
        }
        InetAddress cluster = values.address("cluster.host");
        if (cluster.isAnyLocalAddress()) {
            throw values.wrong("cluster.host", "an address at which other nodes can reach this one");
        }
        if (!TlsSettings.areSet(values, TlsSettings.CLUSTER_KEYS)
                && !values.flag("cluster.private-network")
                && !cluster.isLoopbackAddress()) {
            throw new SettingsException("cluster.host is not loopback, and whoever reaches cluster.port is a node."
                    + " Set cluster.tls.certificate, cluster.tls.key and cluster.tls.ca for mutual TLS,"
                    + " or cluster.private-network = true if only nodes can reach it");
        }
        if (!cluster.isLoopbackAddress() && values.text("store.url").isBlank()) {
            throw new SettingsException(
                    "cluster.host is not loopback, but nodes on several hosts cannot share an SQLite file."
                            + " Set store.url (or --store, or PLESIO_STORE) to a PostgreSQL database");
        }
    }

    /** Why other machines may reach the game port, or empty if they cannot. */
    public static Optional<String> exposure(SettingValues values) {
        if (!values.address("gateway.host").isLoopbackAddress()) {
            return Optional.of("gateway.host is not loopback");
        }
        return values.list(Proxies.TRUSTED).isEmpty() ? Optional.empty() : Optional.of(Proxies.TRUSTED + " is set");
    }

    /** Strips the line break that a secret often has when it was read from a file, since no header could match it. */
    private static String adminToken(SettingValues values) {
        return values.text("admin.token").strip();
    }

    private static Endpoint endpoint(SettingValues values, String section) {
        return new Endpoint(
                normalise(values.text(section + ".host").strip()), values.count(section + ".port", 0, 65_535));
    }

    private static List<Endpoint> join(SettingValues values) {
        List<Endpoint> nodes = new ArrayList<>();
        for (String node : values.list("cluster.join")) {
            Matcher parts = HOST_AND_PORT.matcher(node);
            int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
            if (port < 1 || port > 65_535) {
                throw values.wrong("cluster.join", "a list of HOST:PORT, such as 127.0.0.1:7355");
            }
            nodes.add(new Endpoint(normalise(parts.group(1)), port));
        }
        return List.copyOf(nodes);
    }

    /** Pekko tells nodes apart by how their address is spelt, so each host gets one spelling. */
    private static String normalise(String host) {
        return host.equalsIgnoreCase("localhost") ? "127.0.0.1" : host.replaceAll("^\\[(.*)]$", "$1");
    }
}
