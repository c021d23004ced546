package dev.plesio.server.connection;

import dev.plesio.server.mail.Letter;
import dev.plesio.server.world.Post;
import dev.plesio.server.world.ToChannel;
import dev.plesio.server.world.ToLoop;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The channels that the connections of one event loop are in. Each letter comes once, and is copied to them here. */
final class Subscriptions {
    private static final long RENEW_MS = 2_000;
    private static final long GAP_RETRY_MS = 100;
    private static final long SWEEP_MS = 100;

    /** Covers the way from the rule that joined a channel to this loop, and the error between the nodes' clocks. */
    private static final long LOOK_BACK_MS = 50;

    /** A subscription outlives its last member, so that one who is back at once is not sent the same letters again. */
    private static final long LINGER_MS = 2 * LOOK_BACK_MS;

    private static final class Subscription {
        final Set<Mailbag> members = new LinkedHashSet<>();
        long last;
        long askedMs;
        long leftMs;
    }

    private final long node;
    private final int loop;
    private final Post post;
    private final Map<String, Subscription> byChannel = new LinkedHashMap<>();
    private long sweptMs;

    Subscriptions(long node, int loop, Post post) {
        this.node = node;
        this.loop = loop;
        this.post = post;
    }

    void join(String channel, Mailbag member, long nowMs) {
        Subscription subscription = byChannel.get(channel);
        if (subscription == null) {
            subscription = new Subscription();
            subscription.last = Letter.numberBefore(nowMs - LOOK_BACK_MS);
            byChannel.put(channel, subscription);
            ask(channel, subscription, nowMs);
        }
        subscription.members.add(member);
    }

    /** The channel finds out when the watch lapses. */
    void leave(String channel, Mailbag member, long nowMs) {
        Subscription subscription = Objects.requireNonNull(byChannel.get(channel));
        subscription.members.remove(member);
        subscription.leftMs = nowMs;
    }

    void receive(ToLoop.Bulletin bulletin, long nowMs) {
        Subscription subscription = byChannel.get(bulletin.channel());
        if (subscription == null) {
            return;
        }
        if (bulletin.previous() > subscription.last) {
            if (nowMs - subscription.askedMs >= GAP_RETRY_MS) {
                ask(bulletin.channel(), subscription, nowMs);
            }
            return;
        }
        for (Letter letter : bulletin.letters()) {
            if (letter.number() > subscription.last) {
                subscription.last = letter.number();
                subscription.members.forEach(member -> member.addFromChannel(letter));
            }
        }
    }

    void pulse(long nowMs) {
        if (nowMs - sweptMs >= SWEEP_MS) {
            sweptMs = nowMs;
            byChannel.values().removeIf(left -> left.members.isEmpty() && nowMs - left.leftMs > LINGER_MS);
            byChannel.forEach((channel, subscription) -> {
                if (nowMs - subscription.askedMs >= RENEW_MS) {
                    ask(channel, subscription, nowMs);
                }
            });
        }
    }

    private void ask(String channel, Subscription subscription, long nowMs) {
        subscription.askedMs = nowMs;
        post.toChannel(channel, new ToChannel.Watch(node, loop, subscription.last));
    }
}
