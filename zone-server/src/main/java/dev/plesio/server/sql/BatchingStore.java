package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.accounts.AccountQueries;
import dev.plesio.server.sql.accounts.CommandLog;
import dev.plesio.server.sql.fencing.FencingTable;
import dev.plesio.server.sql.saves.PendingSaves;
import dev.plesio.server.sql.saves.SaveFiles;
import dev.plesio.server.sql.world.ZoneSaveMigration;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Store} of a real node, from its opening to its closing. Requests wait in a {@link WriterQueue}, which
 * commits many together, so that no actor waits for the database. Final saves wait in {@link PendingSaves}, for as long
 * as it takes. Callbacks run on the store's threads, and must not block.
 */
public final class BatchingStore implements Store, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BatchingStore.class);
    private static final long PROBE_MS = 1_000;

    /** How long a stop waits for the store to take the final saves, before it puts them on disk. */
    private static final long STOP_WAIT_MS = 1_000;

    /** Retries the final saves, and probes the database. It ignores tasks once the node is stopping. */
    private final ScheduledThreadPoolExecutor maintenance = new ScheduledThreadPoolExecutor(
            1, task -> WriterQueue.daemon(task, "store-upkeep"), new ThreadPoolExecutor.DiscardPolicy());

    private final Database database;
    private final PendingSaves pending;
    private final WriterQueue queue;
    private final RecordReadQueue reads;

    /** Closing the store closes the database. */
    public BatchingStore(Database database) {
        maintenance.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        this.database = database;
        this.pending = new PendingSaves(database, maintenance);
        this.queue = new WriterQueue("store-", database.writers(), pending::execute);
        this.reads = new RecordReadQueue(database);
    }

    /** Opens the store for a node. Refuses the store of another game, and writes any saves that were left on disk. */
    public static BatchingStore open(StoreSettings settings, StoredGame game) throws StoreException {
        BatchingStore store = new BatchingStore(Database.open(settings, game));
        try {
            new SaveFiles(settings.data(), store.database).replay(store.pending);
            ZoneSaveMigration.run(
                    store.database, store.database.quickRead(session -> game.formerZoneSizeM(session, settings)));
            return store;
        } catch (StoreException e) {
            store.close();
            throw e;
        }
    }

    @Override
    public void submit(Request request, Consumer<Result> then) {
        if (request instanceof Request.FinalSave finalSave) {
            pending.addAndRelay(finalSave);
        } else if (request instanceof Request.ReadRecords read) {
            reads.submit(read, then);
        } else {
            queue.submit(request, then);
        }
    }

    @Override
    public byte[] secret() {
        return database.secret();
    }

    /** From now on, requests run only while the {@link FencingTable} lists this node. */
    @SuppressWarnings("FutureReturnValueIgnored") // A probe catches its own failures.
    public void writeAs(long uid) {
        database.writeAs(uid);
        maintenance.scheduleWithFixedDelay(database.guard()::probeIfIdle, PROBE_MS, PROBE_MS, TimeUnit.MILLISECONDS);
    }

    public Database database() {
        return database;
    }

    public PendingSaves finalSaves() {
        return pending;
    }

    /** Whether the database accepted this node's writes within the last second or two. */
    public boolean isAvailable() {
        return database.guard().isAvailable();
    }

    public AccountQueries accountQueries() {
        return new AccountQueries(database);
    }

    public CommandLog commandLog() {
        return new CommandLog(database);
    }

    /** How many requests are queued. */
    public int waiting() {
        return queue.size();
    }

    /**
     * Closes the store. Final saves that cannot be written are left in a folder, for the next start.
     *
     * @return what is or may be lost, for the operator
     */
    public Optional<String> closeKeepingSaves(Path folder) {
        awaitFinalSaves();
        // Write the file before waiting for the writers. If the database hangs, the process may be killed meanwhile.
        List<Request.FinalSave> left = pending.all();
        Path file = null;
        String diskFailure = null;
        try {
            file = left.isEmpty() || database.isRolledBack() ? null : new SaveFiles(folder, database).keep(left);
        } catch (IOException | SQLException e) {
            diskFailure = e instanceof StoreException ? e.getMessage() : e.toString();
        }
        finishWriting();
        if (file != null && (pending.size() > 0 || !file.toFile().delete())) {
            LOG.warn("{} saves are kept in {}. The next node to start on that folder writes them", left.size(), file);
        } else {
            database.guard().end();
        }
        try (database) {
            return Optional.ofNullable(loss(pending.size(), diskFailure));
        }
    }

    /**
     * Blocks until every submitted request has been run or has failed. Later requests are refused at once. Final saves
     * get one attempt, and are not kept on disk.
     */
    @Override
    public void close() {
        finishWriting();
        database.guard().end();
        database.close();
    }

    private void awaitFinalSaves() {
        try {
            if (pending.size() > 0 && isAvailable()) {
                maintenance.submit(pending::flush).get(STOP_WAIT_MS, TimeUnit.MILLISECONDS);
            }
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("The store has not taken the final saves in time", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable String loss(int unwritten, @Nullable String diskFailure) {
        if (database.isGone()) {
            return "the files of the store (" + database + ") have been deleted, moved or replaced";
        } else if (database.isRolledBack()) {
            return "the store (" + database + ") has lost commits";
        } else if (unwritten > 0 && diskFailure != null) {
            return unwritten + " saves are neither in the store nor on this disk: " + diskFailure;
        } else if (unwritten > 0 && database.guard().isFenced()) {
            return "the cluster has removed this node, and goes on without " + unwritten + " of its saves";
        }
        return null;
    }

    private void finishWriting() {
        maintenance.shutdown();
        try {
            queue.close();
            reads.close();
            maintenance.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (isAvailable()) {
            pending.flush();
        }
    }
}
