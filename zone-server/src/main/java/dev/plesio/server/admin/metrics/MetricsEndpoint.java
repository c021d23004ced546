package dev.plesio.server.admin.metrics;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.placement.ShardMove;
import dev.plesio.server.core.rules.definition.GameMetrics;
import dev.plesio.server.core.rules.definition.HistogramBuckets;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.BatchingStore;
import dev.plesio.server.watchdog.Watchdog;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves this node's metrics in Prometheus's text format. Each is read at scrape time from a value that the node keeps
 * anyway, so metrics add no work to the hot path.
 */
public final class MetricsEndpoint implements AutoCloseable {
    private static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

    /** Micrometer's names for these break Prometheus's conventions, so they are served under others. */
    private static final Set<String> UNCONVENTIONAL = Set.of("system.cpu.count", "process.cpu.time");

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics gcMetrics = new JvmGcMetrics();
    private final AdminContext node;
    private final RuleSandbox sandbox;

    public MetricsEndpoint(AdminContext node) {
        this.node = node;
        this.sandbox = node.newSandbox();
        addJvm();
        addGauges();
        addCounters();
        for (Counters.Timing timing : Counters.Timing.values()) {
            String name = "plesio_" + Json.word(timing) + "_seconds";
            histogram(name, help(timing), node.counters().timing(timing), 1_000);
        }
        node.game().gameMetrics().all().forEach(this::addGameMetric);
    }

