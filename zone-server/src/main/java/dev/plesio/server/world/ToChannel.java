package dev.plesio.server.world;

import dev.plesio.server.mail.Letter;
import java.util.List;

/** What a channel is told. Receiving any of these twice does no harm. */
public sealed interface ToChannel permits ToChannel.Publish, ToChannel.Watch, Carriage {
    record Publish(long from, List<Letter> letters) implements ToChannel {}

    /** Begins or renews a loop's subscription, and asks for any letters after this number. */
    record Watch(long node, int loop, long after) implements ToChannel {}
}
