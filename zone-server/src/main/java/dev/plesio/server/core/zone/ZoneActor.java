package dev.plesio.server.core.zone;

import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.rules.query.EntityIndex;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migratable;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import dev.plesio.server.core.zone.ghosts.GhostSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import dev.plesio.server.core.zone.handoff.IncomingEntities;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One square of a world. It hands each message to one of its parts, and wakes them in order on a tick, which comes only
 * when something is due. {@link OwnedEntities} owns its entities, {@link TrackerRequests} serves their keepers, {@link EntityTicker}
 * runs what falls due for them, and {@link DeltaPublisher} and {@link GhostPublisher} tell watchers and neighbours what changed.
 */
public final class ZoneActor implements Migratable<ToZone> {
    /** Rules may answer each other for ever, so a zone takes no more than this many messages from itself in a tick. */
    private static final int MAX_OWN_MESSAGES = 10_000;

    public static final class State {
        private final OwnedEntities.State entities = new OwnedEntities.State();
        private final OutgoingHandoffs.State handoffs = new OutgoingHandoffs.State();
        private final ZoneActivation.State activation = new ZoneActivation.State();
        private final ZonePersistence.State persistence = new ZonePersistence.State();
        private final ZoneMessageBus.State bus = new ZoneMessageBus.State();
        private final TerrainPatches.State terrainPatches = new TerrainPatches.State();
        private final DeltaPublisher.State deltas = new DeltaPublisher.State();
        private final GhostPublisher.State ghostPublisher = new GhostPublisher.State();
        private List<EntityTracker.Snapshot> spawnedNpcs = List.of();
        private ReliableEndpoint.@Nullable Snapshot endpoint;
    }

    private final State state;
    private final ZoneKey key;
    private final WorldConfig rules;
    private final ZoneMessageBus bus;
    private final Counters counters;
    private final RuleSandbox sandbox;
    private final ZoneEnvironment environment;
    private final CommandProcessor processor;
    private final ReliableEndpoint endpoint;
    private final DeltaPublisher deltas;
    private final GhostPublisher ghostPublisher;
    private final GhostSubscriber ghostSubscriber;
    private final OutgoingHandoffs handoffs;
    private final OwnedEntities entities;
    private final EntityTicker ticker;
    private final TrackerRequests trackerRequests;
    private final SpawnedNpcs spawnedNpcs;
    private final TerrainPatches terrainPatches;
    private final TerrainPatchUpdates patchUpdates;
    private final IncomingEntities incoming;
    private final ZoneActivation activation;
    private final ZonePersistence persistence;
    /** Set by every step, also the first after a migration. */
    private transient long lastStepMs;
    /** Counted for one tick only. */
    private transient int ownMessages;

    public ZoneActor(ZoneKey key, WorldConfig rules, MessageBus outside, Counters counters, long nowMs) {
        this(new State(), key, rules, outside, counters, nowMs);
    }

