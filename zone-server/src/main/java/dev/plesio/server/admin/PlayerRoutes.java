package dev.plesio.server.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.server.connection.Intercom;
import dev.plesio.server.game.Persona;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.Directory;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.world.Portrait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Characters as the store has them, with what the nodes know of those that are in the world. */
record PlayerRoutes(Directory directory, Canvass canvass) {
    private static final int MAX_FOUND = 50;
    private static final int MAX_TRANSACTIONS = 50;

    record Presence(long id, boolean connected) {
        static Presence of(Portrait player) {
            return new Presence(player.avatar().id(), player.connected());
        }
    }

    record CallRoll(List<Long> ids) implements Query<Presence[]> {
        @Override
        public Class<Presence[]> answerType() {
            return Presence[].class;
        }

        @Override
        public Presence[] answer(Premises node) {
            return portraits(ids, node).stream().map(Presence::of).toArray(Presence[]::new);
        }
    }

    record Cell(int column, int row) {}

    record Circle(String kind, String name) {}

    record Lists(List<Cell> local, List<String> remote, List<String> global, List<Circle> groups) {
        static Lists of(Portrait player) {
            List<Cell> local = new ArrayList<>();
            player.zones().forEach(zone -> local.add(new Cell(zone.column(), zone.row())));
            Persona.Lists lists = player.avatar().persona().lists();
            return new Lists(
                    local,
                    lists.following().stream().map(String::valueOf).toList(),
                    lists.channels(),
                    player.groups().stream()
                            .map(group -> new Circle(group.kind(), group.name()))
                            .toList());
        }
    }

    record InWorld(Presence presence, ObjectNode entity, Lists lists) {}

    record Link(String node, String address, long sinceMs, long pingMs, long offsetMs, List<Deed> commands) {}

    /** A player and its connection may be on two nodes. */
    record Findings(List<InWorld> players, List<Link> connections) {}

    record Inquire(long id) implements Query<Findings> {
        @Override
        public Class<Findings> answerType() {
            return Findings.class;
        }

        @Override
        public Findings answer(Premises node) {
            return new Findings(
                    portraits(List.of(id), node).stream()
                            .map(player -> new InWorld(
                                    Presence.of(player), Sketch.inFull(player.avatar(), node), Lists.of(player)))
                            .toList(),
                    node.onLoops((loop, nowMs) -> Intercom.report(loop, id, nowMs)).stream()
                            .flatMap(Optional::stream)
                            .map(report -> new Link(
                                    node.membership().endpoint().toString(),
                                    report.address(),
                                    report.sinceMs(),
                                    report.pingMs(),
                                    report.offsetMs(),
                                    report.commands().stream()
                                            .map(entry -> Deed.of(entry, node.game()))
                                            .toList()))
                            .toList());
        }
    }

    /** The character with an id that a caller has given. */
    static Directory.Listing find(Directory directory, String id) throws Problem, StoreException {
        return directory.character(Call.id("a player", id)).orElseThrow(() -> Problem.unknown("character " + id));
    }

    Reply search(Call call) throws Problem, StoreException {
        record Players(boolean more, List<String> silent, List<ObjectNode> players) {}
        List<Directory.Listing> found = directory.search(call.parameter("search", ""), MAX_FOUND + 1);
        Canvass.Returns<Presence[]> returns = canvass.ask(
                new CallRoll(found.stream().map(Directory.Listing::id).toList()));
        List<Presence> present = returns.answers().flatMap(Arrays::stream).toList();
        return Json.ok(new Players(
                found.size() > MAX_FOUND,
                returns.silent(),
                found.stream()
                        .limit(MAX_FOUND)
                        .map(character -> describe(
                                character,
                                present.stream()
                                        .filter(one -> one.id == character.id())
                                        .findFirst()))
                        .toList()));
    }

    Reply one(Call call) throws Problem, StoreException {
        record Details(
                List<String> silent,
                @Nullable ObjectNode entity,
                @Nullable Lists lists,
                @Nullable Link connection) {}
        Directory.Listing character = find(directory, call.subject());
        Canvass.Returns<Findings> returns = canvass.ask(new Inquire(character.id()));
        Optional<InWorld> player =
                returns.answers().flatMap(findings -> findings.players.stream()).findFirst();
        Details details = new Details(
                returns.silent(),
                player.map(InWorld::entity).orElse(null),
                player.map(InWorld::lists).orElse(null),
                returns.answers()
                        .flatMap(findings -> findings.connections.stream())
                        .max(Comparator.comparingLong(Link::sinceMs))
                        .orElse(null));
        return Json.ok(describe(character, player.map(InWorld::presence)).<ObjectNode>setAll(Json.objectOf(details)));
    }

    Reply ledger(Call call) throws Problem, StoreException {
        long before = Call.id("before", call.parameter("before", Long.toString(Long.MAX_VALUE)));
        return Json.ok(directory
                .history(find(directory, call.subject()).id(), before, MAX_TRANSACTIONS)
                .toJson());
    }

    private static List<Portrait> portraits(List<Long> ids, Premises node) {
        return node.membership().inspector().players(ids, (player, nowMs) -> player.portrait());
    }

    private static ObjectNode describe(Directory.Listing character, Optional<Presence> presence) {
        return Json.objectOf(character)
                .put("id", Long.toString(character.id()))
                .put(
                        "status",
                        presence.map(known -> known.connected ? "online" : "lingering")
                                .orElse("offline"));
    }
}
