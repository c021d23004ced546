package dev.plesio.server.core.social;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.replication.LeaseTable;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Publishes one player's presence (whether it is online, its position and its public state) to its followers: once a
 * second if it has changed, and in answer to each renewal. Each message is whole, so none needs a sequence number.
 */
public record PresencePublisher(PresencePublisher.State state, long id, WorldConfig config, MessageBus bus) {
    private static final long EVERY_MS = 1_000;
    private static final byte[] NOTHING = {};

    public static final class State {
        private final LeaseTable<Long> followers = new LeaseTable<>();

        /** What all followers were sent last, or nothing if they may differ. */
        private byte[] published = NOTHING;

        private Visibility publishedVisibility = Visibility.EVERYONE;
        private long dueMs = StateMachine.NEVER;
    }

    /** Begins or renews a subscription. The avatar is null while the player is offline. */
    public void subscribe(long follower, @Nullable EntityState avatar, long nowMs) {
        state.followers.renew(follower, nowMs);
        state.dueMs = Math.min(state.dueMs, nowMs + EVERY_MS);
        ToPlayer.Presence presence = presenceOf(avatar, nowMs);
        send(follower, presence, avatar, nowMs);
        if (!Arrays.equals(presence.clientMessage().frame(), state.published)) {
            state.published = NOTHING;
        }
    }

    public void publishIfDue(@Nullable EntityState avatar, long nowMs) {
        if (state.dueMs > nowMs) {
            return;
        }
        state.followers.expire(nowMs, follower -> {});
        state.dueMs = state.followers.isEmpty() ? StateMachine.NEVER : nowMs + EVERY_MS;
        ToPlayer.Presence presence = presenceOf(avatar, nowMs);
        byte[] encoded = presence.clientMessage().frame();
        Visibility visibility =
                avatar == null ? Visibility.EVERYONE : avatar.gameplay().visibility();
        if (!Arrays.equals(encoded, state.published) || !visibility.equals(state.publishedVisibility)) {
            state.published = encoded;
            state.publishedVisibility = visibility;
            state.followers.forEach(follower -> send(follower, presence, avatar, nowMs));
        }
    }

    /** After a migration, in which renewals may have been lost, the next round goes out even if nothing has changed. */
    public void resume(long nowMs) {
        state.followers.renewAll(nowMs);
        state.published = NOTHING;
    }

    public long dueMs() {
        return state.dueMs;
    }

    public boolean hasSubscribers() {
        return !state.followers.isEmpty();
    }

    /** A player appears offline to those that it is hidden from. */
    private void send(long follower, ToPlayer.Presence presence, @Nullable EntityState avatar, long nowMs) {
        boolean hidden = avatar != null && !avatar.gameplay().visibility().includes(follower);
        bus.toPlayer(follower, hidden ? presenceOf(null, nowMs) : presence);
    }

    private ToPlayer.Presence presenceOf(@Nullable EntityState avatar, long nowMs) {
        Wire.Presence.Builder presence = Wire.Presence.newBuilder().setId(id);
        if (avatar != null) {
            presence.setOnline(true)
                    .setPosition(MotionCodec.writePosition(
                            avatar.track(config.info(avatar.zone().world())).positionAt(nowMs)))
                    .setState(avatar.gameplay().encodedState().publicView());
        }
        Wire.Notice.Builder notice = Wire.Notice.newBuilder().setPresence(presence);
        return new ToPlayer.Presence(id, ClientMessage.of(ClientMessage.Kind.OTHER, nowMs, notice));
    }
}
