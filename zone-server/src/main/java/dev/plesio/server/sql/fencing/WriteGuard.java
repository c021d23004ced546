package dev.plesio.server.sql.fencing;

import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one node's transactions. It refuses them once the node has been fenced in the {@link FencingTable}, or once the
 * database has lost commits (see {@link CommitCounts}). Thread-safe.
 */
public final class WriteGuard {
    private static final Logger LOG = LoggerFactory.getLogger(WriteGuard.class);

    /** The database is available, but this node may not write to it. */
    public static final class Fenced extends SQLException {
        private static final long serialVersionUID = 1;

        Fenced(String reason) {
            super(reason);
        }
    }

    public final CommitCounts counts;

    private final SqlDialect dialect;
    private final AtomicBoolean rolledBack = new AtomicBoolean();
    private volatile boolean rollbackRecorded;
    private volatile boolean fenced;

    public WriteGuard(SqlDialect dialect, CommitCounts counts) {
        this.dialect = dialect;
        this.counts = counts;
    }

    public <T> T write(SqlDialect.Work<T> work) throws SQLException {
        CommitCounts.Slot slot = counts.take();
        boolean committed = false;
        try {
            T result = dialect.write(session -> {
                boolean listed = FencingTable.mayWrite(session, counts.node());
                requireNoRollback(session);
                if (!listed) {
                    fenced = true;
                    throw new Fenced("this node has been fenced");
                }
                counts.raise(session, slot);
                return work.run(session);
            });
            committed = true;
            return result;
        } finally {
            counts.release(slot, committed);
            recordRollback();
        }
    }

    /** Looks for a rollback, and writes only if there is one. */
    public void check() throws SQLException {
        try {
            dialect.quickRead(this::requireNoRollback);
        } finally {
            recordRollback();
        }
    }

    public boolean isRolledBack() {
        return rolledBack.get();
    }

    /** Whether one of this node's writes has found it fenced. */
    public boolean isFenced() {
        return fenced;
    }

    private boolean requireNoRollback(SqlSession session) throws SQLException {
        if (!rolledBack.get() && counts.isRolledBack(session) && rolledBack.compareAndSet(false, true)) {
            LOG.error(
                    "The store ({}) has lost commits that it had confirmed. A lagging standby was"
                            + " promoted, or a backup was restored. Every node now drops its state, and reloads",
                    dialect);
        }
        if (rolledBack.get()) {
            throw new Fenced("it has lost commits");
        }
        return true;
    }

    /** If this fails, the next write or check tries again. */
    private void recordRollback() {
        if (rolledBack.get() && !rollbackRecorded) {
            try {
                rollbackRecorded = dialect.write(session -> {
                    counts.recordRollback(session, System.currentTimeMillis());
                    return true;
                });
            } catch (SQLException e) {
                LOG.debug("The rollback is not recorded yet", e);
            }
        }
    }
}
