package dev.plesio.server.core.messages;

import java.util.List;

/** What a channel is told. Receiving any of these twice does no harm. */
public sealed interface ToChannel permits ToChannel.Publish, ToChannel.Subscribe, ToAnyActor {
    record Publish(long from, List<ClientMessage> clientMessages) implements ToChannel {}

    /** Begins or renews a loop's subscription, and asks for any letters after this number. */
    record Subscribe(long node, int loop, long after) implements ToChannel {}
}
