package dev.plesio.bots.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Server processes on this machine that form one cluster. The first uses the given ports, and the rest any free ones.
 */
public final class LocalCluster implements AutoCloseable {
    static final int MAX_NODES = 16;

    /** The line on a node's standard input that makes it leave gracefully, while the others continue. */
    public static final String LEAVE = "leave";

    private static final List<String> ANY_PORTS = List.of("gateway.port=0", "admin.port=0", "cluster.port=0");

    private final List<LocalNode> nodes = new ArrayList<>();

    private LocalCluster() {}

    /**
     * Starts the nodes, and returns once all have joined.
     *
     * @param serverCommand runs {@code plesio server}, and gives no ports or nodes to join
     * @param settings each as {@code KEY=VALUE}. They go through a pipe, where no other user sees them.
     * @param ownSettings those of one node, by its index from zero. They win over all others.
     */
    public static LocalCluster start(
            List<String> serverCommand, List<String> settings, IntFunction<List<String>> ownSettings, int count)
            throws ClusterException {
        checkCount(count);
        LocalCluster cluster = new LocalCluster();
        for (int i = 0; i < count; i++) {
            List<String> all = new ArrayList<>(settings);
            all.addAll(i == 0 ? List.of() : ANY_PORTS);
            all.addAll(ownSettings.apply(i));
            cluster.nodes.add(new LocalNode(i + 1, serverCommand, all));
        }
        try {
            cluster.launch(List.of());
            return cluster;
        } catch (ClusterException e) {
            cluster.close();
            throw e;
        }
    }

    /** Throws if {@link #start} would refuse this number of nodes. */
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

    /** In the order of their numbers. The first has founded the cluster. */
    public List<LocalNode> nodes() {
        return List.copyOf(nodes);
    }

    public List<URI> playUrls() {
        return nodes.stream().map(LocalNode::playUrl).toList();
    }

    /** How many nodes are up with zones on them. */
    public int nodesWithZones(String adminToken) {
        return (int) nodes.stream().filter(node -> node.hostsZones(adminToken)).count();
    }

    /** Starts every node, and returns once all have joined. None may be running. */
    public void launch(List<String> moreSettings) throws ClusterException {
        LocalNode founder = nodes.get(0);
        founder.start(List.of(), moreSettings);
        founder.awaitReady();
        List<LocalNode> joiners = nodes.subList(1, nodes.size());
        for (LocalNode node : joiners) {
            node.start(List.of(founder), moreSettings);
        }
        for (LocalNode node : joiners) {
            node.awaitReady();
        }
    }

    @Override
    public void close() {
        // Stop all at once, or the remaining nodes would log the loss of the others.
        nodes.forEach(LocalNode::askToEnd);
        nodes.forEach(LocalNode::awaitEnd);
    }
}
