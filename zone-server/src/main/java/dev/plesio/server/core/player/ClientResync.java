package dev.plesio.server.core.player;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.social.GroupViewCache;
import dev.plesio.server.core.social.OpenedInventory;
import dev.plesio.server.core.social.PresenceSubscriber;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import java.util.Objects;

/** Tells a client the current state of things when it has just logged in, or may have missed messages. */
record ClientResync(
        ClientResync.State state,
        long id,
        ReliableEndpoint endpoint,
        EntityTracker tracker,
        PlayerMessaging messaging,
        PresenceSubscriber presenceSubscriber,
        OpenedInventory opened,
        GroupViewCache groupViews,
        CharacterPersistence persistence) {
    static final class State {
        /**
         * Not zero while the client has yet to be told that messages were lost in a crash of its Player actor. That
         * waits until the avatar has received the actor message with this sequence number, since any earlier report
         * from the zone may date from before the crash.
         */
        private long gapMarker;
    }

    void sendOwnState(long nowMs) {
        messaging.tellClient(ownState(Objects.requireNonNull(tracker.entity())), nowMs);
    }

    /** The lists are the players that it follows and the groups that it is in. */
    void sendInventoryAndLists(long nowMs) {
        persistence.sendInventory(nowMs);
        presenceSubscriber.resendAll(nowMs);
        opened.resend(nowMs);
        groupViews.resendAll(nowMs);
        for (Owner group : persistence.groups()) {
            endpoint.send(new Envelope(ActorAddress.of(group), new ActorMessage.RequestGroupUpdate(id)), nowMs);
        }
    }

    void scheduleGap(long nowMs) {
        state.gapMarker = tracker.sendMarker(nowMs);
    }

    void cancelGap() {
        state.gapMarker = 0;
    }

    boolean isGapPending() {
        return state.gapMarker != 0;
    }

    /** Once the zone has confirmed the avatar, each verdict on its commands has been sent, deferred, or lost. */
    void sendGapIfReady(long nowMs) {
        EntityState entity = tracker.entity();
        if (!isGapPending() || entity == null || !tracker.isPlaced() || entity.lastActorMessage() < state.gapMarker) {
            return;
        }
        state.gapMarker = 0;
        Wire.Gap.Builder gap =
                Wire.Gap.newBuilder().setSettled(entity.lastCommand()).setMotion(MotionCodec.write(entity.motion()));
        entity.gameplay().timers().deferred().forEach(action -> gap.addDeferred(action.command()));
        Wire.Notice.Builder notice = Wire.Notice.newBuilder().setGap(gap);
        messaging.tellClient(ClientMessage.of(ClientMessage.Kind.VERDICT, nowMs, notice, ownState(entity)), nowMs);
    }

    private static Wire.Notice.Builder ownState(EntityState entity) {
        return Wire.Notice.newBuilder()
                .setOwnState(entity.gameplay().encodedState().ownersView());
    }
}
