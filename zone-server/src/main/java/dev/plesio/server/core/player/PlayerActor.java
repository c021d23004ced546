package dev.plesio.server.core.player;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.AttachResult;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.DelayedAck;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.server.core.runtime.ZoneRange;
import dev.plesio.server.core.social.GroupViewCache;
import dev.plesio.server.core.social.OpenedInventory;
import dev.plesio.server.core.social.PresencePublisher;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The actor of one character. It stands between the character's connection and whichever zone has its avatar, and hands
 * each message to one of its parts:
 *
 * <ul>
 *   <li>{@link SessionArbiter} decides which connection counts, and {@link PlayerLogin} gets an avatar for it.
 *   <li>{@link EntityTracker} knows the avatar's zone, and passes commands on to it.
 *   <li>{@link PlayerLifecycle} removes the avatar after a disconnect, and {@link CharacterPersistence} saves it.
 *   <li>{@link PlayerMessaging} carries the game's messages to and from the client.
 * </ul>
 *
 * <p>After each change it sends the connection a status: the avatar's state, and its local list, which is the zones
 * that the client subscribes to.
 */
public final class PlayerActor implements StateMachine<ToPlayer> {

    /** How long the actor stays after the avatar has left, so that a late message cannot bring that back. */
    private static final long IDLE_MS = 10_000;

    public static final class State {
        private final SessionArbiter.State sessions = new SessionArbiter.State();
        private final PlayerLifecycle.State lifecycle = new PlayerLifecycle.State();
        private final PlayerLogin.State login = new PlayerLogin.State();
        private final ForgottenLogins.State forgottenLogins = new ForgottenLogins.State();
        private final AvatarSearch.State search = new AvatarSearch.State();
        private final ClientResync.State resync = new ClientResync.State();
        private final CharacterPersistence.State persistence = new CharacterPersistence.State();
        private final EntityTracker.State tracker = new EntityTracker.State();
        private final ReliableEndpoint.State endpoint = new ReliableEndpoint.State();
        private final PlayerMessaging.State messaging = new PlayerMessaging.State();
        private final PresenceSubscriber.State presenceSubscriber = new PresenceSubscriber.State();
        private final PresencePublisher.State presencePublisher = new PresencePublisher.State();
        private final OpenedInventory.State opened = new OpenedInventory.State();
        private final GroupViewCache.State groupViews = new GroupViewCache.State();
        /** When the actor stops if it has nothing left to do, or zero until it has started. */
        private long expiryMs;

        private boolean finished;
    }

    private final State state;
    private final long id;
    private final WorldConfig config;
    private final MessageBus bus;
    private final ReliableEndpoint endpoint;
    private final EntityTracker tracker;
    private final PlayerMessaging messaging;
    private final PresenceSubscriber presenceSubscriber;
    private final PresencePublisher presencePublisher;
    private final OpenedInventory opened;
    private final GroupViewCache groupViews;
    private final SessionArbiter sessions;
    private final CharacterPersistence persistence;
    private final PlayerLifecycle lifecycle;
    private final ClientResync resync;
    private final AvatarSearch search;
    private final PlayerLogin login;
    private final ForgottenLogins forgottenLogins;
    /** Only saves messages, and learns the pace of commands again. */
    private final transient DelayedAck delayedAck = new DelayedAck();

    /** The key of the cached {@link #localList}. */
    private transient @Nullable EntityState localListFor;
    /** A cache. */
    private transient @Nullable ZoneRange localList;

    public PlayerActor(State state, long id, WorldConfig config, MessageBus bus, Counters counters, long nowMs) {
        this.state = state;
        this.id = id;
        this.config = config;
        this.bus = bus;
        ActorAddress self = new ActorAddress.OfPlayer(id);
        this.endpoint = new ReliableEndpoint(state.endpoint, self, bus, counters);
        ActorServices services = new ActorServices(self, config, bus, endpoint, counters);
        this.tracker = new EntityTracker(state.tracker, id, bus, endpoint, counters);
        this.messaging = new PlayerMessaging(state.messaging, id, bus, endpoint, counters);
        this.presenceSubscriber = new PresenceSubscriber(state.presenceSubscriber, id, bus, messaging::tellClient);
        this.presencePublisher = new PresencePublisher(state.presencePublisher, id, config, bus);
        this.opened = new OpenedInventory(state.opened, id, config, bus, messaging::tellClient);
        this.groupViews = new GroupViewCache(state.groupViews, id, messaging::tellClient, counters);
        this.sessions = new SessionArbiter(state.sessions, id, bus, endpoint);
        this.persistence = new CharacterPersistence(state.persistence, services, id, tracker, messaging);
        this.lifecycle = new PlayerLifecycle(
                state.lifecycle, id, config, sessions, tracker, messaging, presenceSubscriber, persistence);
        this.resync = new ClientResync(
                state.resync, id, endpoint, tracker, messaging, presenceSubscriber, opened, groupViews, persistence);
        this.search = new AvatarSearch(state.search, id, config, bus);
        this.login = new PlayerLogin(
                state.login, id, counters, sessions, lifecycle, resync, tracker, messaging, persistence, search);
        this.forgottenLogins =
                new ForgottenLogins(state.forgottenLogins, id, bus, sessions, login, lifecycle, tracker, persistence);
        if (state.expiryMs == 0) {
            state.expiryMs = nowMs + Session.LEASE_MS;
        }
    }

