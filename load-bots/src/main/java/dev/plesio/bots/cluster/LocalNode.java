package dev.plesio.bots.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.impact.NodeSet;
import dev.plesio.bots.impact.Placement;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.terrain.ZoneKey;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One node of a {@link LocalCluster}. It may end and be started again, and then has the same ports. */
public final class LocalNode {
    private static final String UNSTARTED = "the node has not been started";

    private final int number;
    private final List<String> serverCommand;
    private final List<String> settings;
    private volatile @Nullable NodeProcess process;
    private volatile NodeProcess.@Nullable Addresses addresses;

    LocalNode(int number, List<String> serverCommand, List<String> settings) {
        this.number = number;
        this.serverCommand = List.copyOf(serverCommand);
        this.settings = List.copyOf(settings);
    }

    /** Starts its process, which joins these seed nodes. With none, its settings decide. */
    public void start(List<LocalNode> seeds, List<String> moreSettings) throws ClusterException {
        List<String> all = new ArrayList<>(settings);
        if (addresses != null) {
            all.add("gateway.port=" + playUrl().getPort());
            all.add("admin.port=" + adminUrl().getPort());
            all.add("cluster.port="
                    + clusterAddress().substring(clusterAddress().lastIndexOf(':') + 1));
        }
        if (!seeds.isEmpty()) {
            all.add("cluster.join="
                    + seeds.stream().map(LocalNode::clusterAddress).collect(Collectors.joining(",")));
        }
        all.addAll(moreSettings);
        process = new NodeProcess(serverCommand, all);
    }

    /** Blocks until it has joined. */
    public void awaitReady() throws ClusterException {
        addresses = process().awaitReady();
    }

    /** From 1. */
    public int number() {
        return number;
    }

    public URI playUrl() {
        return addresses().playUrl();
    }

    public URI adminUrl() {
        return addresses().adminUrl();
    }

    /** Its address, as it appears in lists of members. */
    public String clusterAddress() {
        return addresses().clusterAddress();
    }

    /** The members that it considers up. Empty unless it answers and is ready. */
    public Set<String> members(String adminToken) {
        Set<String> members = new HashSet<>();
        readyStatus(adminToken).ifPresent(status -> status.path("members").forEach(one -> members.add(one.asText())));
        return members;
    }

    /** How many zones, players, groups and channels have migrated to it. */
    public int arrivals(String adminToken) {
        return readyStatus(adminToken)
                .map(status -> status.path("counters").path("whole_moves").asInt())
                .orElse(0);
    }

    /** The zone and player actors that run on it. Empty unless it answers. */
    public Optional<Placement> placement(String adminToken) {
        return NodeProcess.get(addresses(), "/api/node/placement", adminToken).map(answer -> {
            Map<ZoneKey, NodeSet> zones = new HashMap<>();
            Map<Long, NodeSet> players = new HashMap<>();
            for (JsonNode zone : answer.path("zones")) {
                WorldKey world = WorldKey.parse(zone.path("world").asText());
                zones.put(
                        new ZoneKey(
                                world,
                                zone.path("column").asInt(),
                                zone.path("row").asInt()),
                        NodeSet.of(number));
            }
            answer.path("players").forEach(id -> players.put(Long.valueOf(id.asText()), NodeSet.of(number)));
            return new Placement(zones, players);
        });
    }

    public long pid() {
        return process().pid();
    }

    public boolean isRunning() {
        return process().isAlive();
    }

    /** Completes with the exit status of its current process. */
    public CompletableFuture<Integer> exit() {
        return process().exit();
    }

    /** Ends it without warning, as {@code kill -9} does. */
    public void kill() {
        process().kill();
    }

    /** Makes it leave the cluster gracefully, as SIGTERM does to a node that was started by hand. */
    public void askToLeave() {
        process().sendLine(LocalCluster.LEAVE);
    }

    @Override
    public String toString() {
        return "node " + number;
    }

    boolean hostsZones(String adminToken) {
        return readyStatus(adminToken)
                .filter(status -> status.path("zones").asInt() > 0)
                .isPresent();
    }

    void askToEnd() {
        if (process != null) {
            process.sendLine("");
        }
    }

    void awaitEnd() {
        if (process != null) {
            process.awaitStop();
        }
    }

    private Optional<JsonNode> readyStatus(String adminToken) {
        return isRunning()
                ? NodeProcess.get(addresses(), "/api/node", adminToken)
                        .filter(status -> status.path("ready").asBoolean())
                : Optional.empty();
    }

    private NodeProcess process() {
        return Objects.requireNonNull(process, UNSTARTED);
    }

    private NodeProcess.Addresses addresses() {
        return Objects.requireNonNull(addresses, UNSTARTED);
    }
}
