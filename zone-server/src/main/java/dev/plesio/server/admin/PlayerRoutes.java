package dev.plesio.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.server.connection.Intercom;
import dev.plesio.server.game.Persona;
import dev.plesio.server.http.Reply;
import dev.plesio.server.sql.Directory;
import dev.plesio.server.sql.History;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.world.Portrait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Characters as the store has them, with what the nodes know of those that are in the world. */
record PlayerRoutes(Premises self, Canvass canvass) {
    private static final int MAX_FOUND = 50;
    private static final int MAX_TRANSACTIONS = 50;
    private static final String CHARACTER = "character:";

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

    record InWorld(ObjectNode entity, Lists lists) {
        Stream<String> mentioned() {
            return Stream.concat(lists.remote.stream(), Sketch.listedPlayers(entity));
        }
    }

    record Link(String node, String address, long sinceMs, long pingMs, long offsetMs, List<Deed> commands) {}

    /** A player and its connection may be on two nodes. */
    record Findings(List<InWorld> players, List<Link> connections, RollCall.Answer presence) {}

    record Inquire(long id) implements Query<Findings> {
        @Override
        public Class<Findings> answerType() {
            return Findings.class;
        }

        @Override
        public Findings answer(Premises node) {
            RollCall roll = new RollCall(List.of(id));
            List<Portrait> players = roll.portraits(node);
            return new Findings(
                    players.stream()
                            .map(player -> new InWorld(Sketch.inFull(player.avatar(), node), Lists.of(player)))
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
                            .toList(),
                    roll.answer(node, players));
        }
    }

    /** The character with an id that a caller has given. */
    static Directory.Listing find(Directory directory, String id) throws Problem, StoreException {
        return directory.character(Call.id("a player", id)).orElseThrow(() -> Problem.unknown("character " + id));
    }

    Reply search(Call call) throws Problem, StoreException {
        record Players(boolean more, List<String> silent, List<ObjectNode> players) {}
        List<Directory.Listing> found = directory().search(call.parameter("search", ""), MAX_FOUND + 1);
        RollCall.Attendance attendance = RollCall.take(
                self, canvass, found.stream().map(Directory.Listing::id).toList());
        List<ObjectNode> players = new ArrayList<>();
        for (Directory.Listing character : found.subList(0, Math.min(found.size(), MAX_FOUND))) {
            players.add(describe(character, attendance));
        }
        return Json.ok(new Players(found.size() > MAX_FOUND, attendance.silent(), players));
    }

    Reply one(Call call) throws Problem, StoreException {
        record Details(
                List<String> silent,
                @Nullable ObjectNode entity,
                @Nullable Lists lists,
                @Nullable Link connection,
                JsonNode characters) {}
        Directory.Listing character = find(directory(), call.subject());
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
                        .orElse(null),
                CharacterName.lookUp(directory(), player.stream().flatMap(InWorld::mentioned)));
        RollCall.Attendance attendance = new RollCall.Attendance(
                self, returns.answers().map(Findings::presence).toList(), returns.silent());
        return Json.ok(describe(character, attendance).<ObjectNode>setAll(Json.objectOf(details)));
    }

    Reply ledger(Call call) throws Problem, StoreException {
        long before = Call.id("before", call.parameter("before", Long.toString(Long.MAX_VALUE)));
        History history = directory().history(find(directory(), call.subject()).id(), before, MAX_TRANSACTIONS);
        Stream<String> holders = history.transactions().stream()
                .flatMap(transaction -> transaction.steps().stream())
                .flatMap(step -> Stream.concat(Stream.ofNullable(step.from()), Stream.ofNullable(step.to())))
                .filter(holder -> holder.startsWith(CHARACTER))
                .map(holder -> holder.substring(CHARACTER.length()));
        return Json.ok(history.toJson().set("characters", CharacterName.lookUp(directory(), holders)));
    }

    private Directory directory() {
        return self.store().directory();
    }

    private static ObjectNode describe(Directory.Listing character, RollCall.Attendance attendance)
            throws StoreException {
        return Json.objectOf(character)
                .put("id", Long.toString(character.id()))
                .put("status", Json.word(attendance.statusOf(character.id())));
    }
}
