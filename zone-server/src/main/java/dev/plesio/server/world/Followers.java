package dev.plesio.server.world;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.Motions;
import dev.plesio.server.mail.Letter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Those who have one player on their remote lists. About once a second they are told what has changed. */
final class Followers {
    private static final long EVERY_MS = 1_000;
    private static final long LEASE_MS = 10_000;

    private final long id;
    private final WorldRules rules;
    private final Post post;
    private final Map<Long, Long> leaseEnds = new LinkedHashMap<>();
    private byte[] told = {};
    private Visibility toldVisibility = Visibility.EVERYONE;
    private long dueMs = Machine.NEVER;

    Followers(long id, WorldRules rules, Post post) {
        this.id = id;
        this.rules = rules;
        this.post = post;
    }

    /** Begins or renews a following. The avatar is null while the player is offline. */
    void add(long follower, @Nullable Avatar avatar, long nowMs) {
        leaseEnds.put(follower, nowMs + LEASE_MS);
        dueMs = Math.min(dueMs, nowMs + EVERY_MS);
        ToPlayer.Presence presence = presenceOf(avatar, nowMs);
        tell(follower, presence, avatar, nowMs);
        if (!Arrays.equals(presence.letter().frame(), told)) {
            // Followers now differ in what they know, so the next round goes out whatever it holds.
            told = new byte[0];
        }
    }

    void tellIfDue(@Nullable Avatar avatar, long nowMs) {
        if (dueMs > nowMs) {
            return;
        }
        leaseEnds.values().removeIf(endMs -> endMs <= nowMs);
        dueMs = leaseEnds.isEmpty() ? Machine.NEVER : nowMs + EVERY_MS;
        ToPlayer.Presence presence = presenceOf(avatar, nowMs);
        Visibility visibility =
                avatar == null ? Visibility.EVERYONE : avatar.persona().visibility();
        if (!Arrays.equals(presence.letter().frame(), told) || !visibility.equals(toldVisibility)) {
            told = presence.letter().frame();
            toldVisibility = visibility;
            leaseEnds.keySet().forEach(follower -> tell(follower, presence, avatar, nowMs));
        }
    }

    long dueMs() {
        return dueMs;
    }

    boolean isEmpty() {
        return leaseEnds.isEmpty();
    }

    /** To those that it is hidden from, a player is offline. */
    private void tell(long follower, ToPlayer.Presence presence, @Nullable Avatar avatar, long nowMs) {
        boolean hidden = avatar != null && !avatar.persona().visibility().includes(follower);
        post.toPlayer(follower, hidden ? presenceOf(null, nowMs) : presence);
    }

    private ToPlayer.Presence presenceOf(@Nullable Avatar avatar, long nowMs) {
        Wire.Presence.Builder presence = Wire.Presence.newBuilder().setId(id);
        if (avatar != null) {
            presence.setOnline(true)
                    .setPosition(Motions.writePosition(
                            avatar.track(rules.info(avatar.zone().world())).positionAt(nowMs)))
                    .setState(avatar.persona().sheet().publicView());
        }
        return new ToPlayer.Presence(
                id, Letter.of(Letter.Kind.OTHER, nowMs, Wire.Notice.newBuilder().setPresence(presence)));
    }

    List<Long> pack() {
        return List.copyOf(leaseEnds.keySet());
    }

    void unpack(List<Long> followers, long nowMs) {
        followers.forEach(follower -> leaseEnds.put(follower, nowMs + LEASE_MS));
        dueMs = followers.isEmpty() ? Machine.NEVER : nowMs + EVERY_MS;
    }
}
