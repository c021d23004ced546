package dev.plesio.server.world;

import com.google.protobuf.StringValue;
import dev.plesio.game.Answer;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Packed;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.store.Owner;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one character, group or zone has in the store. It writes the save behind the changes, and takes the owner's
 * transactions there. Opening claims the save under an epoch, which shuts out whoever had it before.
 */
final class Archive {
    /** Less than a rule waits for an answer, so that it hears "failed" and not "unknown". */
    private static final long TRANSACTION_WAIT_MS = 20_000;

    /** Whose archive this is. */
    interface Source {
        /** Null if nothing may be saved. With a transaction, the save as it is to be once that has committed. */
        @Nullable
        Contents contents(Parcel.@Nullable Transact amending, long nowMs);

        /** What has changed while the save was still being opened, for a final save. Null if nothing has. */
        default @Nullable Contents unopenedContents(long nowMs) {
            return null;
        }

        /** Why the state cannot take a transaction's fields after those that have committed, or null if it can. */
        default @Nullable String refusalOf(Parcel.Transact transact) {
            return null;
        }

        /** The transaction that {@link #contents} was last given has committed. */
        default void amended(Parcel.Transact transact, long nowMs) {}

        /** The store has newer valuables than the contents said. */
        default void stocked(Purse purse, long nowMs) {}
    }

