package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes PostgreSQL unavailable at a relay in front of it. The connections go silent, and are reset at the end, as when
 * a standby takes over. So a node may never learn the outcome of a commit.
 */
final class PostgresRelay implements Database {
    private static final int DEFAULT_PORT = 5432;
    private static final Pattern URL = Pattern.compile(
            "jdbc:postgresql:(?://(?<host>[\\w.-]+|\\[[\\w:.%]+])(?::(?<port>\\d{1,5}))?/)?(?<rest>(?!//).*)");

    private final TcpRelay relay;
    private final String databaseAndParameters;

    PostgresRelay(String url) throws ClusterException {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new ClusterException("--fault store puts a relay before one host. Name only one in --store");
        }
        databaseAndParameters = parts.group("rest");
        String host = Objects.requireNonNullElse(parts.group("host"), "localhost");
        int port = parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port"));
        try {
            relay = new TcpRelay(new InetSocketAddress(host, port));
        } catch (IOException | IllegalArgumentException e) {
            throw new ClusterException("cannot put a relay before the store: " + e.getMessage(), e);
        }
    }

    @Override
    public List<String> settings() {
        return List.of("store.url=jdbc:postgresql://127.0.0.1:" + relay.port() + "/" + databaseAndParameters);
    }

    @Override
    public void makeUnavailable(Duration length, Runnable onUnavailable) throws InterruptedException {
        relay.hold(caller -> true);
        try {
            onUnavailable.run();
            Thread.sleep(length.toMillis());
        } finally {
            relay.reset();
        }
    }

    @Override
    public void close() {
        relay.close();
    }
}
