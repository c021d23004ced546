package dev.plesio.server.core.zone;

import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.rules.runtime.Effects;
import dev.plesio.server.core.rules.runtime.RuleRunner;
import dev.plesio.server.core.rules.runtime.RuleSandbox;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migratable;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import dev.plesio.server.core.zone.ghosts.GhostSubscriber;
import dev.plesio.server.core.zone.handoff.IncomingEntities;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import java.util.List;

/**
 * The actor of one square of a world. It hands each message to one of its parts, and runs them in order on a tick,
 * which comes only when something is due.
 *
 * <ul>
 *   <li>{@link OwnedEntities} holds its entities. {@link IncomingEntities} and {@link OutgoingHandoffs} take them
 *     across its borders.
 *   <li>{@link TrackerRequests} gets players' commands, which {@link CommandProcessor} accepts or refuses.
 *   <li>{@link EntityTicker} runs timers, paths and triggers.
 *   <li>{@link DeltaPublisher} sends the changes to the gateways, and {@link GhostPublisher} to the neighbouring zones.
 *   <li>{@link ZoneActivation} starts the game and puts it to sleep, and {@link ZonePersistence} saves it.
 * </ul>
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
        private final SpawnedNpcs.State spawnedNpcs = new SpawnedNpcs.State();
        private final ReliableEndpoint.State endpoint = new ReliableEndpoint.State();
    }

    private final State state;
    private final ZoneKey key;
    private final WorldConfig config;
    private final ZoneMessageBus bus;
    private final Counters counters;
    private final RuleSandbox sandbox;
    private final RuleRunner ruleRunner;

    private final EntityUpdater updater;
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

    public ZoneActor(State state, ZoneKey key, WorldConfig config, MessageBus outside, Counters counters, long nowMs) {
        ZoneEnvironment environment = new ZoneEnvironment(key, config, nowMs);
        this.state = state;
        this.key = key;
        this.config = config;
        this.counters = counters;
        this.bus = new ZoneMessageBus(state.bus, environment, outside);
        this.sandbox = new RuleSandbox(
                config.game().log().about("the zone " + key), counters::count, config.tickMs(), counters.quotas());

        this.ruleRunner = new RuleRunner(config.game(), environment, sandbox, this::carryOut);
        ActorAddress self = new ActorAddress.OfZone(key);
        this.endpoint = new ReliableEndpoint(state.endpoint, self, bus, counters);
        ZoneServices services = new ZoneServices(
                new ActorServices(self, config, bus, endpoint, counters), environment, ruleRunner, nowMs);
        this.updater = new EntityUpdater(services);
        this.deltas = new DeltaPublisher(state.deltas, services);
        this.ghostPublisher = new GhostPublisher(state.ghostPublisher, services);
        this.handoffs = new OutgoingHandoffs(state.handoffs, services);
        this.entities = new OwnedEntities(state.entities, services, deltas, ghostPublisher, handoffs);
        this.ticker = new EntityTicker(services, updater, entities);
        this.trackerRequests = new TrackerRequests(services, updater, entities, ticker);
        this.spawnedNpcs = new SpawnedNpcs(state.spawnedNpcs, services);
        this.terrainPatches = new TerrainPatches(state.terrainPatches, services);
        this.patchUpdates =
                new TerrainPatchUpdates(services, terrainPatches, deltas, ghostPublisher, entities, ticker, updater);
        this.ghostSubscriber = new GhostSubscriber(services, patchUpdates);
        this.incoming = new IncomingEntities(services, terrainPatches, patchUpdates, updater, entities);
        this.activation = new ZoneActivation(state.activation, services, entities, deltas);
        this.persistence = new ZonePersistence(state.persistence, services, updater, spawnedNpcs, patchUpdates);
    }

    @Override
    public void receive(ToZone message, long nowMs) {
        handle(message, nowMs);
        handleOwn(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        counters.count(Counters.Event.TICKS);
        if (nowMs >= nextWakeMs() + config.tickMs()) {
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
        ticker.tick(nowMs);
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
        return config.tickAtOrAfter(bus.isEmpty() ? dueMs : Math.min(dueMs, lastStepMs + 1));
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
        spawnedNpcs.resume(nowMs);
        endpoint.resume(nowMs);
        if (!activation.isAsleep() || !entities.isEmpty()) {
            subscribeToGhosts(nowMs);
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
        ruleRunner.perform(name, rule, nowMs);
        handleOwn(nowMs);
    }

    /** The same for an entity. Returns false if that is not here, or not ready for a rule. */
    public boolean perform(String name, long id, Rules.EntityRule<Subject> rule, long nowMs) {
        OwnedEntity owned = entities.find(id);
        if (owned == null || !owned.isReady()) {
            return false;
        }
        ticker.apply(owned, entity -> ruleRunner.perform(name, entity, rule, nowMs), nowMs);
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
        if (message instanceof ToZone.Moves moves) {
            trackerRequests.runMoves(moves, nowMs);
        } else if (message instanceof ToZone.Commands commands) {
            entities.acknowledgeMessages(commands.id(), commands.avatarMessagesAck(), nowMs);
            trackerRequests.runCommands(commands, nowMs);
        } else if (message instanceof ToZone.Ghosts ghosts) {
            ghostSubscriber.receive(ghosts, nowMs);
        } else if (message instanceof ToAnyActor.StoreReply storeReply) {
            persistence.receive(storeReply, nowMs);
        } else if (message instanceof ToAnyActor common) {
            endpoint.receive(common, nowMs, content -> handleActorMessage(content, nowMs));
        } else if (message instanceof ToZone.Forward forward) {
            trackerRequests.deliver(forward, nowMs);
        } else if (message instanceof ToZone.NpcReport npcReport) {
            spawnedNpcs.receive(npcReport, nowMs).ifPresent(gone -> persistence.onNpcRemoved(gone, nowMs));
            persistence.changed(nowMs);
        } else if (message instanceof ToZone.Admit admit) {
            admit(admit, nowMs);
        } else if (message instanceof ToZone.Admitted admitted) {
            handoffs.acknowledge(admitted, nowMs);
        } else if (message instanceof ToZone.Remove remove) {
            trackerRequests.remove(remove, nowMs);
        } else if (message instanceof ToZone.AvatarMessagesAck ack) {
            entities.acknowledgeMessages(ack.id(), ack.number(), nowMs);
        } else if (message instanceof ToZone.ConnectionChanged connectionChanged) {
            trackerRequests.updateConnection(connectionChanged, nowMs);
        } else if (message instanceof ToZone.Locate locate) {
            entities.locate(locate, nowMs);
        } else {
            handleSubscriber(message, nowMs);
        }
    }

    /** For messages from those who subscribe to this zone, or need it awake. */
    private void handleSubscriber(ToZone message, long nowMs) {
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
        } else if (message instanceof ToZone.StayAwake stayAwake) {
            if (stayAwake.start()) {
                start(nowMs);
            } else if (!activation.isAsleep()) {
                activation.hold(nowMs);
            }
        }
    }

    private void start(long nowMs) {
        if (activation.start(nowMs)) {
            subscribeToGhosts(nowMs);
            patchUpdates.start(nowMs);
            ruleRunner.startZone(nowMs);
            persistence.start(nowMs);
        }
    }

    private void subscribeToGhosts(long nowMs) {
        if (config.game().hasRules()) {
            ghostSubscriber.open(nowMs);
        }
    }

    private void handleActorMessage(ActorMessage.Content content, long nowMs) {
        if (content instanceof ActorMessage.ForRule forRule) {
            spawnedNpcs.forward(forRule, nowMs);
        } else if (content instanceof ActorMessage.TerrainChange terrainChange) {
            scheduleSleep(nowMs);
            Patch patch = persistence.resolve(terrainChange, nowMs);
            patchUpdates.patch(patch, nowMs);
            if (!terrainPatches.own().contains(patch)) {
                config.game()
                        .log()
                        .about("the zone " + key)
                        .overLimit(
                                ReliableEndpoint.senderOf(terrainChange),
                                "its door does not change, since the zone has " + TerrainPatches.MAX_PATCHES);
            }
        } else if (content instanceof ActorMessage.Transact transact) {
            persistence.transact(transact, nowMs);
        }
    }

    /** What a rule leaves in a sleeping zone is cleaned up at its next sleep, and does not start its game. */
    private void scheduleSleep(long nowMs) {
        if (activation.isAsleep()) {
            activation.hold(nowMs);
        }
    }

    private void carryOut(Effects effects, long nowMs) {
        for (RuleEntity npc : effects.spawns()) {
            scheduleSleep(nowMs);
            if (!spawnedNpcs.spawn(updater.createNpc(npc, nowMs), nowMs)) {
                sandbox.overLimit("its NPC does not appear, since the zone or the node has its limit");
            }
        }
        effects.pinned().ifPresent(pinned -> activation.setPinned(pinned, nowMs));
        endpoint.carryOut(effects, sandbox, nowMs);
    }

    private void admit(ToZone.Admit admit, long nowMs) {
        EntityState entity = admit.entity();
        if (!entities.knows(entity.id(), entity.epoch())) {
            subscribeToGhosts(nowMs);
            if (!entity.isNpc()) {
                start(nowMs);
                activation.noteArrival(nowMs);
            }
        }
        incoming.request(admit, nowMs);
    }
}
