package dev.plesio.server.core.persistence;

import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one character, group or zone has in the store. It writes the save behind the changes, and takes the owner's
 * transactions there. Opening claims the save under an epoch, which shuts out whoever had it before.
 */
public final class SaveWriter {
    /** Less than a rule waits for an answer, so that it hears "failed" and not "unknown". */
    private static final long TRANSACTION_WAIT_MS = 20_000;

    /** Whose archive this is. */
    public interface Source {
        /** Null if nothing may be saved. With a transaction, the save as it is to be once that has committed. */
        @Nullable
        Contents contents(ActorMessage.@Nullable Transact amending, long nowMs);

        /** What has changed while the save was still being opened, for a final save. Null if nothing has. */
        default @Nullable Contents unopenedContents(long nowMs) {
            return null;
        }

        /** Why the state cannot take a transaction's fields after those that have committed, or null if it can. */
        default @Nullable String refusalOf(ActorMessage.Transact transact) {
            return null;
        }

        /** The transaction that {@link #contents} was last given has committed. */
        default void amended(ActorMessage.Transact transact, long nowMs) {}

        /** The store has newer valuables than the contents said. */
        default void stocked(Inventory inventory, long nowMs) {}
    }

    /** The owner's part of a {@link Request.Save}. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Contents(byte[] data, long ends, List<Long> members, long inventoryVersion) {}

    public enum State {
        CLOSED,
        OPENING,
        OPEN,
        /** A higher epoch has opened it. */
        LOST
    }

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Snapshot(State state, long epoch, long revision, byte[] written, long saveMs) {}

    private final Owner owner;
    private final Source source;
    private final long intervalMs;
    private final StoreRequestQueue storeQueue;
    private final ReliableEndpoint endpoint;
    private final Counters counters;

    private State state = State.CLOSED;
    private long epoch;
    private long revision;
    private byte[] written = {};
    private long saveMs = StateMachine.NEVER;
    private boolean saveWaits;

    public SaveWriter(
            Owner owner,
            Source source,
            WorldConfig rules,
            StoreRequestQueue storeQueue,
            ReliableEndpoint endpoint,
            Counters counters) {
        this.owner = owner;
        this.source = source;
        this.intervalMs = rules.saveIntervalMs();
        this.storeQueue = storeQueue;
        this.endpoint = endpoint;
        this.counters = counters;
    }

    /** May be called again, for another login. The save that is read is news only the first time. */
    public void open(long login, ObjLongConsumer<Result.Opened> then, long nowMs) {
        if (state == State.CLOSED) {
            state = State.OPENING;
            epoch = nowMs;
        }
        storeQueue.add(opening(login, then), nowMs);
    }

    /** Reads the valuables of an owner that has no save. */
    public void look(ObjLongConsumer<Result.Opened> then, long nowMs) {
        storeQueue.add(
                new StoreRequestQueue.PendingRequest(
                        unused -> new Request.Look(owner),
                        (result, thenMs) -> then.accept((Result.Opened) result, thenMs),
                        StateMachine.NEVER),
                nowMs);
    }

    /** Something may have changed, and is to be saved within the interval. */
    public void touch(long nowMs) {
        saveMs = Math.min(saveMs, nowMs + intervalMs);
    }

    public void saveNow(long nowMs) {
        saveMs = StateMachine.NEVER;
        if (!saveWaits) {
            saveWaits = true;
            storeQueue.add(
                    new StoreRequestQueue.PendingRequest(this::nextSave, this::saved, StateMachine.NEVER), nowMs);
        }
    }

    public void transact(ActorMessage.Transact transact, long nowMs) {
        storeQueue.add(
                new StoreRequestQueue.PendingRequest(
                        turnMs -> requestFor(transact, turnMs),
                        (result, thenMs) -> transacted(transact, result, thenMs),
                        nowMs + TRANSACTION_WAIT_MS),
                nowMs);
    }

    public void receive(ToAnyActor.StoreReply storeReply, long nowMs) {
        storeQueue.receive(storeReply, nowMs);
    }

    public void wake(long nowMs) {
        storeQueue.wake(nowMs);
        if (saveMs <= nowMs) {
            saveNow(nowMs);
        }
    }

    public void stop(long nowMs) {
        stop(0, nowMs);
    }

    /**
     * The last save of a machine that is stopped. It yields to that of a transaction, which may yet commit.
     *
     * @param login a character's, or else zero
     */
    public void stop(long login, long nowMs) {
        Contents contents = switch (state) {
            case OPEN -> source.contents(null, nowMs);
            case OPENING -> source.unopenedContents(nowMs);
            case CLOSED, LOST -> null;
        };
        if (contents == null || (!isNews(contents) && storeQueue.isIdle())) {
            return;
        }
        if (contents.ends == 0 && storeQueue.underWay() instanceof Request.Save unanswered) {
            contents = new Contents(contents.data, unanswered.ends(), contents.members, contents.inventoryVersion);
        }
        boolean yields = storeQueue.underWay() instanceof Request.Transact transact && transact.save() != null;
        storeQueue.leave(new Request.FinalSave(
                saveOf(contents, yields ? revision - 1 : nextRevision(nowMs), nowMs), state == State.OPEN, login));
    }

    public long dueMs() {
        return Math.min(saveMs, storeQueue.dueMs());
    }

    public boolean isIdle() {
        return saveMs == StateMachine.NEVER && storeQueue.isIdle();
    }

    public boolean isClosed() {
        return state == State.CLOSED;
    }

    /** Whether another machine is this owner now. This one must then end, and do nothing more. */
    public boolean isLost() {
        return state == State.LOST;
    }

    private StoreRequestQueue.PendingRequest opening(long login, ObjLongConsumer<Result.Opened> then) {
        return new StoreRequestQueue.PendingRequest(
                unused -> new Request.Open(owner, epoch, login),
                (result, nowMs) -> {
                    if (result instanceof Result.Opened opened) {
                        if (state == State.OPENING) {
                            state = State.OPEN;
                            written = Objects.requireNonNullElse(opened.data(), written);
                        }
                        then.accept(opened, nowMs);
                    } else if (state == State.OPENING) {
                        // The last owner's clock was ahead of this one.
                        epoch = ((Result.Stale) result).epoch() + 1;
                        storeQueue.repeat(opening(login, then));
                    } else {
                        lose();
                    }
                },
                StateMachine.NEVER);
    }

    private @Nullable Request nextSave(long nowMs) {
        saveWaits = false;
        Contents contents = state == State.OPEN ? source.contents(null, nowMs) : null;
        if (contents == null || !isNews(contents)) {
            return null;
        }
        written = contents.data;
        return saveOf(contents, nextRevision(nowMs), nowMs);
    }

    private void saved(Result result, long nowMs) {
        if (result instanceof Result.Saved saved) {
            counters.count(Counters.Event.SAVES);
            if (saved.inventory() != null) {
                source.stocked(saved.inventory(), nowMs);
            }
        } else {
            lose();
        }
    }

    private @Nullable Request requestFor(ActorMessage.Transact transact, long nowMs) {
        String refusal = transact.saving() == null ? null : source.refusalOf(transact);
        if (refusal == null) {
            return new Request.Transact(transact.transaction(), amendedSave(transact, nowMs));
        }
        counters.count(Counters.Event.TRANSACTIONS_REFUSED);
        if (transact.replyTo() != null) {
            endpoint.send(
                    transact.replyTo().answer(Answer.Outcome.REFUSED, EncodedMessage.of(StringValue.of(refusal))),
                    nowMs);
        }
        return null;
    }

    private Request.@Nullable Save amendedSave(ActorMessage.Transact transact, long nowMs) {
        Contents contents = transact.saving() == null || isClosed() ? null : source.contents(transact, nowMs);
        return contents == null ? null : saveOf(contents, nextRevision(nowMs), nowMs);
    }

    private void transacted(ActorMessage.Transact transact, Result result, long nowMs) {
        boolean committed = result instanceof Result.Committed;
        counters.count(committed ? Counters.Event.TRANSACTIONS : Counters.Event.TRANSACTIONS_REFUSED);
        if (result instanceof Result.Stale) {
            lose();
        } else if (committed && transact.saving() != null) {
            written = new byte[0];
            source.amended(transact, nowMs);
        }
        TransactionResults.of(transact, result).forEach(envelope -> endpoint.send(envelope, nowMs));
    }

    private boolean isNews(Contents contents) {
        return contents.ends != 0 || !Arrays.equals(contents.data, written);
    }

    /** Leaves a gap, for {@link #stop}. */
    private long nextRevision(long nowMs) {
        revision = ClientMessage.numberAfter(revision, nowMs) + 1;
        return revision;
    }

    private Request.Save saveOf(Contents contents, long number, long nowMs) {
        return new Request.Save(
                owner, epoch, number, contents.data, contents.ends, contents.members, contents.inventoryVersion, nowMs);
    }

    private void lose() {
        counters.count(Counters.Event.STALE_WRITES);
        state = State.LOST;
    }

    /** Ends with no errand left, unless the store is away. */
    public void conclude(long nowMs) {
        if (saveMs != StateMachine.NEVER) {
            saveNow(nowMs);
        }
    }

    public boolean awaitsStore() {
        return !storeQueue.isIdle();
    }

    /** The successor writes under the same epoch. */
    public Snapshot pack() {
        return new Snapshot(state, epoch, revision, written, saveMs);
    }

    public void unpack(Snapshot snapshot) {
        state = snapshot.state;
        epoch = snapshot.epoch;
        revision = snapshot.revision;
        written = snapshot.written;
        saveMs = snapshot.saveMs;
    }
}
