package dev.plesio.server.node.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.server.node.TestClients;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What an operator can do: kick, ban, announce, give the game's commands, and drain a node. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdminOrdersTest extends AdminRig {
    private static final String GIFT = "/api/commands/sample.v1.Gift";

    @Test
    void kickedPlayerIsToldWhyAndMayComeBack() {
        Client rowdy = testClients.enter(guarded.node(), "rowdy", WEST);
        String id = idOf(rowdy);
        String order = "{'player': '" + id + "', 'reason': '<b>calm</b> down'}";

        assertThat(open.post("/api/kick", order).ok()).hasToString("{\"kicked\":true}");

        assertThat(endOf(rowdy)).hasToString("FAREWELL_KICKED: <b>calm</b> down");
        assertThat(open.post("/api/kick", order).ok()).hasToString("{\"kicked\":false}");
        assertThat(LOGGED)
                .contains(
                        "rowdy#" + id + " Logged in from 127.0.0.1",
                        "rowdy#" + id + " 127.0.0.1 kicks: <b>calm</b> down");
        testClients.enter(open.node(), "rowdy", WEST);
    }

    @Test
    void bannedAccountIsKeptOutOfEveryNodeUntilTheBanIsLifted() {
        Client cheat = testClients.enter(guarded.node(), "cheat", WEST);

        assertThat(open.post("/api/ban", "{'account': 'guest:cheat', 'reason': 'too fast'}")
                        .ok())
                .hasToString("{\"kicked\":true}");

        assertThat(endOf(cheat)).hasToString("FAREWELL_BANNED: too fast");
        assertThat(testClients.refusalOf(open.node().playUrl(), Login.guest("cheat")))
                .hasToString("FAREWELL_BANNED: too fast");
        assertThat(guarded.get("/api/bans").findValuesAsText("account")).containsExactly("guest:cheat");
        assertThat(guarded.get("/api/bans").at("/bans/0/characters").findValuesAsText("name"))
                .containsExactly("cheat");
        assertThat(guarded.get("/api/players?search=guest:cheat")
                        .at("/players/0/ban")
                        .asText())
                .isEqualTo("too fast");
        assertThat(guarded.post("/api/unban", "{'account': 'guest:cheat'}").ok())
                .hasToString("{\"lifted\":true}");
        testClients.enter(open.node(), "cheat", WEST);
    }

    @Test
    void accountThatIsDeletedWhileOnlineIsKickedLeavesTheWorldAndStartsAnew() {
        Client leaver = testClients.enter(guarded.node(), "leaver", WEST);
        Client witness = testClients.enter(open.node(), "witness", WEST);
        String id = idOf(leaver);
        open.post(GIFT, "{'character': '" + id + "', 'coins': 5, 'note': 'gift'}", "Idempotency-Key", "to-leaver")
                .ok();
        testClients.playUntil("it is seen", () -> TestClients.sees(witness, leaver));
        String order = "{'account': 'guest:leaver', 'reason': 'asked for it'}";

        assertThat(open.post("/api/delete-account", order).ok())
                .hasToString("{\"deleted\":true,\"characters\":[\"" + id + "\"],\"kicked\":true,\"banned\":false}");

        assertThat(endOf(leaver)).hasToString("FAREWELL_KICKED: asked for it");
        testClients.playUntil(
                "it has left", () -> witness.replica(Long.parseLong(id)).isEmpty());
        assertThat(guarded.post("/api/delete-account", order)
                        .ok()
                        .get("deleted")
                        .asBoolean())
                .isFalse();
        assertThat(guarded.post("/api/delete-account", order.replace("leaver", "nobody"))
                        .status())
                .isEqualTo(404);
        assertThat(guarded.ask("/api/players/" + id).status()).isEqualTo(404);
        assertThat(guarded.get("/api/deletions").findValuesAsText("character")).containsExactly(id);
        assertThat(LOGGED)
                .containsOnlyOnce(
                        "null#null 127.0.0.1 deletes guest:leaver with the characters [" + id + "]: asked for it");
        String newId = idOf(testClients.enter(guarded.node(), "leaver", WEST));
        assertThat(newId).isNotEqualTo(id);
        assertThat(guarded.get("/api/players/" + newId + "/ledger").findValuesAsText("reason"))
                .isEmpty();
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
        testClients.enter(
                List.of(guarded.node().playUrl()), Login.guest("hearer").spawnAt(WEST), listener);
        testClients.enter(
                List.of(open.node().playUrl()), Login.guest("listener").spawnAt(WEST), listener);

        JsonNode answer =
                guarded.post("/api/announce", "{'text': 'Restart à 12 🦉'}").ok();

        testClients.playUntil("both have heard", () -> heard.size() >= 2);
        assertThat(heard).containsExactly("Restart à 12 🦉", "Restart à 12 🦉");
        assertThat(answer.get("clients").asInt()).isGreaterThanOrEqualTo(2);
    }

    @Test
    void commandTakesEffectOnceHoweverOftenAndWhereverItIsGiven() {
        Client buyer = testClients.enter(open.node(), "buyer", WEST);
        String gift = "{'character': '" + idOf(buyer) + "', 'coins': 50, 'note': 'order 1'}";

        List<JsonNode> answers = Stream.of(guarded, open, guarded, open)
                .parallel()
                .map(adminClient -> adminClient
                        .post(GIFT, gift, "Idempotency-Key", "order-1")
                        .ok())
                .toList();

        assertThat(answers).allMatch(answer -> answer.at("/reply/text").asText().equals("thanks"));
        assertThat(answers)
                .filteredOn(answer -> !answer.get("repeated").asBoolean())
                .hasSize(1);
        testClients.playUntil("the client has its coins", () -> buyer.holdings().count("coins") == 50);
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
        String pauper = "{'character': '" + idOf(testClients.enter(open.node(), "pauper", WEST)) + "', ";

        assertThat(open.post(GIFT, pauper + "'gold': 1}", "Idempotency-Key", "fine")
                        .text())
                .contains("Cannot find field: gold");
        assertThat(open.post(GIFT, pauper + "'coins': '1.000', 'note': 'x'}", "Idempotency-Key", "fine")
                        .text())
                .contains("the field coins must be a whole number");
        assertThat(open.post(GIFT, pauper + "'coins': 1}", "Idempotency-Key", "fine")
                        .status())
                .isEqualTo(500);
        for (AdminClient adminClient : List.of(open, guarded)) {
            AdminClient.Answer answer =
                    adminClient.post(GIFT, pauper + "'coins': -5, 'note': 'x'}", "Idempotency-Key", "fine");
            assertThat(answer.status()).isEqualTo(422);
            assertThat(Stream.of("accepted", "reason", "reply", "repeated")
                            .map(key -> answer.json().get(key).asText()))
                    .containsExactly(
                            "false", "not enough coins", "null", Boolean.toString(adminClient.equals(guarded)));
        }
        assertThat(open.post(GIFT, pauper + "'note': 'x'}", "Idempotency-Key", "none")
                        .text())
                .contains("no coins");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void drainedNodeHandsItsClientsOverAndStopsButTheLastDoesNot() {
        Client guest = testClients.enter(open.node(), "guest", WEST);
        String path = "/api/players/" + idOf(guest);
        for (int i = 0; i < 6; i++) {
            testClients.enter((i % 2 == 0 ? open : guarded).node(), "drained " + i, WEST);
        }

        assertThat(guarded.post("/api/drain", "{'node': '" + addressOf(open) + "'}")
                        .ok()
                        .get("draining")
                        .asText())
                .isEqualTo(addressOf(open));

        testClients.playUntil("the node has left", () -> {
            assertThat(guarded.get("/api/players?search=drained").findValuesAsText("status"))
                    .hasSize(6)
                    .isSubsetOf("online", "unknown", "lingering");
            return guarded.node().status().members().size() == 1;
        });
        assertThat(open.node().awaitEnd()).isTrue();
        testClients.playUntil(
                "the client plays on the other",
                () -> guarded.get(path).at("/connection/node").asText().equals(addressOf(guarded)));
        assertThat(guest.disconnectCause()).isEmpty();
        assertThat(guarded.post("/api/drain", "{'node': '" + addressOf(guarded) + "'}")
                        .status())
                .isEqualTo(409);
    }

    private Disconnect endOf(Client client) {
        testClients.playUntil(
                "the client is disconnected", () -> client.disconnectCause().isPresent());
        return client.disconnectCause().orElseThrow();
    }
}