    @Override
    public void receive(ToPlayer message, long nowMs) {
        if (message instanceof ToPlayer.FromConnection sent && sessions.isLive(sent.session())) {
            handleLiveSession(sent, nowMs);
        } else if (message instanceof ToPlayer.Report report) {
            handleZoneReport(report, nowMs);
        } else if (message instanceof ToPlayer.Attach attach) {
            login.begin(attach, nowMs);
        } else if (message instanceof ToPlayer.Logout logout) {
            forgottenLogins.logOut(logout, nowMs);
        } else if (message instanceof ToAnyActor.StoreReply storeReply) {
            persistence.receive(storeReply, nowMs);
        } else if (message instanceof ToAnyActor common && !messaging.isTooBusyFor(common)) {
            endpoint.receive(common, nowMs, content -> handleActorMessage(content, nowMs));
        } else if (message instanceof ToPlayer.NotLocated notLocated) {
            search.onNotLocated(notLocated.asked());
        } else if (message instanceof ToPlayer.Follow follow) {
            presencePublisher.subscribe(follow.follower(), lifecycle.present(), nowMs);
        } else if (message instanceof ToPlayer.Presence presence) {
            presenceSubscriber.receive(presence, nowMs);
        } else if (message instanceof ToPlayer.InventoryView view) {
            opened.receive(view, nowMs);
        }
        advance(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        tracker.retryIfDue(nowMs);
        persistence.wake(nowMs);
        advance(nowMs);
        if (state.expiryMs <= nowMs) {
            state.expiryMs = nowMs + IDLE_MS;
            state.finished |= !tracker.isInWorld()
                    && !presencePublisher.hasSubscribers()
                    && endpoint.isIdle()
                    && persistence.isIdle();
            // Removes an avatar from before a crash of this actor, which no connection has claimed.
            tracker.remove(nowMs);
        }
        endpoint.wake(nowMs);
        messaging.retryIfDue(nowMs);
        presenceSubscriber.renewIfDue(nowMs);
        opened.renewIfDue(lifecycle.present(), nowMs);
        presencePublisher.publishIfDue(lifecycle.present(), nowMs);
    }

    @Override
    public long nextWakeMs() {
        long ownMs = Math.min(state.expiryMs, Math.min(lifecycle.dueMs(), login.dueMs()));
        long retryMs = Math.min(tracker.retryMs(), Math.min(endpoint.dueMs(), messaging.retryMs()));
        long presenceMs = Math.min(opened.dueMs(), Math.min(presenceSubscriber.dueMs(), presencePublisher.dueMs()));
        return Math.min(Math.min(ownMs, retryMs), Math.min(presenceMs, persistence.dueMs()));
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
    public void resume(long nowMs) {
        tracker.resume(nowMs);
        endpoint.resume(nowMs);
        messaging.resume(nowMs);
        presenceSubscriber.resume(nowMs);
        presencePublisher.resume(nowMs);
        login.resume(nowMs);
        forgottenLogins.resume(nowMs);
        persistence.resume(nowMs);
    }

    @Override
    public void prepareToMigrate(long nowMs) {
        persistence.prepareToMigrate();
    }

    /** Empty unless it is in the world. */
    public Optional<PlayerSummary> summary() {
        return Optional.ofNullable(lifecycle.present())
                .map(entity -> new PlayerSummary(entity, sessions.isLive(), localListOf(entity), groupViews.groups()));
    }

    /** Ends its login for good, and returns whether it had one. */
    public boolean expel(Farewell reason, String detail, long nowMs) {
        if (sessions.login() == 0 || sessions.isOver()) {
            return false;
        }
        lifecycle.endLogin(reason, detail, nowMs);
        advance(nowMs);
        return true;
    }

    /** For a character that is offline: keeps its client from resuming a login from before a restart of this actor. */
    public void endStoredLogin(long nowMs) {
        forgottenLogins.endStoredLogin(nowMs);
    }

    private void advance(long nowMs) {
        if (persistence.isLost()) {
            sessions.dismiss(Farewell.FAREWELL_UNAVAILABLE, "");
            state.finished = true;
            return;
        }
        lifecycle.advance(nowMs);
        if (lifecycle.hasAvatar()) {
            resync.sendGapIfReady(nowMs);
        }
        if (login.advance(nowMs)) {
            sendStatus();
        }
        if (sessions.isLive() || lifecycle.hasAvatar()) {
            state.expiryMs = NEVER;
        } else if (state.expiryMs == NEVER) {
            state.expiryMs = nowMs + IDLE_MS;
        }
    }

    private void handleActorMessage(ActorMessage.Content content, long nowMs) {
        if (content instanceof ActorMessage.InventoryUpdate inventoryUpdate) {
            persistence.onInventory(inventoryUpdate.inventory(), nowMs);
        } else if (content instanceof ActorMessage.ForRule addressed) {
            tracker.forward(addressed, nowMs);
        } else if (content instanceof ActorMessage.ForClient addressed) {
            messaging.tellClient(addressed.clientMessage(), nowMs);
        } else if (content instanceof ActorMessage.GroupUpdate update) {
            groupViews.receive(update, nowMs);
        } else if (content instanceof ActorMessage.ReadRecords read) {
            persistence.read(read, nowMs);
        } else if (content instanceof ActorMessage.Transact transact) {
            persistence.transact(transact, nowMs);
        } else if (content instanceof ActorMessage.Linger linger) {
            lifecycle.linger(linger);
        } else if (content instanceof ActorMessage.Rejected) {
            lifecycle.rejectLogin(nowMs);
        } else if (content instanceof ActorMessage.Supersede newer
                && sessions.login() != 0
                && sessions.login() <= newer.login()) {
            lifecycle.endLogin(Farewell.FAREWELL_REPLACED, "", nowMs);
        }
    }

    private void handleLiveSession(ToPlayer.FromConnection message, long nowMs) {
        if (message instanceof ToPlayer.Commands commands && lifecycle.attachResult() != null) {
            messaging.acknowledgeByConnection(commands.connectionAck(), nowMs);
            if (tracker.submit(commands.commands(), nowMs)) {
                delayedAck.onCommands(nowMs);
            } else {
                // The connection is retrying, so it has missed a status.
                sendStatus();
            }
        } else if (message instanceof ToPlayer.ConnectionAck ack) {
            messaging.acknowledgeByConnection(ack.number(), nowMs);
        } else if (message instanceof ToPlayer.Attach attach) {
            keepAlive(attach, nowMs);
        } else if (message instanceof ToPlayer.Logout logout) {
            lifecycle.logOut(logout.parting(), nowMs);
        }
    }

    private void keepAlive(ToPlayer.Attach attach, long nowMs) {
        sessions.renew(attach, nowMs);
        messaging.acknowledgeByClient(attach.lastReadByClient());
        if (attach.known() != null) {
            login.reconcile(attach.known(), nowMs);
        }
        EntityState entity = lifecycle.present();
        // Sent again with each keep-alive, until the zone has it.
        if (entity != null
                && attach.connectionInfo().version()
                        > entity.gameplay().connectionInfo().version()) {
            bus.toZone(entity.zone(), new ToZone.ConnectionChanged(id, attach.connectionInfo()));
        }
        sendStatus();
    }

    private void handleZoneReport(ToPlayer.Report report, long nowMs) {
        EntityState before = tracker.entity();
        tracker.receive(report, nowMs);
        EntityState entity = tracker.entity();
        if (entity != null && (before == null || !entity.isSameForConnection(before))) {
            sendStatus();
        }
        EntityState present = lifecycle.present();
        if (present != null) {
            presenceSubscriber.follow(present.gameplay().lists().following(), nowMs);
            opened.follow(present, nowMs);
        }
        if (entity != null) {
            tracker.piggybackAck(messaging.takeFromEntity(entity, delayedAck.expectsAnother(nowMs), nowMs));
        }
    }

    private void sendStatus() {
        EntityState entity = lifecycle.present();
        AttachResult attachResult = lifecycle.attachResult();
        if (entity != null && attachResult != null) {
            sessions.sendToLive(new ToConnection.Status(
                    entity.with(entity.gameplay().withoutClientMessages()), localListOf(entity), attachResult));
        }
    }

    /** Cached, since most statuses are for a command that has moved nothing. */
    private ZoneRange localListOf(EntityState entity) {
        EntityState previous = localListFor;
        if (localList == null || previous == null || !entity.hasSameTrack(previous)) {
            WorldInfo world = config.info(entity.zone().world());
            localList = ZoneRange.along(entity.track(world), entity.zone().world(), world);
        }
        localListFor = entity;
        return localList;
    }
}
