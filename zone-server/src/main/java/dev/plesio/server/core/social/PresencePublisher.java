package dev.plesio.server.core.social;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.WorldConfig;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Those who have one player on their remote lists. About once a second they are told what has changed. */
public final class PresencePublisher {
    private static final long EVERY_MS = 1_000;
    private static final long LEASE_MS = 10_000;

    private final long id;
    private final WorldConfig rules;
    private final MessageBus bus;
    private final Map<Long, Long> leaseEnds = new LinkedHashMap<>();
    private byte[] told = {};
    private Visibility toldVisibility = Visibility.EVERYONE;
    private long dueMs = StateMachine.NEVER;

    public PresencePublisher(long id, WorldConfig rules, MessageBus bus) {
        this.id = id;
        this.rules = rules;
        this.bus = bus;
    }

    /** Begins or renews a following. The avatar is null while the player is offline. */
    public void add(long follower, @Nullable EntityState entity, long nowMs) {
        leaseEnds.put(follower, nowMs + LEASE_MS);
        dueMs = Math.min(dueMs, nowMs + EVERY_MS);
        ToPlayer.Presence presence = presenceOf(entity, nowMs);
        tell(follower, presence, entity, nowMs);
        if (!Arrays.equals(presence.clientMessage().frame(), told)) {
            // Followers now differ in what they know, so the next round goes out whatever it holds.
            told = new byte[0];
        }
    }

    public void tellIfDue(@Nullable EntityState entity, long nowMs) {
        if (dueMs > nowMs) {
            return;
        }
        leaseEnds.values().removeIf(endMs -> endMs <= nowMs);
        dueMs = leaseEnds.isEmpty() ? StateMachine.NEVER : nowMs + EVERY_MS;
        ToPlayer.Presence presence = presenceOf(entity, nowMs);
        Visibility visibility =
                entity == null ? Visibility.EVERYONE : entity.gameplay().visibility();
        if (!Arrays.equals(presence.clientMessage().frame(), told) || !visibility.equals(toldVisibility)) {
            told = presence.clientMessage().frame();
            toldVisibility = visibility;
            leaseEnds.keySet().forEach(follower -> tell(follower, presence, entity, nowMs));
        }
    }

    public long dueMs() {
        return dueMs;
    }

    public boolean isEmpty() {
        return leaseEnds.isEmpty();
    }

    /** To those that it is hidden from, a player is offline. */
    private void tell(long follower, ToPlayer.Presence presence, @Nullable EntityState entity, long nowMs) {
        boolean hidden = entity != null && !entity.gameplay().visibility().includes(follower);
        bus.toPlayer(follower, hidden ? presenceOf(null, nowMs) : presence);
    }

    private ToPlayer.Presence presenceOf(@Nullable EntityState entity, long nowMs) {
        Wire.Presence.Builder presence = Wire.Presence.newBuilder().setId(id);
        if (entity != null) {
            presence.setOnline(true)
                    .setPosition(MotionCodec.writePosition(
                            entity.track(rules.info(entity.zone().world())).positionAt(nowMs)))
                    .setState(entity.gameplay().encodedState().publicView());
        }
        return new ToPlayer.Presence(
                id,
                ClientMessage.of(
                        ClientMessage.Kind.OTHER,
                        nowMs,
                        Wire.Notice.newBuilder().setPresence(presence)));
    }

    public List<Long> pack() {
        return List.copyOf(leaseEnds.keySet());
    }

    public void unpack(List<Long> followers, long nowMs) {
        followers.forEach(follower -> leaseEnds.put(follower, nowMs + LEASE_MS));
        dueMs = followers.isEmpty() ? StateMachine.NEVER : nowMs + EVERY_MS;
    }
}
