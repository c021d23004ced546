package dev.plesio.server.sql.records;

import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How many rows of each table have each score, as a radix tree in {@code record_counts}. At level {@code n}, a bucket
 * counts the scores that are equal apart from their last {@code n} bytes. The rows with a better score are then those
 * in the better siblings of the score's own bucket at each level. So a rank reads at most 8 × 255 counts, however
 * many rows the table has and however their scores are spread.
 */
final class ScoreCounts {
    static final int LEVELS = Long.BYTES;

    private static final int TOP = LEVELS - 1;
    private static final long SIBLINGS = 0xFF;

    private static final String HIGHER = sum("bucket > ? AND bucket <= ?");
    private static final String LOWER = sum("bucket < ? AND bucket >= ?");
    private static final String TOTAL = "SELECT coalesce(sum(size), 0) FROM record_counts WHERE tab = ? AND level = ?";
    private static final String ADD = """
            INSERT INTO record_counts (tab, level, bucket, size) VALUES (?, ?, ?, ?)
            ON CONFLICT (tab, level, bucket) DO UPDATE SET size = record_counts.size + excluded.size""";
    private static final String DROP_IF_EMPTY =
            "DELETE FROM record_counts WHERE tab = ? AND level = ? AND bucket = ? AND size = 0";

    private record Bucket(String table, int level, long prefix) {}

    /** Concurrent batches share buckets, so all write them in this order, and none deadlocks. */
    private final Map<Bucket, Long> changes = new TreeMap<>(
            Comparator.comparing(Bucket::table).thenComparingInt(Bucket::level).thenComparingLong(Bucket::prefix));

    /** Notes that a table has gained or lost rows with a score. Changes that cancel out are never written. */
    void add(String table, long score, long rows) {
        for (int level = 0; level < LEVELS; level++) {
            changes.merge(
                    new Bucket(table, level, prefixOf(score, level)),
                    rows,
                    (some, more) -> some + more == 0 ? null : some + more);
        }
    }

    void write(SqlSession session) throws SQLException {
        for (Map.Entry<Bucket, Long> change : changes.entrySet()) {
            Bucket bucket = change.getKey();
            session.defer(ADD, bucket.table, bucket.level, bucket.prefix, change.getValue());
            if (change.getValue() < 0) {
                session.defer(DROP_IF_EMPTY, bucket.table, bucket.level, bucket.prefix);
            }
        }
    }

    /** One more than the number of rows with a better score. */
    static long rank(SqlSession session, String table, long score, boolean highestFirst) throws SQLException {
        List<Object> values = new ArrayList<>();
        for (int level = 0; level < LEVELS; level++) {
            long prefix = prefixOf(score, level);
            // The top byte has the sign, so its siblings lie on both sides of zero.
            long last = level == TOP ? Byte.MAX_VALUE : prefix | SIBLINGS;
            Collections.addAll(values, table, level, prefix, highestFirst ? last : last - SIBLINGS);
        }
        return 1 + session.number(highestFirst ? HIGHER : LOWER, values.toArray());
    }

    static long total(SqlSession session, String table) throws SQLException {
        return session.number(TOTAL, table, TOP);
    }

    private static long prefixOf(long score, int level) {
        return score >> (Byte.SIZE * level);
    }

    private static String sum(String siblings) {
        String level = "SELECT sum(size) AS size FROM record_counts WHERE tab = ? AND level = ? AND " + siblings;
        return "SELECT coalesce(sum(size), 0) FROM (" + String.join(" UNION ALL ", Collections.nCopies(LEVELS, level))
                + ") AS levels";
    }
}
