package dev.plesio.server.cluster.membership;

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

/** Keeps up this node's side of the {@link FencingTable}, on a thread of its own. */
public final class FencingAgent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FencingAgent.class);

    /** The longest that a node runs on once it has been struck out, and the pause before a failed strike is repeated. */
    private static final long CHECK_MS = 200;

    interface Request<T> {
        T run(FencingTable fencingTable) throws StoreException;
    }

    public final FencingTable fencingTable;

    private final long self;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread made = new Thread(task, "plesio-roster");
        made.setDaemon(true);
        return made;
    });

    @SuppressWarnings("FutureReturnValueIgnored") // A check catches its own failures.
    public FencingAgent(FencingTable fencingTable, long self, Runnable whenStruckOut) {
        this.fencingTable = fencingTable;
        this.self = self;
        thread.scheduleWithFixedDelay(() -> check(whenStruckOut), CHECK_MS, CHECK_MS, TimeUnit.MILLISECONDS);
    }

    /** Tries once. */
    <T> CompletableFuture<T> submit(Request<T> request) {
        return submit(request, 0);
    }

    /** Strikes out a node that has been downed already, as soon as the store can be reached. */
    public void strikeOut(long node) {
        strikeOut(node, 0);
    }

    /** Takes this node off the list, so that the next to start need not wait for its answer. */
    @Override
    public void close() {
        thread.shutdownNow();
        try {
            fencingTable.strikeOut(List.of(self));
        } catch (StoreException e) {
            LOG.warn("This node stays on the roster: {}", e.getMessage());
        }
        fencingTable.close();
    }

    private void check(Runnable whenStruckOut) {
        try {
            if (!fencingTable.check() && !thread.isShutdown()) {
                whenStruckOut.run();
            }
        } catch (StoreException e) {
            LOG.debug("Play goes on while the store is away", e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure is tried again.
    private void strikeOut(long node, long delayMs) {
        submit(fencingTable -> fencingTable.strikeOut(List.of(node)), delayMs).whenComplete((listed, failure) -> {
            if (failure instanceof StoreException) {
                strikeOut(node, CHECK_MS);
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
