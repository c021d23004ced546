package dev.plesio.server.core.player;

import dev.plesio.game.Parting;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.DelayedAck;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migratable;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.runtime.ZoneRange;
import dev.plesio.server.core.social.GroupViewCache;
import dev.plesio.server.core.social.PresencePublisher;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One character: its {@link SessionArbiter}, its {@link PlayerLifecycle} in the world, its {@link CharacterPersistence} in the store, and through
 * its {@link EntityTracker} the avatar. It tells the connection the avatar's state and the zones that it should watch, and
 * keeps the player's other lists and its post.
 */
public final class PlayerActor implements Migratable<ToPlayer> {
    /** A connection attaches again every few seconds. Without that for this long, its gateway is taken for dead. */
    public static final long LEASE_MS = 15_000;

    /** After it has left, the avatar is remembered for this long, so that a late message finds it gone. */
    private static final long MEMORY_MS = 10_000;

    public static final class State {
        private final SessionArbiter.State sessions = new SessionArbiter.State();
        private final PlayerLifecycle.State lifecycle = new PlayerLifecycle.State();
        private final CharacterPersistence.State persistence = new CharacterPersistence.State();
        private EntityTracker.@Nullable Snapshot tracker;
        private ReliableEndpoint.@Nullable Snapshot endpoint;
        private PlayerMessaging.@Nullable Snapshot messaging;
        private final PresenceSubscriber.State presenceSubscriber = new PresenceSubscriber.State();
        private final PresencePublisher.State presencePublisher = new PresencePublisher.State();
        private final GroupViewCache.State groupViews = new GroupViewCache.State();
        /** When the actor stops if it has nothing left to do, or zero until it has started. */
        private long expiryMs;

        private boolean finished;
    }

    private final State state;
    private final long id;
    private final WorldConfig rules;
    private final MessageBus bus;
    private final ReliableEndpoint endpoint;
    private final EntityTracker tracker;
    private final PlayerMessaging messaging;
    private final PresenceSubscriber presenceSubscriber;
    private final PresencePublisher presencePublisher;
    private final GroupViewCache groupViews;
    private final SessionArbiter sessions;
    private final CharacterPersistence persistence;
    private final PlayerLifecycle lifecycle;
    /** Only saves messages, and learns the pace of commands again. */
    private final transient DelayedAck delayedAck = new DelayedAck();

    /** The key of the cached {@link #localList}. */
    private transient @Nullable EntityState listedFor;
    /** A cache. */
    private transient @Nullable ZoneRange localList;

    public PlayerActor(State state, long id, WorldConfig rules, MessageBus bus, Counters counters, long nowMs) {
        this.state = state;
        this.id = id;
        this.rules = rules;
        this.bus = bus;
        this.endpoint = new ReliableEndpoint(new ActorAddress.OfPlayer(id), bus, counters);
        this.tracker = new EntityTracker(id, bus, endpoint, counters);
        this.messaging = new PlayerMessaging(id, bus, counters);
        this.presenceSubscriber = new PresenceSubscriber(state.presenceSubscriber, id, bus, messaging::tellClient);
        this.presencePublisher = new PresencePublisher(state.presencePublisher, id, rules, bus);
        this.groupViews = new GroupViewCache(state.groupViews, id, messaging::tellClient, counters);
        this.sessions = new SessionArbiter(state.sessions, id, bus, endpoint);
        this.persistence =
                new CharacterPersistence(state.persistence, id, rules, bus, endpoint, tracker, messaging, counters);
        this.lifecycle = new PlayerLifecycle(
                state.lifecycle,
                id,
                rules,
                sessions,
                endpoint,
                tracker,
                messaging,
                presenceSubscriber,
                groupViews,
                persistence,
                counters);
        if (state.expiryMs == 0) {
            state.expiryMs = nowMs + LEASE_MS;
        }
    }

