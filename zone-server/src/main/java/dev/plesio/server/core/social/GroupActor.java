package dev.plesio.server.core.social;

import dev.plesio.game.Answer;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToGroup;
import dev.plesio.server.core.persistence.SaveWriter;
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
public final class GroupActor implements Migratable<ToGroup> {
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

    public static final class State {
        private final GroupState.State group = new GroupState.State();
        private final SaveWriter.State saveWriter = new SaveWriter.State();
        private ReliableEndpoint.@Nullable Snapshot endpoint;
        private Stage stage = Stage.NEW;
        private final ArrayDeque<ActorMessage.Content> early = new ArrayDeque<>();
        private long sleepMs = NEVER;
    }

    private final State state;
    private final ActorAddress.OfGroup key;
    private final Counters counters;
    private final WorldConfig rules;
    private final RuleSandbox sandbox;
    private final ReliableEndpoint endpoint;
    private final GroupState group;
    private final SaveWriter saveWriter;

    /** The group's place in this node's quota. A successor takes its own. */
    private transient Quotas.@Nullable Permit permit;
    /** Who sent the first message, for the log of a refusal. A refused group does not migrate. */
    private transient @Nullable ActorAddress starter;
    /** When a rule last ran. A migration counts as use. */
    private transient long usedMs;
    /** Set with the permit. */
    private transient long roomCheckMs = NEVER;

