package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.records.RecordConnections;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The reads of records that wait, apart from all writes. Its threads start at the first read. Thread-safe. */
final class RecordReadQueue {
    private final Database database;
    private @Nullable WriterQueue queue;
    private boolean closed;

    RecordReadQueue(Database database) {
        this.database = database;
    }

    void submit(Request.ReadRecords read, Consumer<Result> then) {
        WriterQueue started = start();
        if (started == null) {
            then.accept(new Result.Unavailable());
        } else {
            started.submit(read, then);
        }
    }

    /** Blocks until every queued read has been run. Later ones are refused at once. */
    synchronized void close() throws InterruptedException {
        closed = true;
        if (queue != null) {
            queue.close();
        }
    }

    /** Once a read has failed, so do the rest. Each would wait for the same timeout, and a node could not stop meanwhile. */
    private List<Result> readAll(List<Request> reads) {
        List<Result> results = new ArrayList<>();
        Result failure = null;
        for (Request read : reads) {
            Result result = failure == null ? database.execute(read) : failure;
            failure = result instanceof Result.RecordsRead records && records.page() == null ? result : null;
            results.add(result);
        }
        return results;
    }

    private synchronized @Nullable WriterQueue start() {
        if (queue == null && !closed) {
            queue = new WriterQueue(
                    "store-read-", Math.min(database.writers(), RecordConnections.CONNECTIONS), this::readAll);
        }
        return queue;
    }
}
