package dev.plesio.server.sql.fencing;

import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one node's transactions, and knows whether the database takes them. It refuses them once the node has been fenced
 * in the {@link FencingTable}, and after a <i>rollback</i>: the database has lost commits that it had confirmed. That
 * happens when a lagging standby is promoted, or a backup is restored under a running node. To detect it, each
 * transaction writes a rising count to {@code commit_counts}, and the next checks that the counts are still there.
 * Thread-safe.
 */
public final class WriteGuard {
    private static final Logger LOG = LoggerFactory.getLogger(WriteGuard.class);

    /** Writes nothing if the node has been fenced. */
    private static final String RAISE = """
            INSERT INTO commit_counts (node, slot, commits) SELECT uid, ?, ? FROM nodes WHERE uid = ?
            ON CONFLICT (node, slot) DO UPDATE SET commits = excluded.commits""";

    /** The slot under which {@link #read} returns the number of rollbacks. */
    private static final int ROLLBACKS = -1;

    /** The row that one transaction writes. Concurrent transactions have different rows, so none waits for another. */
    private record Slot(int index, long commits) {}

    private final SqlDialect dialect;
    private final @Nullable Long node;
    private final long rollbacks;

    private final Map<Integer, Long> confirmed = new HashMap<>();
    private final BitSet taken = new BitSet();
    private long lastCount;

    private final AtomicBoolean unavailable = new AtomicBoolean();
    private final AtomicBoolean rolledBack = new AtomicBoolean();
    private volatile boolean rollbackRecorded;
    private volatile boolean fenced;
    private volatile boolean ended;

    /**
     * Starts with no commit confirmed.
     *
     * @param node null for a writer that is no node yet, which nothing fences
     * @param rollbacks how many rollbacks the store had recorded when the node opened it
     */
    public WriteGuard(SqlDialect dialect, @Nullable Long node, long rollbacks) {
        this.dialect = dialect;
        this.node = node;
        this.rollbacks = rollbacks;
    }

    public <T> T write(SqlDialect.Work<T> work) throws SQLException {
        T result = node == null ? dialect.write(work) : writeAs(node, work);
        if (unavailable.compareAndSet(true, false)) {
            LOG.warn("The store ({}) is available again", dialect);
        }
        return result;
    }

    /** Checks whether the database has become unavailable, has recovered or has lost commits, without waiting for a request to show it. */
    public void probe() {
        try {
            if (unavailable.get()) {
                // A store that can be read may still be full, locked or read-only.
                write(session -> true);
            } else if (node != null) {
                dialect.quickRead(this::requireNoRollback);
            }
        } catch (SQLException e) {
            noteFailure(e);
            recordRollback();
        }
    }

    /** A write in progress finds out the same, and a probe would only wait for its connection. */
    public void probeIfIdle() {
        if (isIdle()) {
            probe();
        }
    }

    /** Takes the database for unavailable, unless it only refuses this node. */
    public void noteFailure(SQLException failure) {
        if (!fenced && !rolledBack.get() && unavailable.compareAndSet(false, true)) {
            LOG.warn("The store ({}) is unavailable: {}", dialect, StoreException.driverMessage(failure));
        }
    }

    /** Whether the last attempt to use the database went well. */
    public boolean isAvailable() {
        return !unavailable.get() && !rolledBack.get() && !fenced;
    }

    public boolean isRolledBack() {
        return rolledBack.get();
    }

    /** Whether one of this node's writes has found it fenced. */
    public boolean isFenced() {
        return fenced;
    }

    public long node() {
        return node == null ? 0 : node;
    }

    /** The last count that the database has confirmed for each slot. */
    public synchronized Map<Integer, Long> confirmed() {
        return Map.copyOf(confirmed);
    }

    /** Deletes this node's counts, after its last write. If that fails, the rows do no harm. */
    public void end() {
        if (node != null && !unavailable.get()) {
            ended = true;
            tryWrite(session -> session.update("DELETE FROM commit_counts WHERE node = ?", node));
        }
    }

