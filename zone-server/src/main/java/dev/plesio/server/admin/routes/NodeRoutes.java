package dev.plesio.server.admin.routes;

import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.NodeStatus;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.rules.definition.HistogramBuckets;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.session.ConnectionAdmin;
import dev.plesio.server.http.Reply;
import dev.plesio.server.settings.network.Endpoint;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the nodes with their statistics and actors, sends announcements, and drains nodes. */
public record NodeRoutes(AdminContext node, ScatterGather scatterGather) {
    private static final Logger LOG = LoggerFactory.getLogger(NodeRoutes.class);

    private static final int MAX_ANNOUNCEMENT_CHARACTERS = 1_000;
    private static final int MAX_ADDRESS_CHARACTERS = 300;

    @SuppressWarnings("ArrayRecordComponent") // Never written to, and never compared.
    record Timing(double sumMs, long[] counts) {}

    record Statistics(
            String address,
            String status,
            NodeStatus.Game game,
            @Nullable String playUrl,
            String adminUrl,
            long startedMs,
            long timeMs,
            int zones,
            int playersConnected,
            int connections,
            long cpuMs,
            long heapBytes,
            Map<String, Long> counters,
            Map<String, Timing> timings) {}

    record GetStatistics() implements NodeQuery<Statistics> {
        @Override
        public Statistics answer(AdminContext node) {
            NodeStatus status = node.status().get();

            // If the admin port listens on every address, the node's cluster address is the best guess.
            Endpoint admin = node.admin().host().matches("[0.:]+")
                    ? node.cluster().endpoint().withPort(node.admin().port())
                    : node.admin();
            Map<String, Timing> timings = new TreeMap<>();
            for (Counters.Timing what : Counters.Timing.values()) {
                HistogramBuckets buckets = node.counters().timing(what);
                timings.put(Json.word(what), new Timing(Json.hundredths(buckets.sum()), buckets.counts()));
            }
            boolean started =
                    status.ready() || (node.cluster().isUp() && !node.store().isAvailable());
            return new Statistics(
                    node.address(),
                    node.stopping().getAsBoolean() ? "draining" : started ? "up" : "starting",
                    status.game(),
                    node.gateway().publicUrl().map(URI::toString).orElse(null),
                    "http://" + admin,
                    node.startedMs(),
                    node.nowMs(),
                    status.zones(),
                    node.gateway().playerCount(),
                    status.connections(),
                    AdminContext.cpuMs(),
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory(),
                    status.counters(),
                    timings);
        }
    }

    /** Answered with the number of clients. */
    record Announce(String text) implements NodeQuery<Integer> {
        @Override
        public Integer answer(AdminContext node) {
            return node.onGatewayThreads((loop, nowMs) -> ConnectionAdmin.announce(loop, text, nowMs)).stream()
                    .mapToInt(Integer::intValue)
                    .sum();
        }
    }

    /** Answered with false if no other node would remain. */
    record Drain() implements NodeQuery<Boolean> {
        @Override
        public Boolean answer(AdminContext node) {
            if (node.stopping().getAsBoolean()) {
                return true;
            }
            boolean othersStay = node.cluster().othersStay();
            if (othersStay) {
                LOG.info("This node is being drained through an admin port");
                new Thread(node.stop(), "plesio-drain").start();
            }
            return othersStay;
        }
    }

    public Reply list() {
        record Nodes(String answeredBy, List<String> silent, List<Double> boundsMs, List<Statistics> nodes) {}
        ScatterGather.Answers<Statistics> gathered = scatterGather.ask(new GetStatistics());
        return Json.ok(new Nodes(
                node.address(),
                gathered.silent(),
                Arrays.stream(node.counters().timing(Counters.Timing.TICK).bounds())
                        .boxed()
                        .toList(),
                gathered.answers().toList()));
    }

    /** The zone and player actors on this node, which are what its loss would interrupt. It asks no other node. */
    public Reply placement() {
        record Zone(String world, int column, int row) {}
        record Placement(List<Zone> zones, List<String> players) {}
        return Json.ok(new Placement(
                node.actors().zoneKeys().stream()
                        .map(key -> new Zone(key.world().toString(), key.column(), key.row()))
                        .toList(),
                node.actors().playerIds()));
    }

    public Reply announce(ApiRequest request) {
        record Announced(int clients, List<String> silent) {}
        request.expect("text");
        String text = request.text("text", MAX_ANNOUNCEMENT_CHARACTERS);
        LOG.info("{} announces: {}", request.source(), text);
        ScatterGather.Answers<Integer> gathered = scatterGather.ask(new Announce(text));
        return Json.ok(
                new Announced(gathered.answers().mapToInt(Integer::intValue).sum(), gathered.silent()));
    }

    public Reply drain(ApiRequest request) {
        request.expect("node");
        String address = request.text("node", MAX_ADDRESS_CHARACTERS);
        ScatterGather.Answers<Boolean> gathered = scatterGather.ask(new Drain(), address::equals);
        if (gathered.byNode().isEmpty() && gathered.silent().isEmpty()) {
            throw ApiException.unknown("node " + address + " in the cluster");
        }
        if (gathered.byNode().containsValue(false)) {
            throw new ApiException(HttpResponseStatus.CONFLICT, "no other node stays to take over from " + address);
        }
        LOG.info("{} drains {}", request.source(), address);
        if (gathered.byNode().isEmpty()) {
            throw ApiException.unavailable(address + " does not answer");
        }
        return Json.ok(Json.object().put("draining", address));
    }
}
