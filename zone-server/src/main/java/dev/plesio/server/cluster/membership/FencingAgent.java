package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.Workers;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes this node's calls to the {@link FencingTable}, on a thread of its own. It polls the node's own row, which
 * answers liveness probes, and has the node stopped once the row is gone.
 */
public final class FencingAgent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FencingAgent.class);

    /** The longest that a node runs on after it was fenced. Also the pause before a failed fencing is retried. */
    private static final long CHECK_MS = 200;

    interface Request<T> {
        T run(FencingTable fencingTable) throws StoreException;
    }

    public final FencingTable fencingTable;

    private final long self;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Workers.daemonThreads("plesio-fencing"));

    @SuppressWarnings("FutureReturnValueIgnored") // A check catches its own failures.
    public FencingAgent(FencingTable fencingTable, long self, Runnable whenFenced) {
        this.fencingTable = fencingTable;
        this.self = self;
        thread.scheduleWithFixedDelay(() -> check(whenFenced), CHECK_MS, CHECK_MS, TimeUnit.MILLISECONDS);
    }

    /** Runs a request once, without retrying. */
    <T> CompletableFuture<T> submit(Request<T> request) {
        return submit(request, 0);
    }

    /** Fences a node that Pekko has downed already. Retries until the store can be reached. */
    public void fence(long node) {
        fence(node, 0);
    }

    /** Removes this node from the table, so that the next node to start need not wait for it to answer a probe. */
    @Override
    public void close() {
        thread.shutdownNow();
        try {
            fencingTable.fence(List.of(self));
        } catch (StoreException e) {
            LOG.warn("This node could not remove itself from the fencing table: {}", e.getMessage());
        }
        fencingTable.close();
    }

    private void check(Runnable whenFenced) {
        try {
            if (!fencingTable.check() && !thread.isShutdown()) {
                whenFenced.run();
            }
        } catch (StoreException e) {
            LOG.debug("The fencing table cannot be checked while the database is unavailable", e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure is tried again.
    private void fence(long node, long delayMs) {
        submit(fencingTable -> fencingTable.fence(List.of(node)), delayMs).whenComplete((listed, failure) -> {
            if (failure instanceof StoreException) {
                fence(node, CHECK_MS);
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is the future.
    private <T> CompletableFuture<T> submit(Request<T> request, long delayMs) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        Runnable task = () -> {
            try {
                outcome.complete(request.run(fencingTable));
            } catch (StoreException | RuntimeException e) {
                outcome.completeExceptionally(e);
            }
        };
        try {
            thread.schedule(task, delayMs, TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException closed) {
            outcome.completeExceptionally(closed);
        }
        return outcome;
    }
}
