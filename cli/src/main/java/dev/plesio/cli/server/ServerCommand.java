package dev.plesio.cli.server;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.cli.Main;
import dev.plesio.cli.cluster.ScratchFolder;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.ServerOptions;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.StartException;
import dev.plesio.server.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code plesio server}: runs one node until it is stopped or removed from its cluster. */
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
public final class ServerCommand implements Callable<Integer> {
    /**
     * How long a child node ignores Ctrl-C. The signal reaches {@code demo} and its nodes together, but {@code demo}
     * needs the nodes until it has its report.
     */
    private static final Duration PARENT_GRACE = Duration.ofSeconds(5);

    @Mixin
    ServerOptions options = new ServerOptions();

    @Option(names = "--json", description = "Once the node is ready, print its addresses as one JSON object.")
    boolean json;

    /**
     * Set when another command starts this node. The first line of standard input is then a JSON list of settings,
     * because they may contain secrets that a command line would reveal.
     */
    @Option(names = "--child", hidden = true)
    boolean child;

    /** The temporary data folder of a child node, which it deletes if its parent dies. */
    @Option(names = "--scratch", hidden = true)
    @Nullable
    Path scratch;

    private volatile @Nullable Node running;
    private boolean lossReported;

    @Override
    public Integer call() throws InterruptedException {
        if (child) {
            options.settings.assignments.addAll(listenToParent());
        }
        List<String> assignments = new ArrayList<>(options.assignments());
        try {
            OptionalInt status = serve(assignments, true);
            while (status.isEmpty()) {
                System.err.println("plesio: the database has lost commits, so this node restarts from what it has");
                status = serve(assignments, false);
            }
            return status.getAsInt();
        } catch (StartException e) {
            throw new BadInput(e);
        }
    }

    /**
     * Runs a node until it ends, and returns the exit status. If the node must restart because the database lost
     * commits, this adds the settings for the restart and returns empty.
     */
    private OptionalInt serve(List<String> assignments, boolean first) throws StartException, InterruptedException {
        Settings settings = options.read(assignments, first && !child);
        try (Node node = Node.bind(settings)) {
            running = node;
            Thread stopHook = new Thread(() -> stop(node), "plesio-stop");
            Runtime.getRuntime().addShutdownHook(stopHook);
            try {
                if (!settings.network().join().isEmpty() && !child) {
                    System.err.println("plesio: joining " + settings.network().join());
                }
                node.join();
                if (first) {
                    if (!child) {
                        ClassArchive.update();
                    }
                    printReady(node);
                }
                // A restart keeps the ports, so that clients can reconnect. All nodes restart together, and find each
                // other through the store's fencing table.
                List<String> restartSettings = List.of(
                        "gateway.port=" + node.playUrl().getPort(),
                        "admin.port=" + node.adminUrl().getPort(),
                        "cluster.join=");
                if (node.awaitEnd()) {
                    return OptionalInt.of(close(node));
                } else if (node.hasStoreLostCommits()) {
                    assignments.addAll(restartSettings);
                    return OptionalInt.empty();
                }
                System.err.println(
                        "plesio: the cluster has removed this node, which it could not reach or which was cut off");
                return OptionalInt.of(Main.FAILED);
            } finally {
                removeHook(stopHook);
            }
        }
    }

    private void printReady(Node node) {
        Node.Summary summary = node.summary();
        if (json) {
            ObjectNode ready = new ObjectMapper()
                    .createObjectNode()
                    .put("play_url", node.playUrl().toString())
                    .put("admin_url", node.adminUrl().toString())
                    .put("cluster_address", node.clusterAddress().toString());
            ready.putObject("game").put("name", summary.game()).put("version", summary.version());
            ready.putObject("store").put("location", summary.store()).put("new", summary.isStoreNew());
            System.out.println(ready);
        } else {
            System.out.printf(
                    "Ready.%n  game     %s, version %d%n  store    %s (%s)%n  play at  %s%n  console  %s/%n"
                            + "  clients  %s%n  cluster  %s%n",
                    summary.game(),
                    summary.version(),
                    summary.store(),
                    summary.isStoreNew() ? "new" : "existing",
                    Node.pageAt(node.playUrl()),
                    node.adminUrl(),
                    node.playUrl(),
                    node.clusterAddress());
            Node.whyPagesAreMissing().ifPresent(System.err::println);
        }
    }

    /** Stops the node, and returns 0 only if no save was lost. A loss is reported once, even with several callers. */
    private synchronized int close(Node node) {
        node.close();
        if (node.loss().isPresent() && !lossReported) {
            lossReported = true;
            System.err.println("plesio: stopped, but not everything is saved: "
                    + node.loss().get());
        }
        return node.loss().isPresent() ? Main.FAILED : 0;
    }

    /** Once the JVM is shutting down, only halt() can set the exit status. */
    private void stop(Node node) {
        if (child) {
            LockSupport.parkNanos(PARENT_GRACE.toNanos());
        } else {
            System.err.println("plesio: stopping");
        }
        Runtime.getRuntime().halt(close(node));
    }

    private static void removeHook(Thread stopHook) throws InterruptedException {
        try {
            Runtime.getRuntime().removeShutdownHook(stopHook);
        } catch (IllegalStateException shuttingDown) {
            Thread.currentThread().join();
        }
    }

    /**
     * Reads the settings from the parent, and keeps watching its pipe. The pipe closes however the parent ends, so this
     * node never outlives it.
     */
    private List<String> listenToParent() {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            String line = Objects.requireNonNullElse(input.readLine(), "[]");
            Thread watcher = new Thread(() -> exitWithParent(input), "plesio-parent-watch");
            watcher.setDaemon(true);
            watcher.start();
            return List.of(new ObjectMapper().readValue(line, String[].class));
        } catch (IOException e) {
            throw new BadInput("cannot read the settings from the parent process");
        }
    }

    /**
     * Waits for the parent's command or its end. Unless this one node is asked to leave, the whole cluster is ending,
     * and a clean shutdown is only needed for a store that is kept or for stop hooks.
     */
    private void exitWithParent(BufferedReader parent) {
        String command = null;
        try {
            command = parent.readLine();
        } catch (IOException e) {
            System.err.println("plesio: lost the parent process: " + e.getMessage());
        }
        Node node = running;
        int status = 0;
        if (node != null && (LocalCluster.LEAVE.equals(command) || scratch == null || node.hasStopHooks())) {
            status = close(node);
        }
        if (command == null && scratch != null) {
            ScratchFolder.remove(scratch.toFile());
        }
        Runtime.getRuntime().halt(status);
    }
}
