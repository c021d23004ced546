package dev.plesio.server.admin.metrics;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.cluster.transport.AdminRpc;
import dev.plesio.server.core.rules.definition.GameMetrics;
import dev.plesio.server.core.rules.definition.HistogramBuckets;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.session.login.AdmissionControl;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.saves.PendingSaves;
import dev.plesio.server.watchdog.Watchdog;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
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
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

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
    private final Counters counters;
    private final RuleSandbox sandbox;

    public MetricsEndpoint(AdminContext node) {
        this.counters = node.counters();
        this.sandbox = node.newSandbox();
        addJvm();
        addGauges(node);
        addCounters();
        for (Counters.Timing timing : Counters.Timing.values()) {
            histogram(
                    "plesio_" + Json.word(timing) + "_seconds",
                    MetricDescriptions.of(timing),
                    counters.timing(timing),
                    1_000);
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
                        new JvmMemoryMetrics(),
                        gcMetrics,
                        new JvmThreadMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        gauge("system.cpus", "The processors that the JVM may use.", Runtime.getRuntime()::availableProcessors);
        FunctionCounter.builder("process.cpu.seconds", this, unused -> AdminContext.cpuMs() / 1e3)
                .description("The processor time that the node has used.")
                .register(registry);
    }

    private void addGauges(AdminContext node) {
        AdminRpc adminRpc = node.cluster().adminRpc();
        gauge(
                "plesio.ready",
                "1 while the node is in the cluster, accepts clients and can write to the store.",
                () -> node.status().get().ready() ? 1 : 0);
        gauge(
                "plesio.members",
                "The nodes that this node considers to be up.",
                () -> node.cluster().members().size());
        gauge(
                "plesio.unreachable.members",
                "The nodes of the cluster that do not answer this node.",
                () -> adminRpc.peers().stream()
                        .filter(peer -> !peer.reachable())
                        .count());
        gauge("plesio.zones", "The zones that are awake on this node.", node.cluster()::zoneCount);
        gauge("plesio.stalled.zones", "The zones on this node that are over a second behind.", counters::stalledZones);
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
        gauge("plesio.store.waiting.requests", "Requests that the store has yet to start.", node.store()::waiting);
        gauge(
                "plesio.store.available",
                "1 while the store accepts this node's writes.",
                () -> node.store().isAvailable() ? 1 : 0);
        gauge(
                "plesio.store.pending.saves",
                "Final saves of stopped actors that have yet to be written to the store.",
                node.store().finalSaves()::size);
        gauge(
                "plesio.store.last.rollback.timestamp.seconds",
                "When the store was last found to have lost commits; 0 for never.",
                () -> node.store().database().lastRollbackMs() / 1e3);
        FunctionCounter.builder("plesio.saves.lost", node.store().finalSaves(), PendingSaves::lost)
                .description("Final saves that were discarded because their owner had been loaded again.")
                .register(registry);
        Gauge.builder("plesio.game.info", () -> 1)
                .description("Always 1. It identifies the game that this node runs.")
                .tags(
                        "game",
                        node.game().name(),
                        "version",
                        Integer.toString(node.game().manifest().version()))
                .register(registry);
    }

    /** Registers every counter at zero, because Prometheus's rate() would miss the first increase of a new series. */
    private void addCounters() {
        Stream.<Enum<?>>concat(Stream.of(Counters.Event.values()), Stream.of(RuleSandbox.Fault.values()))
                .forEach(event -> total(Json.word(event), MetricDescriptions.of(event), Tags.empty(), event));
        addReasons("refusals", "Moves and messages that were refused.", Refusal.values());
        addReasons("goodbyes", "Connections that the node closed.", Farewell.values());
        for (AdmissionControl.Rejection rejection : AdmissionControl.Rejection.values()) {
            String word = Json.word(rejection);
            int last = word.lastIndexOf('_');
            total(
                    word.substring(0, last),
                    "Clients that were told to try again later.",
                    Tags.of("reason", word.substring(last + 1)),
                    rejection);
        }
    }

    private void addReasons(String name, String help, Enum<?>[] reasons) {
        Stream.of(reasons)
                .filter(reason -> !Json.word(reason).matches("unspecified|unrecognized"))
                .forEach(reason -> total(name, help, Tags.of("reason", Json.word(reason)), reason));
    }

    private void addGameMetric(GameMetrics.Meter meter) {
        String name = "game_" + meter.name();
        if (meter instanceof GameMetrics.HistogramMeter histogram) {
            histogram(name, meter.help(), histogram.buckets(), 1);
        } else if (meter instanceof GameMetrics.CounterMeter) {
            FunctionCounter.builder(name, meter, GameMetrics.Meter::read)
                    .description(meter.help())
                    .tags(meter.labels().entrySet().stream()
                            .map(label -> Tag.of(label.getKey(), label.getValue()))
                            .toList())
                    .register(registry);
        } else {
            gauge(
                    name,
                    meter.help(),
                    () -> Objects.requireNonNullElse(
                            sandbox.runRequest("the gauge " + meter.name(), "this node", meter::read), Double.NaN));
        }
    }

    private void total(String name, String help, Tags labels, Enum<?> what) {
        FunctionCounter.builder("plesio_" + name, counters, all -> (double) all.get(what))
                .description(help)
                .tags(labels)
                .register(registry);
    }

    private void gauge(String name, String help, Supplier<Number> value) {
        Gauge.builder(name, value).description(help).register(registry);
    }

    /** Micrometer cannot expose a histogram that is kept elsewhere, so this uses the Prometheus registry directly. */
    private void histogram(String name, String help, HistogramBuckets buckets, double perUnit) {
        double[] bounds = DoubleStream.concat(
                        Arrays.stream(buckets.bounds()).map(bound -> bound / perUnit),
                        DoubleStream.of(Double.POSITIVE_INFINITY))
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
