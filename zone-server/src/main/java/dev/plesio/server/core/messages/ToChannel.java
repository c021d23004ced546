package dev.plesio.server.core.messages;

/** Messages for a channel's actor. Receiving any of them twice does no harm. */
public sealed interface ToChannel permits ToChannel.Subscribe, ToAnyActor {
    /** Begins or renews a gateway loop's subscription, and asks for any messages after this sequence number. */
    record Subscribe(long node, int loop, long after) implements ToChannel {}
}
