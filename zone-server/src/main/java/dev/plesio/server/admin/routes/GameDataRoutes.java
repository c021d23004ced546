package dev.plesio.server.admin.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Message;
import dev.plesio.game.Page;
import dev.plesio.game.Query;
import dev.plesio.game.Row;
import dev.plesio.game.Table;
import dev.plesio.server.admin.AdminContext;
import dev.plesio.server.admin.request.ApiException;
import dev.plesio.server.admin.request.ApiRequest;
import dev.plesio.server.admin.request.Json;
import dev.plesio.server.core.records.RecordMapper;
import dev.plesio.server.http.Reply;
import dev.plesio.server.records.v1.Records;
import dev.plesio.server.sql.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows the game's world-wide states, and pages of its records. */
public record GameDataRoutes(AdminContext node) {
    private static final int PAGE_ROWS = 50;

    /** The state is null until this node has it. */
    record WorldState(String kind, @Nullable JsonNode state) {}

    /** Scores are strings, since a JavaScript number cannot hold every one. */
    record Listed(
            String key,
            @Nullable String owner,
            String score,
            long rank,
            JsonNode data,
            Map<String, Long> stacks,
            int items) {}

    public Reply overview() {
        record Overview(List<WorldState> worldStates, List<String> recordTypes) {}
        List<WorldState> states = node.game().kinds().worldStates().keySet().stream()
                .map(kind -> new WorldState(
                        kind,
                        node.cluster().worldStates().find(kind).map(Json::of).orElse(null)))
                .toList();
        return Json.ok(new Overview(
                states, List.copyOf(node.game().persistence().records().keySet())));
    }

    public Reply records(ApiRequest request) throws StoreException {
        Message prototype = node.game().persistence().records().get(request.subject());
        if (prototype == null) {
            throw ApiException.unknown("type of record " + request.subject() + ", but only "
                    + node.game().persistence().records().keySet());
        }
        record Listing(long total, String next, List<Listed> rows, List<CharacterName> characters) {}
        Records.Page stored = node.store().database().read(RecordMapper.of(queryOf(request, prototype), node.game()));
        Page<? extends Message> page = node.newSandbox()
                .runSlowWork(
                        "the loading of a " + stored.getType(),
                        () -> RecordMapper.decode(RecordMapper.migrated(stored, node.game()), prototype.getClass()));
        if (page == null) {
            throw ApiException.failed("the loading of a record");
        }
        List<Listed> rows = page.rows().stream().map(GameDataRoutes::describe).toList();
        return Json.ok(new Listing(
                page.total(),
                page.next(),
                rows,
                CharacterName.lookUp(
                        node.accounts(), rows.stream().map(Listed::owner).filter(Objects::nonNull))));
    }

    private static Query<?> queryOf(ApiRequest request, Message prototype) {
        String name = request.parameter("name", "");
        String player = request.parameter("player", "");
        String order = request.parameter("order", "highest");
        if (!order.equals("highest") && !order.equals("lowest")) {
            throw ApiException.badInput("order must be highest or lowest");
        } else if (!name.isEmpty() && !player.isEmpty()) {
            throw ApiException.badInput("a table has a name or a player, and not both");
        }
        try {
            Table<? extends Message> table = player.isEmpty()
                    ? new Table<>(prototype.getClass(), name, 0)
                    : Table.ofPlayer(prototype.getClass(), ApiRequest.id("player", player));
            return pageOf(table, order.equals("highest"), request);
        } catch (IllegalArgumentException e) {
            throw ApiException.badInput(String.valueOf(e.getMessage()));
        }
    }

    private static <R extends Message> Query<R> pageOf(Table<R> table, boolean highestFirst, ApiRequest request) {
        Query<R> page =
                (highestFirst ? table.highest(PAGE_ROWS) : table.lowest(PAGE_ROWS)).from(request.parameter("from", ""));
        String around = request.parameter("around", "");
        return around.isEmpty() ? page : page.around(table.row(around));
    }

    private static Listed describe(Row<? extends Message> row) {
        return new Listed(
                row.key().name(),
                row.key().owner() == 0 ? null : Long.toString(row.key().owner()),
                Long.toString(row.score()),
                row.rank(),
                Json.of(row.data()),
                row.holdings().stacks(),
                row.holdings().items().size());
    }
}
