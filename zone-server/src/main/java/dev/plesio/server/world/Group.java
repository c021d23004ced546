package dev.plesio.server.world;

import dev.plesio.game.Answer;
import dev.plesio.server.game.Effects;
import dev.plesio.server.game.GroupState;
import dev.plesio.server.game.Guard;
import dev.plesio.server.game.Quotas;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import dev.plesio.server.store.Purse;
import dev.plesio.server.store.Result;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One group: state and rules with no position. Its parcels take effect as they come, once it has
 * been read from the store.
 */
public final class Group implements Movable<ToGroup>, Archive.Source {
    /** A lasting group without timers sleeps after this long without a message. */
    private static final long SLEEP_AFTER_MS = 600_000;

    /** With this many waiting for the store, senders keep their parcels and offer them again. */
    private static final int MAX_EARLY = 1_024;

    /** How often it looks whether its room is needed. A lasting group then sleeps after this long. */
    private static final long ROOM_CHECK_MS = 30_000;

    private enum Stage {
        /** Its first message says who begins it, and so whether there is room. */
        NEW,
        /** There was none. The store has not been asked. */
        REFUSED,
        /** It ends here, and leaves nothing behind. */
        DISCARDED,
        LOADING,
        RUNNING,
        /** This version of the game cannot load its save, which is left as it is. */
        BROKEN
    }

    record Bag(GroupState.Bag state, Archive.Bag archive, Courier.Bag courier, boolean broken, long sleepMs) {}

    private final Mailbox.OfGroup key;
    private final Counters counters;
    private final WorldRules rules;
    private final Guard guard;
    private final Courier courier;
    private final GroupState state;
    private final Archive archive;
    private final ArrayDeque<Parcel.Content> early = new ArrayDeque<>();

    private Stage stage = Stage.NEW;
    private Quotas.@Nullable Permit permit;
    private @Nullable Mailbox starter;
    private long usedMs;
    private long roomCheckMs = NEVER;
    private long sleepMs = NEVER;

