package dev.plesio.server.core.social;

import dev.plesio.game.Answer;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToGroup;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.persistence.StoreRequestQueue;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.GroupState;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migratable;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One group: state and rules with no position. Its parcels take effect as they come, once it has
 * been read from the store.
 */
public final class GroupActor implements Migratable<ToGroup>, SaveWriter.Source {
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

    public record Snapshot(
            GroupState.Snapshot state,
            SaveWriter.Snapshot archive,
            ReliableEndpoint.Snapshot endpoint,
            boolean broken,
            long sleepMs) {}

    private final ActorAddress.OfGroup key;
    private final Counters counters;
    private final WorldConfig rules;
    private final RuleSandbox sandbox;
    private final ReliableEndpoint endpoint;
    private final GroupState state;
    private final SaveWriter saveWriter;
    private final ArrayDeque<ActorMessage.Content> early = new ArrayDeque<>();

    private Stage stage = Stage.NEW;
    private Quotas.@Nullable Permit permit;
    private @Nullable ActorAddress starter;
    private long usedMs;
    private long roomCheckMs = NEVER;
    private long sleepMs = NEVER;

    public GroupActor(ActorAddress.OfGroup key, WorldConfig rules, MessageBus bus, Counters counters, long nowMs) {
        this.key = key;
        this.counters = counters;
        this.rules = rules;
        this.sandbox = new RuleSandbox(rules.game().log().about("the group " + key), counters::count, rules.tickMs());
        this.endpoint = new ReliableEndpoint(key, bus, counters);
        this.state = new GroupState(
                rules.game(),
                key,
                sandbox,
                counters.quotas(),
                new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32));
        this.saveWriter =
                new SaveWriter(key.owner(), this, rules, new StoreRequestQueue(key, bus, counters), endpoint, counters);
    }

    @Override
    public void begin(@Nullable Object snapshot, long nowMs) {
        if (snapshot instanceof Snapshot bag) {
            state.unpack(bag.state);
            saveWriter.unpack(bag.archive);
            endpoint.unpack(bag.endpoint, nowMs);
            stage = bag.broken ? Stage.BROKEN : Stage.RUNNING;
            sleepMs = bag.sleepMs;
            take(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
    }

    @Override
    public void receive(ToGroup message, long nowMs) {
        if (message instanceof ToAnyActor.Messages messages && (stage == Stage.NEW || stage == Stage.REFUSED)) {
            starter = messages.from();
            open(counters.quotas().beginGroup(key.kind(), messages.from(), nowMs), nowMs);
        } else if (stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        if (message instanceof ToAnyActor.StoreReply storeReply) {
            saveWriter.receive(storeReply, nowMs);
        } else if (early.size() < MAX_EARLY) {
            endpoint.receive((ToAnyActor) message, nowMs, content -> takeActorMessage(content, nowMs));
        }
        releaseIf(isFinished());
    }

    @Override
    public void wake(long nowMs) {
        if (stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        fireTimers(nowMs);
        endpoint.wake(nowMs);
        saveWriter.wake(nowMs);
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
                Math.min(rules.tickAtOrAfter(state.dueMs()), ownMs), Math.min(endpoint.dueMs(), saveWriter.dueMs()));
    }

    @Override
    public boolean isFinished() {
        if (stage == Stage.NEW || stage == Stage.DISCARDED) {
            return stage == Stage.DISCARDED;
        }
        boolean sleeps = state.isPersistent() && sleepMs == NEVER && state.dueMs() == NEVER;
        return saveWriter.isLost() || ((state.isEmpty() || sleeps) && endpoint.isIdle() && saveWriter.isIdle());
    }

    @Override
    public void stop(long nowMs) {
        saveWriter.stop(nowMs);
        releaseIf(true);
    }

    @Override
    public void conclude(long nowMs) {
        if (stage == Stage.NEW || stage == Stage.REFUSED) {
            // Nothing has begun that could be carried along.
            stage = Stage.DISCARDED;
        }
        saveWriter.conclude(nowMs);
        releaseIf(true);
    }

    @Override
    public boolean awaitsStore() {
        return saveWriter.awaitsStore();
    }

    @Override
    public Object pack() {
        return new Snapshot(state.pack(), saveWriter.pack(), endpoint.pack(), stage == Stage.BROKEN, sleepMs);
    }

    @Override
    public SaveWriter.@Nullable Contents contents(ActorMessage.@Nullable Transact amending, long nowMs) {
        return stage != Stage.RUNNING
                ? null
                : new SaveWriter.Contents(
                        state.save(amending == null ? null : amending.saving()),
                        0,
                        state.members(),
                        state.inventory().version());
    }

    @Override
    public @Nullable String refusalOf(ActorMessage.Transact transact) {
        return state.refusalOf(Objects.requireNonNull(transact.saving()));
    }

    @Override
    public void amended(ActorMessage.Transact transact, long nowMs) {
        carryOut(state.amend(Objects.requireNonNull(transact.saving()), nowMs), nowMs);
    }

    @Override
    public void stocked(Inventory inventory, long nowMs) {
        state.stock(inventory, nowMs).forEach(news -> endpoint.send(news, nowMs));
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
        if (state.isPersistent()) {
            saveWriter.open(0, this::load, nowMs);
        } else {
            saveWriter.look(this::load, nowMs);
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
        if (state.isPersistent()) {
            sleepMs = permit.isScarce() ? NEVER : sleepMs;
        } else if (nowMs - usedMs >= SLEEP_AFTER_MS
                && state.members().isEmpty()
                && endpoint.isIdle()
                && saveWriter.isIdle()
                && permit.wasNeededSince(nowMs - SLEEP_AFTER_MS)) {
            stage = Stage.DISCARDED;
            counters.overLimit(
                    Counters.Event.GROUPS_EVICTED,
                    "The kind " + key.kind(),
                    "its group " + key.name()
                            + ", which has no members and has been idle for 10 minutes, ends to make room");
        }
    }

    private void refuse(ActorMessage.Content content, long nowMs) {
        counters.overLimit(
                Counters.Event.GROUPS_REFUSED,
                ReliableEndpoint.senderOf(content),
                "it does not begin the group " + key + ", since this node has its limit of those from "
                        + ReliableEndpoint.nameOf(Objects.requireNonNull(starter)));
        endpoint.bounce(content, Answer.Outcome.FAILED, nowMs);
    }

    /** Timers that fell due while it slept come before the message that woke it. */
    private void load(Result.Opened opened, long nowMs) {
        stocked(opened.inventory(), nowMs);
        stage = opened.data() == null || state.load(opened.data()) ? Stage.RUNNING : Stage.BROKEN;
        sleepMs = nowMs + SLEEP_AFTER_MS;
        if (early.stream().anyMatch(ActorMessage.InventoryUpdate.class::isInstance)) {
            // The purse that was read may be the very one that its members have yet to hear of.
            state.members().forEach(member -> early.add(new ActorMessage.RequestGroupUpdate(member)));
        }
        fireTimers(nowMs);
        while (!early.isEmpty()) {
            takeActorMessage(early.removeFirst(), nowMs);
        }
    }

    private void takeActorMessage(ActorMessage.Content content, long nowMs) {
        if (stage == Stage.LOADING) {
            early.add(content);
        } else if (stage == Stage.REFUSED) {
            refuse(content, nowMs);
        } else if (stage == Stage.BROKEN) {
            endpoint.bounce(content, Answer.Outcome.FAILED, nowMs);
        } else if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            stocked(inventoryUpdate.inventory(), nowMs);
        } else if (content instanceof ActorMessage.RequestGroupUpdate requestGroupUpdate) {
            state.hail(requestGroupUpdate.player(), nowMs).forEach(news -> endpoint.send(news, nowMs));
        } else if (content instanceof ActorMessage.Transact transact) {
            saveWriter.transact(transact, nowMs);
        } else if (content instanceof ActorMessage.ForRule mail) {
            carryOut(state.take(mail, nowMs), nowMs);
        }
    }

    private void fireTimers(long nowMs) {
        while (state.dueMs() <= nowMs) {
            carryOut(state.takeDue(nowMs), nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        endpoint.carryOut(effects, sandbox, nowMs);
        usedMs = nowMs;
        if (state.isPersistent()) {
            sleepMs = nowMs + SLEEP_AFTER_MS;
            saveWriter.touch(nowMs);
        }
    }
}
