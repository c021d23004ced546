package dev.plesio.testkit.sim.cluster;

import dev.plesio.server.core.session.ClientBalancer;
import dev.plesio.testkit.sim.SimScheduler;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;

/** Runs each node's {@link ClientBalancer}. As on real nodes, it knows the others' counts only a round late. */
public final class SimClientBalancing {
    private static final String URL_PREFIX = "ws://node/";

    private final SimCluster cluster;
    private final boolean publicUrls;
    private final Map<SimNode, ClientBalancer> balancers = new HashMap<>();
    private Map<Long, ClientBalancer.Gateway> reported = Map.of();

    private SimClientBalancing(SimCluster cluster, boolean publicUrls) {
        this.cluster = cluster;
        this.publicUrls = publicUrls;
    }

    /** Without public URLs, clients reach the nodes only through a round-robin load balancer. */
    public static void start(SimCluster cluster, SimScheduler scheduler, boolean publicUrls) {
        SimClientBalancing balancing = new SimClientBalancing(cluster, publicUrls);
        scheduler.every(() -> ClientBalancer.ROUND_MS, balancing::runRound);
    }

    /** The node that has this public URL. */
    public static SimNode nodeAt(SimCluster cluster, URI url) {
        return cluster.withUid(Long.parseLong(url.toString().substring(URL_PREFIX.length())));
    }

    private boolean runRound() {
        Map<Long, ClientBalancer.Gateway> latest = new LinkedHashMap<>();
        cluster.members().forEach(node -> latest.put(node.uid(), describe(node)));
        if (latest.keySet().equals(reported.keySet())) {
            cluster.members().stream().filter(SimNode::isOpen).forEach(this::balance);
        }
        reported = latest;
        return !cluster.network.isDown();
    }

    private void balance(SimNode node) {
        ClientBalancer balancer = balancers.computeIfAbsent(
                node,
                unused -> new ClientBalancer(
                        node.uid(),
                        zone -> OptionalLong.of(cluster.zones.homeOf(zone).uid())));
        Map<Long, ClientBalancer.Gateway> known = new LinkedHashMap<>(reported);
        known.put(node.uid(), describe(node));
        balancer.beginRound(known);
        node.balance(balancer);
    }

    private ClientBalancer.Gateway describe(SimNode node) {
        return new ClientBalancer.Gateway(
                publicUrls ? URL_PREFIX + node.uid() : "",
                node.admissionControl.players(),
                SimNode.MAX_PLAYERS,
                node.isOpen());
    }
}
