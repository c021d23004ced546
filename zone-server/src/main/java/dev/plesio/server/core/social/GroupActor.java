package dev.plesio.server.core.social;

import dev.plesio.game.Answer;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.persistence.SaveWriter;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.recovery.Recoverable;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.GroupState;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.worldstate.WorldRules;
import dev.plesio.server.core.worldstate.WorldStateGate;
import dev.plesio.server.core.worldstate.WorldStateOwner;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * The actor of one group, such as a party or a guild: state and rules without a position. Once it has been read from
 * the store, it runs a rule for each actor message as that arrives.
 */
public final class GroupActor implements StateMachine<ToAnyActor> {
    /** A persistent group without timers sleeps after this long without a message. */
    private static final long SLEEP_AFTER_MS = 600_000;

    /** With this many messages waiting for the store, further ones go unacknowledged, and their senders repeat them. */
    private static final int MAX_WAITING = 1_024;

    /** How often it checks whether its node is short of groups. If so, a persistent group sleeps after this long. */
    private static final long QUOTA_CHECK_MS = 30_000;

    private enum Stage {
        /** No message has come. The first says who starts the group, and so whose quota it counts against. */
        NEW,
        /** The quota is used up. The store has not been asked. */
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
        private final ReliableEndpoint.State endpoint = new ReliableEndpoint.State();
        private final GroupCheckpoint.State checkpoint = new GroupCheckpoint.State();
        private final WorldStateOwner.State worldOwner = new WorldStateOwner.State();
        private Stage stage = Stage.NEW;
        private final ArrayDeque<ActorMessage.Content> waiting = new ArrayDeque<>();
        private long sleepMs = NEVER;
    }

    private final State state;
    private final ActorAddress.OfGroup key;
    private final Counters counters;
    private final WorldConfig config;
    private final RuleSandbox sandbox;

    private final ReliableEndpoint endpoint;
    private final GroupState group;
    private final GroupSaveWriter saveWriter;
    private final WorldStateGate worldStates;

    /** Null unless the group owns a world-wide state. */
    private final @Nullable WorldStateOwner worldOwner;

    private final GroupCheckpoint checkpoint;

    /** The group's place in this node's quota. A successor takes its own. */
    private transient Quotas.@Nullable Permit permit;
    /** Who sent the first message, for the log of a refusal. A refused group does not migrate. */
    private transient @Nullable ActorAddress starter;
    /** When a rule last ran. A migration counts as use. */
    private transient long usedMs;
    /** Set with the permit. */
    private transient long quotaCheckMs = NEVER;

