package dev.plesio.bots.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One server process. It holds our end of a pipe, and ends when that closes, however this process ends. */
final class NodeProcess {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int TIMEOUT_MS = 10_000;

    /** A node whose game has stop hooks leaves its cluster and runs them. Any other ends at once. */
    private static final int STOP_TIMEOUT_MS = 40_000;

    /** What the server prints once it is ready. */
    record Addresses(URI playUrl, URI adminUrl, String clusterAddress) {}

    private final Process process;

    NodeProcess(List<String> serverCommand, List<String> moreOptions) throws ClusterException {
        List<String> command = new ArrayList<>(serverCommand);
        command.addAll(moreOptions);
        command.addAll(List.of("--json", "--stop-at-end-of-input"));
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new ClusterException("cannot start a node: " + e.getMessage(), e);
        }
    }

    /** Blocks until the node has joined. One that cannot join gives up by itself, and says why on standard error. */
    Addresses awaitReady() throws ClusterException {
        try {
            BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                // Some JVM options, such as a flight recording, print lines of their own.
                if (line.startsWith("{")) {
                    JsonNode ready = JSON.readTree(line);
                    return new Addresses(
                            URI.create(ready.path("play_url").asText()),
                            URI.create(ready.path("admin_url").asText()),
                            ready.path("cluster_address").asText());
                }
            }
        } catch (IOException e) {
            throw new ClusterException("cannot read from a node: " + e.getMessage(), e);
        }
        throw new ClusterException("a node ended before it was ready");
    }

    /** Whether the node answers, is part of the cluster, and has a zone awake. */
    static boolean hostsZones(Addresses node, String adminToken) {
        try {
            URLConnection request = node.adminUrl.resolve("/api/node").toURL().openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout(TIMEOUT_MS);
            request.setReadTimeout(TIMEOUT_MS);
            request.setRequestProperty("Authorization", "Bearer " + adminToken);
            try (InputStream body = request.getInputStream()) {
                JsonNode status = JSON.readTree(body);
                return status.path("ready").asBoolean() && status.path("zones").asInt() > 0;
            }
        } catch (IOException down) {
            return false;
        }
    }

    void askToStop() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            process.destroyForcibly();
        }
    }

    void awaitStop() {
        if (process.onExit()
                .completeOnTimeout(process, STOP_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                .join()
                .isAlive()) {
            process.destroyForcibly();
        }
    }
}
