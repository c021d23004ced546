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
import dev.plesio.server.core.social.PresencePublisher;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.List;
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

    public record Snapshot(
            SessionArbiter.Snapshot logins,
            PlayerLifecycle.Snapshot lifecycle,
            CharacterPersistence.Snapshot persistence,
            EntityTracker.Snapshot tracker,
            ReliableEndpoint.Snapshot endpoint,
            PlayerMessaging.Snapshot messaging,
            PresenceSubscriber.Snapshot lists,
            List<Long> followers,
            long expiryMs) {}

    private final long id;
    private final WorldConfig rules;
    private final MessageBus bus;
    private final ReliableEndpoint endpoint;
    private final EntityTracker tracker;
    private final PlayerMessaging messaging;
    private final PresenceSubscriber presenceSubscriber;
    private final PresencePublisher presencePublisher;
    private final SessionArbiter sessions;
    private final CharacterPersistence persistence;
    private final PlayerLifecycle lifecycle;
    private final DelayedAck delayedAck = new DelayedAck();

    private long expiryMs;
    private boolean finished;
    private @Nullable EntityState listedFor;
    private @Nullable ZoneRange localList;

    public PlayerActor(long id, WorldConfig rules, MessageBus bus, Counters counters, long nowMs) {
        this.id = id;
        this.rules = rules;
        this.bus = bus;
        this.endpoint = new ReliableEndpoint(new ActorAddress.OfPlayer(id), bus, counters);
        this.tracker = new EntityTracker(id, bus, endpoint, counters);
        this.messaging = new PlayerMessaging(id, bus, counters);
        this.presenceSubscriber = new PresenceSubscriber(id, bus, messaging);
        this.presencePublisher = new PresencePublisher(id, rules, bus);
        this.sessions = new SessionArbiter(id, bus, endpoint);
        this.persistence = new CharacterPersistence(id, rules, bus, endpoint, tracker, messaging, counters);
        this.lifecycle = new PlayerLifecycle(
                id, rules, sessions, endpoint, tracker, messaging, presenceSubscriber, persistence, counters);
        this.expiryMs = nowMs + LEASE_MS;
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
            expiryMs = Math.max(expiryMs, nowMs + MEMORY_MS);
        } else if (message instanceof ToAnyActor.StoreReply storeReply) {
            persistence.saveWriter.receive(storeReply, nowMs);
        } else if (message instanceof ToAnyActor common) {
            endpoint.receive(common, nowMs, content -> takeActorMessage(content, nowMs));
        } else if (message instanceof ToPlayer.Follow follow) {
            presencePublisher.add(follow.follower(), lifecycle.present(), nowMs);
        } else if (message instanceof ToPlayer.Presence presence) {
            presenceSubscriber.hear(presence, nowMs);
        } else {
            hearFromZone(message, nowMs);
        }
        advance(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        tracker.retryIfDue(nowMs);
        persistence.saveWriter.wake(nowMs);
        advance(nowMs);
        if (expiryMs <= nowMs) {
            expiryMs = nowMs + MEMORY_MS;
            finished |= !tracker.isInWorld()
                    && messaging.isEmpty()
                    && presencePublisher.isEmpty()
                    && endpoint.isIdle()
                    && persistence.saveWriter.isIdle();
            // An avatar from this Player's last life, which no connection has claimed.
            tracker.remove(nowMs);
        }
        endpoint.wake(nowMs);
        messaging.retry(nowMs);
        presenceSubscriber.renewIfDue(nowMs);
        presencePublisher.tellIfDue(lifecycle.present(), nowMs);
    }

    @Override
    public long nextWakeMs() {
        return Math.min(
                Math.min(Math.min(expiryMs, lifecycle.dueMs()), Math.min(tracker.retryMs(), endpoint.dueMs())),
                Math.min(
                        Math.min(messaging.retryMs(), persistence.saveWriter.dueMs()),
                        Math.min(presenceSubscriber.renewMs(), presencePublisher.dueMs())));
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    public void recheck(long nowMs) {
        tracker.recheck(nowMs);
    }

    @Override
    public void stop(long nowMs) {
        persistence.saveWriter.stop(sessions.login(), nowMs);
    }

    @Override
    public void begin(@Nullable Object snapshot, long nowMs) {
        if (snapshot instanceof Snapshot bag) {
            sessions.unpack(bag.logins);
            lifecycle.unpack(bag.lifecycle);
            persistence.unpack(bag.persistence);
            tracker.unpack(bag.tracker, nowMs);
            endpoint.unpack(bag.endpoint, nowMs);
            messaging.unpack(bag.messaging, nowMs);
            presenceSubscriber.unpack(bag.lists, nowMs);
            presencePublisher.unpack(bag.followers, nowMs);
            expiryMs = bag.expiryMs;
        }
    }

    @Override
    public void conclude(long nowMs) {
        persistence.saveWriter.conclude(nowMs);
    }

    @Override
    public boolean awaitsStore() {
        return persistence.saveWriter.awaitsStore();
    }

    @Override
    public Object pack() {
        return new Snapshot(
                sessions.pack(),
                lifecycle.pack(),
                persistence.pack(),
                tracker.pack(),
                endpoint.pack(),
                messaging.pack(),
                presenceSubscriber.pack(),
                presencePublisher.pack(),
                expiryMs);
    }

    /** Empty unless it is in the world. */
    public Optional<PlayerSummary> summary() {
        return Optional.ofNullable(lifecycle.present()).map(entity -> {
            WorldInfo world = rules.info(entity.zone().world());
            return new PlayerSummary(
                    entity,
                    sessions.isLive(),
                    ZoneRange.along(entity.track(world), entity.zone().world(), world),
                    presenceSubscriber.groups());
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
        if (persistence.saveWriter.isLost()) {
            sessions.dismiss(Farewell.FAREWELL_UNAVAILABLE);
            finished = true;
            return;
        }
        if (lifecycle.advance(nowMs)) {
            tellStatus();
        }
        if (!lifecycle.isVacant()) {
            expiryMs = NEVER;
        } else if (expiryMs == NEVER) {
            expiryMs = nowMs + MEMORY_MS;
        }
    }

    private void takeActorMessage(ActorMessage.Content content, long nowMs) {
        if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            persistence.stocked(inventoryUpdate.inventory(), nowMs);
        } else if (content instanceof ActorMessage.ForRule mail) {
            tracker.forward(mail, nowMs);
        } else if (content instanceof ActorMessage.ForClient mail) {
            messaging.tellClient(mail.clientMessage(), nowMs);
        } else if (content instanceof ActorMessage.GroupUpdate news) {
            presenceSubscriber.hear(news, nowMs);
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
            presenceSubscriber.become(shown.gameplay().lists(), nowMs);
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
