package dev.plesio.server.admin;

import dev.plesio.server.connection.Intercom;
import dev.plesio.server.game.Buckets;
import dev.plesio.server.http.Reply;
import dev.plesio.server.settings.Endpoint;
import dev.plesio.server.world.Counters;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The nodes' figures, and the orders that concern nodes as a whole. */
record NodeRoutes(Premises self, Canvass canvass) {
    private static final Logger LOG = LoggerFactory.getLogger(NodeRoutes.class);

    private static final int MAX_ANNOUNCEMENT_CHARACTERS = 1_000;
    private static final int MAX_ADDRESS_CHARACTERS = 300;

    record Timing(double sumMs, List<Long> counts) {}

    record Figures(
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

    record Measure() implements Query<Figures> {
        @Override
        public Class<Figures> answerType() {
            return Figures.class;
        }

        @Override
        public Figures answer(Premises node) {
            NodeStatus status = node.status().get();
            Endpoint cluster = node.membership().endpoint();
            // Where it listens on every address, the one that its fellows use is the best guess.
            Endpoint admin = node.admin().host().matches("[0.:]+")
                    ? cluster.withPort(node.admin().port())
                    : node.admin();
            Map<String, Timing> timings = new TreeMap<>();
            for (Counters.Timing what : Counters.Timing.values()) {
                Buckets buckets = node.counters().timing(what);
                timings.put(
                        Json.word(what),
                        new Timing(
                                Json.hundredths(buckets.sum()),
                                Arrays.stream(buckets.counts()).boxed().toList()));
            }
            boolean started =
                    status.ready() || (node.membership().isUp() && !node.store().isAvailable());
            return new Figures(
                    cluster.toString(),
                    node.stopping().getAsBoolean() ? "draining" : started ? "up" : "starting",
                    status.game(),
                    node.gateway().publicUrl().map(URI::toString).orElse(null),
                    "http://" + admin,
                    node.startedMs(),
                    node.nowMs(),
                    status.zones(),
                    node.gateway().playerCount(),
                    status.connections(),
                    Premises.cpuMs(),
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory(),
                    status.counters(),
                    timings);
        }
    }

    /** Answered with the number of clients. */
    record Announce(String text) implements Query<Integer> {
        @Override
        public Class<Integer> answerType() {
            return Integer.class;
        }

        @Override
        public Integer answer(Premises node) {
            return node.onLoops((loop, nowMs) -> Intercom.announce(loop, text, nowMs)).stream()
                    .mapToInt(Integer::intValue)
                    .sum();
        }
    }

    /** Answered with false by the last node that stays. */
    record Drain() implements Query<Boolean> {
        @Override
        public Class<Boolean> answerType() {
            return Boolean.class;
        }

        @Override
        public Boolean answer(Premises node) {
            if (node.stopping().getAsBoolean()) {
                return true;
            }
            boolean othersStay = node.membership().othersStay();
            if (othersStay) {
                LOG.info("This node is drained by order of an admin port");
                new Thread(node.stop(), "plesio-drain").start();
            }
            return othersStay;
        }
    }

    Reply list() throws Problem {
        record Nodes(String answeredBy, List<String> silent, List<Double> boundsMs, List<Figures> nodes) {}
        Canvass.Returns<Figures> returns = canvass.ask(new Measure());
        return Json.ok(new Nodes(
                self.membership().endpoint().toString(),
                returns.silent(),
                Arrays.stream(self.counters().timing(Counters.Timing.TICK).bounds())
                        .boxed()
                        .toList(),
                returns.answers().toList()));
    }

    Reply announce(Call call) throws Problem {
        record Announced(int clients, List<String> silent) {}
        call.expect("text");
        String text = call.text("text", MAX_ANNOUNCEMENT_CHARACTERS);
        LOG.info("{} announces: {}", call.source(), text);
        Canvass.Returns<Integer> returns = canvass.ask(new Announce(text));
        return Json.ok(
                new Announced(returns.answers().mapToInt(Integer::intValue).sum(), returns.silent()));
    }

    Reply drain(Call call) throws Problem {
        call.expect("node");
        String address = call.text("node", MAX_ADDRESS_CHARACTERS);
        Canvass.Returns<Boolean> returns = canvass.ask(new Drain(), address::equals);
        if (returns.byNode().isEmpty() && returns.silent().isEmpty()) {
            throw Problem.unknown("node " + address + " in the cluster");
        }
        if (returns.byNode().containsValue(false)) {
            throw new Problem(HttpResponseStatus.CONFLICT, "no other node stays to take over from " + address);
        }
        LOG.info("{} drains {}", call.source(), address);
        if (returns.byNode().isEmpty()) {
            throw Problem.unavailable(address + " does not answer");
        }
        return Json.ok(Json.object().put("draining", address));
    }
}
