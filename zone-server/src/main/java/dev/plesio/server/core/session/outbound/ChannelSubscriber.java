package dev.plesio.server.core.session.outbound;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.ActorBus;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One gateway loop's subscriptions to the channels that its clients are in. Each channel message reaches the loop once,
 * and is copied here to every member's {@link SendQueue}. After a gap, and with each renewal, the loop tells the
 * channel its last sequence number, and is sent what it has missed.
 */
public final class ChannelSubscriber {
    /** The channel that every client is in. */
    static final String BROADCAST = "";

    private static final long RENEW_MS = 2_000;
    private static final long GAP_RETRY_MS = 100;
    private static final long SWEEP_MS = 100;

    /**
     * A new subscription starts this far in the past. That covers the time from the rule that joined the channel to
     * this loop, and the error between the nodes' clocks.
     */
    private static final long LOOK_BACK_MS = 50;

    /** A subscription outlives its last member, so that a client that rejoins at once gets no message twice. */
    private static final long LINGER_MS = 2 * LOOK_BACK_MS;

    private static final class Subscription {
        final Set<SendQueue> members = new LinkedHashSet<>();
        long sequence;
        long subscribedMs;
        long leftMs;
    }

    private final long node;
    private final int loop;
    private final ActorBus bus;
    private final Map<String, Subscription> byChannel = new LinkedHashMap<>();
    private final boolean hasGlobalRoutes;
    private long sweptMs;

    public ChannelSubscriber(long node, int loop, ActorBus bus, List<Wire.Route> routes) {
        this.hasGlobalRoutes = routes.stream().anyMatch(route -> route.getScope() == Wire.Scope.SCOPE_GLOBAL);
        this.node = node;
        this.loop = loop;
        this.bus = bus;
    }

    /** A game without global routes never sends to that channel, and so does not subscribe to it. */
    public void joinBroadcast(SendQueue member, long nowMs) {
        if (hasGlobalRoutes) {
            join(BROADCAST, member, nowMs);
        }
    }

    void join(String channel, SendQueue member, long nowMs) {
        Subscription subscription = byChannel.get(channel);
        if (subscription == null) {
            subscription = new Subscription();
            subscription.sequence = SequenceNumbers.before(nowMs - LOOK_BACK_MS);
            byChannel.put(channel, subscription);
            subscribe(channel, subscription, nowMs);
        }
        subscription.members.add(member);
    }

    /** There is no message to unsubscribe: the channel stops sending when the lease expires. */
    void leave(String channel, SendQueue member, long nowMs) {
        Subscription subscription = byChannel.get(channel);
        if (subscription != null && subscription.members.remove(member)) {
            subscription.leftMs = nowMs;
        }
    }

    public void receive(ToLoop.ChannelMessages batch, long nowMs) {
        Subscription subscription = byChannel.get(batch.channel());
        if (subscription == null) {
            return;
        }
        if (batch.previous() > subscription.sequence) {
            if (nowMs - subscription.subscribedMs >= GAP_RETRY_MS) {
                subscribe(batch.channel(), subscription, nowMs);
            }
            return;
        }
        for (ClientMessage clientMessage : batch.clientMessages()) {
            if (clientMessage.number() > subscription.sequence) {
                subscription.sequence = clientMessage.number();
                subscription.members.forEach(member -> member.addFromChannel(clientMessage));
            }
        }
    }

    public void tick(long nowMs) {
        if (nowMs - sweptMs >= SWEEP_MS) {
            sweptMs = nowMs;
            byChannel.values().removeIf(left -> left.members.isEmpty() && nowMs - left.leftMs > LINGER_MS);
            byChannel.forEach((channel, subscription) -> {
                if (nowMs - subscription.subscribedMs >= RENEW_MS) {
                    subscribe(channel, subscription, nowMs);
                }
            });
        }
    }

    private void subscribe(String channel, Subscription subscription, long nowMs) {
        subscription.subscribedMs = nowMs;
        bus.toChannel(channel, new ToChannel.Subscribe(node, loop, subscription.sequence));
    }
}
