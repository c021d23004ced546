package dev.plesio.server.world;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.game.Persona;
import dev.plesio.server.mail.Letter;
import dev.plesio.server.mail.Mailbox;
import dev.plesio.server.mail.Parcel;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One player's remote list and groups, and what its client has been told of them. The connection sees to the global list. */
final class Lists {
    /** Each renewal is answered, so this is also how long a lost presence goes uncorrected. */
    private static final long RENEW_MS = 3_000;

    private static final int MAX_REMEMBERED_GROUPS = 64;

    record Bag(Persona.Lists current, List<ToPlayer.Presence> following, List<Parcel.GroupNews> groups) {}

    private final long id;
    private final Post post;
    private final Mailroom mailroom;
    private final Map<Long, ToPlayer.Presence> following = new LinkedHashMap<>();
    private final Map<Mailbox.OfGroup, Letter> groups = new LinkedHashMap<>();
    private Persona.Lists current = Persona.Lists.NONE;
    private long renewMs = Machine.NEVER;

    Lists(long id, Post post, Mailroom mailroom) {
        this.id = id;
        this.post = post;
        this.mailroom = mailroom;
    }

    /** Brings the list in line with what the rules have decided. */
    void become(Persona.Lists lists, long nowMs) {
        if (!lists.following().equals(current.following())) {
            follow(new LinkedHashSet<>(lists.following()), nowMs);
        }
        current = lists;
    }

    void hear(ToPlayer.Presence presence, long nowMs) {
        ToPlayer.Presence known = following.get(presence.id());
        if (known != null && presence.letter().sentMs() >= known.letter().sentMs()) {
            following.put(presence.id(), presence);
            if (!Arrays.equals(presence.letter().frame(), known.letter().frame())) {
                mailroom.tellClient(presence.letter(), nowMs);
            }
        }
    }

    void hear(Parcel.GroupNews news, long nowMs) {
        groups.remove(news.group());
        if (news.member() && groups.size() < MAX_REMEMBERED_GROUPS) {
            groups.put(news.group(), news.letter());
        }
        mailroom.tellClient(news.letter(), nowMs);
    }

    /** For a client that knows nothing of them. */
    void retell(long nowMs) {
        following.values().stream()
                .map(ToPlayer.Presence::letter)
                .filter(letter -> letter.frame().length > 0)
                .forEach(letter -> mailroom.tellClient(letter, nowMs));
        groups.values().forEach(letter -> mailroom.tellClient(letter, nowMs));
    }

    void renewIfDue(long nowMs) {
        if (renewMs <= nowMs) {
            renewMs = following.isEmpty() ? Machine.NEVER : nowMs + RENEW_MS;
            following.keySet().forEach(other -> post.toPlayer(other, new ToPlayer.Follow(id)));
        }
    }

    List<Mailbox.OfGroup> groups() {
        return List.copyOf(groups.keySet());
    }

    long renewMs() {
        return renewMs;
    }

    private void follow(Set<Long> wanted, long nowMs) {
        for (long other : current.following()) {
            if (!wanted.contains(other)) {
                following.remove(other);
                tell(
                        Wire.Notice.newBuilder()
                                .setPresence(
                                        Wire.Presence.newBuilder().setId(other).setRemoved(true)),
                        nowMs);
            }
        }
        for (long other : wanted) {
            if (!following.containsKey(other)) {
                following.put(other, new ToPlayer.Presence(other, Letter.of(Letter.Kind.OTHER, 0)));
                post.toPlayer(other, new ToPlayer.Follow(id));
                renewMs = Math.min(renewMs, nowMs + RENEW_MS);
            }
        }
    }

    private void tell(Wire.Notice.Builder notice, long nowMs) {
        mailroom.tellClient(Letter.of(Letter.Kind.OTHER, nowMs, notice), nowMs);
    }

    Bag pack() {
        return new Bag(
                current,
                List.copyOf(following.values()),
                groups.entrySet().stream()
                        .map(group -> new Parcel.GroupNews(group.getKey(), true, group.getValue()))
                        .toList());
    }

    void unpack(Bag bag, long nowMs) {
        current = bag.current;
        bag.following.forEach(presence -> following.put(presence.id(), presence));
        bag.groups.forEach(news -> groups.put(news.group(), news.letter()));
        renewMs = nowMs;
    }
}
