package dev.plesio.server.cluster;

import dev.plesio.server.sql.Roster;
import dev.plesio.server.sql.StoreException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps up this node's side of the {@link Roster}, on a thread of its own. */
final class Registrar implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Registrar.class);

    /** The longest that a node runs on once it has been struck out, and the pause before a failed strike is repeated. */
    private static final long CHECK_MS = 200;

    final Roster roster;

    private final long self;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread made = new Thread(task, "plesio-roster");
        made.setDaemon(true);
        return made;
    });

    @SuppressWarnings("FutureReturnValueIgnored") // A check catches its own failures.
    Registrar(Roster roster, long self, Runnable whenStruckOut) {
        this.roster = roster;
        this.self = self;
        thread.scheduleWithFixedDelay(() -> check(whenStruckOut), CHECK_MS, CHECK_MS, TimeUnit.MILLISECONDS);
    }

    /**
     * Strikes nodes out, as soon as the store can be reached.
     *
     * @return false if this node has been struck out first, or has given up
     */
    CompletableFuture<Boolean> strikeOut(List<Long> nodes, BooleanSupplier givesUp) {
        CompletableFuture<Boolean> outcome = new CompletableFuture<>();
        attempt(nodes, givesUp, outcome, 0);
        return outcome;
    }

    /** The same, for a node that has been downed already. */
    void strikeOutUnasked(long node) {
        attempt(List.of(node), () -> false, new CompletableFuture<>(), 0);
    }

    /** Takes this node off the list, so that the next to start need not wait for its answer. */
    @Override
    public void close() {
        thread.shutdownNow();
        try {
            roster.strikeOut(List.of(self));
        } catch (StoreException e) {
            LOG.warn("This node stays on the roster: {}", e.getMessage());
        }
        roster.close();
    }

    private void check(Runnable whenStruckOut) {
        try {
            if (!roster.check() && !thread.isShutdown()) {
                whenStruckOut.run();
            }
        } catch (StoreException e) {
            LOG.debug("Play goes on while the store is away", e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is the future.
    private void attempt(List<Long> nodes, BooleanSupplier givesUp, CompletableFuture<Boolean> outcome, long delayMs) {
        Runnable strike = () -> {
            try {
                outcome.complete(roster.strikeOut(nodes));
            } catch (StoreException e) {
                if (givesUp.getAsBoolean()) {
                    outcome.complete(false);
                } else {
                    attempt(nodes, givesUp, outcome, CHECK_MS);
                }
            }
        };
        try {
            thread.schedule(strike, delayMs, TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException closed) {
            outcome.complete(false);
        }
    }
}
