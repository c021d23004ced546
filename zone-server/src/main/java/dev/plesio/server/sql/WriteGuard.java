package dev.plesio.server.sql;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one node's transactions, but none once the {@link Roster} has struck it out or the store has gone back. Safe for
 * any thread.
 */
final class WriteGuard {
    private static final Logger LOG = LoggerFactory.getLogger(WriteGuard.class);

    /** The store is there, but this node may not write to it. */
    static final class Fenced extends SQLException {
        private static final long serialVersionUID = 1;

        Fenced(String reason) {
            super(reason);
        }
    }

    final CommitCounts counts;

    private final Engine engine;
    private final AtomicBoolean rolledBack = new AtomicBoolean();
    private volatile boolean rollbackRecorded;
    private volatile boolean struckOut;

    WriteGuard(Engine engine, CommitCounts counts) {
        this.engine = engine;
        this.counts = counts;
    }

    <T> T write(Engine.Work<T> work) throws SQLException {
        CommitCounts.Slot slot = counts.take();
        boolean committed = false;
        try {
            T result = engine.write(session -> {
                boolean listed = Roster.admits(session, counts.node());
                requireNoRollback(session);
                if (!listed) {
                    struckOut = true;
                    throw new Fenced("this node is no longer on its roster");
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
    void check() throws SQLException {
        try {
            engine.glance(this::requireNoRollback);
        } finally {
            recordRollback();
        }
    }

    boolean isRolledBack() {
        return rolledBack.get();
    }

    /** As far as its writes have shown. */
    boolean isStruckOut() {
        return struckOut;
    }

    private boolean requireNoRollback(Session session) throws SQLException {
        if (!rolledBack.get() && counts.isRolledBack(session) && rolledBack.compareAndSet(false, true)) {
            LOG.error(
                    "The store ({}) has gone back: it has lost commits that it had confirmed. A lagging standby was"
                            + " promoted, or a backup was restored. Every node now drops its state, and reloads",
                    engine);
        }
        if (rolledBack.get()) {
            throw new Fenced("it has gone back");
        }
        return true;
    }

    /** If this fails, the next write or check tries again. */
    private void recordRollback() {
        if (rolledBack.get() && !rollbackRecorded) {
            try {
                rollbackRecorded = engine.write(session -> {
                    counts.recordRollback(session, System.currentTimeMillis());
                    return true;
                });
            } catch (SQLException e) {
                LOG.debug("The rollback is not recorded yet", e);
            }
        }
    }
}
