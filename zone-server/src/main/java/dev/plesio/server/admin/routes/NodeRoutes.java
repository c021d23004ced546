package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.NodeStatus;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.admin.routes.ScatterGather.Answers;
import dev.plesio.server.cluster.placement.MoveLog;
import dev.plesio.server.core.rules.definition.HistogramBuckets;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.session.ConnectionAdmin;
import dev.plesio.server.http.Reply;
import dev.plesio.server.settings.network.Endpoint;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists the nodes with their statistics and actors, sends announcements, and drains nodes. */
public record NodeRoutes(AdminContext node) {
    private static final Logger LOG = LoggerFactory.getLogger(NodeRoutes.class);

    private static final int MAX_ANNOUNCEMENT_CHARACTERS = 1_000;
    private static final int MAX_ADDRESS_CHARACTERS = 300;

    record Move(long timeMs, String world, int column, int row, double load, String from, String to, String reason) {
        static Move of(MoveLog.Entry move) {
            return new Move(
                    move.timeMs(),
                    move.zone().world().toString(),
                    move.zone().column(),
                    move.zone().row(),
                    Json.cores(move.load()),
                    move.from(),
                    move.to(),
                    Json.word(move.reason()));
        }
    }

    record GetStatistics() implements NodeQuery<ObjectNode> {
        @Override
        public List<ObjectNode> answer(AdminContext node) {
            NodeStatus status = node.status().get();
            Endpoint admin = node.admin().get();
            if (admin.host().matches("[0.:]+")) {
                // The admin port listens on every address, so the node's cluster address is the best guess.
                admin = node.cluster().endpoint().withPort(admin.port());
            }
            Runtime jvm = Runtime.getRuntime();
            boolean started =
                    status.ready() || (node.members().isUp() && !node.store().isAvailable());
            ObjectNode json = Json.object()
                    .put("address", node.address())
                    .put("status", node.stopping().getAsBoolean() ? "draining" : started ? "up" : "starting")
                    .putPOJO("game", status.game())
                    .putPOJO("play_url", node.gateway().publicUrl().orElse(null))
                    .put("admin_url", "http://" + admin)
                    .put("started_ms", node.startedMs())
                    .put("time_ms", node.nowMs())
                    .put("zones", status.zones())
                    .put("load", Json.cores(node.cluster().load().zoneLoad()))
                    .put("players_connected", node.gateway().playerCount())
                    .put("connections", status.connections())
                    .put("cpu_ms", AdminContext.cpuMs())
                    .put("heap_bytes", jvm.totalMemory() - jvm.freeMemory())
                    .putPOJO("counters", status.counters());
            json.putPOJO(
                    "moves",
                    node.cluster().moves().latest().stream().map(Move::of).toList());
            ObjectNode timings = json.putObject("timings");
            for (Counters.Timing what : Counters.Timing.values()) {
                HistogramBuckets buckets = node.counters().timing(what);
                timings.putObject(Json.word(what))
                        .put("sum_ms", Json.hundredths(buckets.sum()))
                        .putPOJO("counts", buckets.counts());
            }
            return List.of(json);
        }
    }

    /** Answered with the number of clients on each gateway thread. */
    record Announce(String text) implements NodeQuery<Integer> {
        @Override
        public List<Integer> answer(AdminContext node) {
            return node.onGatewayThreads((loop, nowMs) -> ConnectionAdmin.announce(loop, text, nowMs));
        }
    }

    /** Answered with false if no other node would remain. */
    record Drain() implements NodeQuery<Boolean> {
        @Override
        public List<Boolean> answer(AdminContext node) {
            if (node.stopping().getAsBoolean()) {
                return List.of(true);
            }
            boolean othersStay = node.members().othersStay();
            if (othersStay) {
                LOG.info("This node is being drained through an admin port");
                new Thread(node.stop(), "plesio-drain").start();
            }
            return List.of(othersStay);
        }
    }

    public Reply list() {
        Answers<ObjectNode> statistics = ScatterGather.ask(node, new GetStatistics());
        return Json.ok(Json.object()
                .put("answered_by", node.address())
                .putPOJO("silent", statistics.silent())
                .putPOJO(
                        "bounds_ms",
                        node.counters().timing(Counters.Timing.TICK).bounds())
                .putPOJO("nodes", statistics.rows()));
    }

    /** The zone and player actors on this node, which are what its loss would interrupt. It asks no other node. */
    public Reply placement() {
        record Zone(String world, int column, int row) {}
        record Placement(List<Zone> zones, List<String> players) {}
        List<Zone> zones = node.actors().zoneKeys().stream()
                .map(key -> new Zone(key.world().toString(), key.column(), key.row()))
                .toList();
        return Json.ok(new Placement(zones, Json.ids(node.actors().playerIds())));
    }

    public Reply announce(ApiRequest request) {
        record Announced(int clients, List<String> silent) {}
        request.expect("text");
        String text = request.text("text", MAX_ANNOUNCEMENT_CHARACTERS);
        LOG.info("{} announces: {}", request.source(), text);
        Answers<Integer> clients = ScatterGather.ask(node, new Announce(text));
        return Json.ok(new Announced(clients.rows().stream().reduce(0, Integer::sum), clients.silent()));
    }

    public Reply drain(ApiRequest request) {
        request.expect("node");
        String address = request.text("node", MAX_ADDRESS_CHARACTERS);
        Answers<Boolean> agreed = ScatterGather.ask(node, new Drain(), address::equals);
        if (agreed.rows().isEmpty() && agreed.silent().isEmpty()) {
            throw ApiException.unknown("node " + address + " in the cluster");
        }
        if (agreed.rows().contains(false)) {
            throw new ApiException(HttpResponseStatus.CONFLICT, "no other node stays to take over from " + address);
        }
        LOG.info("{} drains {}", request.source(), address);
        if (agreed.rows().isEmpty()) {
            throw ApiException.unavailable(address + " does not answer");
        }
        return Json.ok(Map.of("draining", address));
    }
}
