package dev.plesio.server.sql;

import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import dev.plesio.server.store.Store;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits on the database so that nobody else does. What arrives during one commit shares the next, so batches grow with
 * the load and an idle store adds no delay. Results come on the clerk's threads, which their takers must not hold up.
 */
public final class Clerk implements Store, AutoCloseable {
    static final int MAX_WAITING = 32_768;
    static final long MAX_WAITING_BYTES = 64 << 20;

    /** A request that has waited longer is not begun. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private static final int MAX_BATCH = 256;
    private static final long MAX_BATCH_BYTES = 4 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(Clerk.class);

    private final Database database;
    private final LongSupplier clockNs;
    private final List<Thread> writers = new ArrayList<>();
    private final LongAdder unavailable = new LongAdder();

    /** Answers what finds no room, since the writers may all be stuck. If even this is full, the caller does. */
    private final ThreadPoolExecutor refuser = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            task -> daemon(task, "store-refuser"),
            (task, executor) -> task.run());

    private final Queue<Job> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private boolean closed;

    private record Job(Request request, Consumer<Result> then, long bytes, long sinceNs) {}

    Clerk(Database database, LongSupplier clockNs) {
        this.database = database;
        this.clockNs = clockNs;
        for (int i = 0; i < database.writers(); i++) {
            writers.add(daemon(this::work, "store-" + i));
        }
        writers.forEach(Thread::start);
    }

    /** Blocks until the store is open and migrated. */
    public static Clerk open(StoreSettings settings) throws StoreException {
        return of(Database.open(settings));
    }

    /** Closing the clerk closes the database. */
    public static Clerk of(Database database) {
        return new Clerk(database, System::nanoTime);
    }

    @Override
    public void submit(Request request, Consumer<Result> then) {
        Job job = new Job(request, then, bytes(request), clockNs.getAsLong());
        if (!enqueue(job)) {
            refuser.execute(() -> answer(job, new Result.Unavailable()));
        }
    }

    @Override
    public byte[] secret() {
        return database.secret();
    }

    /** From now on, nothing is carried out unless the {@link Roster} lists this node. */
    public void writeAs(long uid) {
        database.writeAs(uid);
    }

    public Directory directory() {
        return new Directory(database);
    }

    public CommandLog commandLog() {
        return new CommandLog(database);
    }

    /** Requests that are not yet begun. */
    public synchronized int waiting() {
        return waiting.size();
    }

    /** How many requests have been answered with {@link Result.Unavailable}. */
    public long unavailable() {
        return unavailable.sum();
    }

    /** Blocks until all that was submitted is carried out or given up. Later requests are refused at once. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        try {
            for (Thread writer : writers) {
                writer.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        refuser.shutdown();
        database.close();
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

    /** Empty once the clerk is closed and nothing is left. */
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
                carryOut(batch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void carryOut(List<Job> batch) {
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
                    database.execute(fresh.stream().map(Job::request).toList());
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
            LOG.error("The taker of a result failed", e);
        }
    }

    /** Only what can be large. */
    private static long bytes(Request request) {
        if (request instanceof Request.Save save) {
            return save.data().length + (long) Long.BYTES * save.members().size();
        }
        if (request instanceof Request.Deposit deposit) {
            return deposit.data().length;
        }
        long bytes = 0;
        if (request instanceof Request.Transact transact) {
            for (Deal.Step step : transact.deal().steps()) {
                bytes += step instanceof Deal.NewItem item ? item.data().length : 0;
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
