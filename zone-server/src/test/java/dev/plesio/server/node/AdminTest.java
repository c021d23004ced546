package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.game.Samples;
import dev.plesio.server.http.RawHttp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

/** Two nodes: one whose admin port has a token, and one whose has none. Each test has characters of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdminTest {
    private static final String GIFT = "/api/commands/sample.v1.Gift";
    private static final Vec3 WEST = Vec3.of(60, 60);
    private static final Logger LOG = (Logger) LoggerFactory.getLogger("dev.plesio.server");
    private static final List<String> LOGGED = new CopyOnWriteArrayList<>();

    private static Operator guarded;
    private static Operator open;

    private final Party party = new Party();

    @BeforeAll
    static void start() throws Exception {
        AppenderBase<ILoggingEvent> notes = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                Map<String, String> context = event.getMDCPropertyMap();
                LOGGED.add(context.get("character_name") + "#" + context.get("character") + " "
                        + event.getFormattedMessage());
            }
        };
        notes.start();
        LOG.addAppender(notes);
        LOG.setAdditive(false);
        LOG.setLevel(Level.INFO);
        guarded = new Operator(Nodes.bind(new AdminGame(), "admin.token=secret"), "secret");
        guarded.node().join();
        open = new Operator(
                Nodes.bind(new AdminGame(), "cluster.join=" + guarded.node().clusterAddress()), "");
        open.node().join();
    }

    @AfterAll
    static void stop() {
        Stream.of(guarded, open).parallel().forEach(operator -> operator.node().close());
        LOG.detachAndStopAllAppenders();
        LOG.setAdditive(true);
        LOG.setLevel(null);
    }

    @AfterEach
    void leave() {
        party.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            open    | GET /api/bans   | Host: localhost:7778                                       | 200
            open    | GET /api/bans   | Host: [::1]:7778 & Origin: http://[::1]:7778               | 200
            open    | GET /api/bans   | Host: localhost & Origin: https://a.example & Sec-Fetch-Site: same-origin | 200
            open    | GET /api/bans   | Host: rebound.example:7778 & Sec-Fetch-Site: same-origin   | 403
            open    | GET /metrics    | Host: localhost.example                                    | 403
            open    | GET /metrics    | Host: 127.0.0.1.example                                    | 403
            open    | GET /health     | Host: node1.example                                        | 200
            open    | GET /api/bans   | Host: localhost:7778 & Sec-Fetch-Site: cross-site          | 403
            open    | GET /api/bans   | Host: localhost:7778 & Sec-Fetch-Site: same-site           | 403
            open    | POST /api/unban | Host: localhost:7778 & Origin: http://localhost:7777 & Content-Type: application/json | 403
            open    | POST /api/unban | Host: localhost:7778 & Origin: null & Content-Type: application/json | 403
            open    | POST /api/unban | Host: localhost:7778 & Content-Type: text/plain            | 415
            open    | POST /api/unban | Host: localhost:7778 & Content-Type: application/json      | 200
            open    | GET /api/unban  | Host: localhost:7778                                       | 405
            open    | OPTIONS /api/unban | Host: localhost:7778 & Origin: https://a.example        | 403
            open    | GET /api/bans?after=%zz | Host: localhost                                    | 400
            guarded | GET /api/bans   | Host: localhost                                            | 401
            guarded | GET /metrics    | Host: localhost                                            | 401
            guarded | POST /api/unban | Authorization: Bearer secre & Content-Type: application/json | 401
            guarded | GET /api/bans   | Host: node1.example & Authorization: Bearer secret         | 200
            guarded | GET /api/bans   | Authorization: Bearer secret & Sec-Fetch-Site: cross-site  | 403
            guarded | GET /ready      | Host: node1.example                                        | 200
            """)
    void onlyTheOperatorAndTheConsoleItselfMayCall(String port, String request, String headers, int status)
            throws IOException {
        int number = (port.equals("open") ? open : guarded).node().adminUrl().getPort();

        assertThat(RawHttp.exchange(number, request, "{\"account\": \"guest:nobody\"}", headers.split(" & ", -1)))
                .startsWith("HTTP/1.1 " + status)
                .doesNotContainIgnoringCase("access-control-allow");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /api/nothing                  |                                        | 404 | there is no route
            /api/zones?world=moon         |                                        | 404 | there is no map
            /api/entities?area=5,5,1,1    |                                        | 400 | lower corner first
            /api/entities?area=0,0,NaN,1  |                                        | 400 | X0,Y0,X1,Y1
            /api/entities/12              |                                        | 404 | no entity 12
            /api/players/ann              |                                        | 400 | must be an id
            /api/players/12/ledger        |                                        | 404 | no character 12
            /api/players?search=%00       |                                        | 400 | control characters
            /api/kick                     | {'player': '12', 'reason': 'x'}        | 404 | no character 12
            /api/kick                     | {'player': '12', 'why': 'x'}           | 400 | only player and reason
            /api/ban                      | {'account': 'ann', 'reason': 'x'}      | 400 | guest:NAME
            /api/ban                      | {'account': 'guest:x', 'reason': 'x'}  | 404 | no guest:x
            /api/announce                 | {'text': 'two\\nlines'}                | 400 | control characters
            /api/announce                 | {'text': 'x'} {}                       | 400 | not JSON
            /api/announce                 | []                                     | 400 | a JSON object
            /api/drain                    | {'node': 'node9:1'}                    | 404 | no node node9:1
            /api/commands/Gift            | {}                                     | 404 | only [sample.v1.Gift]
            /api/commands/sample.v1.Gift  | {}                                     | 400 | Idempotency-Key
            """)
    void badInputIsToldItsCause(String path, String body, int status, String cause) {
        Operator.Answer answer = body == null ? open.ask(path) : open.post(path, body);

        assertThat(answer.json().get("error").asText()).contains(cause);
        assertThat(answer.status()).isEqualTo(status);
    }

    @Test
    void eitherNodeShowsTheZonesAndFiguresOfBoth() {
        Client walker = party.enter(guarded.node(), "walker", Vec3.of(130, 64));
        Client watcher = party.enter(open.node(), "watcher", Vec3.of(126, 126));
        party.walk(walker, Vec3.of(122, 64), party.enter(open.node(), "neighbour", Vec3.of(126, 66)));

        for (Operator operator : List.of(guarded, open)) {
            party.playUntil(
                    "all four zones have a load",
                    () -> all(operator.get("/api/zones").get("zones"))
                                    .filter(zone -> zone.get("load").isNumber())
                                    .count()
                            == 4);
            assertThat(operator.get("/api/zones").findValuesAsText("node"))
                    .contains(addressOf(guarded), addressOf(open));
            assertThat(operator.get("/api/worlds").at("/worlds/0/players").asInt())
                    .isGreaterThanOrEqualTo(3);
            assertThat(operator.get("/api/entities?area=120,120,130,130").findValuesAsText("id"))
                    .containsExactly(idOf(watcher));
            party.playUntil(
                    "both nodes have timed all and sent something",
                    () -> all(operator.get("/api/nodes").get("nodes"))
                                    .filter(node -> node.at("/counters/sent_bytes")
                                                            .asLong()
                                                    > 0
                                            && node.at("/counters/received_bytes")
                                                            .asLong()
                                                    > 0
                                            && node.get("players_connected").asInt() > 0
                                            && Stream.of("tick", "gateway_round", "round_trip")
                                                    .allMatch(timing -> all(node.at("/timings/" + timing + "/counts"))
                                                            .anyMatch(count -> count.asLong() > 0)))
                                    .count()
                            == 2);
        }
        assertThat(open.get("/api/nodes").findValuesAsText("admin_url"))
                .contains(guarded.node().adminUrl().toString());
        assertThat(open.get("/api/maps/main").get("width").asInt()).isEqualTo(256);
    }

    @Test
    void crowdIsCutToOneAnswerAndAnyOfItIsShownWithItsHiddenState() {
        Client shepherd = party.enter(open.node(), "shepherd", AdminGame.CROWDED);

        for (Operator operator : List.of(guarded, open)) {
            JsonNode crowd = operator.get("/api/entities?area=190,190,256,256");
            assertThat(crowd.get("total").asInt()).isEqualTo(AdminGame.CROWD + 1);
            assertThat(crowd.get("entities").size()).isEqualTo(2_000);
            assertThat(crowd.at("/entities/0/id").asText()).isEqualTo(idOf(shepherd));

            assertThat(operator.get("/api/entities").get("total").asInt()).isGreaterThan(AdminGame.CROWD);

            JsonNode sheep =
                    operator.get("/api/entities/" + crowd.at("/entities/1/id").asText());
            assertThat(Stream.of("/kind", "/state/text", "/y", "/column", "/visibility/exclusive")
                            .map(key -> sheep.at(key).asText()))
                    .containsExactly("sample.v1.Plain", "sheep", "200.0", "1", "true");
        }
    }

    @Test
    void playerIsFoundByNameAndShownWithItsListsCommandsAndVerdicts() {
        Client stranger = party.enter(guarded.node(), "stranger", WEST);
        String path = "/api/players/" + idOf(stranger);

        assertThat(open.get("/api/players?search=STRAN").at("/players/0/id").asText())
                .isEqualTo(idOf(stranger));
        assertThat(open.get("/api/players?search=" + idOf(stranger))
                        .at("/players/0/status")
                        .asText())
                .isEqualTo("online");
        JsonNode player = open.get(path);
        assertThat(Stream.of(
                                "/account",
                                "/entity/state/purse/coins",
                                "/lists/remote/0",
                                "/lists/global/0",
                                "/lists/local/0/row",
                                "/connection/node",
                                "/connection/address")
                        .map(key -> player.at(key).asText()))
                .containsExactly("guest:stranger", "3", "17", "guild", "0", addressOf(guarded), "127.0.0.1");

        stranger.messages().send(Samples.Knock.getDefaultInstance());
        party.walk(stranger, WEST.plus(Vec3.of(1, 0)), party.enter(open.node(), "onlooker", WEST));

        party.playUntil(
                "the verdicts are shown",
                () -> all(open.get(path).at("/connection/commands"))
                        .map(deed -> Stream.of("type", "verdict", "refusal", "reason")
                                .map(key -> deed.get(key).asText())
                                .collect(Collectors.joining(" ")))
                        .toList()
                        .containsAll(
                                List.of("sample.v1.Knock refused by_rule nobody home", "move accepted null null")));
    }

    @Test
    void kickedPlayerIsToldWhyAndMayComeBack() {
        Client rowdy = party.enter(guarded.node(), "rowdy", WEST);
        String id = idOf(rowdy);
        String order = "{'player': '" + id + "', 'reason': '<b>calm</b> down'}";

        assertThat(open.post("/api/kick", order).ok()).hasToString("{\"kicked\":true}");

        assertThat(endOf(rowdy)).hasToString("FAREWELL_KICKED: <b>calm</b> down");
        assertThat(open.post("/api/kick", order).ok()).hasToString("{\"kicked\":false}");
        assertThat(LOGGED)
                .contains(
                        "rowdy#" + id + " Logged in from 127.0.0.1",
                        "rowdy#" + id + " 127.0.0.1 kicks: <b>calm</b> down");
        party.enter(open.node(), "rowdy", WEST);
    }

    @Test
    void bannedAccountIsKeptOutOfEveryNodeUntilTheBanIsLifted() {
        Client cheat = party.enter(guarded.node(), "cheat", WEST);

        assertThat(open.post("/api/ban", "{'account': 'guest:cheat', 'reason': 'too fast'}")
                        .ok())
                .hasToString("{\"kicked\":true}");

        assertThat(endOf(cheat)).hasToString("FAREWELL_BANNED: too fast");
        assertThat(party.refusalOf(open.node().playUrl(), Login.guest("cheat")))
                .hasToString("FAREWELL_BANNED: too fast");
        assertThat(guarded.get("/api/bans").findValuesAsText("account")).containsExactly("guest:cheat");
        assertThat(guarded.get("/api/players?search=guest:cheat")
                        .at("/players/0/ban")
                        .asText())
                .isEqualTo("too fast");
        assertThat(guarded.post("/api/unban", "{'account': 'guest:cheat'}").ok())
                .hasToString("{\"lifted\":true}");
        party.enter(open.node(), "cheat", WEST);
    }

    @Test
    void announcementReachesTheClientsOfBothNodes() {
        List<String> heard = new ArrayList<>();
        Listener listener = new Listener() {
            @Override
            public void onAnnouncement(String text) {
                heard.add(text);
            }
        };
        party.enter(List.of(guarded.node().playUrl()), Login.guest("hearer").spawnAt(WEST), listener);
        party.enter(List.of(open.node().playUrl()), Login.guest("listener").spawnAt(WEST), listener);

        JsonNode answer =
                guarded.post("/api/announce", "{'text': 'Restart à 12 🦉'}").ok();

        party.playUntil("both have heard", () -> heard.size() >= 2);
        assertThat(heard).containsExactly("Restart à 12 🦉", "Restart à 12 🦉");
        assertThat(answer.get("clients").asInt()).isGreaterThanOrEqualTo(2);
    }

    @Test
    void commandTakesEffectOnceHoweverOftenAndWhereverItIsGiven() {
        Client buyer = party.enter(open.node(), "buyer", WEST);
        String gift = "{'character': '" + idOf(buyer) + "', 'coins': 50, 'note': 'order 1'}";

        List<JsonNode> answers = Stream.of(guarded, open, guarded, open)
                .parallel()
                .map(operator ->
                        operator.post(GIFT, gift, "Idempotency-Key", "order-1").ok())
                .toList();

        assertThat(answers).allMatch(answer -> answer.at("/reply/text").asText().equals("thanks"));
        assertThat(answers)
                .filteredOn(answer -> !answer.get("repeated").asBoolean())
                .hasSize(1);
        party.playUntil("the client has its coins", () -> buyer.holdings().count("coins") == 50);
        JsonNode ledger = guarded.get("/api/players/" + idOf(buyer) + "/ledger");
        assertThat(ledger.findValuesAsText("reason")).containsExactly("order 1");
        assertThat(open.post(GIFT, gift.replace("': 50", "': 51"), "Idempotency-Key", "order-1")
                        .status())
                .isEqualTo(409);
        assertThat(open.get("/api/commands").get("recent").findValuesAsText("key"))
                .containsOnlyOnce("order-1");
        assertThat(open.get("/api/commands").at("/commands/0/fields").findValuesAsText("type"))
                .containsExactly("fixed64", "sint64", "string", "enum");
        assertThat(LOGGED)
                .filteredOn(line -> line.contains("under the key order-1: accepted"))
                .hasSize(1);
    }

    @Test
    void refusalUsesAKeyUpAndAMistakeDoesNot() {
        String pauper = "{'character': '" + idOf(party.enter(open.node(), "pauper", WEST)) + "', ";

        assertThat(open.post(GIFT, pauper + "'gold': 1}", "Idempotency-Key", "fine")
                        .text())
                .contains("Cannot find field: gold");
        assertThat(open.post(GIFT, pauper + "'coins': 1}", "Idempotency-Key", "fine")
                        .status())
                .isEqualTo(500);
        for (Operator operator : List.of(open, guarded)) {
            Operator.Answer answer =
                    operator.post(GIFT, pauper + "'coins': -5, 'note': 'x'}", "Idempotency-Key", "fine");
            assertThat(answer.status()).isEqualTo(422);
            assertThat(Stream.of("accepted", "reason", "reply", "repeated")
                            .map(key -> answer.json().get(key).asText()))
                    .containsExactly("false", "not enough coins", "null", Boolean.toString(operator.equals(guarded)));
        }
        assertThat(open.post(GIFT, pauper + "'note': 'x'}", "Idempotency-Key", "none")
                        .text())
                .contains("no coins");
    }

    @Test
    void failedRuleIsLoggedWithItsCharacter() {
        Client vandal = party.enter(open.node(), "vandal", WEST);

        vandal.messages().send(Samples.Knock.getDefaultInstance());

        String line = "vandal#" + idOf(vandal) + " The rule for sample.v1.Knock failed (1 so far)";
        party.playUntil("the failure is logged", () -> LOGGED.contains(line));
    }

    @Test
    void metricsShowPlayAndTheGamesOwn() {
        Client runner = party.enter(open.node(), "runner", WEST);
        party.enter(open.node(), "spectator", WEST);

        party.playUntil("a frame with a knock has been timed", () -> {
            runner.messages().send(Samples.Knock.getDefaultInstance());
            return all(open.get("/api/nodes").get("nodes"))
                    .filter(node -> node.get("address").asText().equals(addressOf(open)))
                    .flatMap(node -> all(node.at("/timings/latency/counts")))
                    .anyMatch(count -> count.asLong() > 0);
        });

        assertThat(open.ask("/metrics").text())
                .containsPattern("\nplesio_latency_seconds_count [1-9]")
                .containsPattern("\nplesio_players_connected [1-9]")
                .containsPattern("\nplesio_sent_bytes_total [1-9]")
                .containsPattern("\nprocess_cpu_seconds_total [0-9]")
                .contains(
                        "\nplesio_refusals_total{reason=\"through_wall\"} 0",
                        "\nplesio_tick_seconds_bucket{le=\"0.05\"} ")
                .contains("\nplesio_game_info{game=\"simulated\",version=\"1\"} 1", "\njvm_memory_used_bytes{")
                .contains("\ngame_season 7", "\ngame_gift_coins_bucket{le=\"100.0\"} ");
        assertThat(open.ask("/metrics").text() + guarded.ask("/metrics").text())
                .containsPattern("\ngame_joins_total\\{door=\"the ..front..\"} [1-9]");
    }

    @Test
    void promtoolAcceptsTheMetricsAndTheAlertRulesWhichUseThem() throws Exception {
        String metrics = guarded.ask("/metrics").text();
        String rules = Files.readString(Path.of(System.getProperty("plesio.root"), "config/alerts.yml"));

        assertThat(Pattern.compile("\\b(plesio|jvm|process)_\\w+")
                        .matcher(rules)
                        .results()
                        .map(MatchResult::group))
                .hasSizeGreaterThan(10)
                .allMatch(name -> metrics.contains("\n" + name + " ") || metrics.contains("\n" + name + "{"));
        assertThat(Promtool.check("metrics", metrics)).isEqualTo(new Promtool.Finding(0, ""));
        assertThat(Promtool.check("rules", rules))
                .matches(finding -> finding.status() == 0 && finding.output().contains("SUCCESS"));

        assertThat(Promtool.check("metrics", metrics.replace("plesio_moves_total", "plesio_moves"))
                        .status())
                .isNotZero();
        assertThat(Promtool.check("rules", rules.replace("rate(", "rat(")).status())
                .isNotZero();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void drainedNodeHandsItsClientsOverAndStopsButTheLastDoesNot() {
        Client guest = party.enter(open.node(), "guest", WEST);
        String path = "/api/players/" + idOf(guest);

        assertThat(guarded.post("/api/drain", "{'node': '" + addressOf(open) + "'}")
                        .ok()
                        .get("draining")
                        .asText())
                .isEqualTo(addressOf(open));

        party.playUntil(
                "the node has left", () -> guarded.node().status().members().size() == 1);
        assertThat(open.node().awaitEnd()).isTrue();
        party.playUntil(
                "the client plays on the other",
                () -> guarded.get(path).at("/connection/node").asText().equals(addressOf(guarded)));
        assertThat(guest.disconnect()).isEmpty();
        assertThat(guarded.post("/api/drain", "{'node': '" + addressOf(guarded) + "'}")
                        .status())
                .isEqualTo(409);
    }

    private Disconnect endOf(Client client) {
        party.playUntil("the client is disconnected", () -> client.disconnect().isPresent());
        return client.disconnect().orElseThrow();
    }

    private static Stream<JsonNode> all(JsonNode array) {
        return array.valueStream();
    }

    private static String idOf(Client client) {
        return Long.toString(client.avatar().orElseThrow().id());
    }

    private static String addressOf(Operator operator) {
        return operator.node().clusterAddress().toString();
    }
}
