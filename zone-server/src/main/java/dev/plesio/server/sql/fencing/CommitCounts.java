package dev.plesio.server.sql.fencing;

import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells whether the store still has every commit that it has confirmed to one node. It has not after a lagging standby
 * was promoted, or a backup was restored under the node. Safe for any thread.
 */
public final class CommitCounts {
    /** Stands for the number of rollbacks among the slots. */
    private static final int ROLLBACKS = -1;

    /** One transaction's row. No two that run at once have the same, so none waits for another. */
    record Slot(int index, long commits) {}

    private final long node;
    private final long rollbacks;
    private final Map<Integer, Long> confirmed = new HashMap<>();
    private final BitSet taken = new BitSet();
    private long last;
    private volatile boolean ended;

    /** The store has had so many rollbacks when the node opens it. */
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
        // First, since what is confirmed during the query need not be in its answer.
        Map<Integer, Long> expected = confirmed();
        Map<Integer, Long> stored = read(session, node);
        return !ended && (stored.getOrDefault(ROLLBACKS, 0L) != rollbacks || !covers(stored, expected));
    }

    /**
     * Records the rollback, unless another node has, and strikes every node off the roster. Any of them may have heard of
     * what is lost, so none may write again before it has forgotten all that it knows.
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
            // This node may have enrolled since.
            session.update("DELETE FROM nodes WHERE uid = ?", node);
        }
    }

    /** For a node that has written its last. */
    public int end(SqlSession session) throws SQLException {
        ended = true;
        return session.update("DELETE FROM commit_counts WHERE node = ?", node);
    }

    /** Whether the store has what it once confirmed to a node that has stopped. */
    public static boolean areKept(SqlSession session, long node, Map<Integer, Long> confirmed) throws SQLException {
        return covers(read(session, node), confirmed);
    }

    public static long rollbacks(SqlSession session) throws SQLException {
        return session.numbers("SELECT coalesce(max(number), 0) FROM rollbacks").get(0);
    }

    /** Zero if there has been none. */
    public static long lastRollbackMs(SqlSession session) throws SQLException {
        return session.numbers("SELECT coalesce(max(time_ms), 0) FROM rollbacks")
                .get(0);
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