    public GroupActor(
            State state, ActorAddress.OfGroup key, WorldConfig rules, MessageBus bus, Counters counters, long nowMs) {
        this.state = state;
        this.key = key;
        this.counters = counters;
        this.rules = rules;
        this.sandbox = new RuleSandbox(rules.game().log().about("the group " + key), counters::count, rules.tickMs());
        this.endpoint = new ReliableEndpoint(key, bus, counters);
        this.group = new GroupState(
                state.group,
                rules.game(),
                key,
                sandbox,
                counters.quotas(),
                new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32));
        this.saveWriter = new GroupSaveWriter(bus);
    }

    @Override
    public Object state() {
        state.endpoint = endpoint.pack();
        return state;
    }

    @Override
    public void resume(long nowMs) {
        endpoint.unpack(Objects.requireNonNull(state.endpoint), nowMs);
        take(counters.quotas().adoptGroup(key.kind()), nowMs);
    }

    @Override
    public void receive(ToGroup message, long nowMs) {
        if (message instanceof ToAnyActor.Messages messages
                && (state.stage == Stage.NEW || state.stage == Stage.REFUSED)) {
            starter = messages.from();
            open(counters.quotas().beginGroup(key.kind(), messages.from(), nowMs), nowMs);
        } else if (state.stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        if (message instanceof ToAnyActor.StoreReply storeReply) {
            saveWriter.receive(storeReply, nowMs);
        } else if (state.early.size() < MAX_EARLY) {
            endpoint.receive((ToAnyActor) message, nowMs, content -> takeActorMessage(content, nowMs));
        }
        releaseIf(isFinished());
    }

    @Override
    public void wake(long nowMs) {
        if (state.stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        fireTimers(nowMs);
        endpoint.wake(nowMs);
        saveWriter.wake(nowMs);
        if (state.sleepMs <= nowMs) {
            state.sleepMs = NEVER;
        }
        if (roomCheckMs <= nowMs) {
            roomCheckMs = nowMs + ROOM_CHECK_MS;
            makeRoom(nowMs);
        }
        releaseIf(isFinished());
    }

    @Override
    public long nextWakeMs() {
        long ownMs = state.stage == Stage.NEW ? 0 : Math.min(state.sleepMs, roomCheckMs);
        return Math.min(
                Math.min(rules.tickAtOrAfter(group.dueMs()), ownMs), Math.min(endpoint.dueMs(), saveWriter.dueMs()));
    }

    @Override
    public boolean isFinished() {
        if (state.stage == Stage.NEW || state.stage == Stage.DISCARDED) {
            return state.stage == Stage.DISCARDED;
        }
        boolean sleeps = group.isPersistent() && state.sleepMs == NEVER && group.dueMs() == NEVER;
        return saveWriter.isLost() || ((group.isEmpty() || sleeps) && endpoint.isIdle() && saveWriter.isIdle());
    }

    @Override
    public void stop(long nowMs) {
        saveWriter.stop(nowMs);
        releaseIf(true);
    }

    @Override
    public void prepareToMigrate(long nowMs) {
        if (state.stage == Stage.NEW || state.stage == Stage.REFUSED) {
            // Nothing has begun that could be carried along.
            state.stage = Stage.DISCARDED;
        }
        saveWriter.saveIfDirty(nowMs);
        releaseIf(true);
    }

    @Override
    public boolean awaitsStore() {
        return saveWriter.awaitsStore();
    }

    private void updateInventory(Inventory inventory, long nowMs) {
        group.stock(inventory, nowMs).forEach(update -> endpoint.send(update, nowMs));
    }

    public GroupState group() {
        return group;
    }

    public boolean isLoading() {
        return state.stage == Stage.NEW || state.stage == Stage.LOADING;
    }

    private void open(Quotas.@Nullable Permit room, long nowMs) {
        if (room == null) {
            state.stage = Stage.REFUSED;
            return;
        }
        take(room, nowMs);
        state.stage = Stage.LOADING;
        if (group.isPersistent()) {
            saveWriter.open(0, this::load, nowMs);
        } else {
            saveWriter.readInventory(this::load, nowMs);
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
        if (permit == null
                || state.stage == Stage.LOADING
                || group.dueMs() != NEVER
                || nowMs - usedMs < ROOM_CHECK_MS) {
            return;
        }
        if (group.isPersistent()) {
            state.sleepMs = permit.isScarce() ? NEVER : state.sleepMs;
        } else if (nowMs - usedMs >= SLEEP_AFTER_MS
                && group.members().isEmpty()
                && endpoint.isIdle()
                && saveWriter.isIdle()
                && permit.wasNeededSince(nowMs - SLEEP_AFTER_MS)) {
            state.stage = Stage.DISCARDED;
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
        updateInventory(opened.inventory(), nowMs);
        state.stage = opened.data() == null || group.load(opened.data()) ? Stage.RUNNING : Stage.BROKEN;
        state.sleepMs = nowMs + SLEEP_AFTER_MS;
        if (state.early.stream().anyMatch(ActorMessage.InventoryUpdate.class::isInstance)) {
            // The purse that was read may be the very one that its members have yet to hear of.
            group.members().forEach(member -> state.early.add(new ActorMessage.RequestGroupUpdate(member)));
        }
        fireTimers(nowMs);
        while (!state.early.isEmpty()) {
            takeActorMessage(state.early.removeFirst(), nowMs);
        }
    }

    private void takeActorMessage(ActorMessage.Content content, long nowMs) {
        if (state.stage == Stage.LOADING) {
            state.early.add(content);
        } else if (state.stage == Stage.REFUSED) {
            refuse(content, nowMs);
        } else if (state.stage == Stage.BROKEN) {
            endpoint.bounce(content, Answer.Outcome.FAILED, nowMs);
        } else if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            updateInventory(inventoryUpdate.inventory(), nowMs);
        } else if (content instanceof ActorMessage.RequestGroupUpdate requestGroupUpdate) {
            group.hail(requestGroupUpdate.player(), nowMs).forEach(news -> endpoint.send(news, nowMs));
        } else if (content instanceof ActorMessage.Transact transact) {
            saveWriter.transact(transact, nowMs);
        } else if (content instanceof ActorMessage.ForRule mail) {
            carryOut(group.take(mail, nowMs), nowMs);
        }
    }

    private void fireTimers(long nowMs) {
        while (group.dueMs() <= nowMs) {
            carryOut(group.takeDue(nowMs), nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        endpoint.carryOut(effects, sandbox, nowMs);
        usedMs = nowMs;
        if (group.isPersistent()) {
            state.sleepMs = nowMs + SLEEP_AFTER_MS;
            saveWriter.markDirty(nowMs);
        }
    }

    private final class GroupSaveWriter extends SaveWriter {
        GroupSaveWriter(MessageBus bus) {
            super(state.saveWriter, key.owner(), rules, key, bus, endpoint, counters);
        }

        @Override
        protected @Nullable Contents contents(ActorMessage.@Nullable Transact patching, long nowMs) {
            return state.stage != Stage.RUNNING
                    ? null
                    : new Contents(
                            group.save(patching == null ? null : patching.saving()),
                            0,
                            group.members(),
                            group.inventory().version());
        }

        @Override
        protected @Nullable String refusalOf(ActorMessage.Transact transact) {
            return group.refusalOf(Objects.requireNonNull(transact.saving()));
        }

        @Override
        protected void onPatchCommitted(ActorMessage.Transact transact, long nowMs) {
            carryOut(group.amend(Objects.requireNonNull(transact.saving()), nowMs), nowMs);
        }

        @Override
        protected void onInventory(Inventory inventory, long nowMs) {
            updateInventory(inventory, nowMs);
        }
    }
}