    public Reply scrape() {
        return new Reply(HttpResponseStatus.OK, TYPE, registry.scrape().getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
        gcMetrics.close();
        registry.close();
    }

    private void addJvm() {
        registry.config().meterFilter(MeterFilter.deny(id -> UNCONVENTIONAL.contains(id.getName())));
        Stream.of(
                        gcMetrics,
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        gauge("system.cpus", "The processors that the JVM may use.", Runtime.getRuntime()::availableProcessors);
        counter("process.cpu.seconds", "The processor time that the node has used.", () -> AdminContext.cpuMs() / 1e3);
    }

    private void addGauges() {
        Members members = node.members();
        BatchingStore store = node.store();
        gauge(
                "plesio.ready",
                "1 while the node is in the cluster, accepts clients and can write to the store.",
                () -> node.status().get().ready() ? 1 : 0);
        gauge(
                "plesio.members",
                "The nodes that this node considers to be up.",
                () -> members.addresses().size());
        gauge(
                "plesio.unreachable.members",
                "The nodes of the cluster that do not answer this node.",
                members::countUnreachable);
        gauge(
                "plesio.zones",
                "The zones that are awake on this node.",
                () -> node.actors().zoneKeys().size());
        gauge(
                "plesio.zone.load.cores",
                "The CPU that this node's zones use, averaged over some seconds. Zones are placed by it.",
                node.cluster().load()::zoneLoad);
        gauge(
                "plesio.stalled.zones",
                "The zones on this node that are over a second behind.",
                node.counters()::stalledZones);
        gauge(
                "plesio.stuck.rules",
                "Runs of the game's code that could not be stopped, and still occupy a thread.",
                Watchdog::stuckRuns);
        gauge(
                "plesio.players.connected",
                "The players whose clients are connected to this node.",
                node.gateway()::playerCount);
        gauge(
                "plesio.players.limit",
                "The setting gateway.max-players.",
                node.settings().network().capacity()::maxPlayers);
        gauge("plesio.connections", "The sockets on the game port.", node.gateway()::socketCount);
        gauge("plesio.store.waiting.requests", "Requests that the store has yet to start.", store::waiting);
        gauge(
                "plesio.store.available",
                "1 while the store accepts this node's writes.",
                () -> store.isAvailable() ? 1 : 0);
        gauge(
                "plesio.store.pending.saves",
                "Final saves of stopped actors that have yet to be written to the store.",
                store.finalSaves()::size);
        gauge(
                "plesio.store.last.rollback.timestamp.seconds",
                "When the store was last found to have lost commits; 0 for never.",
                () -> store.database().lastRollbackMs() / 1e3);
        Gauge.builder("plesio.game.info", () -> 1)
                .description("Always 1. It identifies the game that this node runs.")
                .tag("game", node.game().name())
                .tag("version", Integer.toString(node.game().manifest().version()))
                .register(registry);
    }

    /** Registers every counter at zero, because Prometheus's rate() would miss the first increase of a new series. */
    private void addCounters() {
        counter(
                "plesio.saves.lost",
                "Final saves that were discarded because their owner had been loaded again.",
                node.store().finalSaves()::lost);
        for (ShardMove.Reason reason : ShardMove.Reason.values()) {
            counter(
                    "plesio_zone_moves",
                    "Moves of awake zones to another node. Counted on the oldest node, which decides them.",
                    () -> node.cluster().moves().count(reason),
                    "reason",
                    Json.word(reason));
        }
        Stream.of(Counters.Event.values()).forEach(event -> total(Json.word(event), event.help(), event));
        Stream.of(RuleSandbox.Fault.values()).forEach(fault -> total(Json.word(fault), help(fault), fault));
        addReasons("refusals", "Moves and messages that were refused.", Refusal.values());
        addReasons("goodbyes", "Connections that the node closed.", Farewell.values());
        for (AdmissionControl.Rejection rejection : AdmissionControl.Rejection.values()) {
            // The last word of the name is the reason.
            String[] parts = Json.word(rejection).split("_(?=[a-z]+$)", 2);
            total(parts[0], "Clients that were told to try again later.", rejection, "reason", parts[1]);
        }
    }

    private void addReasons(String name, String help, Enum<?>[] reasons) {
        Stream.of(reasons)
                .filter(reason -> !Json.word(reason).matches("unspecified|unrecognized"))
                .forEach(reason -> total(name, help, reason, "reason", Json.word(reason)));
    }

    private void addGameMetric(GameMetrics.Meter meter) {
        String name = "game_" + meter.name();
        HistogramBuckets buckets = meter.buckets();
        if (buckets != null) {
            histogram(name, meter.help(), buckets, 1);
        } else if (meter.isCounter()) {
            List<String> labels = new ArrayList<>();
            meter.labels().forEach((key, value) -> Collections.addAll(labels, key, value));
            counter(name, meter.help(), meter::read, labels.toArray(String[]::new));
        } else {
            String rule = "the gauge " + meter.name();
            gauge(name, meter.help(), () -> sandbox.runRequest(rule, "this node", meter::read));
        }
    }

    private static String help(RuleSandbox.Fault fault) {
        return switch (fault) {
            case RULES_FAILED -> "Runs of the game's code that threw.";
            case RULES_OVERRAN -> "Runs of the game's rules that took longer than a tick.";
            case RULES_STOPPED -> "Runs of the game's code that were stopped for exceeding their time or memory limit.";
            case RULES_SKIPPED -> "Runs of the game's code that were skipped because the rule was suspended.";
        };
    }

    private static String help(Counters.Timing timing) {
        return switch (timing) {
            case TICK -> "The duration of one zone's tick: timers, periodic rules and the delta, but not commands.";
            case GATEWAY_ROUND ->
                "The duration of a gateway tick, in which one thread serves the clients that are due.";
            case LATENCY ->
                "The age of a packet's oldest update when it is sent. Sampled once a second for each client.";
            case ROUND_TRIP -> "The time that a client took to answer a ping.";
        };
    }

    private void total(String name, String help, Enum<?> what, String... labels) {
        counter("plesio_" + name, help, () -> node.counters().get(what), labels);
    }

    /** The labels are keys and values in turn. */
    private void counter(String name, String help, Supplier<Number> value, String... labels) {
        FunctionCounter.builder(name, this, unused -> value.get().doubleValue())
                .description(help)
                .tags(labels)
                .register(registry);
    }

    /** A null value is served as NaN. */
    private void gauge(String name, String help, Supplier<@Nullable Number> value) {
        Gauge.builder(name, value).description(help).register(registry);
    }

    /** Micrometer cannot expose a histogram that is kept elsewhere, so this uses the Prometheus registry directly. */
    private void histogram(String name, String help, HistogramBuckets buckets, double perUnit) {
        DoubleStream finite = Arrays.stream(buckets.bounds()).map(bound -> bound / perUnit);
        double[] bounds = DoubleStream.concat(finite, DoubleStream.of(Double.POSITIVE_INFINITY))
                .toArray();
        Collector collector = () -> HistogramSnapshot.builder()
                .name(name)
                .help(help)
                .dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                        .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, buckets.counts()))
                        .sum(buckets.sum() / perUnit)
                        .build())
                .build();
        registry.getPrometheusRegistry().register(collector);
    }
}
