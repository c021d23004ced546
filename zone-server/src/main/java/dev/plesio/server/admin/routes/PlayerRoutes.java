package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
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

/** Characters as the store has them, with what the nodes know of those that are in the world. */
public record PlayerRoutes(AdminContext self, ScatterGather canvass) {
    private static final int MAX_FOUND = 50;
    private static final int MAX_TRANSACTIONS = 50;
    private static final String CHARACTER = "character:";

    record Cell(int column, int row) {}

    record Circle(String kind, String name) {}

    record Lists(List<Cell> local, List<String> remote, List<String> global, List<Circle> groups) {
        static Lists of(PlayerSummary player) {
            List<Cell> local = new ArrayList<>();
            player.zones().forEach(zone -> local.add(new Cell(zone.column(), zone.row())));
            GameplayState.Lists lists = player.entity().gameplay().lists();
            return new Lists(
                    local,
                    lists.following().stream().map(String::valueOf).toList(),
                    lists.channels(),
                    player.groups().stream()
                            .map(group -> new Circle(group.kind(), group.name()))
                            .toList());
        }
    }

    record InWorld(ObjectNode entity, Lists lists) {
        Stream<String> mentioned() {
            return Stream.concat(lists.remote.stream(), EntityJson.listedPlayers(entity));
        }
    }

    record Link(String node, String address, long sinceMs, long pingMs, long offsetMs, List<CommandJson> commands) {}

    /** A player and its connection may be on two nodes. */
    record Findings(List<InWorld> players, List<Link> connections, OnlineQuery.Answer presence) {}

    record Inquire(long id) implements NodeQuery<Findings> {
        @Override
        public Class<Findings> answerType() {
            return Findings.class;
        }

        @Override
        public Findings answer(AdminContext node) {
            OnlineQuery roll = new OnlineQuery(List.of(id));
            List<PlayerSummary> players = roll.summaries(node);
            return new Findings(
                    players.stream()
                            .map(player -> new InWorld(EntityJson.inFull(player.entity(), node), Lists.of(player)))
                            .toList(),
                    node.onLoops((loop, nowMs) -> ConnectionAdmin.report(loop, id, nowMs)).stream()
                            .flatMap(Optional::stream)
                            .map(report -> new Link(
                                    node.membership().endpoint().toString(),
                                    report.address(),
                                    report.sinceMs(),
                                    report.pingMs(),
                                    report.offsetMs(),
                                    report.commands().stream()
                                            .map(entry -> CommandJson.of(entry, node.game()))
                                            .toList()))
                            .toList(),
                    roll.answer(node, players));
        }
    }

    /** The character with an id that a caller has given. */
    static AccountQueries.Listing find(AccountQueries accountQueries, String id) throws ApiException, StoreException {
        return accountQueries
                .character(ApiRequest.id("a player", id))
                .orElseThrow(() -> ApiException.unknown("character " + id));
    }

    public Reply search(ApiRequest request) throws ApiException, StoreException {
        record Players(boolean more, List<String> silent, List<ObjectNode> players) {}
        List<AccountQueries.Listing> found = accountQueries().search(request.parameter("search", ""), MAX_FOUND + 1);
        OnlineQuery.Online online = OnlineQuery.take(
                self, canvass, found.stream().map(AccountQueries.Listing::id).toList());
        List<ObjectNode> players = new ArrayList<>();
        for (AccountQueries.Listing character : found.subList(0, Math.min(found.size(), MAX_FOUND))) {
            players.add(describe(character, online));
        }
        return Json.ok(new Players(found.size() > MAX_FOUND, online.silent(), players));
    }

    public Reply one(ApiRequest request) throws ApiException, StoreException {
        record Details(
                List<String> silent,
                @Nullable ObjectNode entity,
                @Nullable Lists lists,
                @Nullable Link connection,
                JsonNode characters) {}
        AccountQueries.Listing character = find(accountQueries(), request.subject());
        ScatterGather.Returns<Findings> returns = canvass.ask(new Inquire(character.id()));
        Optional<InWorld> player =
                returns.answers().flatMap(findings -> findings.players.stream()).findFirst();
        Details details = new Details(
                returns.silent(),
                player.map(InWorld::entity).orElse(null),
                player.map(InWorld::lists).orElse(null),
                returns.answers()
                        .flatMap(findings -> findings.connections.stream())
                        .max(Comparator.comparingLong(Link::sinceMs))
                        .orElse(null),
                CharacterName.lookUp(accountQueries(), player.stream().flatMap(InWorld::mentioned)));
        OnlineQuery.Online online = new OnlineQuery.Online(
                self, returns.answers().map(Findings::presence).toList(), returns.silent());
        return Json.ok(describe(character, online).<ObjectNode>setAll(Json.objectOf(details)));
    }

    public Reply ledger(ApiRequest request) throws ApiException, StoreException {
        long before = ApiRequest.id("before", request.parameter("before", Long.toString(Long.MAX_VALUE)));
        LedgerHistory history = accountQueries()
                .history(find(accountQueries(), request.subject()).id(), before, MAX_TRANSACTIONS);
        Stream<String> holders = history.transactions().stream()
                .flatMap(transaction -> transaction.steps().stream())
                .flatMap(step -> Stream.concat(Stream.ofNullable(step.from()), Stream.ofNullable(step.to())))
                .filter(holder -> holder.startsWith(CHARACTER))
                .map(holder -> holder.substring(CHARACTER.length()));
        return Json.ok(history.toJson().set("characters", CharacterName.lookUp(accountQueries(), holders)));
    }

    private AccountQueries accountQueries() {
        return self.store().accountQueries();
    }

    private static ObjectNode describe(AccountQueries.Listing character, OnlineQuery.Online online)
            throws StoreException {
        return Json.objectOf(character)
                .put("id", Long.toString(character.id()))
                .put("status", Json.word(online.statusOf(character.id())));
    }
}
