package dev.plesio.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.StartException;
import dev.plesio.server.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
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

    /** However a parent ends, the pipe that it holds closes. */
    @Option(names = "--stop-at-end-of-input", hidden = true)
    boolean stopAtEndOfInput;

    private volatile @Nullable Node bound;

    @Override
    public Integer call() throws InterruptedException {
        if (stopAtEndOfInput) {
            exitAtEndOfInput();
        }
        Settings settings = options.read(options.assignments(), !stopAtEndOfInput);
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
        if (!settings.network().join().isEmpty() && !stopAtEndOfInput) {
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
                    "Ready.%n  game     %s, version %d%n  clients  %s%n  admin    %s%n  cluster  %s%n",
                    node.gameName(), node.gameVersion(), node.playUrl(), node.adminUrl(), node.clusterAddress());
        }
        if (node.awaitEnd()) {
            return 0;
        }
        System.err.println("plesio: the cluster has removed this node, which it could not reach or which was cut off");
        return Main.FAILED;
    }

    /** A stop that was asked for is a success, which only halting can say once the JVM is shutting down. */
    private void stop(Node node) {
        if (stopAtEndOfInput) {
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

    /** The parent's whole cluster ends with it, so only a game's stop hooks are worth an orderly stop. */
    private void exitAtEndOfInput() {
        Thread watcher = new Thread(
                () -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        System.err.println("plesio: lost the parent process: " + e.getMessage());
                    }
                    Node node = bound;
                    if (node != null && node.hasStopHooks()) {
                        node.close();
                    }
                    Runtime.getRuntime().halt(0);
                },
                "plesio-parent-watch");
        watcher.setDaemon(true);
        watcher.start();
    }
}
