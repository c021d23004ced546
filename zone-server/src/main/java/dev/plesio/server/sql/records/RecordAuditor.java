package dev.plesio.server.sql.records;

import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Checks that ranks are right, that each record's owner exists, and that no valuables are in a record that does not. */
public final class RecordAuditor {
    private static final String MISCOUNTED = """
            SELECT DISTINCT tab FROM (
              SELECT tab FROM (
                SELECT tab, score >> ? AS bucket, 1 AS size FROM records
                UNION ALL SELECT tab, bucket, -size FROM record_counts WHERE level = ?
              ) AS sides GROUP BY tab, bucket HAVING sum(size) <> 0
            ) AS buckets ORDER BY 1""";
    private static final String OWNERLESS = """
            SELECT id, owner FROM records
            WHERE owner <> 0 AND NOT EXISTS (SELECT 1 FROM characters WHERE characters.id = owner) ORDER BY 1""";
    private static final String STRANDED = """
            SELECT owner FROM (SELECT owner FROM stacks UNION SELECT owner FROM items) AS holders
            WHERE owner LIKE 'row:%' AND NOT EXISTS (SELECT 1 FROM records WHERE id = holders.owner) ORDER BY 1""";

    private RecordAuditor() {}

    /** Reports each problem as a sentence, and returns how many records there are. Reads a store of any format. */
    public static long run(SqlSession session, Consumer<String> report) throws SQLException {
        if (!session.hasTable("records")) {
            return 0;
        }
        for (int level = 0; level < ScoreCounts.LEVELS; level++) {
            String problem = " has counts at level " + level + " that differ from its rows, so its ranks are wrong";
            session.visit(
                    MISCOUNTED,
                    row -> report.accept("the table " + row.getString(1) + problem),
                    Byte.SIZE * level,
                    level);
        }
        session.visit(
                OWNERLESS,
                row -> report.accept(
                        row.getString(1) + " is owned by character:" + row.getLong(2) + ", which does not exist"));
        session.visit(STRANDED, row -> report.accept(row.getString(1) + " holds valuables, but does not exist"));
        return session.number("SELECT count(*) FROM records");
    }
}