    public ZoneActor(State state, ZoneKey key, WorldConfig rules, MessageBus outside, Counters counters, long nowMs) {
        WorldInfo world = rules.info(key.world());
        NpcIds ids = new NpcIds(key, world);
        double rangeM = rules.game().rangeM(world);
        EntityIndex index = new EntityIndex(
                key,
                2L * rules.maxRewindMs()
                        + rules.latencyTargetMs()
                        + 2L * world.rules().smoothingTimeMs());
        RandomGenerator random =
                new SplittableRandom(nowMs ^ (long) key.toString().hashCode() << 32);
        this.state = state;
        this.key = key;
        this.rules = rules;
        this.counters = counters;
        this.bus = new ZoneMessageBus(state.bus, key, ids, outside);
        this.sandbox = new RuleSandbox(
                rules.game().log().about("the zone " + key), counters::count, rules.tickMs(), counters.quotas());
        this.environment = new ZoneEnvironment(
                key,
                world,
                rules.maps(),
                rules.spawnPoints()::placeFor,
                ids,
                index,
                rangeM,
                rules.latencyTargetMs(),
                random);
        this.processor = new CommandProcessor(
                rules, environment, new RuleRunner(rules.game(), environment, sandbox, this::carryOut), counters);
        this.endpoint = new ReliableEndpoint(new ActorAddress.OfZone(key), bus, counters);
        this.deltas = new DeltaPublisher(state.deltas, key, nowMs, bus);
        this.ghostPublisher = new GhostPublisher(state.ghostPublisher, key, nowMs, world.grid(), rangeM, bus);
        this.handoffs = new OutgoingHandoffs(state.handoffs, key, bus, counters);
        this.entities =
                new OwnedEntities(state.entities, environment, nowMs, deltas, ghostPublisher, handoffs, bus, counters);
        this.ticker = new EntityTicker(rules, environment, processor, entities);
        this.trackerRequests = new TrackerRequests(rules, processor, entities, ticker);
        this.spawnedNpcs = new SpawnedNpcs(bus, endpoint, counters);
        this.terrainPatches = new TerrainPatches(state.terrainPatches, key, world, counters);
        this.patchUpdates = new TerrainPatchUpdates(
                terrainPatches, environment, deltas, ghostPublisher, entities, ticker, processor);
        this.ghostSubscriber = new GhostSubscriber(environment, index, patchUpdates::set, bus, counters);
        this.incoming =
                new IncomingEntities(rules.game().hasRules(), terrainPatches, patchUpdates, processor, entities, bus);
        this.activation = new ZoneActivation(state.activation, environment, entities, deltas, ids, bus);
        this.persistence = new ZonePersistence(
                state.persistence,
                rules,
                environment,
                processor,
                spawnedNpcs,
                patchUpdates::patch,
                bus,
                endpoint,
                counters);
    }