    public GroupActor(
            State state, ActorAddress.OfGroup key, WorldConfig config, MessageBus bus, Counters counters, long nowMs) {
        this.state = state;
        this.key = key;
        this.counters = counters;
        this.config = config;
        this.sandbox = new RuleSandbox(config.game().log().about("the group " + key), counters::count, config.tickMs());
        this.endpoint = new ReliableEndpoint(state.endpoint, key, bus, counters);
        this.worldStates = new WorldStateGate(config.game(), bus);
        this.group = new GroupState(
                state.group,
                config,
                key,
                sandbox,
                counters.quotas(),
                worldStates,
                new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32));
        ActorServices services = new ActorServices(key, config, bus, endpoint, counters);
        this.saveWriter = new GroupSaveWriter(services);
        WorldRules worldRules = config.game().kinds().worldStates().get(key.kind());
        this.worldOwner = worldRules == null
                ? null
                : new WorldStateOwner(
                        state.worldOwner, services, worldRules, group, saveWriter, new WorldHost(), nowMs);
        this.checkpoint = new GroupCheckpoint(state.checkpoint, group, endpoint, config.game());
    }

    @Override
    public void resume(long nowMs) {
        endpoint.resume(nowMs);
        holdPermit(counters.quotas().adoptGroup(key.kind()), nowMs);
        if (state.stage == Stage.LOADING) {
            askStore(nowMs);
        }
        saveWriter.resume(nowMs);
        if (worldOwner != null) {
            worldOwner.resume(nowMs);
        }
    }

    @Override
    public void receive(ToAnyActor message, long nowMs) {
        if (message instanceof ToAnyActor.Messages messages
                && worldOwner == null
                && !checkpoint.isRecovering()
                && (state.stage == Stage.NEW || state.stage == Stage.REFUSED)) {
            starter = messages.from();
            open(counters.quotas().startGroup(key.kind(), messages.from(), nowMs), nowMs);
        } else if (state.stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        if (!worldStates.isOpen() && worldStates.check(nowMs)) {
            catchUp(nowMs);
        }
        if (message instanceof ToAnyActor.StoreReply storeReply) {
            saveWriter.receive(storeReply, nowMs);
        } else if (message instanceof ToAnyActor.SubscribeWorldState subscribe && worldOwner != null) {
            worldOwner.subscribe(subscribe, nowMs);
        } else if (state.waiting.size() < MAX_WAITING) {
            endpoint.receive(message, nowMs, content -> handleActorMessage(content, nowMs));
        }
        advanceWorld(nowMs);
        releaseIf(isFinished());
    }

    @Override
    public void wake(long nowMs) {
        if (state.stage == Stage.NEW) {
            open(counters.quotas().adoptGroup(key.kind()), nowMs);
        }
        worldStates.check(nowMs);
        catchUp(nowMs);
        advanceWorld(nowMs);
        endpoint.wake(nowMs);
        saveWriter.wake(nowMs);
        if (state.sleepMs <= nowMs) {
            state.sleepMs = NEVER;
        }
        if (quotaCheckMs <= nowMs) {
            quotaCheckMs = nowMs + QUOTA_CHECK_MS;
            evictIfIdle(nowMs);
        }
        releaseIf(isFinished());
    }

    @Override
    public long nextWakeMs() {
        long ownMs = state.stage == Stage.NEW ? 0 : Math.min(state.sleepMs, quotaCheckMs);
        if (worldOwner != null && state.stage == Stage.RUNNING) {
            ownMs = Math.min(ownMs, worldOwner.dueMs());
        }
        long rulesMs = worldStates.isOpen() ? config.tickAtOrAfter(group.dueMs()) : worldStates.dueMs();
        return Math.min(Math.min(rulesMs, ownMs), Math.min(endpoint.dueMs(), saveWriter.dueMs()));
    }

    @Override
    public boolean isFinished() {
        if (state.stage == Stage.NEW || state.stage == Stage.DISCARDED) {
            return state.stage == Stage.DISCARDED;
        }
        boolean sleeps = group.isPersistent() && state.sleepMs == NEVER && group.dueMs() == NEVER;
        return saveWriter.isLost()
                || (worldOwner == null
                        && (group.isEmpty() || sleeps)
                        && state.waiting.isEmpty()
                        && endpoint.isIdle()
                        && saveWriter.isIdle());
    }

    @Override
    public void stop(long nowMs) {
        saveWriter.stop(nowMs);
        releaseIf(true);
    }

    @Override
    public void prepareToMigrate(long nowMs) {
        if (state.stage == Stage.REFUSED || (state.stage == Stage.NEW && !checkpoint.isRecovering())) {
            // There is nothing to migrate.
            state.stage = Stage.DISCARDED;
        }
        if (worldOwner != null) {
            worldOwner.prepareToMigrate(nowMs);
        }
        saveWriter.prepareToMigrate();
        releaseIf(true);
    }

    @Override
    public Recoverable recoverable() {
        return checkpoint;
    }

    public GroupState group() {
        return group;
    }

    public boolean isLoading() {
        return state.stage == Stage.NEW || state.stage == Stage.LOADING;
    }

    private void open(Quotas.@Nullable Permit granted, long nowMs) {
        if (granted == null) {
            state.stage = Stage.REFUSED;
            return;
        }
        holdPermit(granted, nowMs);
        state.stage = Stage.LOADING;
        askStore(nowMs);
    }

    private void askStore(long nowMs) {
        if (group.isPersistent()) {
            saveWriter.open(0, this::load, nowMs);
        } else {
            saveWriter.readInventory(this::load, nowMs);
        }
    }

    private void holdPermit(Quotas.Permit granted, long nowMs) {
        permit = granted;
        usedMs = nowMs;
        quotaCheckMs = nowMs + QUOTA_CHECK_MS;
    }

    private void releaseIf(boolean ended) {
        if (ended && permit != null) {
            permit.release();
        }
    }

    /** Without this, the groups of one bad rule would keep all others out until the node stopped. */
    private void evictIfIdle(long nowMs) {
        if (permit == null
                || state.stage == Stage.LOADING
                || group.dueMs() != NEVER
                || nowMs - usedMs < QUOTA_CHECK_MS) {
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
        saveWriter.onInventory(opened.inventory(), nowMs);
        boolean recovers = checkpoint.isRecovering();
        if (worldOwner != null) {
            // Until the world has started, a checkpoint would pass it off as started.
            checkpoint.hold();
            worldOwner.load(opened.data(), recovers);
        }
        state.stage = checkpoint.load(opened.data()) ? Stage.RUNNING : Stage.BROKEN;
        state.sleepMs = nowMs + SLEEP_AFTER_MS;
        if (recovers && group.isPersistent()) {
            saveWriter.markDirty(nowMs);
        }
        if (recovers || state.waiting.stream().anyMatch(ActorMessage.InventoryUpdate.class::isInstance)) {
            // A crash may have lost the last updates.
            // The inventory that was read may already include the update, and the members must still be told of it.
            group.members().forEach(member -> state.waiting.add(new ActorMessage.RequestGroupUpdate(member)));
        }
        advanceWorld(nowMs);
        catchUp(nowMs);
    }

    /** Runs the timers that are due, and then the messages that have waited. */
    private void catchUp(long nowMs) {
        while (isReady() && group.dueMs() <= nowMs) {
            carryOut(group.takeDue(nowMs), nowMs);
        }
        while (isReady() && !state.waiting.isEmpty()) {
            handleActorMessage(state.waiting.removeFirst(), nowMs);
        }
    }

    private boolean isReady() {
        return state.stage != Stage.LOADING && worldStates.isOpen();
    }

    private void advanceWorld(long nowMs) {
        if (worldOwner != null && state.stage == Stage.RUNNING) {
            worldOwner.advance(nowMs);
        } else if (worldOwner != null && state.stage == Stage.BROKEN) {
            worldOwner.publishFailure(nowMs);
        }
    }

    private void handleActorMessage(ActorMessage.Content content, long nowMs) {
        if (!isReady()) {
            state.waiting.add(content);
        } else if (state.stage == Stage.REFUSED) {
            refuse(content, nowMs);
        } else if (state.stage == Stage.BROKEN) {
            endpoint.bounce(content, Answer.Outcome.FAILED, nowMs);
        } else if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            saveWriter.onInventory(inventoryUpdate.inventory(), nowMs);
        } else if (content instanceof ActorMessage.RequestGroupUpdate requestGroupUpdate) {
            group.updateFor(requestGroupUpdate.player(), nowMs).forEach(update -> endpoint.send(update, nowMs));
        } else if (content instanceof ActorMessage.ReadRecords read) {
            saveWriter.read(read, nowMs);
        } else if (content instanceof ActorMessage.Transact transact) {
            saveWriter.transact(transact, nowMs);
        } else if (content instanceof ActorMessage.ForRule forRule) {
            carryOut(group.take(forRule, nowMs), nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        endpoint.carryOut(effects, sandbox, nowMs);
        checkpoint.changed();
        usedMs = nowMs;
        if (group.isPersistent()) {
            state.sleepMs = nowMs + SLEEP_AFTER_MS;
            saveWriter.markDirty(nowMs);
        }
    }

    private final class WorldHost implements WorldStateOwner.Host {
        @Override
        public void carryOut(Effects effects, long nowMs) {
            GroupActor.this.carryOut(effects, nowMs);
        }

        @Override
        public void holdCheckpoint() {
            checkpoint.hold();
        }

        @Override
        public void releaseCheckpoint() {
            checkpoint.release();
        }
    }

    private final class GroupSaveWriter extends SaveWriter {
        GroupSaveWriter(ActorServices services) {
            super(state.saveWriter, services, key.owner());
        }

        @Override
        protected @Nullable Contents contents(ActorMessage.@Nullable Transact patching, long nowMs) {
            if (state.stage != Stage.RUNNING) {
                return null;
            }
            byte[] own = group.save(patching == null ? null : patching.statePatch());
            byte[] save = worldOwner == null ? own : worldOwner.addTo(own);
            checkpoint.onSaving(save, patching != null);
            return new Contents(save, 0, group.members(), group.inventory().version());
        }

        @Override
        protected @Nullable String refusalOf(ActorMessage.Transact transact) {
            return group.refusalOf(Objects.requireNonNull(transact.statePatch()));
        }

        @Override
        protected void onPatchCommitted(ActorMessage.Transact transact, long nowMs) {
            checkpoint.onPatchCommitted();
            carryOut(group.amend(Objects.requireNonNull(transact.statePatch()), nowMs), nowMs);
        }

        @Override
        protected void onInventory(Inventory inventory, long nowMs) {
            group.updateInventory(inventory, nowMs).forEach(update -> endpoint.send(update, nowMs));
        }
    }
}
