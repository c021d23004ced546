package dev.plesio.server.sql.saves;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Database;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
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

    private record Key(String owner, long epoch) {
        static Key of(Request.FinalSave finalSave) {
            return new Key(finalSave.save().owner().key(), finalSave.save().epoch());
        }
    }

    private final Database database;
    private final ScheduledExecutorService thread;
    private final NavigableMap<Key, Request.FinalSave> saves =
            new TreeMap<>(Comparator.comparing(Key::owner).thenComparingLong(Key::epoch));

    private volatile Consumer<Request.FinalSave> relay = save -> {};
    private volatile BooleanSupplier relayed = () -> true;
    private boolean scheduled;
    private long lost;

    /** Once it has been shut down, the executor must drop tasks and not throw. */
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
        saves.merge(
                Key.of(finalSave),
                finalSave,
                (held, given) -> held.save().revision() > given.save().revision() ? held : given);
        schedule(0);
    }

    /** All saves, with each owner's oldest first. */
    public synchronized List<Request.FinalSave> all() {
        return List.copyOf(saves.values());
    }

    public synchronized int size() {
        return saves.size();
    }

    /** How many saves came too late, because their owner had already been loaded again. */
    public synchronized long lost() {
        return lost;
    }

    /** Runs requests. If one loads an owner, that owner's final saves are written first, in the same transaction. */
    public List<Result> execute(List<Request> requests) {
        return execute(ofOwnersOpenedBy(requests), requests);
    }

    /** Tries to write each save once, and returns whether the store has answered all. Stops early if it is unavailable. */
    public boolean flush() {
        List<Request.FinalSave> all = all();
        for (int from = 0; from < all.size() && (from == 0 || database.guard().isAvailable()); from += MAX_BATCH) {
            execute(all.subList(from, Math.min(all.size(), from + MAX_BATCH)), List.of());
        }
        return all.stream().noneMatch(this::holds);
    }

    private List<Result> execute(List<Request.FinalSave> finalSaves, List<Request> requests) {
        List<Request> all = new ArrayList<>(finalSaves);
        all.addAll(requests);
        List<Result> results = database.execute(all);
        for (int i = 0; i < finalSaves.size(); i++) {
            removeIfDone(finalSaves.get(i), results.get(i));
        }
        return results.subList(finalSaves.size(), results.size());
    }

    private synchronized List<Request.FinalSave> ofOwnersOpenedBy(List<Request> requests) {
        List<Request.FinalSave> found = new ArrayList<>();
        for (Request request : requests) {
            if (request instanceof Request.Open open) {
                String owner = open.owner().key();
                found.addAll(saves.subMap(new Key(owner, Long.MIN_VALUE), new Key(owner, Long.MAX_VALUE))
                        .values());
            }
        }
        return found;
    }

    private synchronized void removeIfDone(Request.FinalSave finalSave, Result result) {
        Key key = Key.of(finalSave);
        boolean removed = !(result instanceof Result.Unavailable) && saves.remove(key, finalSave);
        if (removed && result instanceof Result.Stale) {
            lost++;
            LOG.error("The last save of {} is lost: it has been loaded again without it", key.owner);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Database handles its own failures.
    private synchronized void schedule(long delayMs) {
        if (!scheduled && !saves.isEmpty()) {
            scheduled = true;
            thread.schedule(this::flushAndRepeat, delayMs, TimeUnit.MILLISECONDS);
        }
    }

    private void flushAndRepeat() {
        boolean answered = flush();
        synchronized (this) {
            scheduled = false;
            schedule(answered ? 0 : RETRY_MS);
        }
    }

    private synchronized boolean holds(Request.FinalSave finalSave) {
        return finalSave.equals(saves.get(Key.of(finalSave)));
    }
}