    /** Whether the store still has the commits that it confirmed to a node that has since stopped. */
    public static boolean areKept(SqlSession session, long node, Map<Integer, Long> confirmed) throws SQLException {
        return covers(read(session, node), confirmed);
    }

    private <T> T writeAs(long uid, SqlDialect.Work<T> work) throws SQLException {
        Slot slot = take();
        boolean committed = false;
        try {
            T result = dialect.write(session -> {
                // The node cannot be fenced until this transaction has ended.
                session.lockNode(uid, false);
                requireNoRollback(session);
                if (session.update(RAISE, slot.index, slot.commits, uid) == 0) {
                    fenced = true;
                    throw new SQLException("this node has been fenced");
                }
                return work.run(session);
            });
            committed = true;
            return result;
        } finally {
            release(slot, committed);
            recordRollback();
        }
    }

    private synchronized boolean isIdle() {
        return taken.isEmpty();
    }

    private synchronized Slot take() {
        int index = taken.nextClearBit(0);
        taken.set(index);
        return new Slot(index, ++lastCount);
    }

    private synchronized void release(Slot slot, boolean committed) {
        taken.clear(slot.index);
        if (committed) {
            confirmed.put(slot.index, slot.commits);
        }
    }

    /** Fails if this node has lost a commit, or another has recorded a rollback. */
    private boolean requireNoRollback(SqlSession session) throws SQLException {
        // Before the query, because a commit that is confirmed during the query need not be in its result.
        Map<Integer, Long> expected = confirmed();
        Map<Integer, Long> stored = read(session, node());
        boolean whole = stored.getOrDefault(ROLLBACKS, 0L) == rollbacks && covers(stored, expected);
        if (!whole && !ended && rolledBack.compareAndSet(false, true)) {
            LOG.error(
                    "The store ({}) has lost commits that it had confirmed. A lagging standby was"
                            + " promoted, or a backup was restored. Every node now drops its state, and reloads",
                    dialect);
        }
        if (rolledBack.get()) {
            throw new SQLException("it has lost commits");
        }
        return true;
    }

    /** If this fails, the next write or probe tries again. */
    private void recordRollback() {
        if (rolledBack.get() && !rollbackRecorded) {
            rollbackRecorded = tryWrite(this::fenceAfterRollback);
        }
    }

    /**
     * Records the rollback, unless another node has, and fences every node. Any of them may hold state that depends on
     * the lost commits, so all must restart before they write again.
     */
    private boolean fenceAfterRollback(SqlSession session) throws SQLException {
        session.lockFencingTable();
        String insert = """
                INSERT INTO rollbacks (number, time_ms)
                SELECT ?, ? WHERE NOT EXISTS (SELECT 1 FROM rollbacks WHERE number > ?)""";
        boolean first = session.update(insert, rollbacks + 1, System.currentTimeMillis(), rollbacks) == 1;
        // This node may have registered after another fenced them all.
        FencingTable.delete(session, first ? session.numbers("SELECT uid FROM nodes") : List.of(node()));
        return first;
    }

    private boolean tryWrite(SqlDialect.Work<?> work) {
        try {
            dialect.write(work);
            return true;
        } catch (SQLException e) {
            LOG.debug("The store has not taken a change of the commit counts or the rollbacks", e);
            return false;
        }
    }

    private static Map<Integer, Long> read(SqlSession session, long node) throws SQLException {
        String select = """
                SELECT slot, commits FROM commit_counts WHERE node = ?
                UNION ALL SELECT ?, max(number) FROM rollbacks""";
        Map<Integer, Long> stored = new HashMap<>();
        session.visit(select, row -> stored.put(row.getInt(1), row.getLong(2)), node, ROLLBACKS);
        return stored;
    }

    private static boolean covers(Map<Integer, Long> stored, Map<Integer, Long> confirmed) {
        return confirmed.entrySet().stream()
                .allMatch(slot -> stored.getOrDefault(slot.getKey(), 0L) >= slot.getValue());
    }
}
