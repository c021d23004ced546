package dev.plesio.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.BoolValue;
import com.google.protobuf.Empty;
import com.google.protobuf.Int64Value;
import com.google.protobuf.UInt32Value;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.net.Network;
import dev.plesio.client.net.Trust;
import dev.plesio.examples.arena.v1.Grant;
import dev.plesio.game.Game;
import dev.plesio.game.Group;
import dev.plesio.game.Holder;
import dev.plesio.game.Table;
import dev.plesio.game.Transaction;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.logs.FaultLog;
import dev.plesio.server.node.Node;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SimulationOverrides;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls every route of a real admin port, on a game that gives each list in the answers something to show. */
class AdminCompatibilityTest {
    private static final Path SERVER = Path.of(System.getProperty("plesio.root"), "zone-server/src/main");
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Of Micrometer's metrics, which vary with the JVM, those that the docs and the alert rules name. */
    private static final Pattern GUARDED_METRIC = Pattern.compile(
            "(plesio|game)_.*|jvm_gc_(live|max)_data_size_bytes|process_files_.*|process_cpu_seconds_total|system_cpus");

    private static final Game GAME = rules -> {
        rules.metrics().counter("joins", "A counter.");
        rules.metrics().gauge("season", "A gauge.", () -> 7);
        rules.metrics().histogram("gifts", "A histogram.", 10);
        rules.players(UInt32Value.class).on(Empty.class, (zone, player, timer) -> {});
        rules.groups(Int64Value.class).on(Int64Value.class, (group, id) -> group.add(id.getValue()));
        rules.worldState(BoolValue.class);
        rules.records(UInt32Value.class);
        rules.onJoin((zone, player) -> {
            player.after(Duration.ofHours(1), Empty.getDefaultInstance());
            zone.send(Group.named(Int64Value.class, "guild"), Int64Value.of(player.id()));
        });
        rules.onCommand(Grant.class, grant -> {
            Holder holder = Holder.character(grant.getCharacter());
            Transaction gift = Transaction.because("a gift")
                    .mint(holder, "gold", 7)
                    .mintItem(holder, UInt32Value.of(1))
                    .put(Table.of(UInt32Value.class).rowOf(grant.getCharacter()), UInt32Value.of(1));
            return grant.getGold() == 0
                    ? Verdict.refuse("nothing")
                    : Verdict.accept().ifCommitted(gift);
        });
    };

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final Set<String> answers = new TreeSet<>();

    @TempDir
    Path folder;

    private Node node;
    private Client ann;

    @Test
    void routesAndMetricsKeepTheirNames() throws Exception {
        try (Node first = start();
                Network network = new Network(1, Trust.system())) {
            node = first;
            ann = Client.connect(network.webSocket(List.of(node.playUrl())), Login.guest("ann"), Listener.NONE);
            playUntil(() -> ann.avatar().isPresent());
            String id = Long.toString(ann.avatar().orElseThrow().id());

            callReports(id);
            Baseline.check("metrics.txt", metricsIn(get("/metrics", "").body()));
            callOperatorActions(id);
            try (Node second = start("cluster.join=" + node.clusterAddress())) {
                playUntil(() -> node.status().members().size() == 2);
                post("/api/drain", "", "{'node': '" + second.clusterAddress() + "'}");
            }
        }

        Baseline.check("admin-routes.txt", answers);
        if (Baseline.RECORDS) {
            assertThat(routesInTheSource())
                    .isNotEmpty()
                    .filteredOn(route -> !answers.contains(route + " 200"))
                    .as("routes that this test must call, so that they are recorded")
                    .isEmpty();
        }
    }

    @Test
    void renamedMetricOrLabelIsABreakAndANewOneIsNot() {
        String scrape = "# TYPE plesio_refusals_total counter\nplesio_refusals_total{reason=\"jump\"} 0.0\n";
        List<String> recorded = List.copyOf(metricsIn(scrape));

        assertThat(Baseline.lost(recorded, metricsIn(scrape + "plesio_refusals_total{reason=\"fly\"} 1.0\n")))
                .isEmpty();
        assertThat(List.of("refusals", "counter", "reason", "jump"))
                .allSatisfy(word -> assertThat(Baseline.lost(recorded, metricsIn(scrape.replace(word, "other"))))
                        .isNotEmpty());
    }

