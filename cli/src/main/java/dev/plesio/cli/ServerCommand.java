package dev.plesio.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.StartException;
import dev.plesio.server.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code plesio server}. */
@Command(
        name = "server",
        description = "Runs one node, until Ctrl-C.",
        sortOptions = false,
        footer = {
            "%nExample, a cluster of two:",
            "  plesio server --map town.tmx",
            "  plesio server --map town.tmx --port 7787 --admin-port 7788 --cluster-port 7356 \\",
            "      --join 127.0.0.1:7355"
        })
final class ServerCommand implements Callable<Integer> {
    /** Ctrl-C reaches a parent and its nodes at once, and the parent needs the nodes until it has its report. */
    private static final Duration PARENT_GRACE = Duration.ofSeconds(5);

    @Mixin
    ServerOptions options = new ServerOptions();

    @Option(names = "--json", description = "Once the node is ready, print its addresses as one JSON object.")
    boolean json;

    /** The first line of input is then a JSON list of settings, which may hold secrets that a command line would show. */
    @Option(names = "--child", hidden = true)
    boolean child;

    /** The data folder of a child whose parent keeps nothing. */
    @Option(names = "--scratch", hidden = true)
    @Nullable
    Path scratch;

    private volatile @Nullable Node bound;

    @Override
    public Integer call() throws InterruptedException {
        if (child) {
            options.settings.assignments.addAll(listenToParent());
        }
        Settings settings = options.read(options.assignments(), !child);
        try (Node node = Node.bind(settings)) {
            bound = node;
            Thread stopper = new Thread(() -> stop(node), "plesio-stop");
            Runtime.getRuntime().addShutdownHook(stopper);
            try {
                return run(node, settings);
            } finally {
                withdraw(stopper);
            }
        } catch (StartException e) {
            throw new BadInput(e);
        }
    }

    private int run(Node node, Settings settings) throws StartException, InterruptedException {
        if (!settings.network().join().isEmpty() && !child) {
            System.err.println("plesio: joining " + settings.network().join());
        }
        node.join();
        if (json) {
            ObjectNode ready = new ObjectMapper()
                    .createObjectNode()
                    .put("play_url", node.playUrl().toString())
                    .put("admin_url", node.adminUrl().toString())
                    .put("cluster_address", node.clusterAddress().toString());
            ready.putObject("game").put("name", node.gameName()).put("version", node.gameVersion());
            System.out.println(ready);
        } else {
            System.out.printf(
                    "Ready.%n  game     %s, version %d%n  play at  %s%n  console  %s/%n  clients  %s%n  cluster  %s%n",
                    node.gameName(),
                    node.gameVersion(),
                    Node.pageAt(node.playUrl()),
                    node.adminUrl(),
                    node.playUrl(),
                    node.clusterAddress());
            Node.lackOfPages().ifPresent(System.err::println);
        }
        if (node.awaitEnd()) {
            return 0;
        }
        System.err.println("plesio: the cluster has removed this node, which it could not reach or which was cut off");
        return Main.FAILED;
    }

    /** A stop that was asked for is a success, which only halting can say once the JVM is shutting down. */
    private void stop(Node node) {
        if (child) {
            LockSupport.parkNanos(PARENT_GRACE.toNanos());
        } else {
            System.err.println("plesio: stopping");
        }
        node.close();
        Runtime.getRuntime().halt(0);
    }

    private static void withdraw(Thread stopper) throws InterruptedException {
        try {
            Runtime.getRuntime().removeShutdownHook(stopper);
        } catch (IllegalStateException shuttingDown) {
            Thread.currentThread().join();
        }
    }

    /** Returns the parent's settings. However the parent ends, the pipe that it holds closes, and this node ends too. */
    private List<String> listenToParent() {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            String line = Objects.requireNonNullElse(input.readLine(), "[]");
            Thread watcher = new Thread(() -> endWith(input), "plesio-parent-watch");
            watcher.setDaemon(true);
            watcher.start();
            return List.of(new ObjectMapper().readValue(line, String[].class));
        } catch (IOException e) {
            throw new BadInput("cannot read the settings from the parent process");
        }
    }

    /**
     * Unless the parent asks this one node to leave, its whole cluster ends with it. Then only saves that are kept and
     * stop hooks are worth an orderly stop.
     */
    private void endWith(BufferedReader parent) {
        String order = null;
        try {
            order = parent.readLine();
        } catch (IOException e) {
            System.err.println("plesio: lost the parent process: " + e.getMessage());
        }
        Node node = bound;
        if (node != null && (LocalCluster.LEAVE.equals(order) || scratch == null || node.hasStopHooks())) {
            node.close();
        }
        if (order == null && scratch != null) {
            ScratchFolder.remove(scratch.toFile());
        }
        Runtime.getRuntime().halt(0);
    }
}
