package dev.plesio.server.core.zone;

import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.recovery.ChangedRecords;
import dev.plesio.server.core.recovery.Recoverable;
import dev.plesio.server.core.replication.LeaseTable;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.worldstate.WorldStateGate;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import dev.plesio.server.core.zone.ghosts.GhostSubscriber;
import dev.plesio.server.core.zone.handoff.IncomingEntities;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import dev.plesio.server.core.zone.lasting.ZonePersistence;
import dev.plesio.server.core.zone.solids.Placements;
import dev.plesio.server.core.zone.solids.SolidPublisher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The actor of one square of a world. It hands each message to one of its parts, and runs them in order on a tick,
 * which comes only when something is due.
 *
 * <ul>
 *   <li>{@link OwnedEntities} holds its entities. {@link IncomingEntities} and {@link OutgoingHandoffs} take them
 *     across its borders.
 *   <li>{@link TrackerRequests} gets players' commands, which {@link CommandProcessor} accepts or refuses.
 *   <li>{@link EntityTicker} runs timers, paths and triggers. {@link TerrainPatches} holds the doors.
 *   <li>{@link DeltaPublisher} sends the changes to the gateways, and {@link GhostPublisher} to the neighbouring zones.
 *   <li>{@link ZoneActivation} wakes the game and puts it to sleep, {@link ZoneStartup} loads it, and
 *     {@link ZonePersistence} saves it.
 *   <li>{@link Placements} gives solid entities their spots, and {@link SolidPublisher} sends them to the gateways.
 *   <li>{@link ZoneCheckpoint} says what another node keeps of it, in case this one crashes.
 * </ul>
 */
public final class ZoneActor implements StateMachine<ToZone> {
    /** Rules may answer each other for ever, so a zone takes no more than this many messages from itself in a tick. */
    private static final int MAX_OWN_MESSAGES = 10_000;

    public static final class State {
        /** The zone's entities. Null except during a migration. */
        private @Nullable List<EntityState> migrating;

        private final Queue<ToZone> toSelf = new ArrayDeque<>();
        private final LoopSubscribers loops = new LoopSubscribers();
        private final LeaseTable<ZoneKey> neighbours = new LeaseTable<>();
        private final OutgoingHandoffs.State handoffs = new OutgoingHandoffs.State();
        private final ZoneActivation.State activation = new ZoneActivation.State();
        private final ZonePersistence.State persistence = new ZonePersistence.State();
        private final ZoneCheckpoint.State checkpoint = new ZoneCheckpoint.State();
        private final TerrainPatches.State terrainPatches = new TerrainPatches.State();
        private final Placements.State placements = new Placements.State();
        private final SpawnedNpcs.State spawnedNpcs = new SpawnedNpcs.State();
        private final ReliableEndpoint.State endpoint = new ReliableEndpoint.State();
    }

    private final State state;
    private final WorldConfig config;
    private final ZoneEnvironment environment;
    private final Counters counters;
    private final RuleLog log;
    private final RuleSandbox sandbox;
    private final RuleRunner ruleRunner;
    private final WorldStateGate worldStates;

    private final ReliableEndpoint endpoint;
    private final DeltaPublisher deltas;
    private final FarPublisher far;
    private final SolidPublisher solids;
    private final Placements placements;
    private final GhostPublisher ghostPublisher;
    private final GhostSubscriber ghostSubscriber;
    private final OutgoingHandoffs handoffs;
    private final OwnedEntities entities;
    private final EntityTicker ticker;
    private final TrackerRequests trackerRequests;
    private final SpawnedNpcs spawnedNpcs;
    private final TerrainPatches terrainPatches;
    private final IncomingEntities incoming;
    private final ZoneActivation activation;
    private final ZoneStartup startup;
    private final ZonePersistence persistence;
    private final ZoneCheckpoint checkpoint;
    /** Set by every step, also the first after a migration. */
    private transient long lastStepMs;
    /** Counted for one tick only. */
    private transient int ownMessages;

