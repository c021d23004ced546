package dev.plesio.server.sql.saves;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.Owners;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The final saves that are not yet in the store: this node's, and those that other nodes have relayed to it. They are
 * retried until they are written. There is at most one for each owner and epoch. Thread-safe.
 */
public final class PendingSaves {
    private static final Logger LOG = LoggerFactory.getLogger(PendingSaves.class);
    private static final long RETRY_MS = 500;
    private static final int MAX_BATCH = 64;

    private final Database database;
    private final ScheduledExecutorService thread;

    /** Each owner's saves, by epoch. */
    private final Map<Owner, TreeMap<Long, Request.FinalSave>> byOwner = new LinkedHashMap<>();

    private volatile Consumer<Request.FinalSave> relay = save -> {};
    private volatile BooleanSupplier relayed = () -> true;
    private boolean scheduled;
    private long lost;

    public PendingSaves(Database database, ScheduledExecutorService thread) {
        this.database = database;
        this.thread = thread;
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

    /** Whether some saves are neither in the store nor with every other node. */
    public boolean hasUnrelayed() {
        return size() > 0 && !relayed.getAsBoolean();
    }

    /** Adds a save of one of this node's actors. */
    public void addAndRelay(Request.FinalSave finalSave) {
        add(finalSave);
        relay.accept(finalSave);
    }

    /** The save is written before this node loads its owner. */
    public synchronized void add(Request.FinalSave finalSave) {
        byOwner.computeIfAbsent(finalSave.save().owner(), owner -> new TreeMap<>())
                .merge(
                        finalSave.save().epoch(),
                        finalSave,
                        (held, given) -> held.save().revision() > given.save().revision() ? held : given);
        schedule(0);
    }

    /** All saves, with each owner's oldest first. */
    synchronized List<Request.FinalSave> all() {
        return byOwner.values().stream()
                .flatMap(saves -> saves.values().stream())
                .toList();
    }

    public synchronized int size() {
        return byOwner.values().stream().mapToInt(Map::size).sum();
    }

    /** How many saves came too late, because their owner had already been loaded again. */
    public synchronized long lost() {
        return lost;
    }

    /** Runs requests. If one loads an owner, that owner's final saves are written first, in the same transaction. */
    public List<Result> execute(List<Request> requests) {
        return execute(ofOwnersOpenedBy(requests), requests);
    }

    /** Tries to write each save once. Stops early if the database is unavailable. */
    public void flush() {
        List<Request.FinalSave> all = all();
        for (int from = 0; from < all.size() && (from == 0 || database.isAvailable()); from += MAX_BATCH) {
            execute(all.subList(from, Math.min(all.size(), from + MAX_BATCH)), List.of());
        }
    }

    /** Waits until all are written. Gives up as soon as the database is known to be unavailable. */
    synchronized void awaitEmpty(Duration timeout) throws InterruptedException {
        long endNs = System.nanoTime() + timeout.toNanos();
        while (!byOwner.isEmpty() && database.isAvailable() && System.nanoTime() - endNs < 0) {
            TimeUnit.NANOSECONDS.timedWait(this, endNs - System.nanoTime());
        }
    }

    private List<Result> execute(List<Request.FinalSave> saves, List<Request> requests) {
        if (saves.isEmpty()) {
            return database.execute(requests);
        }
        List<Request> all = new ArrayList<>(saves);
        all.addAll(requests);
        List<Result> results = database.execute(all);
        for (int i = 0; i < saves.size(); i++) {
            removeIfDone(saves.get(i), results.get(i));
        }
        return results.subList(saves.size(), results.size());
    }

    private synchronized List<Request.FinalSave> ofOwnersOpenedBy(List<Request> requests) {
        List<Request.FinalSave> saves = new ArrayList<>(0);
        for (Request request : requests) {
            Map<Long, Request.FinalSave> held = request instanceof Request.Open open ? byOwner.get(open.owner()) : null;
            if (held != null) {
                saves.addAll(held.values());
            }
        }
        return saves;
    }

    private synchronized void removeIfDone(Request.FinalSave finalSave, Result result) {
        Owner owner = finalSave.save().owner();
        Map<Long, Request.FinalSave> held = byOwner.get(owner);
        if (result instanceof Result.Unavailable
                || held == null
                || !held.remove(finalSave.save().epoch(), finalSave)) {
            return;
        }
        if (held.isEmpty()) {
            byOwner.remove(owner);
        }
        if (result instanceof Result.Stale) {
            lost++;
            LOG.error("The last save of {} is lost: it has been loaded again without it", Owners.key(owner));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Database handles its own failures.
    private synchronized void schedule(long delayMs) {
        if (!scheduled && !byOwner.isEmpty()) {
            try {
                thread.schedule(this::flushAndRepeat, delayMs, TimeUnit.MILLISECONDS);
                scheduled = true;
            } catch (RejectedExecutionException closing) {
                LOG.debug("The node is stopping, and keeps the rest on its disk", closing);
            }
        }
    }

    private void flushAndRepeat() {
        List<Request.FinalSave> before = all();
        flush();
        synchronized (this) {
            scheduled = false;
            notifyAll();
            boolean stuck = !before.isEmpty() && holds(before.get(0));
            schedule(stuck ? RETRY_MS : 0);
        }
    }

    private boolean holds(Request.FinalSave finalSave) {
        Map<Long, Request.FinalSave> held = byOwner.get(finalSave.save().owner());
        return held != null && held.containsValue(finalSave);
    }
}
