package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bounded queue of store requests, and the threads that run them in batches. A batch starts when the {@link CommitPacer}
 * says so, and takes all that has arrived by then, so batches grow with the load. Thread-safe.
 */
final class WriterQueue {
    private static final int MAX_WAITING = 32_768;
    private static final long MAX_WAITING_BYTES = 64 << 20;

    /** A request that has waited longer is answered with {@link Result.Unavailable}, and not run. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(5);

    private static final int MAX_BATCH = 256;
    private static final long MAX_BATCH_BYTES = 4 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(WriterQueue.class);

    private final Function<List<Request>, List<Result>> runBatch;
    private final List<Thread> writers = new ArrayList<>();

    private final Queue<Job> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private boolean closed;
    private final CommitPacer pacer = new CommitPacer(System.nanoTime());

    /** When the waiting requests must be run, if there are any. */
    private long dueNs;

    private record Job(Request request, Consumer<Result> then, long bytes, long sinceNs) {}

    WriterQueue(String threadName, int threads, Function<List<Request>, List<Result>> runBatch) {
        this.runBatch = runBatch;
        for (int i = 0; i < threads; i++) {
            writers.add(daemon(this::work, threadName + i));
        }
        writers.forEach(Thread::start);
    }

    /** A request that does not fit is answered on the caller's thread, because the writers may all be stuck. */
    void submit(Request request, Consumer<Result> then) {
        Job job = new Job(request, then, bytes(request), System.nanoTime());
        if (!enqueue(job)) {
            answer(job, new Result.Unavailable());
        }
    }

    synchronized int size() {
        return waiting.size();
    }

    /** Blocks until every queued request has been run or has failed. Later requests are refused at once. */
    void close() throws InterruptedException {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        for (Thread writer : writers) {
            writer.join();
        }
    }

    private synchronized boolean enqueue(Job job) {
        if (closed || waiting.size() == MAX_WAITING || waitingBytes + job.bytes > MAX_WAITING_BYTES) {
            return false;
        }
        long jobDueNs = waiting.size() + 1 >= MAX_BATCH ? job.sinceNs : pacer.dueNs(job.request, job.sinceNs);
        // Waking a writer costs more than a request, so it is woken only to start sooner.
        if (waiting.isEmpty() || (jobDueNs - dueNs < 0 && dueNs - job.sinceNs > 0)) {
            dueNs = jobDueNs;
            notify();
        }
        waiting.add(job);
        waitingBytes += job.bytes;
        return true;
    }

    /** Empty once the store is closed and the queue is empty. */
    private synchronized List<Job> nextBatch() throws InterruptedException {
        while (!closed && (waiting.isEmpty() || dueNs - System.nanoTime() > 0)) {
            TimeUnit.NANOSECONDS.timedWait(this, waiting.isEmpty() ? Long.MAX_VALUE : dueNs - System.nanoTime());
        }
        List<Job> batch = new ArrayList<>();
        long bytes = 0;
        while (!waiting.isEmpty() && batch.size() < MAX_BATCH && bytes < MAX_BATCH_BYTES) {
            Job job = waiting.remove();
            batch.add(job);
            bytes += job.bytes;
        }
        waitingBytes -= bytes;
        pacer.onBatch(batch.size(), System.nanoTime());
        if (!waiting.isEmpty()) {
            notify();
        }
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
        long nowNs = System.nanoTime();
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
                    runBatch.apply(fresh.stream().map(Job::request).toList());
            for (int i = 0; i < fresh.size(); i++) {
                answer(fresh.get(i), results.get(i));
            }
        }
    }

    private static void answer(Job job, Result result) {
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
        return request instanceof Request.Transact transact
                ? transact.transaction().newItemBytes()
                        + transact.transaction().recordBytes()
                        + (transact.save() == null ? 0 : bytes(transact.save()))
                : 0;
    }

    static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