    @Override
    public void receive(ToZone message, long nowMs) {
        handle(message, nowMs);
        handleOwn(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        counters.count(Counters.Event.TICKS);
        if (nowMs >= nextWakeMs() + rules.tickMs()) {
            counters.count(Counters.Event.LATE_TICKS);
        }
        ownMessages = 0;
        if (activation.wake(nowMs)) {
            persistence.sleep(nowMs);
            spawnedNpcs.removeAll(nowMs);
            patchUpdates.sleep(nowMs);
        }
        if (activation.isAsleep() && entities.isEmpty()) {
            ghostSubscriber.close(nowMs);
            patchUpdates.forgetNeighbours(nowMs);
        }
        patchUpdates.wake(nowMs);
        endpoint.wake(nowMs);
        spawnedNpcs.wake(nowMs);
        persistence.wake(nowMs);
        ghostSubscriber.wake(nowMs);
        entities.runRoutines(ticker, nowMs);
        handleOwn(nowMs);
        entities.tick(nowMs);
        handleOwn(nowMs);
    }

    @Override
    public long nextWakeMs() {
        long dueMs = Math.min(
                Math.min(
                        Math.min(entities.dueMs(), patchUpdates.dueMs()),
                        Math.min(endpoint.dueMs(), spawnedNpcs.dueMs())),
                Math.min(Math.min(ghostSubscriber.dueMs(), activation.dueMs()), persistence.dueMs()));
        return rules.tickAtOrAfter(bus.isEmpty() ? dueMs : Math.min(dueMs, lastStepMs + 1));
    }

    @Override
    public boolean isFinished() {
        return persistence.isLost()
                || (activation.isAsleep()
                        && entities.isEmpty()
                        && handoffs.isEmpty()
                        && spawnedNpcs.isEmpty()
                        && endpoint.isIdle()
                        && !ghostPublisher.hasSubscribers()
                        && persistence.isIdle()
                        && bus.isEmpty());
    }

    @Override
    public void recheck(long nowMs) {
        entities.all().forEach(owned -> entities.report(owned, nowMs));
        spawnedNpcs.recheck(nowMs);
        handleOwn(nowMs);
    }

    @Override
    public void stop(long nowMs) {
        persistence.stop(nowMs);
    }

    @Override
    public Object state() {
        state.spawnedNpcs = spawnedNpcs.pack();
        state.endpoint = endpoint.pack();
        return state;
    }

    /** Subscribers and neighbours see a new incarnation of the zone, and ask for a snapshot. */
    @Override
    public void resume(long nowMs) {
        boolean wasAwake = persistence.isAwake();
        List<EntityState> migrated = entities.takeMigrated();
        patchUpdates.resume(nowMs);
        migrated.forEach(entity -> entities.admit(entity, nowMs));
        entities.dueBy(nowMs + 1);
        spawnedNpcs.unpack(state.spawnedNpcs, nowMs);
        endpoint.unpack(Objects.requireNonNull(state.endpoint), nowMs);
        if (!activation.isAsleep() || !entities.isEmpty()) {
            listen(nowMs);
        }
        ghostPublisher.resume(entities.all(), nowMs);
        if (deltas.hasSubscribers()) {
            start(nowMs);
            deltas.resume(nowMs);
        }
        if (wasAwake && !terrainPatches.areKnown(key)) {
            patchUpdates.start(nowMs);
        }
        handleOwn(nowMs);
    }

    @Override
    public void prepareToMigrate(long nowMs) {
        persistence.saveIfDirty(nowMs);
    }

    @Override
    public boolean awaitsStore() {
        return persistence.awaitsStore();
    }

    /** The entities that this zone owns now. */
    public List<EntityState> entities() {
        return entities.all().stream().map(owned -> owned.entity).toList();
    }

    /** Runs a rule that is not the game's, such as a test's. The zone starts first, if it is asleep. */
    public void perform(String name, Rules.ZoneRule rule, long nowMs) {
        start(nowMs);
        handleOwn(nowMs);
        processor.ruleRunner.perform(name, rule, nowMs);
        handleOwn(nowMs);
    }

    /** The same for a resident. Returns false if that is not here, or not ready for a rule. */
    public boolean perform(String name, long id, Rules.EntityRule<Subject> rule, long nowMs) {
        OwnedEntity owned = entities.find(id);
        if (owned == null || !owned.isReady()) {
            return false;
        }
        ticker.apply(owned, entity -> processor.ruleRunner.perform(name, entity, rule, nowMs), nowMs);
        entities.answer(id, owned.entity.epoch(), nowMs);
        handleOwn(nowMs);
        return true;
    }

    /** The doors that start rules set are among the zone's own messages, and players may have waited for them. */
    private void handleOwn(long nowMs) {
        lastStepMs = nowMs;
        drainOwn(nowMs);
        if (persistence.knowsDoors()) {
            patchUpdates.finishStart(nowMs);
        }
        incoming.advance(nowMs);
        drainOwn(nowMs);
    }

    private void drainOwn(long nowMs) {
        for (; ownMessages < MAX_OWN_MESSAGES && !bus.isEmpty(); ownMessages++) {
            handle(bus.take(), nowMs);
        }
        if (ownMessages == MAX_OWN_MESSAGES && !bus.isEmpty()) {
            ownMessages++;
            sandbox.overLimit("messages among its zone's entities wait for the next tick");
        }
    }

    private void handle(ToZone message, long nowMs) {
        if (message instanceof ToZone.Commands commands) {
            entities.forgetPendingMessages(commands.id(), commands.dispatched(), nowMs);
            trackerRequests.obey(commands, nowMs);
        } else if (message instanceof ToZone.Ghosts ghosts) {
            ghostSubscriber.receive(ghosts, nowMs);
        } else if (message instanceof ToAnyActor.StoreReply storeReply) {
            persistence.receive(storeReply, nowMs);
        } else if (message instanceof ToAnyActor common) {
            endpoint.receive(common, nowMs, content -> takeActorMessage(content, nowMs));
        } else if (message instanceof ToZone.Forward forward) {
            trackerRequests.deliver(forward, nowMs);
        } else if (message instanceof ToZone.NpcReport npcReport) {
            spawnedNpcs.hear(npcReport, nowMs).ifPresent(gone -> persistence.retire(gone, nowMs));
            persistence.touch(nowMs);
        } else if (message instanceof ToZone.Admit admit) {
            admit(admit, nowMs);
        } else if (message instanceof ToZone.Admitted admitted) {
            handoffs.acknowledge(admitted, nowMs);
        } else if (message instanceof ToZone.Remove remove) {
            trackerRequests.remove(remove, nowMs);
        } else if (message instanceof ToZone.Dispatched dispatched) {
            entities.forgetPendingMessages(dispatched.id(), dispatched.number(), nowMs);
        } else if (message instanceof ToZone.ConnectionChanged connectionChanged) {
            trackerRequests.restate(connectionChanged, nowMs);
        } else if (message instanceof ToZone.Locate locate) {
            entities.seek(locate, nowMs);
        } else {
            attend(message, nowMs);
        }
    }

    /** Serves those who listen to this zone, or need it awake. */
    private void attend(ToZone message, long nowMs) {
        if (message instanceof ToZone.Subscribe subscribe) {
            start(nowMs);
            entities.dueBy(deltas.subscribe(
                    subscribe,
                    () -> entities.all().stream().map(owned -> owned.entry).toList(),
                    handoffs::departures,
                    nowMs));
        } else if (message instanceof ToZone.Unsubscribe unsubscribe) {
            deltas.unsubscribe(unsubscribe);
        } else if (message instanceof ToZone.SubscribeGhosts subscribeGhosts) {
            entities.dueBy(ghostPublisher.subscribe(subscribeGhosts, entities.all(), nowMs));
        } else if (message instanceof ToZone.StayAwake streamId) {
            if (streamId.start()) {
                start(nowMs);
            } else if (!activation.isAsleep()) {
                activation.hold(nowMs);
            }
        }
    }

    private void start(long nowMs) {
        if (activation.start(nowMs)) {
            listen(nowMs);
            patchUpdates.start(nowMs);
            processor.ruleRunner.startZone(nowMs);
            persistence.start(nowMs);
        }
    }

    private void listen(long nowMs) {
        if (rules.game().hasRules()) {
            ghostSubscriber.open(nowMs);
        }
    }

    private void takeActorMessage(ActorMessage.Content content, long nowMs) {
        if (content instanceof ActorMessage.ForRule mail) {
            spawnedNpcs.forward(mail, nowMs);
        } else if (content instanceof ActorMessage.TerrainChange terrainChange) {
            keepUntilSleep(nowMs);
            Patch patch = persistence.settle(terrainChange, nowMs);
            patchUpdates.patch(patch, nowMs);
            if (!terrainPatches.own().contains(patch)) {
                rules.game()
                        .log()
                        .about("the zone " + key)
                        .overLimit(
                                "The rule for " + terrainChange.rule(),
                                "its door does not change, since the zone has " + TerrainPatches.MAX_PATCHES);
            }
        } else if (content instanceof ActorMessage.Transact transact) {
            persistence.transact(transact, nowMs);
        }
    }

    /** What rules do in a zone gives it something to put away, but is no reason to stay awake. */
    private void keepUntilSleep(long nowMs) {
        if (activation.isAsleep()) {
            activation.hold(nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        for (RuleEntity npc : effects.spawns()) {
            keepUntilSleep(nowMs);
            if (!spawnedNpcs.spawn(processor.create(npc, nowMs), nowMs)) {
                sandbox.overLimit("its NPC does not appear, since the zone or the node has its limit");
            }
        }
        effects.pinned().ifPresent(pinned -> activation.setPinned(pinned, nowMs));
        endpoint.carryOut(effects, sandbox, nowMs);
    }

    private void admit(ToZone.Admit admit, long nowMs) {
        EntityState entity = admit.entity();
        if (!entities.knows(entity.id(), entity.epoch())) {
            listen(nowMs);
            if (!entity.isNpc()) {
                start(nowMs);
                activation.noteArrival(nowMs);
            }
        }
        incoming.request(admit, nowMs);
    }
}
