package dev.plesio.server.cluster.actors;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.Timers;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.placement.ShardLoads;
import dev.plesio.server.cluster.placement.ShardPlacement;
import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.NodeMessage.LoadReport;
import dev.plesio.server.core.session.ClientBalancer;
import dev.plesio.server.core.session.GatewayLoops;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Tells the other nodes every second what this one's zones cost and how many clients it has. What it learns of theirs
 * goes to the shard coordinators, and to the gateway's {@link ClientBalancer}. Thread-safe.
 */
public final class LoadReporter {
    /** Clients move only once no node has joined, left or been unreachable for this long. */
    static final long STABLE_MS = 10_000;

    private final ShardedActors actors;
    private final ShardPlacement placement;
    private final ShardLoads loads;
    private final Members members;
    private final NodeLinks links;
    private final LongSupplier clock;
    private final ClientBalancer clients;
    private final Map<Long, ClientBalancer.Gateway> gateways = new ConcurrentHashMap<>();
    private volatile double zoneLoad;
    private volatile boolean hasItsShare;
    private long stableFromMs;

    public LoadReporter(ShardedActors actors, Members members, NodeLinks links, LongSupplier clock) {
        this.actors = actors;
        this.placement = actors.placement();
        this.loads = placement.loads();
        this.members = members;
        this.links = links;
        this.clock = clock;
        this.clients = new ClientBalancer(members.selfUid(), actors::nodeOf);
    }

    public void start(Timers timers, GatewayLoops loops) {
        stableFromMs = clock.getAsLong() + STABLE_MS;
        links.on(LoadReport.class, this::learn);
        timers.every(Duration.ofMillis(ClientBalancer.ROUND_MS), () -> report(loops));
    }

    /** The cores that this node's zones use. */
    public double zoneLoad() {
        return zoneLoad;
    }

    /** Whether this node has been given its share of the shards since it joined, or was alone. */
    public boolean hasItsShare() {
        return hasItsShare;
    }

    private void report(GatewayLoops loops) {
        long nowMs = clock.getAsLong();
        List<Long> others = members.others();
        Map<ZoneKey, Double> byZone = actors.sampleZoneLoads(nowMs);
        zoneLoad = byZone.values().stream().mapToDouble(Double::doubleValue).sum();
        if (others.isEmpty()) {
            hasItsShare = true;
            stableFromMs = nowMs + STABLE_MS;
            return;
        }
        LoadReport report =
                new LoadReport(members.selfUid(), loads.sum(byZone), loops.describe(), placement.nodesWithTheirShare());
        learn(report);
        others.forEach(node -> links.sendBatched(node, report));

        boolean lostOne = gateways.keySet().removeIf(node -> node != members.selfUid() && !others.contains(node));
        if (lostOne || gateways.size() <= others.size() || !members.isStable()) {
            stableFromMs = nowMs + STABLE_MS;
        } else if (nowMs >= stableFromMs) {
            clients.beginRound(gateways);
            loops.balance(clients);
        }
    }

    private void learn(LoadReport report) {
        loads.learn(report.node(), report.shards(), clock.getAsLong());
        gateways.put(report.node(), report.gateway());
        if (report.haveTheirShare().contains(members.selfUid())) {
            hasItsShare = true;
        }
    }
}
