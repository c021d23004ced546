package dev.plesio.server.core.session.outbound;

import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.runtime.MessageBus;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The channels that the connections of one event loop are in. Each letter comes once, and is copied to them here. */
public final class ChannelSubscriber {
    private static final long RENEW_MS = 2_000;
    private static final long GAP_RETRY_MS = 100;
    private static final long SWEEP_MS = 100;

    /** Covers the way from the rule that joined a channel to this loop, and the error between the nodes' clocks. */
    private static final long LOOK_BACK_MS = 50;

    /** A subscription outlives its last member, so that one who is back at once is not sent the same letters again. */
    private static final long LINGER_MS = 2 * LOOK_BACK_MS;

    private static final class Subscription {
        final Set<SendQueue> members = new LinkedHashSet<>();
        long last;
        long askedMs;
        long leftMs;
    }

    private final long node;
    private final int loop;
    private final MessageBus bus;
    private final Map<String, Subscription> byChannel = new LinkedHashMap<>();
    private long sweptMs;

    public ChannelSubscriber(long node, int loop, MessageBus bus) {
        this.node = node;
        this.loop = loop;
        this.bus = bus;
    }

    void join(String channel, SendQueue member, long nowMs) {
        Subscription subscription = byChannel.get(channel);
        if (subscription == null) {
            subscription = new Subscription();
            subscription.last = ClientMessage.numberBefore(nowMs - LOOK_BACK_MS);
            byChannel.put(channel, subscription);
            ask(channel, subscription, nowMs);
        }
        subscription.members.add(member);
    }

    /** The channel finds out when the watch lapses. */
    void leave(String channel, SendQueue member, long nowMs) {
        Subscription subscription = Objects.requireNonNull(byChannel.get(channel));
        subscription.members.remove(member);
        subscription.leftMs = nowMs;
    }

    public void receive(ToLoop.ChannelMessages channelMessages, long nowMs) {
        Subscription subscription = byChannel.get(channelMessages.channel());
        if (subscription == null) {
            return;
        }
        if (channelMessages.previous() > subscription.last) {
            if (nowMs - subscription.askedMs >= GAP_RETRY_MS) {
                ask(channelMessages.channel(), subscription, nowMs);
            }
            return;
        }
        for (ClientMessage clientMessage : channelMessages.clientMessages()) {
            if (clientMessage.number() > subscription.last) {
                subscription.last = clientMessage.number();
                subscription.members.forEach(member -> member.addFromChannel(clientMessage));
            }
        }
    }

    public void tick(long nowMs) {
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
        bus.toChannel(channel, new ToChannel.Subscribe(node, loop, subscription.last));
    }
}
