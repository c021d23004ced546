package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/**
 * Simulates network partitions between nodes. Each node is reached through its own relay, and connects from its own
 * loopback address, by which the relays recognise it. Nodes are given by their index from zero.
 */
final class PartitionProxy implements AutoCloseable {
    private final List<TcpRelay> relays = new ArrayList<>();
    private final List<Integer> bindPorts = new ArrayList<>();

    PartitionProxy(int nodes) throws ClusterException {
        // Each port is kept until all are chosen, so that none is chosen twice.
        List<ServerSocket> reserved = new ArrayList<>();
        try {
            try {
                for (int node = 0; node < nodes; node++) {
                    requireSource(sourceOf(node));
                    reserved.add(new ServerSocket(0, 1, Loopback.address(1)));
                    bindPorts.add(reserved.get(node).getLocalPort());
                    relays.add(new TcpRelay(new InetSocketAddress(Loopback.address(1), bindPorts.get(node))));
                }
            } finally {
                for (ServerSocket socket : reserved) {
                    socket.close();
                }
            }
        } catch (IOException e) {
            close();
            throw new ClusterException("cannot put a relay before each node: " + e.getMessage(), e);
        }
    }

    List<String> settingsOf(int node) {
        return List.of(
                "cluster.host=127.0.0.1",
                "cluster.port=" + relays.get(node).port(),
                "cluster.bind-port=" + bindPorts.get(node),
                "cluster.source-host=" + sourceOf(node).getHostAddress());
    }

    /** Cuts every link to and from one node. */
    void isolate(int victim) {
        for (int node = 0; node < relays.size(); node++) {
            relays.get(node).hold(node == victim ? caller -> true : sourceOf(victim)::equals);
        }
    }

    /** Cuts the link between two nodes, both ways. */
    void cut(int one, int other) {
        relays.get(one).hold(sourceOf(other)::equals);
        relays.get(other).hold(sourceOf(one)::equals);
    }

    void heal() {
        relays.forEach(TcpRelay::release);
    }

    @Override
    public void close() {
        relays.forEach(TcpRelay::close);
    }

    private static InetAddress sourceOf(int node) {
        return Loopback.address(node + 2);
    }

    private static void requireSource(InetAddress source) throws IOException {
        try {
            new ServerSocket(0, 1, source).close();
        } catch (IOException e) {
            String address = source.getHostAddress();
            throw new IOException(
                    "this machine has no address " + address + ". On macOS, run: sudo ifconfig lo0 alias " + address,
                    e);
        }
    }
}
