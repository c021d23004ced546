package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.accounts.AccountQueries;
import dev.plesio.server.sql.accounts.CommandLog;
import dev.plesio.server.sql.fencing.CommitCounts;
import dev.plesio.server.sql.fencing.FencingTable;
import dev.plesio.server.sql.saves.OrderlyStop;
import dev.plesio.server.sql.saves.PendingSaves;
import dev.plesio.server.sql.saves.SaveFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Store} of a real node. It queues requests and runs them on its own threads, so that no actor waits for the
 * database. Requests that arrive during one commit share the next, so batches grow with the load, and an idle store
 * adds no delay. Callbacks run on the store's threads, and must not block.
 */
public final class BatchingStore implements Store, AutoCloseable {
    static final int MAX_WAITING = 32_768;
    static final long MAX_WAITING_BYTES = 64 << 20;

    /** A request that has waited longer is answered with {@link Result.Unavailable}, and not run. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private static final long PROBE_MS = 1_000;
    private static final int MAX_BATCH = 256;
    private static final long MAX_BATCH_BYTES = 4 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(BatchingStore.class);

    private final Database database;
    private final LongSupplier clockNs;
    private final List<Thread> writers = new ArrayList<>();
    private final LongAdder unavailable = new LongAdder();

    /**
     * Answers the requests that do not fit in the queue, because the writers may all be stuck. If this is full too, the
     * caller's thread answers.
     */
    private final ThreadPoolExecutor rejections = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            task -> daemon(task, "store-refuser"),
            (task, executor) -> task.run());

    /** Retries the final saves, and probes the database. */
    private final ScheduledThreadPoolExecutor maintenance =
            new ScheduledThreadPoolExecutor(1, task -> daemon(task, "store-upkeep"));

    private final PendingSaves pending;
    private volatile Consumer<Request.FinalSave> relay = save -> {};
    private volatile BooleanSupplier relayed = () -> true;

    private final Queue<Job> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private boolean closed;

    private record Job(Request request, Consumer<Result> then, long bytes, long sinceNs) {}

    BatchingStore(Database database, LongSupplier clockNs) {
        this.database = database;
        this.clockNs = clockNs;
        this.pending = new PendingSaves(database, maintenance);
        maintenance.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        for (int i = 0; i < database.writers(); i++) {
            writers.add(daemon(this::work, "store-" + i));
        }
        writers.forEach(Thread::start);
    }

    /** Blocks until the store is open and migrated. */
    public static BatchingStore open(StoreSettings settings) throws StoreException {
        return of(Database.open(settings));
    }

    /** Opens the store for a node. Refuses the store of another game, and writes any saves that were left on disk. */
    public static BatchingStore open(StoreSettings settings, StoredGame game) throws StoreException {
        BatchingStore batchingStore = of(Database.open(settings, game));
        try {
            new SaveFiles(settings.data(), batchingStore.database).replay(batchingStore.pending);
            return batchingStore;
        } catch (StoreException e) {
            batchingStore.close();
            throw e;
        }
    }

    /** Closing the store closes the database. */
    public static BatchingStore of(Database database) {
        return new BatchingStore(database, System::nanoTime);
    }

    @Override
    public void submit(Request request, Consumer<Result> then) {
        if (request instanceof Request.FinalSave finalSave) {
            pending.add(finalSave);
            relay.accept(finalSave);
            return;
        }
        Job job = new Job(request, then, bytes(request), clockNs.getAsLong());
        if (!enqueue(job)) {
            rejections.execute(() -> answer(job, new Result.Unavailable()));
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
        maintenance.scheduleWithFixedDelay(this::probeIfIdle, PROBE_MS, PROBE_MS, TimeUnit.MILLISECONDS);
    }

    /** Records the store as this game's. Call it after joining, when the node is known to agree with every other. */
    public void claimFor(StoredGame game) throws StoreException {
        database.write(game::record);
    }

    /**
     * From now on, each final save of this node is also copied to the other nodes.
     *
     * @param otherNodes sends a save, without blocking
     * @param acknowledged whether every node has acknowledged every save
     */
    public void relayTo(Consumer<Request.FinalSave> otherNodes, BooleanSupplier acknowledged) {
        relay = otherNodes;
        relayed = acknowledged;
    }

    /** Whether some final saves are neither in the store nor with every other node. */
    public boolean hasUnrelayedSaves() {
        return pending.size() > 0 && !relayed.getAsBoolean();
    }

    /** Queues another node's final save. It is written before this node loads the save's owner. */
    public void hold(Request.FinalSave finalSave) {
        pending.add(finalSave);
    }

    /** Whether no game had run on the store when it was opened. */
    public boolean isNew() {
        return database.isNew();
    }

    /** Whether the database accepted this node's writes within the last second or two. */
    public boolean isAvailable() {
        return database.isAvailable();
    }

    /** Whether the store has lost commits since it was opened. Blocks while it asks. */
    public boolean hasLostCommits() {
        database.probe();
        return database.isRolledBack();
    }

    /** When a node last detected lost commits, before this node opened the store. Zero for never. */
    public long lastRollbackMs() {
        return database.lastRollbackMs();
    }

    /** How many final saves are not yet written. */
    public int pendingSaves() {
        return pending.size();
    }

    /** How many final saves were lost, because their owner had already been loaded again. */
    public long lostSaves() {
        return pending.lost();
    }

    public AccountQueries accountQueries() {
        return new AccountQueries(database);
    }

    public CommandLog commandLog() {
        return new CommandLog(database);
    }

    /** How many requests are queued. */
    public synchronized int waiting() {
        return waiting.size();
    }

    /** How many requests have been answered with {@link Result.Unavailable}. */
    public long unavailable() {
        return unavailable.sum();
    }

    /**
     * Closes the store. Final saves that cannot be written are left in a folder, for the next start.
     *
     * @return what is or may be lost, for the operator
     */
    public Optional<String> closeKeepingSaves(Path folder) {
        Optional<String> loss = new OrderlyStop(database, pending).run(folder, this::finish);
        database.close();
        return loss;
    }

    /**
     * Blocks until every submitted request has been run or has failed. Later requests are refused at once. Final saves
     * get one attempt, and are not kept on disk.
     */
    @Override
    public void close() {
        finish();
        database.endWriting();
        database.close();
    }

    private void finish() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        maintenance.shutdown();
        try {
            for (Thread writer : writers) {
                writer.join();
            }
            maintenance.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (database.isAvailable()) {
            pending.flush();
        }
        rejections.shutdown();
    }

    /** A write in progress finds out the same, and a probe would only wait for its connection. */
    private void probeIfIdle() {
        if (database.commitCounts().filter(CommitCounts::isWriting).isEmpty()) {
            database.probe();
        }
    }

    private synchronized boolean enqueue(Job job) {
        if (closed || waiting.size() == MAX_WAITING || waitingBytes + job.bytes > MAX_WAITING_BYTES) {
            return false;
        }
        waiting.add(job);
        waitingBytes += job.bytes;
        notify();
        return true;
    }

    /** Empty once the store is closed and the queue is empty. */
    private synchronized List<Job> nextBatch() throws InterruptedException {
        while (waiting.isEmpty() && !closed) {
            wait();
        }
        List<Job> batch = new ArrayList<>();
        long bytes = 0;
        while (!waiting.isEmpty() && batch.size() < MAX_BATCH && bytes < MAX_BATCH_BYTES) {
            Job job = waiting.remove();
            batch.add(job);
            bytes += job.bytes;
        }
        waitingBytes -= bytes;
        return batch;
    }

    private void work() {
        try {
            for (List<Job> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
                execute(batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void execute(List<Job> batch) {
        long nowNs = clockNs.getAsLong();
        List<Job> fresh = new ArrayList<>();
        for (Job job : batch) {
            if (nowNs - job.sinceNs > MAX_WAIT.toNanos()) {
                answer(job, new Result.Unavailable());
            } else {
                fresh.add(job);
            }
        }
        if (!fresh.isEmpty()) {
            List<Result> results =
                    pending.execute(fresh.stream().map(Job::request).toList());
            for (int i = 0; i < fresh.size(); i++) {
                answer(fresh.get(i), results.get(i));
            }
        }
    }

    private void answer(Job job, Result result) {
        if (result instanceof Result.Unavailable) {
            unavailable.increment();
        }
        try {
            job.then.accept(result);
        } catch (RuntimeException e) {
            LOG.error("The callback of a store request failed", e);
        }
    }

    /** The approximate size of a request. It counts only the fields that can be large. */
    private static long bytes(Request request) {
        if (request instanceof Request.Save save) {
            return save.data().length + (long) Long.BYTES * save.members().size();
        }
        if (request instanceof Request.Deposit deposit) {
            return deposit.data().length;
        }
        long bytes = 0;
        if (request instanceof Request.Transact transact) {
            for (StoreTransaction.Step step : transact.transaction().steps()) {
                bytes += step instanceof StoreTransaction.NewItem item ? item.data().length : 0;
            }
            bytes += transact.save() == null ? 0 : bytes(transact.save());
        }
        return bytes;
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
