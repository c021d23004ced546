package dev.plesio.bots.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One server process. It exits when its pipe from this process closes, and so however this process ends. */
final class NodeProcess {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int TIMEOUT_MS = 10_000;

    /** A node with a persistent store or stop hooks leaves its cluster gracefully. Any other exits at once. */
    private static final int STOP_TIMEOUT_MS = 40_000;

    /** What the server prints once it is ready. */
    record Addresses(URI playUrl, URI adminUrl, String clusterAddress) {}

    private final Process process;

    NodeProcess(List<String> serverCommand, List<String> settings) throws ClusterException {
        List<String> command = new ArrayList<>(serverCommand);
        command.addAll(List.of("--json", "--child"));
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            process.getOutputStream().write(JSON.writeValueAsBytes(settings));
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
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

    /** The answer of a route on the node's admin port, if the node answers. */
    static Optional<JsonNode> get(Addresses node, String route, String adminToken) {
        try {
            URLConnection request = node.adminUrl.resolve(route).toURL().openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout(TIMEOUT_MS);
            request.setReadTimeout(TIMEOUT_MS);
            request.setRequestProperty("Authorization", "Bearer " + adminToken);
            try (InputStream body = request.getInputStream()) {
                return Optional.of(JSON.readTree(body));
            }
        } catch (IOException down) {
            return Optional.empty();
        }
    }

    long pid() {
        return process.pid();
    }

    /** Completes with the exit status. */
    CompletableFuture<Integer> exit() {
        return process.onExit().thenApply(Process::exitValue);
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void kill() {
        process.destroyForcibly();
    }

    /** Any line tells the node to stop, and that this process is still there to clean up after it. */
    void sendLine(String line) {
        try {
            OutputStream pipe = process.getOutputStream();
            pipe.write((line + "\n").getBytes(StandardCharsets.UTF_8));
            pipe.flush();
        } catch (IOException e) {
            kill();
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