    public ZoneActor(State state, ZoneKey key, WorldConfig config, MessageBus outside, Counters counters, long nowMs) {
        this.worldStates = new WorldStateGate(config.game(), outside);
        this.environment = new ZoneEnvironment(key, config, worldStates, nowMs);
        this.state = state;
        this.log = config.game().log().about("the zone " + key);
        this.config = config;
        this.counters = counters;
        MessageBus bus = new ZoneMessageBus(state.toSelf, environment, outside);
        this.sandbox = new RuleSandbox(log, counters::count, config.tickMs());
        this.ruleRunner = new RuleRunner(environment, sandbox, counters, this::carryOut);
        ActorAddress self = new ActorAddress.OfZone(key);
        this.endpoint = new ReliableEndpoint(state.endpoint, self, bus, counters);
        ZoneServices services = new ZoneServices(
                new ActorServices(self, config, bus, endpoint, counters),
                environment,
                ruleRunner,
                nowMs,
                new ChangedRecords());

        this.handoffs = new OutgoingHandoffs(state.handoffs, services);
        this.deltas = new DeltaPublisher(state.loops, services, handoffs);
        this.far = new FarPublisher(services);
        this.ghostPublisher = new GhostPublisher(state.neighbours, services);
        this.solids = new SolidPublisher(services);
        this.entities = new OwnedEntities(services, deltas, far, solids, ghostPublisher, handoffs);
        this.ticker = new EntityTicker(services, entities);
        this.trackerRequests = new TrackerRequests(services, entities, deltas);
        this.spawnedNpcs = new SpawnedNpcs(state.spawnedNpcs, services);
        this.terrainPatches = new TerrainPatches(state.terrainPatches, services, ghostPublisher, entities);
        this.ghostSubscriber = new GhostSubscriber(services, terrainPatches);
        this.incoming = new IncomingEntities(services, terrainPatches, entities);
        this.persistence = new ZonePersistence(
                state.persistence, services, entities, spawnedNpcs, terrainPatches, this::scheduleSleep);
        this.activation = new ZoneActivation(state.activation, services, entities, persistence::runFirstStarts);
        this.startup = new ZoneStartup(services, activation, persistence, terrainPatches, ghostSubscriber);
        this.placements = new Placements(state.placements, services, entities, incoming, startup.forPlacements());
        this.checkpoint = new ZoneCheckpoint(
                state.checkpoint,
                services,
                new ZoneCheckpoint.Parts(
                        activation,
                        persistence,
                        entities,
                        handoffs,
                        spawnedNpcs,
                        this::changeDoor,
                        startup::load,
                        ghostSubscriber::open));
    }