    private void callReports(String id) throws Exception {
        String grant = "/api/commands/*";
        post(grant, "arena.v1.Grant", "{'character': '" + id + "', 'gold': 1}");
        post(grant, "arena.v1.Grant", "{'character': '" + id + "'}");
        // Commands are shown only from the first request on.
        playUntil(() -> {
            JsonNode player = JSON.readTree(send(request("/api/players/" + id)).body());
            Vec3 place = ann.avatar().orElseThrow().position();
            ann.avatar().orElseThrow().moveTo(place.plus(Vec3.of(0.02, 0)));
            return !player.at("/connection/commands").isEmpty()
                    && !player.at("/lists/groups").isEmpty();
        });
        for (String route : List.of(
                "/health",
                "/ready",
                "/balanced",
                "/api/node",
                "/api/node/placement",
                "/api/nodes",
                "/api/worlds",
                "/api/zones",
                "/api/entities",
                "/api/players",
                "/api/commands")) {
            get(route, "");
        }
        get("/api/data", "");
        get("/api/records/*", "google.protobuf.UInt32Value");
        get("/api/maps/*", "main");
        get("/api/maps/*", "none");
        get("/api/entities/*", id);
        get("/api/players/*", id);
        get("/api/players/*/ledger", id);
    }

    private void callOperatorActions(String id) {
        post("/api/announce", "", "{'text': 'hello'}");
        post("/api/kick", "", "{'player': '" + id + "', 'reason': 'a test'}");
        post("/api/ban", "", "{'account': 'guest:ann', 'reason': 'a test'}");
        get("/api/bans", "");
        post("/api/unban", "", "{'account': 'guest:ann'}");
        post("/api/delete-account", "", "{'account': 'guest:ann', 'reason': 'a test'}");
        get("/api/deletions", "");
    }

    /** Each with its type, each of its labels, and each reason, by which alerts select. */
    private static Set<String> metricsIn(String scrape) {
        Set<String> lines = new TreeSet<>();
        Pattern label = Pattern.compile("(\\w+)=\"([^\"]*)\"");
        for (String line :
                scrape.lines().filter(text -> !text.startsWith("# HELP")).toList()) {
            String[] words = line.replace("# TYPE ", "").split("[ {]", 2);
            if (!GUARDED_METRIC.matcher(words[0]).matches()) {
                continue;
            }
            lines.add(line.startsWith("#") ? words[0] + " " + words[1] : words[0]);
            for (Matcher found = label.matcher(words[1]); found.find(); ) {
                lines.add(words[0] + "{" + (found.group(1).equals("reason") ? found.group() : found.group(1)) + "}");
            }
        }
        return lines;
    }

    private static List<String> routesInTheSource() throws IOException {
        String table = Files.readString(SERVER.resolve("java/dev/plesio/server/admin/RouteTable.java"));
        return Pattern.compile("\\b(get|post)\\(\\s*\"(/[^\"]+)\"")
                .matcher(table)
                .results()
                .map(route -> (route.group(1).equals("get") ? "GET " : "POST ") + route.group(2))
                .toList();
    }

    private Node start(String... more) throws Exception {
        List<String> settings = new ArrayList<>(List.of(
                "gateway.port=0",
                "admin.port=0",
                "cluster.port=0",
                "cluster.allowed-pause=60s",
                "gateway.overload-after=0",
                "admin.token=",
                "login.key=",
                "login.old-keys=",
                "store.url=",
                "store.data=" + folder,
                "world.map=" + SERVER.resolve("resources/dev/plesio/server/maps/saltmere.tmx")));
        settings.addAll(List.of(more));
        Node started =
                Node.bind(Settings.readStaged(settings, new SimulationOverrides(GAME, List.of(), 256, new FaultLog())));
        started.join();
        return started;
    }

    /** The subject replaces the star in the route. */
    private HttpResponse<String> get(String route, String subject) {
        return note("GET " + route, send(request(route.replace("*", subject))));
    }

    /** In the body, a single quote stands for a double one. */
    private void post(String route, String subject, String body) {
        note(
                "POST " + route,
                send(request(route.replace("*", subject))
                        .headers("Content-Type", "application/json", "Idempotency-Key", "key-" + body.length())
                        .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))));
    }

    private HttpResponse<String> note(String route, HttpResponse<String> response) {
        String answer = route + " " + response.statusCode();
        answers.add(answer);
        if (response.headers().firstValue("Content-Type").orElse("").contains("json")) {
            try {
                answers.addAll(Baseline.keysOf(answer + " ", JSON.readTree(response.body())));
            } catch (IOException e) {
                throw new AssertionError(response.body(), e);
            }
        }
        return response;
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(node.adminUrl().resolve(path)).timeout(Duration.ofSeconds(90));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private void playUntil(Callable<Boolean> done) {
        await().pollInSameThread().atMost(Duration.ofSeconds(90)).until(() -> {
            ann.update();
            return done.call();
        });
    }
}