    @Override
    public void receive(ToPlayer message, long nowMs) {
        if (message instanceof ToPlayer.Commands commands) {
            submit(commands, nowMs);
        } else if (message instanceof ToPlayer.Attach attach) {
            attach(attach, nowMs);
        } else if (message instanceof ToPlayer.Logout logout) {
            logout(logout, nowMs);
        } else if (message instanceof ToPlayer.Delivered delivered) {
            if (sessions.isLive(delivered.session())) {
                messaging.connectionHas(delivered.number(), nowMs);
            }
        } else if (message instanceof ToPlayer.ClientMessages clientMessages) {
            messaging.receive(clientMessages, nowMs);
            // A sender that has missed the answer asks again, and must find its letters remembered.
            state.expiryMs = Math.max(state.expiryMs, nowMs + MEMORY_MS);
        } else if (message instanceof ToAnyActor.StoreReply storeReply) {
            persistence.receive(storeReply, nowMs);
        } else if (message instanceof ToAnyActor common) {
            endpoint.receive(common, nowMs, content -> takeActorMessage(content, nowMs));
        } else if (message instanceof ToPlayer.Follow follow) {
            presencePublisher.subscribe(follow.follower(), lifecycle.present(), nowMs);
        } else if (message instanceof ToPlayer.Presence presence) {
            presenceSubscriber.receive(presence, nowMs);
        } else {
            hearFromZone(message, nowMs);
        }
        advance(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        tracker.retryIfDue(nowMs);
        persistence.wake(nowMs);
        advance(nowMs);
        if (state.expiryMs <= nowMs) {
            state.expiryMs = nowMs + MEMORY_MS;
            state.finished |= !tracker.isInWorld()
                    && messaging.isEmpty()
                    && !presencePublisher.hasSubscribers()
                    && endpoint.isIdle()
                    && persistence.isIdle();
            // An avatar from this Player's last life, which no connection has claimed.
            tracker.remove(nowMs);
        }
        endpoint.wake(nowMs);
        messaging.retry(nowMs);
        presenceSubscriber.renewIfDue(nowMs);
        presencePublisher.publishIfDue(lifecycle.present(), nowMs);
    }

    @Override
    public long nextWakeMs() {
        return Math.min(
                Math.min(Math.min(state.expiryMs, lifecycle.dueMs()), Math.min(tracker.retryMs(), endpoint.dueMs())),
                Math.min(
                        Math.min(messaging.retryMs(), persistence.dueMs()),
                        Math.min(presenceSubscriber.dueMs(), presencePublisher.dueMs())));
    }

    @Override
    public boolean isFinished() {
        return state.finished;
    }

    @Override
    public void recheck(long nowMs) {
        tracker.recheck(nowMs);
    }

    @Override
    public void stop(long nowMs) {
        persistence.stop(sessions.login(), nowMs);
    }

    @Override
    public Object state() {
        state.tracker = tracker.pack();
        state.endpoint = endpoint.pack();
        state.messaging = messaging.pack();
        return state;
    }

    @Override
    public void resume(long nowMs) {
        tracker.unpack(Objects.requireNonNull(state.tracker), nowMs);
        endpoint.unpack(Objects.requireNonNull(state.endpoint), nowMs);
        messaging.unpack(Objects.requireNonNull(state.messaging), nowMs);
        presenceSubscriber.resume(nowMs);
        presencePublisher.resume(nowMs);
    }

    @Override
    public void prepareToMigrate(long nowMs) {
        persistence.saveIfDirty(nowMs);
    }

    @Override
    public boolean awaitsStore() {
        return persistence.awaitsStore();
    }

    /** Empty unless it is in the world. */
    public Optional<PlayerSummary> summary() {
        return Optional.ofNullable(lifecycle.present()).map(entity -> {
            WorldInfo world = rules.info(entity.zone().world());
            return new PlayerSummary(
                    entity,
                    sessions.isLive(),
                    ZoneRange.along(entity.track(world), entity.zone().world(), world),
                    groupViews.groups());
        });
    }

    /** Ends its login for good, and returns whether it had one. */
    public boolean expel(Farewell reason, String detail, long nowMs) {
        if (sessions.login() == 0 || sessions.isOver()) {
            return false;
        }
        sessions.tell(new ToConnection.Dismissed(reason, detail));
        lifecycle.end(reason, Parting.LOGOUT, nowMs);
        advance(nowMs);
        return true;
    }

    private void advance(long nowMs) {
        if (persistence.isLost()) {
            sessions.dismiss(Farewell.FAREWELL_UNAVAILABLE);
            state.finished = true;
            return;
        }
        if (lifecycle.advance(nowMs)) {
            tellStatus();
        }
        if (!lifecycle.isVacant()) {
            state.expiryMs = NEVER;
        } else if (state.expiryMs == NEVER) {
            state.expiryMs = nowMs + MEMORY_MS;
        }
    }

    private void takeActorMessage(ActorMessage.Content content, long nowMs) {
        if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            persistence.onInventory(inventoryUpdate.inventory(), nowMs);
        } else if (content instanceof ActorMessage.ForRule mail) {
            tracker.forward(mail, nowMs);
        } else if (content instanceof ActorMessage.ForClient mail) {
            messaging.tellClient(mail.clientMessage(), nowMs);
        } else if (content instanceof ActorMessage.GroupUpdate news) {
            groupViews.receive(news, nowMs);
        } else if (content instanceof ActorMessage.Transact transact) {
            persistence.transact(transact, nowMs);
        } else if (content instanceof ActorMessage.Linger linger) {
            lifecycle.linger(linger);
        } else if (content instanceof ActorMessage.Rejected) {
            lifecycle.reject(nowMs);
        } else if (content instanceof ActorMessage.Supersede newer
                && sessions.login() != 0
                && sessions.login() <= newer.login()) {
            lifecycle.end(Farewell.FAREWELL_REPLACED, Parting.LOGOUT, nowMs);
        }
    }

