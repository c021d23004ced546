package dev.plesio.server.core.messages;

import java.util.List;

/** Messages for a channel's actor. Receiving any of them twice does no harm. */
public sealed interface ToChannel permits ToChannel.Publish, ToChannel.Subscribe, ToAnyActor {
    /** A player's messages, starting with the oldest that the channel has not acknowledged. The rule that sent the last is named for the log. */
    record Publish(long from, List<ClientMessage> clientMessages, String rule) implements ToChannel {}

    /** Begins or renews a gateway loop's subscription, and asks for any messages after this sequence number. */
    record Subscribe(long node, int loop, long after) implements ToChannel {}
}
