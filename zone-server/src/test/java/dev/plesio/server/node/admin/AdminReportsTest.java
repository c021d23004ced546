package dev.plesio.server.node.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.client.Client;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sample.Samples;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What an operator is shown: routes, metrics and the log. */
class AdminReportsTest extends AdminRig {
    @Test
    void eitherNodeShowsTheZonesAndFiguresOfBoth() {
        Client walker = testClients.enter(guarded.node(), "walker", Vec3.of(130, 64));
        Client subscriber = testClients.enter(open.node(), "watcher", Vec3.of(126, 126));
        testClients.walk(walker, Vec3.of(122, 64), testClients.enter(open.node(), "neighbour", Vec3.of(126, 66)));

        for (AdminClient adminClient : List.of(guarded, open)) {
            testClients.playUntil(
                    "all four zones have a load",
                    () -> all(adminClient.get("/api/zones").get("zones"))
                                    .filter(zone -> zone.get("load").isNumber())
                                    .count()
                            == 4);
            assertThat(adminClient.get("/api/zones").findValuesAsText("node"))
                    .contains(addressOf(guarded), addressOf(open));
            assertThat(adminClient.get("/api/worlds").at("/worlds/0/players").asInt())
                    .isGreaterThanOrEqualTo(3);
            assertThat(adminClient.get("/api/entities?area=120,120,130,130").findValuesAsText("id"))
                    .containsExactly(idOf(subscriber));
            testClients.playUntil(
                    "both nodes have timed all and sent something",
                    () -> all(adminClient.get("/api/nodes").get("nodes"))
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
        Client shepherd = testClients.enter(open.node(), "shepherd", AdminGame.CROWDED);

        for (AdminClient adminClient : List.of(guarded, open)) {
            JsonNode crowd = adminClient.get("/api/entities?area=190,190,256,256");
            assertThat(crowd.get("total").asInt()).isEqualTo(AdminGame.CROWD + 1);
            assertThat(crowd.get("entities").size()).isEqualTo(2_000);
            assertThat(crowd.at("/entities/0/id").asText()).isEqualTo(idOf(shepherd));

            assertThat(adminClient.get("/api/entities").get("total").asInt()).isGreaterThan(AdminGame.CROWD);

            JsonNode sheep = adminClient.get(
                    "/api/entities/" + crowd.at("/entities/1/id").asText());
            assertThat(Stream.of("/kind", "/state/text", "/y", "/column", "/visibility/exclusive")
                            .map(key -> sheep.at(key).asText()))
                    .containsExactly("sample.v1.Plain", "sheep", "200.0", "1", "true");
        }
    }

    @Test
    void playerIsFoundByNameAndShownWithItsListsCommandsAndVerdicts() {
        Client stranger = testClients.enter(guarded.node(), "stranger", WEST);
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
        testClients.walk(stranger, WEST.plus(Vec3.of(1, 0)), testClients.enter(open.node(), "onlooker", WEST));

        testClients.playUntil(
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
    void failedRuleIsLoggedWithItsCharacter() {
        Client vandal = testClients.enter(open.node(), "vandal", WEST);

        vandal.messages().send(Samples.Knock.getDefaultInstance());

        String line = "vandal#" + idOf(vandal) + " The rule for sample.v1.Knock failed (1 so far)";
        testClients.playUntil("the failure is logged", () -> LOGGED.contains(line));
    }

    @Test
    void metricsShowPlayAndTheGamesOwn() {
        Client runner = testClients.enter(open.node(), "runner", WEST);
        testClients.enter(open.node(), "spectator", WEST);

        testClients.playUntil("a frame with a knock has been timed", () -> {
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
}