    /** The owner's part of a {@link Request.Save}. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Contents(byte[] data, long ends, List<Long> members, long purseVersion) {}

    enum State {
        CLOSED,
        OPENING,
        OPEN,
        /** A higher epoch has opened it. */
        LOST
    }

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Bag(State state, long epoch, long revision, byte[] written, long saveMs) {}

    private final Owner owner;
    private final Source source;
    private final long intervalMs;
    private final Teller teller;
    private final Courier courier;
    private final Counters counters;

    private State state = State.CLOSED;
    private long epoch;
    private long revision;
    private byte[] written = {};
    private long saveMs = Machine.NEVER;
    private boolean saveWaits;

    Archive(Owner owner, Source source, WorldRules rules, Teller teller, Courier courier, Counters counters) {
        this.owner = owner;
        this.source = source;
        this.intervalMs = rules.saveIntervalMs();
        this.teller = teller;
        this.courier = courier;
        this.counters = counters;
    }

    /** May be called again, for another login. The save that is read is news only the first time. */
    void open(long login, ObjLongConsumer<Result.Opened> then, long nowMs) {
        if (state == State.CLOSED) {
            state = State.OPENING;
            epoch = nowMs;
        }
        teller.add(opening(login, then), nowMs);
    }

    /** Reads the valuables of an owner that has no save. */
    void look(ObjLongConsumer<Result.Opened> then, long nowMs) {
        teller.add(
                new Teller.Errand(
                        unused -> new Request.Look(owner),
                        (result, thenMs) -> then.accept((Result.Opened) result, thenMs),
                        Machine.NEVER),
                nowMs);
    }

    /** Something may have changed, and is to be saved within the interval. */
    void touch(long nowMs) {
        saveMs = Math.min(saveMs, nowMs + intervalMs);
    }

    void saveNow(long nowMs) {
        saveMs = Machine.NEVER;
        if (!saveWaits) {
            saveWaits = true;
            teller.add(new Teller.Errand(this::nextSave, this::saved, Machine.NEVER), nowMs);
        }
    }

    void transact(Parcel.Transact transact, long nowMs) {
        teller.add(
                new Teller.Errand(
                        turnMs -> requestFor(transact, turnMs),
                        (result, thenMs) -> transacted(transact, result, thenMs),
                        nowMs + TRANSACTION_WAIT_MS),
                nowMs);
    }

    void receive(Carriage.Stored stored, long nowMs) {
        teller.receive(stored, nowMs);
    }

    void wake(long nowMs) {
        teller.wake(nowMs);
        if (saveMs <= nowMs) {
            saveNow(nowMs);
        }
    }

    void stop(long nowMs) {
        stop(0, nowMs);
    }

    /**
     * The last save of a machine that is stopped. It yields to that of a transaction, which may yet commit.
     *
     * @param login a character's, or else zero
     */
    void stop(long login, long nowMs) {
        Contents contents = switch (state) {
            case OPEN -> source.contents(null, nowMs);
            case OPENING -> source.unopenedContents(nowMs);
            case CLOSED, LOST -> null;
        };
        if (contents == null || (!isNews(contents) && teller.isIdle())) {
            return;
        }
        if (contents.ends == 0 && teller.underWay() instanceof Request.Save unanswered) {
            contents = new Contents(contents.data, unanswered.ends(), contents.members, contents.purseVersion);
        }
        boolean yields = teller.underWay() instanceof Request.Transact transact && transact.save() != null;
        teller.leave(new Request.FinalSave(
                saveOf(contents, yields ? revision - 1 : nextRevision(nowMs), nowMs), state == State.OPEN, login));
    }

    long dueMs() {
        return Math.min(saveMs, teller.dueMs());
    }

    boolean isIdle() {
        return saveMs == Machine.NEVER && teller.isIdle();
    }

    boolean isClosed() {
        return state == State.CLOSED;
    }

    /** Whether another machine is this owner now. This one must then end, and do nothing more. */
    boolean isLost() {
        return state == State.LOST;
    }

    private Teller.Errand opening(long login, ObjLongConsumer<Result.Opened> then) {
        return new Teller.Errand(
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
                        teller.repeat(opening(login, then));
                    } else {
                        lose();
                    }
                },
                Machine.NEVER);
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
            if (saved.purse() != null) {
                source.stocked(saved.purse(), nowMs);
            }
        } else {
            lose();
        }
    }

    private @Nullable Request requestFor(Parcel.Transact transact, long nowMs) {
        String refusal = transact.saving() == null ? null : source.refusalOf(transact);
        if (refusal == null) {
            return new Request.Transact(transact.deal(), amendedSave(transact, nowMs));
        }
        counters.count(Counters.Event.TRANSACTIONS_REFUSED);
        if (transact.asker() != null) {
            courier.send(transact.asker().answer(Answer.Outcome.REFUSED, Packed.of(StringValue.of(refusal))), nowMs);
        }
        return null;
    }

    private Request.@Nullable Save amendedSave(Parcel.Transact transact, long nowMs) {
        Contents contents = transact.saving() == null || isClosed() ? null : source.contents(transact, nowMs);
        return contents == null ? null : saveOf(contents, nextRevision(nowMs), nowMs);
    }

    private void transacted(Parcel.Transact transact, Result result, long nowMs) {
        boolean committed = result instanceof Result.Committed;
        counters.count(committed ? Counters.Event.TRANSACTIONS : Counters.Event.TRANSACTIONS_REFUSED);
        if (result instanceof Result.Stale) {
            lose();
        } else if (committed && transact.saving() != null) {
            written = new byte[0];
            source.amended(transact, nowMs);
        }
        Receipts.of(transact, result).forEach(shipment -> courier.send(shipment, nowMs));
    }

    private boolean isNews(Contents contents) {
        return contents.ends != 0 || !Arrays.equals(contents.data, written);
    }

    /** Leaves a gap, for {@link #stop}. */
    private long nextRevision(long nowMs) {
        revision = Letter.numberAfter(revision, nowMs) + 1;
        return revision;
    }

    private Request.Save saveOf(Contents contents, long number, long nowMs) {
        return new Request.Save(
                owner, epoch, number, contents.data, contents.ends, contents.members, contents.purseVersion, nowMs);
    }

    private void lose() {
        counters.count(Counters.Event.STALE_WRITES);
        state = State.LOST;
    }

    /** Ends with no errand left, unless the store is away. */
    void conclude(long nowMs) {
        if (saveMs != Machine.NEVER) {
            saveNow(nowMs);
        }
    }

    boolean awaitsStore() {
        return !teller.isIdle();
    }

    /** The successor writes under the same epoch. */
    Bag pack() {
        return new Bag(state, epoch, revision, written, saveMs);
    }

    void unpack(Bag bag) {
        state = bag.state;
        epoch = bag.epoch;
        revision = bag.revision;
        written = bag.written;
        saveMs = bag.saveMs;
    }
}
