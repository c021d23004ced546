package dev.plesio.cli.cluster;

import dev.plesio.bots.Report;
import dev.plesio.bots.cluster.ClusterException;
import dev.plesio.bots.cluster.LocalCluster;
import dev.plesio.bots.cluster.LocalNode;
import dev.plesio.cli.options.ServerOptions;
import dev.plesio.server.node.Node;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.settings.network.Endpoint;
import dev.plesio.server.settings.network.NetworkSettings;
import dev.plesio.server.settings.source.SettingValues;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The local cluster that {@code demo} or {@code chaos} starts for its bots, with its temporary store if it has one. */
final class ManagedCluster {
    private final @Nullable Path file;
    private final List<String> assignments;
    private final NetworkSettings network;
    private final @Nullable Path scratch;
    private @Nullable LocalCluster cluster;

    /** Checks the settings, and starts nothing yet. */
    ManagedCluster(ServerOptions server, List<String> given) {
        file = server.settings.file;
        assignments = new ArrayList<>(given);
        network = server.read(assignments, true).network();
        NetworkSettings defaults = ServerOptions.defaultNetwork();
        anyPortIfTaken("gateway.port", network.gateway(), defaults.gateway());
        anyPortIfTaken("admin.port", network.admin(), defaults.admin());
        anyPortIfTaken("cluster.port", network.cluster(), defaults.cluster());
        boolean keepsItsStore = new SettingValues(file, assignments).isGiven("store.data")
                || !store().url().isEmpty();
        scratch = keepsItsStore ? null : ScratchFolder.create();
        if (scratch != null) {
            assignments.add("store.data=" + scratch);
        }
    }

    StoreSettings store() {
        return Settings.readStore(file, assignments);
    }

    String adminToken() {
        return network.adminToken();
    }

    /** Starts the nodes, and prints their addresses. */
    LocalCluster start(int nodes, IntFunction<List<String>> ownSettings, PrintWriter err) throws ClusterException {
        List<String> command = NodeJvm.serverCommand(nodes);
        if (file != null) {
            command.add("--config=" + file);
        }
        if (scratch != null) {
            command.add("--scratch=" + scratch);
        }
        LocalCluster.checkCount(nodes);
        if (CoreSharing.applies(nodes)) {
            CoreSharing.stopOptimisingHere();
        }
        err.println("Starting a cluster of " + nodes + "...");
        LocalCluster started = LocalCluster.start(command, assignments, ownSettings, nodes);
        cluster = started;
        LocalNode first = started.nodes().get(0);
        err.println("Play at " + Node.pageAt(first.playUrl()));
        err.println("Console at " + first.adminUrl() + "/");
        Node.whyPagesAreMissing().ifPresent(err::println);
        for (LocalNode node : started.nodes()) {
            err.printf("  %s  %s  %s%n", node, node.playUrl(), node.adminUrl());
        }
        return started;
    }

    Report withNodes(Report report) {
        return report.with("nodes", cluster == null ? 0 : cluster.nodesWithZones(adminToken()));
    }

    /** Stops the nodes, if they have started, and removes a temporary store. */
    void end() {
        if (cluster != null) {
            cluster.close();
        }
        if (scratch != null) {
            ScratchFolder.remove(scratch.toFile());
        }
    }

    /**
     * Falls back to any free port if a default port is taken. A port that the user chose is kept, so that a clash is
     * reported.
     */
    private void anyPortIfTaken(String key, Endpoint wanted, Endpoint defaults) {
        if (wanted.port() == defaults.port() && !LocalCluster.isFree(wanted.host(), wanted.port())) {
            assignments.add(key + "=0");
        }
    }
}
