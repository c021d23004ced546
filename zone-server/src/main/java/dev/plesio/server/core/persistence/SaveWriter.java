package dev.plesio.server.core.persistence;

import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.records.ReadResults;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.ActorPart;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the save of one character, group or zone up to date (write-behind), and sends its transactions to the store. A
 * subclass says what the save contains.
 *
 * <p>Opening a save claims it under an epoch, and the store then refuses writes under any lower one. That fences out an
 * earlier actor that still runs. After a migration, the successor writes under the same epoch.
 */
public abstract class SaveWriter extends ActorPart {
    /** Shorter than a rule's wait for an answer, so that the rule hears "failed" and not "unknown". */
    private static final long TRANSACTION_WAIT_MS = 20_000;

    /** Save times are rounded to this many slots in an interval, so that many actors' saves share one commit. */
    private static final int SLOTS_PER_INTERVAL = 16;

    /** The fields of a {@link Request.Save} that the subclass supplies. They are described there. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Contents(byte[] data, long endedLogin, List<Long> members, long inventoryVersion) {}

    private enum Status {
        CLOSED,
        OPENING,
        OPEN,
        /** Another actor has opened the save under a higher epoch. */
        LOST
    }

    public static final class State {
        private Status status = Status.CLOSED;
        private long epoch;
        private long revision;
        /** What the store is known to have. An unchanged save is not written again. */
        private byte[] written = {};

        private long saveMs = StateMachine.NEVER;
        private boolean saveQueued;

        /** Whether {@link #saveAfter} waits for its transactions. */
        private boolean holdsSaves;

        /** During a migration, the write that was under way. The store may have it, so it is repeated as it was. */
        private @Nullable Request writing;

        /** During a migration, the rules' requests that had no answer. */
        private List<StoreRequestQueue.Unanswered> unanswered = List.of();
    }

    private final State state;
    private final Owner owner;

    /** Its requests migrate as data, and are queued again by {@link #resume}. */
    private final transient StoreRequestQueue storeQueue;

    protected SaveWriter(State state, ActorServices services, Owner owner) {
        super(services);
        this.state = state;
        this.owner = owner;
        this.storeQueue = new StoreRequestQueue(services);
    }

    /**
     * What to save, or null if nothing may be saved now. If {@code patching} is given, the result includes that
     * transaction's state patch.
     */
    protected abstract @Nullable Contents contents(ActorMessage.@Nullable Transact patching, long nowMs);

    /** For a final save: what has changed while the save was still being opened, or null if nothing has. */
    protected @Nullable Contents unopenedContents(long nowMs) {
        return null;
    }

    /** Why a transaction's state patch cannot follow those that have committed, or null if it can. */
    protected @Nullable String refusalOf(ActorMessage.Transact transact) {
        return null;
    }

    /** The transaction that {@link #contents} was last given has committed. */
    protected void onPatchCommitted(ActorMessage.Transact transact, long nowMs) {}

    /** Called when the store has a newer inventory than the version in the saved contents. */
    protected void onInventory(Inventory inventory, long nowMs) {}

    /** The store has the save that {@link #contents} last gave without a transaction. */
    protected void onSaved() {}

    /** Has the next save written even if its contents are the same as the last one's. */
    protected final void forgetWritten() {
        state.written = new byte[0];
    }

    /** Sends a request that changes nothing, after all earlier ones, until it is answered. It does not migrate. */
    public void request(Request request, ObjLongConsumer<Result> then, long nowMs) {
        storeQueue.add(unused -> request, then, nowMs);
    }

    /** Runs a task, given the time, when all earlier requests have been answered. It does not migrate. */
    public void afterRequests(LongConsumer task, long nowMs) {
        storeQueue.add(
                turnMs -> {
                    task.accept(turnMs);
                    return null;
                },
                (result, thenMs) -> {},
                nowMs);
    }

    /** Sends the {@link TransactionResults}. */
    protected void announce(List<Envelope> results, long nowMs) {
        results.forEach(envelope -> endpoint.send(envelope, nowMs));
    }

    /**
     * Claims and reads the save. It may be called again for another login, but only the first read can be newer than
     * this actor's copy.
     */
    public void open(long login, ObjLongConsumer<Result.Opened> then, long nowMs) {
        if (state.status == Status.CLOSED) {
            state.status = Status.OPENING;
            state.epoch = nowMs;
        }
        storeQueue.add(
                unused -> new Request.Open(owner, state.epoch, login),
                (result, thenMs) -> opened(result, then, thenMs),
                nowMs);
    }

    /** Reads only the inventory, for an owner that has no save. */
    public void readInventory(ObjLongConsumer<Result.Opened> then, long nowMs) {
        storeQueue.add(
                unused -> new Request.ReadInventory(owner),
                (result, thenMs) -> then.accept((Result.Opened) result, thenMs),
                nowMs);
    }

    /** Schedules a save within the save interval. It is skipped if nothing has changed by then. */
    public void markDirty(long nowMs) {
        long intervalMs = config.saveIntervalMs();
        long latestMs = nowMs + intervalMs;
        state.saveMs = Math.min(state.saveMs, latestMs - latestMs % Math.max(1, intervalMs / SLOTS_PER_INTERVAL));
    }

    public void saveNow(long nowMs) {
        state.saveMs = StateMachine.NEVER;
        if (!state.saveQueued) {
            state.saveQueued = true;
            storeQueue.add(this::nextSave, this::saved, nowMs);
        }
    }

    public void transact(ActorMessage.Transact transact, long nowMs) {
        transact(transact, nowMs + TRANSACTION_WAIT_MS, nowMs);
    }

    private void transact(ActorMessage.Transact transact, long expiryMs, long nowMs) {
        if (storeQueue.isFull()) {
            counters.logOverLimit(
                    RuleLog.sourceOf(transact.rule()),
                    "its transaction has failed, since too many of " + owner.key() + " wait for the store");
            transacted(transact, new Result.Unavailable(), nowMs);
            return;
        }

        storeQueue.add(
                turnMs -> requestFor(transact, turnMs),
                (result, thenMs) -> transacted(transact, result, thenMs),
                expiryMs,
                transact,
                nowMs);
    }

    /**
     * Commits transactions, however long that takes, then saves, and then calls back, unless another actor has claimed
     * the save. No other save is made before them, since it would record that they had been made. The callback does not
     * migrate.
     */
    public void saveAfter(List<ActorMessage.Transact> transactions, LongConsumer then, long nowMs) {
        state.holdsSaves = true;
        transactions.forEach(transact -> transact(transact, StateMachine.NEVER, nowMs));
        storeQueue.add(
                turnMs -> {
                    state.holdsSaves = false;
                    // Written even if it has not changed, to learn whether this actor still owns the save.
                    forgetWritten();
                    return nextSave(turnMs);
                },
                (result, thenMs) -> {
                    saved(result, thenMs);
                    if (!isLost()) {
                        then.accept(thenMs);
                    }
                },
                nowMs);
    }

    /** Reads records, after all earlier requests. */
    public void read(ActorMessage.ReadRecords read, long nowMs) {
        read(read, nowMs + TRANSACTION_WAIT_MS, nowMs);
    }

    private void read(ActorMessage.ReadRecords read, long expiryMs, long nowMs) {
        ObjLongConsumer<Result> answer =
                (result, thenMs) -> endpoint.send(ReadResults.of(read, result, config, counters), thenMs);
        if (storeQueue.isFull()) {
            answer.accept(new Result.Unavailable(), nowMs);
        } else {
            storeQueue.add(unused -> new Request.ReadRecords(read.query()), answer, expiryMs, read, nowMs);
        }
    }

    public void receive(ToAnyActor.StoreReply storeReply, long nowMs) {
        storeQueue.receive(storeReply, nowMs);
    }

    public void wake(long nowMs) {
        storeQueue.wake(nowMs);
        if (state.saveMs <= nowMs) {
            saveNow(nowMs);
        }
    }

    public void stop(long nowMs) {
        stop(0, nowMs);
    }

    /**
     * Makes the final save of an actor that stops. If a transaction with a save is under way, the final save gets a
     * lower revision, so that the transaction's wins if it commits.
     *
     * @param login a character's login, or else zero
     */
    public void stop(long login, long nowMs) {
        Contents contents = switch (state.status) {
            case OPEN -> state.holdsSaves ? null : contents(null, nowMs);
            case OPENING -> unopenedContents(nowMs);
            case CLOSED, LOST -> null;
        };
        if (contents == null || (!hasChanged(contents) && storeQueue.isIdle())) {
            return;
        }
        if (contents.endedLogin == 0 && storeQueue.underWay() instanceof Request.Save unanswered) {
            contents =
                    new Contents(contents.data, unanswered.endedLogin(), contents.members, contents.inventoryVersion);
        }
        boolean yieldsToTransaction =
                storeQueue.underWay() instanceof Request.Transact transact && transact.save() != null;
        storeQueue.sendLast(new Request.FinalSave(
                saveOf(contents, yieldsToTransaction ? state.revision - 1 : nextRevision(nowMs), nowMs),
                state.status == Status.OPEN,
                login));
    }

    public long dueMs() {
        return Math.min(state.saveMs, storeQueue.dueMs());
    }

    public boolean isIdle() {
        return state.saveMs == StateMachine.NEVER && storeQueue.isIdle();
    }

    public boolean isClosed() {
        return state.status == Status.CLOSED;
    }

    /** Whether the store has been asked for the save, and has not answered. */
    public boolean isOpening() {
        return state.status == Status.OPENING;
    }

    /** Whether another actor has claimed the save. This one must then stop, and do nothing more. */
    public boolean isLost() {
        return state.status == Status.LOST;
    }

    private void opened(Result result, ObjLongConsumer<Result.Opened> then, long nowMs) {
        if (result instanceof Result.Opened opened) {
            if (state.status == Status.OPENING) {
                state.status = Status.OPEN;
                state.written = Objects.requireNonNullElse(opened.data(), state.written);
            }
            then.accept(opened, nowMs);
        } else if (state.status == Status.OPENING) {
            // The last owner's clock was ahead of this one.
            state.epoch = ((Result.Stale) result).epoch() + 1;
            storeQueue.repeat();
        } else {
            lose();
        }
    }

    private @Nullable Request nextSave(long nowMs) {
        state.saveQueued = false;
        Contents contents = state.status == Status.OPEN && !state.holdsSaves ? contents(null, nowMs) : null;
        if (contents == null || !hasChanged(contents)) {
            return null;
        }
        state.written = contents.data;
        return saveOf(contents, nextRevision(nowMs), nowMs);
    }

    private void saved(Result result, long nowMs) {
        if (result instanceof Result.Saved saved) {
            counters.count(Counters.Event.SAVES);
            onSaved();
            if (saved.inventory() != null) {
                onInventory(saved.inventory(), nowMs);
            }
        } else {
            lose();
        }
    }

    private @Nullable Request requestFor(ActorMessage.Transact transact, long nowMs) {
        String refusal = transact.statePatch() == null ? null : refusalOf(transact);
        if (refusal == null) {
            return new Request.Transact(transact.transaction(), patchedSave(transact, nowMs), storeQueue.hasWaiting());
        }
        counters.count(Counters.Event.TRANSACTIONS_REFUSED);
        TransactionResults.unclaims(transact).forEach(unclaim -> endpoint.send(unclaim, nowMs));
        if (transact.replyTo() != null) {
            endpoint.send(
                    transact.replyTo().answer(Answer.Outcome.REFUSED, EncodedMessage.of(StringValue.of(refusal))),
                    nowMs);
        }
        return null;
    }

    private Request.@Nullable Save patchedSave(ActorMessage.Transact transact, long nowMs) {
        Contents contents = transact.statePatch() == null || isClosed() ? null : contents(transact, nowMs);
        return contents == null ? null : saveOf(contents, nextRevision(nowMs), nowMs);
    }

    private void transacted(ActorMessage.Transact transact, Result result, long nowMs) {
        boolean committed = result instanceof Result.Committed;
        counters.count(committed ? Counters.Event.TRANSACTIONS : Counters.Event.TRANSACTIONS_REFUSED);
        if (result instanceof Result.Stale) {
            lose();
        } else if (committed && transact.statePatch() != null) {
            forgetWritten();
            onPatchCommitted(transact, nowMs);
        }
        announce(TransactionResults.of(transact, result), nowMs);
    }

    private boolean hasChanged(Contents contents) {
        return contents.endedLogin != 0 || !Arrays.equals(contents.data, state.written);
    }

    /** Skips one revision, which {@link #stop} may use. */
    private long nextRevision(long nowMs) {
        state.revision = SequenceNumbers.next(state.revision, nowMs) + 1;
        return state.revision;
    }

    private Request.Save saveOf(Contents contents, long number, long nowMs) {
        return new Request.Save(
                owner,
                state.epoch,
                number,
                contents.data,
                contents.endedLogin,
                contents.members,
                contents.inventoryVersion,
                nowMs);
    }

    private void lose() {
        counters.count(Counters.Event.STALE_WRITES);
        state.status = Status.LOST;
    }

    /** A migration does not wait for the store. The successor takes over the requests that have no answer. */
    public void prepareToMigrate() {
        Request underWay = storeQueue.underWay();
        state.writing = underWay instanceof Request.Save || underWay instanceof Request.Transact ? underWay : null;
        state.unanswered = storeQueue.unanswered();
    }

    /** Queues the predecessor's requests again. An {@link #open} is not among them, and its caller must repeat it first. */
    public void resume(long nowMs) {
        Request writing = state.writing;
        List<StoreRequestQueue.Unanswered> unanswered = state.unanswered;
        state.writing = null;
        state.unanswered = List.of();
        if (writing instanceof Request.Save) {
            storeQueue.add(unused -> writing, this::saved, nowMs);
        }
        for (int i = 0; i < unanswered.size(); i++) {
            ActorMessage.Content origin = unanswered.get(i).origin();
            if (origin instanceof ActorMessage.Transact transact && i == 0 && writing instanceof Request.Transact) {
                storeQueue.add(
                        unused -> writing,
                        (result, thenMs) -> transacted(transact, result, thenMs),
                        StateMachine.NEVER,
                        transact,
                        nowMs);
            } else if (origin instanceof ActorMessage.Transact transact) {
                transact(transact, unanswered.get(i).expiryMs(), nowMs);
            } else {
                read((ActorMessage.ReadRecords) origin, unanswered.get(i).expiryMs(), nowMs);
            }
        }
        if (state.saveQueued) {
            state.saveQueued = false;
            saveNow(nowMs);
        }
    }

    public boolean awaitsStore() {
        return !storeQueue.isIdle();
    }
}
