package dev.plesio.server.sql.fencing;

import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Detects a <i>rollback</i>: the database has lost commits that it had confirmed to this node. That happens when a
 * lagging standby is promoted, or a backup is restored under a running node. Each transaction writes a rising count,
 * and the next one checks that the counts are still there. Thread-safe.
 */
public final class CommitCounts {
    /** The slot index under which {@link #read} returns the number of rollbacks. */
    private static final int ROLLBACKS = -1;

    /** The row that one transaction writes. Concurrent transactions have different rows, so none waits for another. */
    record Slot(int index, long commits) {}

    private final long node;
    private final long rollbacks;
    private final Map<Integer, Long> confirmed = new HashMap<>();
    private final BitSet taken = new BitSet();
    private long last;
    private volatile boolean ended;

    /**
     * Starts with no commit confirmed.
     *
     * @param rollbacks how many rollbacks the store had recorded when the node opened it
     */
    public CommitCounts(long node, long rollbacks) {
        this.node = node;
        this.rollbacks = rollbacks;
    }

    public long node() {
        return node;
    }

    public synchronized Map<Integer, Long> confirmed() {
        return Map.copyOf(confirmed);
    }

    public synchronized boolean isWriting() {
        return !taken.isEmpty();
    }

    synchronized Slot take() {
        int index = taken.nextClearBit(0);
        taken.set(index);
        return new Slot(index, ++last);
    }

    void raise(SqlSession session, Slot slot) throws SQLException {
        session.update("""
                INSERT INTO commit_counts (node, slot, commits) VALUES (?, ?, ?)
                ON CONFLICT (node, slot) DO UPDATE SET commits = excluded.commits""", node, slot.index, slot.commits);
    }

    synchronized void release(Slot slot, boolean committed) {
        taken.clear(slot.index);
        if (committed) {
            confirmed.put(slot.index, slot.commits);
        }
    }

    /** Whether this node has lost a commit, or another has recorded a rollback. */
    boolean isRolledBack(SqlSession session) throws SQLException {
        // Before the query, because a commit that is confirmed during the query need not be in its result.
        Map<Integer, Long> expected = confirmed();
        Map<Integer, Long> stored = read(session, node);
        return !ended && (stored.getOrDefault(ROLLBACKS, 0L) != rollbacks || !covers(stored, expected));
    }

    /**
     * Records the rollback, unless another node has, and fences every node. Any of them may hold state that depends on
     * the lost commits, so all must restart before they write again.
     */
    void recordRollback(SqlSession session, long timeMs) throws SQLException {
        session.lockFencingTable();
        long recorded = rollbacks(session);
        if (recorded <= rollbacks) {
            session.update("INSERT INTO rollbacks (number, time_ms) VALUES (?, ?)", rollbacks + 1, timeMs);
            for (long listed : session.numbers("SELECT uid FROM nodes")) {
                session.lockNode(listed, true);
            }
            session.update("DELETE FROM nodes");
        } else {
            // This node may have registered after the other node fenced them all.
            session.update("DELETE FROM nodes WHERE uid = ?", node);
        }
    }

    /** Deletes this node's counts, after its last write. */
    public int end(SqlSession session) throws SQLException {
        ended = true;
        return session.update("DELETE FROM commit_counts WHERE node = ?", node);
    }

    /** Whether the store still has the commits that it confirmed to a node that has since stopped. */
    public static boolean areKept(SqlSession session, long node, Map<Integer, Long> confirmed) throws SQLException {
        return covers(read(session, node), confirmed);
    }

    public static long rollbacks(SqlSession session) throws SQLException {
        return session.number("SELECT coalesce(max(number), 0) FROM rollbacks");
    }

    /** Zero if there has been none. */
    public static long lastRollbackMs(SqlSession session) throws SQLException {
        return session.number("SELECT coalesce(max(time_ms), 0) FROM rollbacks");
    }

    private static Map<Integer, Long> read(SqlSession session, long node) throws SQLException {
        Map<Integer, Long> stored = new HashMap<>();
        session.visit("""
                SELECT slot, commits FROM commit_counts WHERE node = ?
                UNION ALL SELECT ?, coalesce(max(number), 0) FROM rollbacks""", row -> stored.put(row.getInt(1), row.getLong(2)), node, ROLLBACKS);
        return stored;
    }

    private static boolean covers(Map<Integer, Long> stored, Map<Integer, Long> confirmed) {
        return confirmed.entrySet().stream()
                .allMatch(slot -> stored.getOrDefault(slot.getKey(), 0L) >= slot.getValue());
    }
}
