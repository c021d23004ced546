package dev.plesio.server.sql.saves;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets a stopping node's final saves into the store or onto its disk, and tells whether any are lost. */
public final class OrderlyStop {
    private static final Logger LOG = LoggerFactory.getLogger(OrderlyStop.class);

    /** How long a stop waits for the store to take the final saves, before it puts them on disk. */
    private static final Duration STOP_WAIT = Duration.ofSeconds(1);

    private final Database database;
    private final PendingSaves pending;

    public OrderlyStop(Database database, PendingSaves pending) {
        this.database = database;
        this.pending = pending;
    }

    /**
     * Returns what is or may be lost, for the operator.
     *
     * @param finishWriting returns once nothing more will be written to the store
     */
    public Optional<String> run(Path folder, Runnable finishWriting) {
        try {
            pending.awaitEmpty(STOP_WAIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        // Write the file before waiting for the writers. If the database hangs, the process may be killed meanwhile.
        List<Request.FinalSave> left = pending.all();
        Path file = null;
        String failure = null;
        try {
            file = left.isEmpty() || database.isRolledBack() ? null : new SaveFiles(folder, database).keep(left);
        } catch (IOException | StoreException e) {
            failure = e instanceof StoreException ? e.getMessage() : e.toString();
        }
        finishWriting.run();
        int unwritten = pending.size();
        if (file != null && (unwritten > 0 || !file.toFile().delete())) {
            LOG.warn("{} saves are kept in {}. The next node to start on that folder writes them", left.size(), file);
        } else {
            database.endWriting();
        }
        return loss(unwritten, failure);
    }

    private Optional<String> loss(int unwritten, @Nullable String diskFailure) {
        if (database.isGone()) {
            return Optional.of("the files of the store (" + database + ") have been deleted, moved or replaced");
        } else if (database.isRolledBack()) {
            return Optional.of("the store (" + database + ") has lost commits");
        } else if (unwritten > 0 && diskFailure != null) {
            return Optional.of(unwritten + " saves are neither in the store nor on this disk: " + diskFailure);
        } else if (unwritten > 0 && database.isFenced()) {
            return Optional.of("the cluster has removed this node, and goes on without " + unwritten + " of its saves");
        }
        return Optional.empty();
    }
}
