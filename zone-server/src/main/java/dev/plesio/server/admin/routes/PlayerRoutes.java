package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.admin.routes.ScatterGather.Answers;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.player.PlayerSummary;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.session.ConnectionAdmin;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.accounts.AccountQueries;
import dev.plesio.server.sql.inventory.LedgerHistory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds characters in the store, and adds what the nodes know about those that are in the world. */
public record PlayerRoutes(AdminContext node) {
    private static final int MAX_FOUND = 50;
    private static final int MAX_TRANSACTIONS = 50;
    private static final String CHARACTER = "character:";

    record ZoneJson(int column, int row) {}

    record Lists(List<ZoneJson> local, List<String> remote, List<String> global, List<ActorAddress.OfGroup> groups) {
        static Lists of(PlayerSummary player) {
            List<ZoneJson> local = new ArrayList<>();
            player.zones().forEach(zone -> local.add(new ZoneJson(zone.column(), zone.row())));
            GameplayState.Lists lists = player.entity().gameplay().lists();

            return new Lists(local, Json.ids(lists.following()), lists.channels(), player.groups());
        }
    }

    record InWorld(ObjectNode entity, Lists lists) {
        Stream<String> mentioned() {
            return Stream.concat(lists.remote.stream(), EntityJson.listedPlayers(entity));
        }
    }

    record ConnectionJson(
            String node, String address, long sinceMs, long pingMs, long offsetMs, List<ObjectNode> commands) {
        static ConnectionJson of(ConnectionAdmin.Report report, AdminContext node) {
            List<ObjectNode> commands = report.commands().stream()
                    .map(entry -> CommandJson.of(entry, node.game()))
                    .toList();
            return new ConnectionJson(
                    node.address(), report.address(), report.sinceMs(), report.pingMs(), report.offsetMs(), commands);
        }
    }

    /** One node's part of the answer. A player's actor and its connection may be on different nodes. */
    record NodeDetails(List<InWorld> players, List<ConnectionJson> connections, Presence.Report presence) {}

    record GetDetails(long id) implements NodeQuery<NodeDetails> {
        @Override
        public List<NodeDetails> answer(AdminContext node) {
            List<PlayerSummary> players = node.actors().players(List.of(id), (player, nowMs) -> player.summary());
            return List.of(new NodeDetails(
                    players.stream()
                            .map(player -> new InWorld(EntityJson.inFull(player.entity(), node), Lists.of(player)))
                            .toList(),
                    node.onGatewayThreads((loop, nowMs) -> ConnectionAdmin.report(loop, id, nowMs)).stream()
                            .flatMap(Optional::stream)
                            .map(report -> ConnectionJson.of(report, node))
                            .toList(),
                    Presence.Report.of(node, List.of(id), players)));
        }
    }

    /** Looks up the character with an id that came from a request. */
    static AccountQueries.Listing find(AccountQueries accountQueries, String id) throws StoreException {
        return accountQueries
                .character(ApiRequest.id("a player", id))
                .orElseThrow(() -> ApiException.unknown("character " + id));
    }

    public Reply search(ApiRequest request) throws StoreException {

        List<AccountQueries.Listing> found = node.accounts().search(request.parameter("search", ""), MAX_FOUND + 1);
        Presence online = Presence.ask(
                node, found.stream().map(AccountQueries.Listing::id).toList());
        List<ObjectNode> players = new ArrayList<>();
        for (AccountQueries.Listing character : found) {
            players.add(describe(character, online));
        }
        return Json.ok(Json.page("players", players, MAX_FOUND).putPOJO("silent", online.silent()));
    }

    public Reply one(ApiRequest request) throws StoreException {
        AccountQueries.Listing character = find(node.accounts(), request.subject());
        Answers<NodeDetails> parts = ScatterGather.ask(node, new GetDetails(character.id()));
        Optional<InWorld> player =
                parts.rows().stream().flatMap(part -> part.players.stream()).findFirst();
        Optional<ConnectionJson> connection = parts.rows().stream()
                .flatMap(part -> part.connections.stream())
                .max(Comparator.comparingLong(ConnectionJson::sinceMs));
        List<Presence.Report> reports =
                parts.rows().stream().map(NodeDetails::presence).toList();
        Stream<String> mentioned = player.stream().flatMap(InWorld::mentioned);
        return Json.ok(describe(character, new Presence(node, reports, parts.silent()))
                .putPOJO("silent", parts.silent())
                .putPOJO("entity", player.map(InWorld::entity).orElse(null))
                .putPOJO("lists", player.map(InWorld::lists).orElse(null))
                .putPOJO("connection", connection.orElse(null))
                .putPOJO("characters", CharacterName.lookUp(node.accounts(), mentioned)));
    }

    public Reply ledger(ApiRequest request) throws StoreException {
        long before = ApiRequest.id("before", request.parameter("before", Long.toString(Long.MAX_VALUE)));
        LedgerHistory history =
                node.accounts().history(find(node.accounts(), request.subject()).id(), before, MAX_TRANSACTIONS);
        Stream<String> holders = history.transactions().stream()
                .flatMap(transaction -> transaction.steps().stream())
                .flatMap(step -> Stream.concat(Stream.ofNullable(step.from()), Stream.ofNullable(step.to())))
                .filter(holder -> holder.startsWith(CHARACTER))
                .map(holder -> holder.substring(CHARACTER.length()));
        return Json.ok(history.toJson().putPOJO("characters", CharacterName.lookUp(node.accounts(), holders)));
    }

    private static ObjectNode describe(AccountQueries.Listing character, Presence online) throws StoreException {
        ObjectNode json = Json.MAPPER.valueToTree(character);
        return json.put("id", Long.toString(character.id())).put("status", online.statusOf(character.id()));
    }
}
