package dev.plesio.server.sql.records;

import com.google.protobuf.ByteString;
import dev.plesio.game.Query.Position;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.RecordQuery;
import dev.plesio.server.records.v1.Records;
import dev.plesio.server.sql.dialect.SqlSession;
import dev.plesio.server.sql.inventory.InventoryCache;
import dev.plesio.server.sql.inventory.InventoryTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one page of records. The session must see one moment of the database, or ranks and rows may disagree. */
public final class RecordReader {
    private static final String SELECT = """
            SELECT id, records.owner, score, revision, records.version, oldest_compatible, data,
              (SELECT purses.version FROM purses WHERE purses.owner = id)
            FROM records WHERE\s""";

    private final SqlSession session;
    private final RecordQuery query;
    private final String table;

    /** The versions of the inventories of the rows that have been read, where they have one. */
    private final Map<Owner, Long> inventories = new HashMap<>();

    private RecordReader(SqlSession session, RecordQuery query) {
        this.session = session;
        this.query = query;
        this.table = query.table().id();
    }

    public static Records.Page read(SqlSession session, RecordQuery query) throws SQLException {
        return new RecordReader(session, query).page();
    }

    private Records.Page page() throws SQLException {
        Optional<Records.Row.Builder> found = query.wanted() == null
                ? Optional.empty()
                : session.first(
                        SELECT + "id = ?",
                        this::row,
                        query.table().row(query.wanted()).key());
        List<Records.Row.Builder> rows = rowsAndOneMore(found);
        InventoryTable held = new InventoryTable(session, inventories, InventoryCache.Lookup.NONE);
        Records.Page.Builder page = Records.Page.newBuilder()
                .setType(query.table().type())
                .setTableName(query.table().name())
                .setTablePlayer(query.table().player())
                .setTotal(ScoreCounts.total(session, table));
        if (found.isPresent()) {
            page.setFound(withHoldings(found.get().setRank(rankOf(found.get())), held));
        }
        rank(rows);
        int bytes = page.getFound().getSerializedSize();
        for (Records.Row.Builder next : rows) {
            Records.Row row = withHoldings(next, held);
            bytes += row.getSerializedSize();
            if (page.getRowsCount() == query.rows()
                    || (page.getRowsCount() > 0 && bytes > RecordQuery.MAX_PAGE_BYTES)) {
                return page.setNext(positionOf(next).toString()).build();
            }
            page.addRows(row);
        }
        return page.build();
    }

    private List<Records.Row.Builder> rowsAndOneMore(Optional<Records.Row.Builder> found) throws SQLException {
        if (query.rows() == 0 || (query.centred() && found.isEmpty())) {
            return List.of();
        }
        Position start = query.start();
        if (query.centred()) {
            List<Records.Row.Builder> backwards =
                    scan(positionOf(found.orElseThrow()), !query.highestFirst(), (query.rows() + 1) / 2);
            start = positionOf(backwards.get(backwards.size() - 1));
        }
        return scan(start, query.highestFirst(), query.rows() + 1);
    }

    /** Follows the index from a position, so the cost does not depend on how far down the table that is. */
    private List<Records.Row.Builder> scan(@Nullable Position start, boolean descending, int limit)
            throws SQLException {
        String order = descending ? " ORDER BY score DESC, id DESC LIMIT ?" : " ORDER BY score, id LIMIT ?";
        if (start == null) {
            return session.list(SELECT + "tab = ?" + order, this::row, table, limit);
        }
        String from = "tab = ? AND (score, id) " + (descending ? "<=" : ">=") + " (?, ?)";
        return session.list(
                SELECT + from + order,
                this::row,
                table,
                start.score(),
                query.table().row(start.key()).key(),
                limit);
    }

    /** The page may start in the middle of a tie. From the second score on, each row before a score is on the page. */
    private void rank(List<Records.Row.Builder> rows) throws SQLException {
        long rankOfFirstIndex = 0;
        int scores = 0;
        for (int i = 0; i < rows.size(); i++) {
            Records.Row.Builder row = rows.get(i);
            if (i > 0 && row.getScore() == rows.get(i - 1).getScore()) {
                row.setRank(rows.get(i - 1).getRank());
            } else {
                rankOfFirstIndex = ++scores <= 2 ? rankOf(row) - i : rankOfFirstIndex;
                row.setRank(rankOfFirstIndex + i);
            }
        }
    }

    private long rankOf(Records.Row.Builder row) throws SQLException {
        return ScoreCounts.rank(session, table, row.getScore(), query.highestFirst());
    }

    private Records.Row withHoldings(Records.Row.Builder row, InventoryTable held) {
        return row.setHoldings(
                        held.get(query.table().row(row.getKey())).toWire().toByteString())
                .build();
    }

    private Records.Row.Builder row(ResultSet row) throws SQLException {
        Owner id = new Owner(row.getString(1));
        if (row.getLong(8) > 0) {
            inventories.put(id, row.getLong(8));
        }
        return Records.Row.newBuilder()
                .setKey(id.rowKey())
                .setOwner(row.getLong(2))
                .setScore(row.getLong(3))
                .setRevision(row.getLong(4))
                .setVersion(row.getInt(5))
                .setOldestCompatible(row.getInt(6))
                .setData(ByteString.copyFrom(row.getBytes(7)));
    }

    private static Position positionOf(Records.Row.Builder row) {
        return new Position(row.getScore(), row.getKey());
    }
}
