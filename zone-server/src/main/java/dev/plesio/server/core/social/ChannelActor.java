package dev.plesio.server.core.social;

import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.reliable.ReplayBuffer;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.rules.supervision.RuleLog;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Batches;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One channel of the global broadcast list, such as a chat room. It puts what is published into one order, and sends
 * one copy to each node that has a member. A channel has no state to take a snapshot of, so a gateway loop that has
 * missed messages gets them from its history.
 */
public final class ChannelActor implements StateMachine<ToChannel> {
    private static final long HISTORY_MS = 30_000;
    private static final int HISTORY_BYTES = 4 << 20;
    private static final long TRIM_EVERY_MS = 5_000;

    public static final class State {
        private final ReplayBuffer<ClientMessage> history = new ReplayBuffer<>(HISTORY_BYTES, 0);
        private final LoopSubscribers subscribers = new LoopSubscribers();
        private final ReliableEndpoint.State endpoint = new ReliableEndpoint.State();
        /** The sequence number of the newest message, even if that has been dropped. */
        private long newest;
    }

    private final State state;
    private final String name;
    private final MessageBus bus;
    private final Counters counters;
    private final ReliableEndpoint endpoint;

    /** Counted from the actor's start on each node. */
    private transient long trimMs;

    /** The rule that published last, for the log. */
    private transient String rule = "a channel's message";

    /** Held while the channel has messages and no subscriber. It is part of this node's quota, so it stays behind. */
    private transient Quotas.@Nullable Permit permit;

    public ChannelActor(State state, String name, MessageBus bus, Counters counters, long nowMs) {
        this.state = state;
        this.name = name;
        this.bus = bus;
        this.counters = counters;
        this.endpoint = new ReliableEndpoint(state.endpoint, new ActorAddress.OfChannel(name), bus, counters);
        this.trimMs = nowMs + TRIM_EVERY_MS;
    }

    @Override
    public void receive(ToChannel message, long nowMs) {
        long previous = state.newest;
        List<ClientMessage> published = new ArrayList<>();
        if (message instanceof ToAnyActor common) {
            endpoint.receive(common, nowMs, content -> {
                if (content instanceof ActorMessage.ForClient fromRule) {
                    published.add(append(fromRule.clientMessage(), nowMs));
                    rule = fromRule.rule();
                }
            });
        } else if (message instanceof ToChannel.Subscribe subscribe) {
            state.subscribers.renew(subscribe.node(), subscribe.loop(), nowMs);
            sendMissed(subscribe);
        }
        if (!published.isEmpty()) {
            ToLoop batch = new ToLoop.ChannelMessages(name, previous, published);
            state.subscribers.forEachNode((node, loops) -> bus.toLoops(node, loops, batch));
            trimHistory(nowMs);
        }
        enforceQuota(nowMs);
    }

    @Override
    public void wake(long nowMs) {
        trimMs = nowMs + TRIM_EVERY_MS;
        state.subscribers.expire(nowMs);
        trimHistory(nowMs);
        enforceQuota(nowMs);
    }

    @Override
    public long nextWakeMs() {
        return trimMs;
    }

    @Override
    public boolean isFinished() {
        return state.subscribers.isEmpty() && state.history.isEmpty();
    }

    @Override
    public void resume(long nowMs) {
        state.subscribers.renewAll(nowMs);
        endpoint.resume(nowMs);
    }

    @Override
    public void prepareToMigrate(long nowMs) {
        releasePermit();
    }

    @Override
    public void stop(long nowMs) {
        releasePermit();
    }

    /** Returns the message with its sequence number in this channel. */
    private ClientMessage append(ClientMessage message, long nowMs) {
        ClientMessage sequenced = message.after(state.newest, nowMs);
        state.newest = sequenced.number();
        state.history.add(sequenced);
        return sequenced;
    }

    private void trimHistory(long nowMs) {
        // A sequence number also tells when it was given.
        state.history.dropBefore(SequenceNumbers.before(nowMs - HISTORY_MS));
    }

    private void sendMissed(ToChannel.Subscribe subscribe) {
        long previous = subscribe.after();
        if (previous >= state.newest) {
            return;
        }
        if (!state.history.isCompleteAfter(previous)) {
            counters.count(Counters.Event.LETTERS_LOST);
        }
        for (List<ClientMessage> batch : Batches.of(state.history.after(previous), ClientMessage::bytes)) {
            bus.toLoops(subscribe.node(), 1L << subscribe.loop(), new ToLoop.ChannelMessages(name, previous, batch));
            previous = batch.get(batch.size() - 1).number();
        }
    }

    /**
     * A rule can publish under ever new names. Past the quota, a channel without subscribers keeps nothing, and stops.
     */
    private void enforceQuota(long nowMs) {
        if (!state.subscribers.isEmpty() || state.history.isEmpty()) {
            releasePermit();
            return;
        }
        if (permit == null) {
            permit = counters.quotas().keepEmptyChannel(nowMs);
        }
        if (permit == null) {
            counters.logOverLimit(
                    RuleLog.sourceOf(rule),
                    "its message is not kept for latecomers, since this node has its limit of channels like " + name
                            + " that nobody is in");
            state.history.dropBefore(Long.MAX_VALUE);
        }
    }

    private void releasePermit() {
        if (permit != null) {
            permit.release();
            permit = null;
        }
    }
}
