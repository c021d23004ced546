package dev.plesio.bots.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Server processes that have joined one cluster. The first has the ports that it is given, and the rest take any. */
public final class LocalCluster implements AutoCloseable {
    public static final int MAX_NODES = 16;

    private final List<NodeProcess> processes = new ArrayList<>();
    private final List<NodeProcess.Addresses> nodes = new ArrayList<>();

    private LocalCluster() {}

    /**
     * Starts the nodes, and returns once all have joined.
     *
     * @param serverCommand runs {@code plesio server}, and gives no ports or nodes to join
     * @param settings each as {@code KEY=VALUE}. They go through a pipe, where no other user sees them.
     */
    public static LocalCluster start(List<String> serverCommand, List<String> settings, int count)
            throws ClusterException {
        checkCount(count);
        LocalCluster cluster = new LocalCluster();
        try {
            cluster.launch(serverCommand, settings, count);
            return cluster;
        } catch (ClusterException e) {
            cluster.close();
            throw e;
        }
    }

    /** Refuses a number of nodes that {@link #start} would. */
    public static void checkCount(int count) throws ClusterException {
        if (count < 1 || count > MAX_NODES) {
            throw new ClusterException("--nodes must be from 1 to " + MAX_NODES + ", not " + count);
        }
    }

    /** Whether a server could listen there now. */
    public static boolean isFree(String host, int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getByName(host)).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    public List<URI> playUrls() {
        return nodes.stream().map(NodeProcess.Addresses::playUrl).toList();
    }

    public List<URI> adminUrls() {
        return nodes.stream().map(NodeProcess.Addresses::adminUrl).toList();
    }

    /** How many nodes are up with zones on them. */
    public int nodesWithZones(String adminToken) {
        return (int) nodes.stream()
                .filter(node -> NodeProcess.hostsZones(node, adminToken))
                .count();
    }

    @Override
    public void close() {
        // All at once, or those that are left would complain of losing the others.
        processes.forEach(NodeProcess::askToStop);
        processes.forEach(NodeProcess::awaitStop);
    }

    private void launch(List<String> serverCommand, List<String> settings, int count) throws ClusterException {
        processes.add(new NodeProcess(serverCommand, List.of(), settings));
        nodes.add(processes.get(0).awaitReady());
        List<String> joiner = List.of(
                "--port=0",
                "--admin-port=0",
                "--cluster-port=0",
                "--join=" + nodes.get(0).clusterAddress());
        while (processes.size() < count) {
            processes.add(new NodeProcess(serverCommand, joiner, settings));
        }
        for (NodeProcess process : processes.subList(1, count)) {
            nodes.add(process.awaitReady());
        }
    }
}
