package dev.plesio.server.cluster.membership;

import dev.plesio.server.cluster.Workers;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.fencing.FencingTable;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes this node's calls to the {@link FencingTable}, on a thread of its own. It polls the node's own row, which
 * answers liveness probes, and has the node stopped once the row is gone.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each task catches its own failures.
public final class FencingAgent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FencingAgent.class);

    /** The longest that a node runs on after it was fenced. Also the pause before a failed fencing is retried. */
    private static final long CHECK_MS = 200;

    interface Request {
        void run(FencingTable fencingTable) throws StoreException;
    }

    private final FencingTable fencingTable;
    private final long self;
    private final ScheduledExecutorService thread = new ScheduledThreadPoolExecutor(
            1, Workers.daemonThreads("plesio-fencing"), new ThreadPoolExecutor.DiscardPolicy());

    public FencingAgent(FencingTable fencingTable, long self, Runnable whenFenced) {
        this.fencingTable = fencingTable;
        this.self = self;
        Request check = table -> {
            if (!table.check() && !thread.isShutdown()) {
                whenFenced.run();
            }
        };
        thread.scheduleWithFixedDelay(() -> run(check, () -> {}), CHECK_MS, CHECK_MS, TimeUnit.MILLISECONDS);
    }

    /** Runs a request once, without retrying. */
    void submit(Request request, Runnable whenFailed) {
        thread.execute(() -> run(request, whenFailed));
    }

    /** Fences a node that Pekko has downed already. Retries until the store can be reached. */
    public void fence(long node) {
        submit(
                table -> table.fence(List.of(node)),
                () -> thread.schedule(() -> fence(node), CHECK_MS, TimeUnit.MILLISECONDS));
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

    private void run(Request request, Runnable whenFailed) {
        try {
            request.run(fencingTable);
        } catch (StoreException | RuntimeException e) {
            LOG.debug("The fencing table cannot be reached", e);
            whenFailed.run();
        }
    }
}