    @Override
    public void receive(ToZone message, long nowMs) {
        if (worldStates.check(nowMs) || message instanceof ToAnyActor.StoreReply) {
            handle(message, nowMs);
        } else if (state.toSelf.size() < MAX_OWN_MESSAGES) {
            state.toSelf.add(message);
        } else {
            counters.count(Counters.Event.MAILBOX_OVERFLOWS);
        }
        handleOwn(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        if (!worldStates.check(nowMs)) {
            return;
        }
        counters.count(Counters.Event.TICKS);
        if (nowMs >= nextWakeMs() + config.tickMs()) {
            counters.count(Counters.Event.LATE_TICKS);
        }
        ownMessages = 0;
        if (activation.wake(deltas.hasSubscribers() || far.isWatched(), nowMs)) {
            persistence.sleep(nowMs);
            spawnedNpcs.removeUnsaved(nowMs);
            terrainPatches.sleep(nowMs);
            checkpoint.onSleep();
        }
        if (activation.isAsleep() && entities.isEmpty()) {
            ghostSubscriber.close(nowMs);
        }
        terrainPatches.wake(nowMs);
        endpoint.wake(nowMs);
        spawnedNpcs.wake(nowMs);
        persistence.wake(nowMs);
        ghostSubscriber.wake(nowMs);
        placements.wake(nowMs);
        entities.repathIfDue(nowMs);
        ticker.tick(nowMs);
        handleOwn(nowMs);
        entities.endTick(nowMs);
    }

    @Override
    public long nextWakeMs() {
        if (!worldStates.isOpen()) {
            return worldStates.dueMs();
        }
        long dueMs = Math.min(entities.dueMs(), Math.min(terrainPatches.dueMs(), endpoint.dueMs()));
        dueMs = Math.min(dueMs, Math.min(spawnedNpcs.dueMs(), ghostSubscriber.dueMs()));
        dueMs = Math.min(dueMs, Math.min(activation.dueMs(), persistence.dueMs()));
        dueMs = Math.min(dueMs, placements.dueMs());
        return config.tickAtOrAfter(state.toSelf.isEmpty() ? dueMs : Math.min(dueMs, lastStepMs + 1));
    }

    @Override
    public boolean isFinished() {
        return persistence.isLost()
                || (activation.isAsleep()
                        && entities.isEmpty()
                        && handoffs.isEmpty()
                        && spawnedNpcs.isEmpty()
                        && placements.dueMs() == NEVER
                        && endpoint.isIdle()
                        && !ghostPublisher.hasSubscribers()
                        && !far.hasSubscribers()
                        && persistence.isIdle()
                        && state.toSelf.isEmpty());
    }

    @Override
    public void recheck(long nowMs) {
        entities.all().forEach(owned -> entities.report(owned, nowMs));
        spawnedNpcs.forEachTracker(tracker -> tracker.recheck(nowMs));
        persistence.recheck(nowMs);
        handleOwn(nowMs);
    }

    @Override
    public void stop(long nowMs) {
        persistence.stop(nowMs);
    }

    /** Subscribers and neighbours see a new incarnation of the zone, and ask for a snapshot. */
    @Override
    public void resume(long nowMs) {
        terrainPatches.publish(false, nowMs);
        if (activation.isStarted()) {
            terrainPatches.startLoading(nowMs);
        }
        Objects.requireNonNull(state.migrating).forEach(entity -> entities.admit(entity, nowMs));
        state.migrating = null;
        entities.dueBy(nowMs + 1);
        spawnedNpcs.forEachTracker(tracker -> tracker.resume(nowMs));
        endpoint.resume(nowMs);
        persistence.resume(nowMs);
        if (!activation.isAsleep() || !entities.isEmpty()) {
            ghostSubscriber.open(nowMs);
        }
        ghostPublisher.resume(entities.all(), nowMs);
        if (deltas.hasSubscribers()) {
            startup.start(nowMs);
            deltas.resume(nowMs);
        }
        handleOwn(nowMs);
    }

    @Override
    public void prepareToMigrate(long nowMs) {
        persistence.prepareToMigrate();
        state.migrating = entities.all().stream()
                .map(OwnedEntity::toTransferState)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Without rules a zone has only avatars, which no checkpoint holds. */
    @Override
    public @Nullable Recoverable recoverable() {
        return config.game().hasRules() ? checkpoint : null;
    }

    /** The entities that this zone owns now. */
    public List<EntityState> entities() {
        return entities.all().stream().map(owned -> owned.entity).toList();
    }

    /** The entities that this zone is handing off now. */
    public List<EntityState> offeredEntities() {
        return handoffs.offered();
    }

    /** Runs a rule that is not the game's, such as a test's. The zone starts first, if it is asleep. */
    public void perform(String name, Rules.ZoneRule rule, long nowMs) {
        startup.start(nowMs);
        handleOwn(nowMs);
        ruleRunner.perform(name, rule, nowMs);
        handleOwn(nowMs);
    }

    /** The same for an entity. Returns false if that is not here, or not ready for a rule. */
    public boolean perform(String name, long id, Rules.EntityRule<Subject> rule, long nowMs) {
        OwnedEntity owned = entities.find(id);
        if (owned == null || !owned.isReady()) {
            return false;
        }
        entities.apply(owned, entity -> ruleRunner.perform(name, entity, rule, nowMs), nowMs);
        entities.reportFate(id, owned.entity.epoch(), nowMs);
        handleOwn(nowMs);
        return true;
    }

    /**
     * Ends each step. The doors that start rules set arrive as the zone's own messages, and players may be waiting for
     * them.
     */
    private void handleOwn(long nowMs) {
        lastStepMs = nowMs;
        if (!worldStates.check(nowMs)) {
            return;
        }
        drainOwn(nowMs);
        if (startup.runStartRulesIfLoaded(nowMs)) {
            drainOwn(nowMs);
        }
        startup.finishIfDoorsAreKnown(nowMs);
        placements.advance(nowMs);
        incoming.advance(nowMs);
        drainOwn(nowMs);
        if (config.game().kinds().haveSolids()) {
            solids.setLoaded(terrainPatches.isKnown());
            entities.noteNewSolids(nowMs);
        }
        persistence.endStep(nowMs);
    }

    private void drainOwn(long nowMs) {
        for (; ownMessages < MAX_OWN_MESSAGES && !state.toSelf.isEmpty(); ownMessages++) {
            handle(state.toSelf.remove(), nowMs);
        }
        if (ownMessages == MAX_OWN_MESSAGES && !state.toSelf.isEmpty()) {
            ownMessages++;
            // The arrival of many saved NPCs takes several ticks too, and is no rule's doing.
            if (state.toSelf.stream()
                    .anyMatch(waiting -> waiting instanceof ToZone.Forward || waiting instanceof ToAnyActor.Messages)) {
                sandbox.overLimit("messages among its zone's entities wait for the next tick");
            }
        }
    }

    private void handle(ToZone message, long nowMs) {
        if (message instanceof ToZone.Moves moves) {
            trackerRequests.runMoves(moves, nowMs);
        } else if (message instanceof ToZone.Commands commands) {
            trackerRequests.runCommands(commands, nowMs);
        } else if (message instanceof ToZone.Ghosts ghosts) {
            ghostSubscriber.receive(ghosts, nowMs);
        } else if (message instanceof ToAnyActor.StoreReply storeReply) {
            persistence.receive(storeReply, nowMs);
        } else if (message instanceof ToAnyActor common) {
            if (startup.isReadyFor(common, nowMs)) {
                endpoint.receive(common, nowMs, content -> handleActorMessage(content, nowMs));
            }
        } else if (message instanceof ToZone.Forward forward) {
            trackerRequests.deliver(forward, nowMs);
        } else if (message instanceof ToZone.NpcReport npcReport) {
            persistence.receive(npcReport, nowMs);
        } else if (message instanceof ToZone.Admit admit) {
            admit(admit, nowMs);
        } else if (message instanceof ToZone.Admitted admitted) {
            handoffs.acknowledge(admitted);
        } else if (message instanceof ToZone.Remove remove) {
            trackerRequests.remove(remove, nowMs);
        } else if (message instanceof ToZone.AvatarMessagesAck ack) {
            entities.acknowledgeMessages(ack.id(), ack.number(), nowMs);
        } else if (message instanceof ToZone.ConnectionChanged changed) {
            trackerRequests.updateConnection(changed.id(), changed.connectionInfo(), nowMs);
        } else if (message instanceof ToZone.Locate locate) {
            entities.locate(locate, nowMs);
        } else if (message instanceof ToZone.Subscribe subscribe) {
            startup.start(nowMs);
            far.unsubscribe(subscribe.node(), subscribe.loop());
            deltas.subscribe(subscribe, entities.movable(), nowMs);
            entities.dueBy(nowMs + LeaseTable.LEASE_MS);
        } else if (message instanceof ToZone.SubscribeSolids subscribe) {
            solids.subscribe(subscribe, nowMs);
        } else if (message instanceof ToZone.Unsubscribe unsubscribe) {
            deltas.unsubscribe(unsubscribe.node(), unsubscribe.loop());
            far.unsubscribe(unsubscribe.node(), unsubscribe.loop());
        } else if (message instanceof ToZone.SubscribeFar subscribeFar) {
            subscribe(subscribeFar, nowMs);
        } else if (message instanceof ToZone.SubscribeGhosts subscribeGhosts) {
            ghostPublisher.subscribe(subscribeGhosts, entities.all(), nowMs);
            entities.dueBy(nowMs + LeaseTable.LEASE_MS);
        } else if (message instanceof ToZone.ViewInventory view) {
            persistence.receive(view, nowMs);
        } else if (message instanceof ToZone.LoadPin) {
            persistence.loadPin(startup::pinAndStart, nowMs);
        } else if (message instanceof ToZone.StayAwake stayAwake) {
            if (stayAwake.start()) {
                startup.start(nowMs);
            } else if (!activation.isAsleep()) {
                activation.hold(nowMs);
            }
        }
    }

    /**
     * A new subscriber starts the zone, since only its start rules and its save can tell whether it has anything to see.
     * A renewal does not, so a zone that has nothing goes back to sleep.
     */
    private void subscribe(ToZone.SubscribeFar request, long nowMs) {
        if (request.needsSnapshot()) {
            startup.start(nowMs);
        }
        deltas.unsubscribe(request.node(), request.loop());
        far.subscribe(request, nowMs);
        entities.dueBy(nowMs + LeaseTable.LEASE_MS);
    }

    private void scheduleSleep(long nowMs) {
        activation.scheduleSleep(nowMs);
    }

    private void changeDoor(ActorMessage.TerrainChange change, long nowMs) {
        activation.scheduleSleep(nowMs);
        if (terrainPatches.patch(persistence.resolve(change), nowMs)) {
            persistence.onPatched(change);
            checkpoint.onDoorChanged(change);
        } else {
            // The rule could not see the limit from its zone. Its other effects stand, and it is logged as failed.
            counters.count(RuleSandbox.Fault.RULES_FAILED);
            String problem =
                    "cannot change the door " + change.patch() + ", since its zone has " + TerrainPatches.MAX_PATCHES;
            log.failed(change.rule(), new IllegalStateException(problem + " doors. A solid kind has no such limit."));
        }
    }

    private void handleActorMessage(ActorMessage.Content content, long nowMs) {
        if (content instanceof ActorMessage.InventoryUpdate update) {
            persistence.receive(update, nowMs);
        } else if (content instanceof ActorMessage.ForSaves forSaves) {
            persistence.receive(forSaves, nowMs);
        } else if (content instanceof ActorMessage.ForRule forRule) {
            persistence.forward(forRule, nowMs);
        } else if (content instanceof ActorMessage.ForSpots forSpots) {
            placements.receive(forSpots, nowMs);
        } else if (content instanceof ActorMessage.TerrainChange terrainChange) {
            changeDoor(terrainChange, nowMs);
        } else if (content instanceof ActorMessage.ZoneMessage zoneMessage) {
            ruleRunner.runZoneMessage(zoneMessage, nowMs);
        } else if (content instanceof ActorMessage.ReadRecords read) {
            persistence.read(read, nowMs);
        } else if (content instanceof ActorMessage.Transact transact) {
            persistence.transact(transact, nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        for (RuleEntity npc : effects.spawns()) {
            activation.scheduleSleep(nowMs);
            if (spawnedNpcs.spawn(npc, nowMs)) {
                persistence.onSpawned(npc.id(), nowMs);
            } else {
                sandbox.overLimit("its NPC does not appear, since the zone or the node has its limit");
            }
        }
        effects.pinned().ifPresent(pinned -> {
            activation.setPinned(pinned, nowMs);
            persistence.setPinned(pinned);
        });
        if (config.game().kinds().haveSolids()) {
            effects.envelopes().replaceAll(envelope -> placements.claimFor(envelope, nowMs));
        }
        endpoint.carryOut(effects, sandbox, nowMs);
    }

    private void admit(ToZone.Admit admit, long nowMs) {
        EntityState entity = admit.entity();
        if (!entities.knows(entity.id(), entity.epoch())) {
            ghostSubscriber.open(nowMs);
            if (!entity.isNpc()) {
                startup.start(nowMs);
                activation.noteArrival(nowMs);
            } else if (environment.lasts(entity)) {
                activation.scheduleSleep(nowMs);
            }
        }
        placements.request(admit, nowMs);
    }
}