    public Group(Mailbox.OfGroup key, WorldRules rules, Post post, Counters counters, long nowMs) {
        this.key = key;
        this.counters = counters;
        this.rules = rules;
        this.guard = new Guard(rules.game().log().about("the group " + key), counters::count, rules.tickMs());
        this.courier = new Courier(key, post, counters);
        this.state = new GroupState(
                rules.game(),
                key,
                guard,
                counters.quotas(),
                new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32));
        this.archive = new Archive(key.owner(), this, rules, new Teller(key, post, counters), courier, counters);
    }

    @Override
    public void begin(@Nullable Object luggage, long nowMs) {
        if (luggage instanceof Bag bag) {
            state.unpack(bag.state);
            archive.unpack(bag.archive);
            courier.unpack(bag.courier, nowMs);
            stage = bag.broken ? Stage.BROKEN : Stage.RUNNING;
            sleepMs = bag.sleepMs;
            take(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
    }

    @Override
    public void receive(ToGroup message, long nowMs) {
        if (message instanceof Carriage.Parcels parcels && (stage == Stage.NEW || stage == Stage.REFUSED)) {
            starter = parcels.from();
            open(counters.quotas().beginGroup(key.kind(), parcels.from(), nowMs), nowMs);
        } else if (stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        if (message instanceof Carriage.Stored stored) {
            archive.receive(stored, nowMs);
        } else if (early.size() < MAX_EARLY) {
            courier.receive((Carriage) message, nowMs, content -> takeParcel(content, nowMs));
        }
        releaseIf(isFinished());
    }

    @Override
    public void wake(long nowMs) {
        if (stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        fireTimers(nowMs);
        courier.wake(nowMs);
        archive.wake(nowMs);
        if (sleepMs <= nowMs) {
            sleepMs = NEVER;
        }
        if (roomCheckMs <= nowMs) {
            roomCheckMs = nowMs + ROOM_CHECK_MS;
            makeRoom(nowMs);
        }
        releaseIf(isFinished());
    }

    @Override
    public long nextWakeMs() {
        long ownMs = stage == Stage.NEW ? 0 : Math.min(sleepMs, roomCheckMs);
        return Math.min(
                Math.min(rules.tickAtOrAfter(state.dueMs()), ownMs), Math.min(courier.dueMs(), archive.dueMs()));
    }

    @Override
    public boolean isFinished() {
        if (stage == Stage.NEW || stage == Stage.DISCARDED) {
            return stage == Stage.DISCARDED;
        }
        boolean sleeps = state.isLasting() && sleepMs == NEVER && state.dueMs() == NEVER;
        return archive.isLost() || ((state.isEmpty() || sleeps) && courier.isIdle() && archive.isIdle());
    }

    @Override
    public void stop(long nowMs) {
        archive.stop(nowMs);
        releaseIf(true);
    }

    @Override
    public void conclude(long nowMs) {
        if (stage == Stage.NEW || stage == Stage.REFUSED) {
            // Nothing has begun that could be carried along.
            stage = Stage.DISCARDED;
        }
        archive.conclude(nowMs);
        releaseIf(true);
    }

    @Override
    public boolean awaitsStore() {
        return archive.awaitsStore();
    }

    @Override
    public Object pack() {
        return new Bag(state.pack(), archive.pack(), courier.pack(), stage == Stage.BROKEN, sleepMs);
    }

    @Override
    public Archive.@Nullable Contents contents(Parcel.@Nullable Transact amending, long nowMs) {
        return stage != Stage.RUNNING
                ? null
                : new Archive.Contents(
                        state.save(amending == null ? null : amending.saving()),
                        0,
                        state.members(),
                        state.purse().version());
    }

    @Override
    public @Nullable String refusalOf(Parcel.Transact transact) {
        return state.refusalOf(Objects.requireNonNull(transact.saving()));
    }

    @Override
    public void amended(Parcel.Transact transact, long nowMs) {
        carryOut(state.amend(Objects.requireNonNull(transact.saving()), nowMs), nowMs);
    }

    @Override
    public void stocked(Purse purse, long nowMs) {
        state.stock(purse, nowMs).forEach(news -> courier.send(news, nowMs));
    }

    public GroupState state() {
        return state;
    }

    public boolean isLoading() {
        return stage == Stage.NEW || stage == Stage.LOADING;
    }

    private void open(Quotas.@Nullable Permit room, long nowMs) {
        if (room == null) {
            stage = Stage.REFUSED;
            return;
        }
        take(room, nowMs);
        stage = Stage.LOADING;
        if (state.isLasting()) {
            archive.open(0, this::load, nowMs);
        } else {
            archive.look(this::load, nowMs);
        }
    }

    private void take(Quotas.Permit room, long nowMs) {
        permit = room;
        usedMs = nowMs;
        roomCheckMs = nowMs + ROOM_CHECK_MS;
    }

    private void releaseIf(boolean ended) {
        if (ended && permit != null) {
            permit.release();
        }
    }

    /** Without this, the groups of one bad rule would keep all others out until the node stopped. */
    private void makeRoom(long nowMs) {
        if (permit == null || stage == Stage.LOADING || state.dueMs() != NEVER || nowMs - usedMs < ROOM_CHECK_MS) {
            return;
        }
        if (state.isLasting()) {
            sleepMs = permit.isScarce() ? NEVER : sleepMs;
        } else if (nowMs - usedMs >= SLEEP_AFTER_MS
                && state.members().isEmpty()
                && courier.isIdle()
                && archive.isIdle()
                && permit.wasNeededSince(nowMs - SLEEP_AFTER_MS)) {
            stage = Stage.DISCARDED;
            counters.overLimit(
                    Counters.Event.GROUPS_EVICTED,
                    "The kind " + key.kind(),
                    "its group " + key.name()
                            + ", which has no members and has been idle for 10 minutes, ends to make room");
        }
    }

    private void refuse(Parcel.Content content, long nowMs) {
        counters.overLimit(
                Counters.Event.GROUPS_REFUSED,
                Courier.senderOf(content),
                "it does not begin the group " + key + ", since this node has its limit of those from "
                        + Courier.nameOf(Objects.requireNonNull(starter)));
        courier.bounce(content, Answer.Outcome.FAILED, nowMs);
    }

    /** Timers that fell due while it slept come before the message that woke it. */
    private void load(Result.Opened opened, long nowMs) {
        stocked(opened.purse(), nowMs);
        stage = opened.data() == null || state.load(opened.data()) ? Stage.RUNNING : Stage.BROKEN;
        sleepMs = nowMs + SLEEP_AFTER_MS;
        if (early.stream().anyMatch(Parcel.Stock.class::isInstance)) {
            // The purse that was read may be the very one that its members have yet to hear of.
            state.members().forEach(member -> early.add(new Parcel.Hail(member)));
        }
        fireTimers(nowMs);
        while (!early.isEmpty()) {
            takeParcel(early.removeFirst(), nowMs);
        }
    }

    private void takeParcel(Parcel.Content content, long nowMs) {
        if (stage == Stage.LOADING) {
            early.add(content);
        } else if (stage == Stage.REFUSED) {
            refuse(content, nowMs);
        } else if (stage == Stage.BROKEN) {
            courier.bounce(content, Answer.Outcome.FAILED, nowMs);
        } else if (content instanceof Parcel.Stock stock) {
            stocked(stock.purse(), nowMs);
        } else if (content instanceof Parcel.Hail hail) {
            state.hail(hail.player(), nowMs).forEach(news -> courier.send(news, nowMs));
        } else if (content instanceof Parcel.Transact transact) {
            archive.transact(transact, nowMs);
        } else if (content instanceof Parcel.ForRule mail) {
            carryOut(state.take(mail, nowMs), nowMs);
        }
    }

    private void fireTimers(long nowMs) {
        while (state.dueMs() <= nowMs) {
            carryOut(state.takeDue(nowMs), nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        courier.carryOut(effects, guard, nowMs);
        usedMs = nowMs;
        if (state.isLasting()) {
            sleepMs = nowMs + SLEEP_AFTER_MS;
            archive.touch(nowMs);
        }
    }
}
