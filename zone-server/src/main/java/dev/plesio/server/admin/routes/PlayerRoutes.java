package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.player.PlayerSummary;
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
import org.jspecify.annotations.Nullable;

/** Finds characters in the store, and adds what the nodes know about those that are in the world. */
public record PlayerRoutes(AdminContext node, ScatterGather scatterGather) {
    private static final int MAX_FOUND = 50;
    private static final int MAX_TRANSACTIONS = 50;
    private static final String CHARACTER = "character:";

    record ZoneJson(int column, int row) {}

    record GroupJson(String kind, String name) {}

    record Lists(List<ZoneJson> local, List<String> remote, List<String> global, List<GroupJson> groups) {
        static Lists of(PlayerSummary player) {
            List<ZoneJson> local = new ArrayList<>();
            player.zones().forEach(zone -> local.add(new ZoneJson(zone.column(), zone.row())));
            GameplayState.Lists lists = player.entity().gameplay().lists();
            return new Lists(
                    local,
                    lists.following().stream().map(String::valueOf).toList(),
                    lists.channels(),
                    player.groups().stream()
                            .map(group -> new GroupJson(group.kind(), group.name()))
                            .toList());
        }
    }

    record InWorld(ObjectNode entity, Lists lists) {
        Stream<String> mentioned() {
            return Stream.concat(lists.remote.stream(), EntityJson.listedPlayers(entity));
        }
    }

    record ConnectionJson(
            String node, String address, long sinceMs, long pingMs, long offsetMs, List<CommandJson> commands) {}

    /** One node's part of the answer. A player's actor and its connection may be on different nodes. */
    record NodeDetails(List<InWorld> players, List<ConnectionJson> connections, OnlineQuery.Answer presence) {}

    record GetDetails(long id) implements NodeQuery<NodeDetails> {
        @Override
        public NodeDetails answer(AdminContext node) {
            OnlineQuery online = new OnlineQuery(List.of(id));
            List<PlayerSummary> players = online.summaries(node);
            return new NodeDetails(
                    players.stream()
                            .map(player -> new InWorld(EntityJson.inFull(player.entity(), node), Lists.of(player)))
                            .toList(),
                    node.onGatewayThreads((loop, nowMs) -> ConnectionAdmin.report(loop, id, nowMs)).stream()
                            .flatMap(Optional::stream)
                            .map(report -> new ConnectionJson(
                                    node.address(),
                                    report.address(),
                                    report.sinceMs(),
                                    report.pingMs(),
                                    report.offsetMs(),
                                    report.commands().stream()
                                            .map(entry -> CommandJson.of(entry, node.game()))
                                            .toList()))
                            .toList(),
                    online.answer(node, players));
        }
    }

    /** Looks up the character with an id that came from a request. */
    static AccountQueries.Listing find(AccountQueries accountQueries, String id) throws StoreException {
        return accountQueries
                .character(ApiRequest.id("a player", id))
                .orElseThrow(() -> ApiException.unknown("character " + id));
    }

    public Reply search(ApiRequest request) throws StoreException {
        record Players(boolean more, List<String> silent, List<ObjectNode> players) {}
        List<AccountQueries.Listing> found = node.accounts().search(request.parameter("search", ""), MAX_FOUND + 1);
        OnlineQuery.Online online = OnlineQuery.askAll(
                node,
                scatterGather,
                found.stream().map(AccountQueries.Listing::id).toList());
        List<ObjectNode> players = new ArrayList<>();
        for (AccountQueries.Listing character : found.subList(0, Math.min(found.size(), MAX_FOUND))) {
            players.add(describe(character, online));
        }
        return Json.ok(new Players(found.size() > MAX_FOUND, online.silent(), players));
    }

    public Reply one(ApiRequest request) throws StoreException {
        record Details(
                List<String> silent,
                @Nullable ObjectNode entity,
                @Nullable Lists lists,
                @Nullable ConnectionJson connection,
                List<CharacterName> characters) {}
        AccountQueries.Listing character = find(node.accounts(), request.subject());
        ScatterGather.Answers<NodeDetails> gathered = scatterGather.ask(new GetDetails(character.id()));
        Optional<InWorld> player =
                gathered.answers().flatMap(part -> part.players.stream()).findFirst();
        Details details = new Details(
                gathered.silent(),
                player.map(InWorld::entity).orElse(null),
                player.map(InWorld::lists).orElse(null),
                gathered.answers()
                        .flatMap(part -> part.connections.stream())
                        .max(Comparator.comparingLong(ConnectionJson::sinceMs))
                        .orElse(null),
                CharacterName.lookUp(node.accounts(), player.stream().flatMap(InWorld::mentioned)));
        OnlineQuery.Online online = new OnlineQuery.Online(
                node, gathered.answers().map(NodeDetails::presence).toList(), gathered.silent());
        return Json.ok(describe(character, online).<ObjectNode>setAll(Json.objectOf(details)));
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

    private static ObjectNode describe(AccountQueries.Listing character, OnlineQuery.Online online)
            throws StoreException {
        return Json.objectOf(character)
                .put("id", Long.toString(character.id()))
                .put("status", Json.word(online.statusOf(character.id())));
    }
}
