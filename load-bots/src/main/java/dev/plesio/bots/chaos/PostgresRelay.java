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
 * Takes PostgreSQL away at a relay before it. The connections fall silent, and are broken when it comes back, as when a
 * standby takes over. So a node may never hear what became of a commit.
 */
final class PostgresRelay implements Database {
    private static final int USUAL_PORT = 5432;
    private static final Pattern URL = Pattern.compile(
            "jdbc:postgresql:(?://(?<host>[\\w.-]+|\\[[\\w:.%]+])(?::(?<port>\\d{1,5}))?/)?(?<rest>(?!//).*)");

    private final Relay relay;
    private final String databaseAndParameters;

    PostgresRelay(String url) throws ClusterException {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw new ClusterException("--fault store puts a relay before one host. Name only one in --store");
        }
        databaseAndParameters = parts.group("rest");
        String host = Objects.requireNonNullElse(parts.group("host"), "localhost");
        int port = parts.group("port") == null ? USUAL_PORT : Integer.parseInt(parts.group("port"));
        try {
            relay = new Relay(new InetSocketAddress(host, port));
        } catch (IOException | IllegalArgumentException e) {
            throw new ClusterException("cannot put a relay before the store: " + e.getMessage(), e);
        }
    }

    @Override
    public List<String> settings() {
        return List.of("store.url=jdbc:postgresql://127.0.0.1:" + relay.port() + "/" + databaseAndParameters);
    }

    @Override
    public void withhold(Duration length, Runnable away) throws InterruptedException {
        relay.hold(caller -> true);
        try {
            away.run();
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
