package dev.plesio.server.core.social;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.replication.SubscriberLeases;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Batches;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Migratable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One channel of the global list. It puts its members' letters into one order, and sends each once to every node that
 * has a member. It keeps the latest, for a loop that has missed some.
 */
public final class ChannelActor implements Migratable<ToChannel> {
    private static final long HISTORY_MS = 30_000;
    private static final int HISTORY_BYTES = 4 << 20;
    private static final long TIDY_MS = 5_000;

    public record Snapshot(
            List<ClientMessage> history,
            long last,
            long lastForgotten,
            List<SubscriberLeases.Subscriber> subscribers,
            List<ReliableReceiver.Snapshot<Long>> senders,
            ReliableEndpoint.Snapshot endpoint) {}

    private final String name;
    private final MessageBus bus;
    private final Counters counters;
    private final SubscriberLeases subscribers = new SubscriberLeases();
    private final ReliableReceiver<Long> receiver = new ReliableReceiver<>();
    private final ReliableEndpoint endpoint;
    private final ArrayDeque<ClientMessage> history = new ArrayDeque<>();
    private int historyBytes;
    private long last;
    private long lastForgotten;
    private long tidyMs;

    /** Held while it keeps letters that nobody watches. */
    private Quotas.@Nullable Permit permit;

    public ChannelActor(String name, MessageBus bus, Counters counters, long nowMs) {
        this.name = name;
        this.bus = bus;
        this.counters = counters;
        this.tidyMs = nowMs + TIDY_MS;
        this.endpoint = new ReliableEndpoint(new ActorAddress.OfChannel(name), bus, counters);
    }

    @Override
    public void receive(ToChannel message, long nowMs) {
        if (message instanceof ToChannel.Publish publish) {
            List<ClientMessage> fresh = new ArrayList<>();
            long taken = receiver.take(publish.from(), publish.clientMessages(), nowMs, fresh::add);
            bus.toPlayer(publish.from(), new ToPlayer.Published(name, taken));
            publish(fresh, nowMs);
        } else if (message instanceof ToAnyActor common) {
            List<ClientMessage> fresh = new ArrayList<>();
            endpoint.receive(common, nowMs, content -> {
                if (content instanceof ActorMessage.ForClient mail) {
                    fresh.add(mail.clientMessage());
                }
            });
            publish(fresh, nowMs);
        } else if (message instanceof ToChannel.Subscribe subscribe) {
            subscribers.add(subscribe.node(), subscribe.loop(), nowMs);
            catchUp(subscribe);
        }
        holdToQuota(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        tidyMs = nowMs + TIDY_MS;
        subscribers.expire(nowMs);
        forget(nowMs);
        holdToQuota(nowMs);
    }

    @Override
    public long nextWakeMs() {
        return tidyMs;
    }

    @Override
    public boolean isFinished() {
        return subscribers.isEmpty() && history.isEmpty();
    }

    @Override
    public void begin(@Nullable Object snapshot, long nowMs) {
        if (snapshot instanceof Snapshot bag) {
            history.addAll(bag.history);
            historyBytes = bag.history.stream().mapToInt(ClientMessage::bytes).sum();
            last = bag.last;
            lastForgotten = bag.lastForgotten;
            bag.subscribers.forEach(subscriber -> subscribers.add(subscriber.node(), subscriber.loop(), nowMs));
            receiver.unpack(bag.senders);
            endpoint.unpack(bag.endpoint, nowMs);
        }
    }

    @Override
    public void conclude(long nowMs) {
        release();
    }

    @Override
    public void stop(long nowMs) {
        release();
    }

    @Override
    public Object pack() {
        return new Snapshot(
                List.copyOf(history), last, lastForgotten, subscribers.pack(), receiver.pack(), endpoint.pack());
    }

    /** A rule can publish under ever new names. Past the quota, a channel that nobody watches keeps nothing, and ends. */
    private void holdToQuota(long nowMs) {
        if (!subscribers.isEmpty() || history.isEmpty()) {
            release();
            return;
        }
        if (permit == null) {
            permit = counters.quotas().keepUnheardChannel(nowMs);
        }
        if (permit == null) {
            counters.logOverLimit(
                    "A published message",
                    "it is not kept for latecomers, since this node has its limit of channels like " + name
                            + " that nobody is in");
            lastForgotten = last;
            history.clear();
            historyBytes = 0;
        }
    }

    private void release() {
        if (permit != null) {
            permit.release();
            permit = null;
        }
    }

    private void publish(List<ClientMessage> clientMessages, long nowMs) {
        long previous = last;
        List<ClientMessage> fresh = new ArrayList<>();
        for (ClientMessage clientMessage : clientMessages) {
            ClientMessage numbered = clientMessage.after(last, nowMs);
            last = numbered.number();
            fresh.add(numbered);
            history.add(numbered);
            historyBytes += numbered.bytes();
        }
        if (!fresh.isEmpty()) {
            ToLoop channelMessages = new ToLoop.ChannelMessages(name, previous, fresh);
            subscribers.forEachNode((node, loops) -> bus.toLoops(node, loops, channelMessages));
            forget(nowMs);
        }
    }

    private void catchUp(ToChannel.Subscribe subscribe) {
        if (subscribe.after() >= last) {
            return;
        }
        if (subscribe.after() < lastForgotten) {
            counters.count(Counters.Event.LETTERS_LOST);
        }
        long previous = subscribe.after();
        List<ClientMessage> missed = history.stream()
                .filter(clientMessage -> clientMessage.number() > subscribe.after())
                .toList();
        for (List<ClientMessage> batch : Batches.of(missed, ClientMessage::bytes)) {
            bus.toLoops(subscribe.node(), 1L << subscribe.loop(), new ToLoop.ChannelMessages(name, previous, batch));
            previous = batch.get(batch.size() - 1).number();
        }
    }

    private void forget(long nowMs) {
        while (!history.isEmpty()
                && (historyBytes > HISTORY_BYTES
                        || history.getFirst().number() < ClientMessage.numberBefore(nowMs - HISTORY_MS))) {
            historyBytes -= history.getFirst().bytes();
            lastForgotten = history.removeFirst().number();
        }
    }
}