    private void submit(ToPlayer.Commands commands, long nowMs) {
        if (sessions.isLive(commands.session()) && lifecycle.attachResult() != null) {
            messaging.connectionHas(commands.delivered(), nowMs);
            if (tracker.submit(commands.commands(), nowMs)) {
                delayedAck.beat(nowMs);
            } else {
                // The connection is retrying, so it has missed a status.
                tellStatus();
            }
        }
    }

    private void attach(ToPlayer.Attach attach, long nowMs) {
        if (!sessions.isLive(attach.session())) {
            lifecycle.begin(attach, nowMs);
            return;
        }
        sessions.renew(nowMs);
        lifecycle.renew(attach);
        messaging.clientHas(attach.confirmed());
        if (attach.known() != null) {
            lifecycle.compare(attach.known(), nowMs);
        }
        EntityState entity = lifecycle.present();
        // Repeated with each of the connection's signs of life, until the zone has it.
        if (entity != null
                && attach.connectionInfo().version()
                        > entity.gameplay().connectionInfo().version()) {
            bus.toZone(entity.zone(), new ToZone.ConnectionChanged(id, attach.connectionInfo()));
        }
        tellStatus();
    }

    private void logout(ToPlayer.Logout logout, long nowMs) {
        if (sessions.isLive(logout.session())) {
            lifecycle.logOut(logout.parting(), nowMs);
        } else if (logout.last() != null && sessions.login() == 0) {
            lifecycle.endForgotten(logout.last(), logout.parting(), nowMs);
        } else if (!lifecycle.isLoggingOut(logout.session())) {
            sessions.seeOff(logout.session());
        }
    }

    private void hearFromZone(ToPlayer news, long nowMs) {
        EntityState before = tracker.entity();
        tracker.hear(news, nowMs);
        EntityState entity = tracker.entity();
        if (entity != null && (before == null || !entity.playsLike(before))) {
            tellStatus();
        }
        EntityState shown = lifecycle.present();
        if (shown != null) {
            presenceSubscriber.follow(shown.gameplay().lists().following(), nowMs);
        }
        if (entity != null) {
            tracker.noteDispatched(messaging.dispatch(entity, delayedAck.expectsAnother(nowMs), nowMs));
        }
    }

    private void tellStatus() {
        EntityState entity = lifecycle.present();
        AttachResult attachResult = lifecycle.attachResult();
        if (entity != null && attachResult != null) {
            sessions.tell(new ToConnection.Status(
                    entity.with(entity.gameplay().withoutClientMessages()), zonesAround(entity), attachResult));
        }
    }

    /** Most statuses are for a command that has moved nothing. */
    private ZoneRange zonesAround(EntityState entity) {
        EntityState listed = listedFor;
        if (localList == null || listed == null || !entity.movesLike(listed)) {
            WorldInfo world = rules.info(entity.zone().world());
            localList = ZoneRange.along(entity.track(world), entity.zone().world(), world);
        }
        listedFor = entity;
        return localList;
    }
}
